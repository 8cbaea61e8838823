from importlib import import_module

from django.conf import settings
from django.urls import include, path
from drf_spectacular.views import SpectacularAPIView

from tewa.site import views

api = [
    pattern
    for app in settings.TEWA_APPS
    for pattern in import_module(f"tewa.{app}.api").urlpatterns
]

urlpatterns = [
    path("", views.home, name="home"),
    path("health/", views.health, name="health"),
    path("api/docs/", views.api_docs, name="api-docs"),
    path("api/schema/", SpectacularAPIView.as_view(), name="api-schema"),
    path("api/", include((api, "api"))),
    *(path("", include(f"tewa.{app}.urls")) for app in settings.TEWA_APPS),
]

handler400 = views.bad_request
handler403 = views.forbidden
handler404 = views.not_found
handler500 = views.server_error
