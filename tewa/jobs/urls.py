from django.urls import path

from tewa.jobs import views

app_name = "jobs"
urlpatterns = [
    path("jobs/", views.job_list, name="list"),
    path("jobs/<int:pk>/cancel/", views.cancel, name="cancel"),
]
