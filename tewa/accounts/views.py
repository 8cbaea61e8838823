from django.contrib import messages
from django.contrib.auth import login, update_session_auth_hash
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.views import LoginView, redirect_to_login
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET, require_http_methods, require_POST

from tewa.accounts import forms, services
from tewa.accounts.models import Token, User
from tewa.accounts.roles import Refused, Right, user_of
from tewa.site.pagination import page_of

shows_a_form = require_http_methods(["GET", "POST"])


class SignIn(LoginView):
    template_name = "accounts/sign_in.html"
    form_class = forms.SignInForm
    http_method_names = ["get", "post"]
    extra_context = {"no_admin": lambda: services.first_admin_key() is not None}


@login_not_required
@shows_a_form
def first_admin(request: HttpRequest, key: str) -> HttpResponse:
    if not services.is_first_admin_key(key):
        if request.user.is_authenticated:
            raise Refused(user_of(request), "This link has been used.")
        messages.warning(request, "That link has been used, or is not this installation's.")
        return redirect_to_login(reverse("home"))
    form = forms.FirstAdminForm(_posted(request))
    if form.is_valid():
        with forms.errors_on(form):
            data = form.cleaned_data
            user = services.add_first_admin(key, data["username"], data["password"])
            login(request, user, "django.contrib.auth.backends.ModelBackend")
            return redirect("home")
    return render(request, "accounts/first_admin.html", {"form": form})


@shows_a_form
def profile(request: HttpRequest) -> HttpResponse:
    user = user_of(request)
    form = forms.OwnPasswordForm(_posted(request))
    if form.is_valid():
        with forms.errors_on(form):
            data = form.cleaned_data
            services.change_password(request, user, data["old_password"], data["password"])
            update_session_auth_hash(request, user)
            messages.success(request, "Your password is changed. Your other sessions have ended.")
            return redirect("accounts:profile")
    context = {"form": form, "token_form": forms.TokenForm(), "tokens": user.tokens.all()}
    return render(request, "accounts/profile.html", context)


@never_cache
@require_POST
def create_token(request: HttpRequest) -> HttpResponse:
    user = user_of(request)
    form = forms.TokenForm(request.POST)
    if not form.is_valid():
        messages.error(request, " ".join(map(str, form.errors["name"])))
        return redirect("accounts:profile")
    # Shown in the answer itself: a redirect would have to keep the key in a cookie or session.
    token, key = services.create_token(user, user, form.cleaned_data["name"])
    return render(request, "accounts/new_token.html", {"token": token, "key": key})


@require_POST
def revoke_token(request: HttpRequest, pk: int) -> HttpResponse:
    actor = user_of(request)
    token = get_object_or_404(Token, pk=pk)
    services.revoke_token(actor, token)
    messages.success(request, "The token is revoked.")
    return redirect("accounts:profile" if token.user == actor else token.user)


@require_GET
def user_list(request: HttpRequest) -> HttpResponse:
    user_of(request, Right.MANAGE)
    page = page_of(request, User.objects.all(), 100)
    return render(request, "accounts/list.html", {"page": page})


@shows_a_form
def add_user(request: HttpRequest) -> HttpResponse:
    actor = user_of(request, Right.MANAGE)
    form = forms.NewUserForm(_posted(request))
    if form.is_valid():
        with forms.errors_on(form):
            data = form.cleaned_data
            user = services.add_user(actor, data["username"], data["role"], data["password"])
            messages.success(request, f"{user} can now sign in.")
            return redirect("accounts:list")
    return render(request, "accounts/add.html", {"form": form})


@shows_a_form
def user_detail(request: HttpRequest, pk: int) -> HttpResponse:
    actor = user_of(request, Right.MANAGE)
    user = get_object_or_404(User, pk=pk)
    initial = {"role": user.role, "is_active": user.is_active}
    form = forms.UserForm(_posted(request), initial=initial)
    if form.is_valid():
        with forms.errors_on(form):
            services.change_user(actor, user, **form.cleaned_data)
            messages.success(request, f"The account {user} is saved.")
            return redirect("home" if user == actor else "accounts:list")
    context = {"account": user, "form": form, "tokens": user.tokens.all()}
    return render(request, "accounts/detail.html", context)


@shows_a_form
def reset_password(request: HttpRequest, pk: int) -> HttpResponse:
    actor = user_of(request, Right.MANAGE)
    user = get_object_or_404(User, pk=pk)
    form = forms.NewPasswordForm(_posted(request))
    if form.is_valid():
        with forms.errors_on(form):
            services.reset_password(actor, user, form.cleaned_data["password"])
            update_session_auth_hash(request, user)
            messages.success(request, f"The password of {user} is reset.")
            return redirect(user)
    return render(request, "accounts/reset_password.html", {"account": user, "form": form})


def _posted(request: HttpRequest) -> QueryDict | None:
    return request.POST if request.method == "POST" else None
