from rest_framework.routers import SimpleRouter

from tewa.knowledge.api.bases import KnowledgeBases, Versions
from tewa.knowledge.api.drafts import Drafts, Trials

router = SimpleRouter(use_regex_path=False)
router.register("knowledge-bases", KnowledgeBases, "knowledge-base")
router.register("knowledge-bases/<slug:slug>/versions", Versions, "knowledge-version")
router.register("knowledge-drafts", Drafts, "knowledge-draft")
router.register("knowledge-trials", Trials, "knowledge-trial")

urlpatterns = router.urls
