import secrets
from typing import Any

from axes.utils import reset as lift_lockout
from django.contrib.auth import SESSION_KEY, authenticate
from django.contrib.auth.password_validation import validate_password
from django.contrib.sessions.models import Session
from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models.functions import Now
from django.http import HttpRequest
from django.utils.crypto import constant_time_compare, salted_hmac

from tewa.accounts.models import Role, Token, User
from tewa.accounts.roles import Actor, Right, require, require_own
from tewa.audit.services import record
from tewa.site.errors import Conflict


def first_admin_key() -> str | None:
    """It works once: there is none while an admin exists, and the last cannot be removed."""
    if User.objects.filter(role=Role.ADMIN, is_active=True).exists():
        return None
    return salted_hmac("tewa.first-admin", "", algorithm="sha256").hexdigest()[:32]


def is_first_admin_key(key: str) -> bool:
    expected = first_admin_key()
    return expected is not None and constant_time_compare(key, expected)


def add_first_admin(key: str, username: str, password: str) -> User:
    user = _unsaved(username, Role.ADMIN, password)
    with transaction.atomic():
        if not is_first_admin_key(key):
            raise Conflict("This link has been used.")
        return _add(user, user)


def add_user(actor: Actor, username: str, role: str, password: str | None = None) -> User:
    """Without a password, the account can use only tokens."""
    require(actor, Right.MANAGE)
    user = _unsaved(username, role, password)
    with transaction.atomic():
        return _add(actor, user)


@transaction.atomic
def change_user(
    actor: Actor, user: User, *, role: str | None = None, is_active: bool | None = None
) -> User:
    require(actor, Right.MANAGE, user)
    user = User.objects.get(pk=user.pk)
    before = _facts(user)
    user.role = role or user.role
    user.is_active = user.is_active if is_active is None else is_active
    if _facts(user) == before:
        return user
    user.full_clean()
    had_admin = first_admin_key() is None
    user.save(update_fields=["role", "is_active"])
    if had_admin and first_admin_key():
        raise Conflict(f"{user} is the last admin. Make somebody else an admin first.")
    record(actor, "account.change", user, before=before, after=_facts(user))
    # On reactivating too: a backup may hold the tokens of an account that is not active.
    if user.is_active != before["active"]:
        _shut_out(actor, user)
    return user


def reset_password(actor: Actor, user: User, password: str) -> None:
    require(actor, Right.MANAGE, user)
    _set_password(actor, "account.reset-password", user, password)


def change_password(request: HttpRequest, user: User, old_password: str, password: str) -> None:
    # As a sign-in, so that guessing it from an open session is throttled and recorded too.
    if not authenticate(request, username=user.username, password=old_password):
        raise ValidationError("The present password is wrong.")
    _set_password(user, "account.change-password", user, password)


@transaction.atomic
def create_token(actor: Actor, user: User, name: str = "") -> tuple[Token, str]:
    """Also returns the key, which cannot be had again."""
    require_own(actor, Right.READ, user, user)
    if not user.is_active:
        raise Conflict(f"{user} is deactivated.")
    key = secrets.token_hex(24)
    token = Token.objects.create(user=user, name=name, prefix=key[:6], digest=Token.digest_of(key))
    record(actor, "token.create", user, after={"token": str(token)})
    return token, key


@transaction.atomic
def revoke_token(actor: Actor, token: Token) -> None:
    require_own(actor, Right.READ, token.user, token.user)
    record(actor, "token.revoke", token.user, before={"token": str(token)})
    token.delete()


def _unsaved(username: str, role: str, password: str | None) -> User:
    # Hashing is slow by design, so it is done before the transaction.
    user = User(username=User.normalize_username(username), role=role)
    if password is not None:
        validate_password(password, user)
    user.set_password(password)
    return user


def _add(actor: Actor, user: User) -> User:
    user.full_clean()
    user.save()
    record(actor, "account.add", user, after=_facts(user))
    return user


def _set_password(actor: Actor, action: str, user: User, password: str) -> None:
    """Ends the account's sessions, since each holds a hash of the password."""
    validate_password(password, user)
    user.set_password(password)
    with transaction.atomic():
        user.save(update_fields=["password"])
        lift_lockout(username=user.username)
        record(actor, action, user)


def _shut_out(actor: Actor, user: User) -> None:
    for token in user.tokens.all():
        revoke_token(actor, token)
    for session in Session.objects.filter(expire_date__gt=Now()):
        if session.get_decoded().get(SESSION_KEY) == str(user.pk):
            session.delete()


def _facts(user: User) -> dict[str, Any]:
    return {"role": user.role, "active": user.is_active}
