from django.urls import path

from tewa.knowledge import views

app_name = "knowledge"
urlpatterns = [
    path("knowledge/", views.overview, name="list"),
    path("knowledge/bases/<slug:slug>/", views.version, name="detail"),
    path("knowledge/bases/<slug:slug>/versions/", views.history, name="history"),
    path("knowledge/bases/<slug:slug>/versions/<int:number>/", views.version, name="version"),
    path("knowledge/bases/<slug:slug>/compare/", views.compare, name="compare"),
    path("knowledge/drafts/", views.draft_list, name="drafts"),
    path("knowledge/drafts/<int:pk>/", views.draft, name="draft"),
    path("knowledge/drafts/<int:pk>/review/", views.review, name="review"),
    path("knowledge/trials/<int:pk>/", views.trial, name="trial"),
]
