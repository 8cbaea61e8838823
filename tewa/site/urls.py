from importlib import import_module

from django.conf import settings
from django.urls import include, path
from django.views.generic import RedirectView

api = [
    pattern
    for app in settings.TEWA_APPS
    for pattern in import_module(f"tewa.{app}.api").urlpatterns
]

urlpatterns = [
    path("", RedirectView.as_view(pattern_name="scenarios:list"), name="home"),
    path("api/", include((api, "api"))),
    *(path("", include(f"tewa.{app}.urls")) for app in settings.TEWA_APPS),
]
