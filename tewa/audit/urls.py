from django.urls import path

from tewa.audit import views

app_name = "audit"
urlpatterns = [
    path("audit/", views.event_list, name="list"),
    path("audit/<int:pk>/", views.event_detail, name="detail"),
    path("audit/export/", views.export_csv, name="export"),
    path("audit/verify/", views.verify, name="verify"),
]
