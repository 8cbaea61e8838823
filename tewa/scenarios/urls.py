from django.urls import path

from tewa.scenarios import views

app_name = "scenarios"
urlpatterns = [
    path("assets/", views.assets, name="assets"),
    path("scenarios/", views.scenarios, name="list"),
    path("scenarios/upload/", views.upload, name="upload"),
    path("scenarios/build/", views.build, name="build"),
    path("scenarios/generate/", views.generate, name="generate"),
    path("scenarios/<int:pk>/", views.detail, name="detail"),
    path("scenarios/<int:pk>/targets/", views.targets, name="targets"),
    path("scenarios/<int:pk>/report/", views.report, name="report"),
    path("scenarios/<int:pk>/crop/", views.crop, name="crop"),
    path("scenarios/<int:pk>/mapping/", views.mapping, name="mapping"),
]
