"""Who may do what. A service calls `require` before anything else."""

import getpass
import os
from dataclasses import dataclass
from enum import Enum

from django.core.exceptions import PermissionDenied
from django.db.models import Model
from django.http import HttpRequest

from tewa.accounts.models import Role, User


class Right(Enum):
    """Each value completes "Your role may not …"."""

    READ = "read scenarios, results and knowledge bases"
    AUDIT = "read or check the audit history"
    ANALYSE = "upload, annotate, evaluate, keep assets or run studies"
    DRAFT = "draft changes to knowledge bases"
    PUBLISH = "publish, reject or restore versions of knowledge bases"
    MANAGE = "manage accounts, or other people's work"
    PURGE = "purge anything"


RIGHTS: dict[str, set[Right]] = {
    Role.VIEWER: {Right.READ},
    Role.AUDITOR: {Right.READ, Right.AUDIT},
    Role.ANALYST: {Right.READ, Right.ANALYSE, Right.DRAFT},
    Role.ADMIN: set(Right),
}


@dataclass(frozen=True)
class System:
    """The operating system's account that runs a command. It owns the data, so may do all."""

    username: str
    role = Role.ADMIN
    is_active = True
    account = None


Actor = User | System


def system() -> System:
    try:
        name = getpass.getuser()
    except (KeyError, OSError):  # Containers often run under a number that has no name.
        name = str(os.getuid())
    # No username can hold a colon, so this cannot be taken for a person.
    return System(f"system:{name}")


class Refused(PermissionDenied):
    """The page, API or worker that it reaches records it in the audit history."""

    def __init__(self, actor: Actor, why: str, target: Model | None = None) -> None:
        super().__init__(why)
        self.actor = actor
        self.target = target


def may(actor: Actor, right: Right) -> bool:
    return actor.is_active and right in RIGHTS[actor.role]


def require(actor: Actor, right: Right, target: Model | None = None) -> None:
    if not may(actor, right):
        raise Refused(actor, f"Your role, {actor.role}, may not {right.value}.", target)


def require_own(actor: Actor, right: Right, target: Model, owner: User | None) -> None:
    """The right, on the actor's own work. Admins have it on everybody's."""
    require(actor, right, target)
    if actor != owner:
        require(actor, Right.MANAGE, target)


def user_of(request: HttpRequest, right: Right = Right.READ) -> User:
    """Who is asking. Views name the right too, so that a refusal comes before any validation."""
    user = request.user
    assert isinstance(user, User)
    require(user, right)
    return user


def template_rights(request: HttpRequest) -> dict[str, dict[str, bool]]:
    user = getattr(request, "user", None)
    return {"can": {r.name.lower(): isinstance(user, User) and may(user, r) for r in Right}}
