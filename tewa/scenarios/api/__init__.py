from django.urls import include, path
from rest_framework.routers import SimpleRouter

from tewa.scenarios.api import downloads, targets
from tewa.scenarios.api.assets import Assets
from tewa.scenarios.api.mappings import Mappings
from tewa.scenarios.api.scenarios import Scenarios

router = SimpleRouter(use_regex_path=False)
router.register("scenarios", Scenarios)
router.register("assets", Assets)
router.register("mappings", Mappings)

_of_a_scenario = [
    path("files/<int:file>/", downloads.OriginalFile.as_view(), name="scenario-original"),
    path("set-aside/", downloads.SetAside.as_view(), name="scenario-set-aside"),
    path("targets/", targets.Targets.as_view(), name="scenario-targets"),
    path("sides/", targets.Sides.as_view(), name="scenario-sides"),
    path("annotations/", targets.Annotations.as_view(), name="scenario-annotations"),
    path("annotations/clear/", targets.ClearAnnotations.as_view(), name="scenario-clear"),
    path("annotations/table/", targets.AnnotationTable.as_view(), name="scenario-annotation-table"),
    path(
        "annotations/<int:annotation>/", targets.OneAnnotation.as_view(), name="scenario-annotation"
    ),
]
urlpatterns = [*router.urls, path("scenarios/<int:pk>/", include(_of_a_scenario))]
