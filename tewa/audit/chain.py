"""Checks the hash chain."""

import re
from typing import Any, NamedTuple

from tewa.audit.models import FIRST_LINK, Event, digest
from tewa.core.errors import InputError

HEAD = re.compile(r"(?:(\d{1,18}):)?([0-9a-f]{64})")


class Verdict(NamedTuple):
    events: int
    """How many are sound."""
    head: str
    fault: str = ""


def verify(head: str = "") -> Verdict:
    """Whoever can write to the database can also make a new chain, or cut one short.

    A `head` that was kept elsewhere shows both.
    """
    number, expected = _parse(head) if head else (None, FIRST_LINK)
    count, link = 0, FIRST_LINK
    found, fault = link == expected, ""
    try:
        for event in Event.objects.order_by("id").values_list(named=True).iterator():
            if fault := _fault(event, count, link):
                break
            count, link = event.id, event.hash
            found = found or link == expected
    except (AttributeError, TypeError, ValueError):  # SQLite lets a column hold anything.
        fault = f"Event {count + 1} has been altered: it cannot be read."
    if not fault and not found:
        fault = _lost_head(number, count)
    return Verdict(count, f"{count}:{link}", fault)


def _parse(head: str) -> tuple[int | None, str]:
    match = HEAD.fullmatch(head.strip().lower())
    if not match:
        raise InputError("a head is NUMBER:HASH, as in an export's chain_head column, or a hash")
    return int(match[1]) if match[1] else None, match[2]


def _fault(event: Any, previous_id: int, previous_hash: str) -> str:
    if event.id != previous_id + 1:
        return f"Event {previous_id + 1} is missing: the next is event {event.id}."
    if digest(event, previous_hash) != event.hash:
        who = Event(actor=event.actor).who
        return f"Event {event.id} has been altered. It now reads: {event.action} by {who}."
    return ""


def _lost_head(number: int | None, count: int) -> str:
    if number is None:
        return "No event has that hash: the history has been cut short or rewritten."
    if number > count:
        return f"The history has been cut short: it ends at event {count}, not {number} or later."
    return f"The history has been rewritten, at or before event {number}."
