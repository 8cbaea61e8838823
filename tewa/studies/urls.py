from django.urls import path

from tewa.studies import views

app_name = "studies"
urlpatterns = [
    path("studies/", views.study_list, name="list"),
    path("studies/new/rules/", views.new, {"kind": "rules"}, name="new-rules"),
    path("studies/new/profile/", views.new, {"kind": "profile"}, name="new-profile"),
    path("studies/<int:pk>/", views.detail, name="detail"),
    path("studies/predictions/<int:pk>/", views.prediction, name="prediction"),
]
