from django.contrib.auth.views import LogoutView
from django.urls import path

from tewa.accounts import views

app_name = "accounts"
urlpatterns = [
    path("login/", views.SignIn.as_view(), name="login"),
    path("logout/", LogoutView.as_view(), name="logout"),
    path("setup/<slug:key>/", views.first_admin, name="first-admin"),
    path("profile/", views.profile, name="profile"),
    path("tokens/", views.create_token, name="create-token"),
    path("tokens/<int:pk>/revoke/", views.revoke_token, name="revoke-token"),
    path("accounts/", views.user_list, name="list"),
    path("accounts/add/", views.add_user, name="add"),
    path("accounts/<int:pk>/", views.user_detail, name="detail"),
    path("accounts/<int:pk>/password/", views.reset_password, name="reset-password"),
]
