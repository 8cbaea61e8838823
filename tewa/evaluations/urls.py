from django.urls import path

from tewa.evaluations import views
from tewa.evaluations.comparison import urls as comparison

app_name = "evaluations"
urlpatterns = [
    path("evaluations/", views.index, name="list"),
    path("evaluations/new/", views.new, name="new"),
    path("evaluations/<int:pk>/", views.detail, name="detail"),
    path("evaluations/<int:pk>/inputs/", views.inputs, name="inputs"),
    path("evaluations/<int:pk>/cancel/", views.cancel, name="cancel"),
    path("evaluations/<int:pk>/rerun/", views.rerun, name="rerun"),
    path("evaluations/<int:pk>/archive/", views.archive, {"archived": True}, name="archive"),
    path("evaluations/<int:pk>/unarchive/", views.archive, {"archived": False}, name="unarchive"),
    path("evaluations/<int:pk>/purge/", views.purge, name="purge"),
    path("evaluations/<int:pk>/recompute/", views.recompute, name="recompute"),
    *comparison.urlpatterns,
]
