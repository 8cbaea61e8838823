"""Records signing in and out in the audit history, and names the account for the throttle."""

from typing import Any

from django.contrib.auth.signals import user_logged_in, user_logged_out, user_login_failed
from django.dispatch import receiver
from django.http import HttpRequest

from tewa.accounts.models import User
from tewa.audit.services import record
from tewa.site.database import storable


@receiver(user_logged_in)
def signed_in(request: HttpRequest, user: User, **_: Any) -> None:
    record(user, "account.sign-in", user, after=_origin(request))


@receiver(user_logged_out)
def signed_out(user: User | None, **_: Any) -> None:
    if user:
        record(user, "account.sign-out", user)


@receiver(user_login_failed)
def sign_in_failed(request: HttpRequest, credentials: dict[str, str], **_: Any) -> None:
    # A name that is nobody's is not kept: it is often a password typed in the wrong box.
    user = User.objects.named(credentials.get("username", ""))
    if user is None:
        reason = "There is no such account."
    elif getattr(request, "axes_locked_out", False):
        reason = "Too many failed attempts."
    else:
        reason = "The password is wrong." if user.is_active else "The account is deactivated."
    record(None, "account.sign-in-fail", user, after=_origin(request), reason=reason)


def throttled_name(request: HttpRequest, credentials: dict[str, str] | None) -> str:
    """All spellings of a username share one count of wrong passwords."""
    typed = storable((credentials or request.POST).get("username") or "")
    user = User.objects.named(typed)
    return user.username if user else typed.lower()


def _origin(request: HttpRequest) -> dict[str, str]:
    return {"address": request.META.get("REMOTE_ADDR", "")}
