"""Sets an event's values before and after side by side."""

import json
from collections.abc import Iterator
from typing import Any, NamedTuple

from tewa.audit.models import Event


class Change(NamedTuple):
    name: str
    before: str
    after: str


def changes(event: Event) -> list[Change]:
    try:
        before, after = dict(_cells(event.before)), dict(_cells(event.after))
    except ValueError:  # An altered event must still be readable.
        return [Change("", event.before_json, event.after_json)]
    return [Change(name, before.get(name, ""), after.get(name, "")) for name in before | after]


def _cells(value: Any, name: str = "") -> Iterator[tuple[str, str]]:
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from _cells(inner, f"{name} › {key}" if name else key)
    elif isinstance(value, list) and all(isinstance(item, str) for item in value):
        yield name, ", ".join(value)
    elif value is not None:
        yield name, value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
