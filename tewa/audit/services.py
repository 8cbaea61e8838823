import json
from typing import Any

from django.core.serializers.json import DjangoJSONEncoder
from django.db import transaction
from django.db.models import Model
from django.utils import timezone

from tewa.accounts.roles import Actor, Refused
from tewa.audit.models import FIRST_LINK, Event, digest
from tewa.site.database import storable


def record(
    actor: Actor | None,
    action: str,
    target: Model | None = None,
    *,
    before: Any = None,
    after: Any = None,
    reason: str = "",
) -> Event:
    """Adds an event such as "scenario.upload". No actor means somebody not signed in.

    Call it in the transaction of the change, and before deleting `target`.
    """
    event = Event(
        actor=actor.username if actor else "",
        action=action,
        before_json=_as_text(before),
        after_json=_as_text(after),
        reason=storable(reason),
    )
    if target is not None:
        event.object_type = target._meta.label_lower
        event.object_id = str(target.pk)
        event.object_name = storable(str(target))
    with transaction.atomic(savepoint=False):
        last_id, last_hash = head()
        event.id = last_id + 1
        event.time = timezone.now()
        event.hash = digest(event, last_hash)
        event.save()
    return event


def record_refusal(refusal: Refused, attempted: str) -> None:
    record(
        refusal.actor,
        "access.refuse",
        refusal.target,
        after={"attempted": attempted[:500]},
        reason=str(refusal),
    )


def head() -> tuple[int, str]:
    """The last event's number and hash."""
    return Event.objects.values_list("id", "hash").first() or (0, FIRST_LINK)


def _as_text(value: Any) -> str:
    return storable(json.dumps(value, cls=DjangoJSONEncoder, ensure_ascii=False))
