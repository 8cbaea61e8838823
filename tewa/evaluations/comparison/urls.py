from django.urls import path

from tewa.evaluations.comparison import analysts, views

urlpatterns = [
    path("evaluations/<int:pk>/compare/", views.compare, name="compare"),
    path("evaluations/<int:pk>/quality/", views.quality, name="quality"),
    path("evaluations/<int:pk>/analysts/", analysts.rankings, name="analysts"),
    path("evaluations/<int:pk>/analysts/<int:ranking>/remove/", analysts.remove, name="unrank"),
]
