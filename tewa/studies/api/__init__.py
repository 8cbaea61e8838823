from rest_framework.routers import SimpleRouter

from tewa.studies.api.predictions import Predictions
from tewa.studies.api.studies import Studies

router = SimpleRouter()
router.register("studies", Studies, "study")
router.register("predictions", Predictions, "prediction")
urlpatterns = router.urls
