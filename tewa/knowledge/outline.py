"""A document as a tree of named entries, such as Threat › Capability = high › true.

No engine is named here. The names follow from how documents are written: a part in a list goes by
its name, the numbers of a `row` by the document's `levels`, and those of a `table` by the `states`
of its part and of that part's `parents`.
"""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product
from math import prod
from typing import Any

from tewa.core.engines.base import Json

SEPARATOR = " › "
NAMING_FIELDS = ("name", "slug", "feature", "type", "input", "variable")
# Containers that add nothing to the names of what they hold.
SILENT_FIELDS = ("nodes", "table", "factors", "states", "row")


@dataclass(frozen=True)
class Entry:
    value: Any
    # What tells it from its siblings, and finds it again in another version.
    identity: str = ""
    label: str = ""
    step: str | int = ""
    parent: "Entry | None" = None

    @property
    def lineage(self) -> list["Entry"]:
        return [*self.parent.lineage, self] if self.parent else []

    @property
    def path(self) -> list[str | int]:
        return [entry.step for entry in self.lineage]

    @property
    def name(self) -> str:
        above = [e.label for e in self.lineage[:-1] if e.step not in SILENT_FIELDS and e.label]
        return SEPARATOR.join([*above, self.label] if self.label else above)

    @property
    def is_cell(self) -> bool:
        """A list of words, such as a node's states, is one cell."""
        if isinstance(self.value, list):
            return _is_words(self.value) and not self._headings()
        return not isinstance(self.value, dict)

    def children(self) -> list["Entry"]:
        if isinstance(self.value, dict):
            return [Entry(v, k, k.replace("_", " "), k, self) for k, v in self.value.items()]
        if not isinstance(self.value, list):
            return []
        labels = self._row_labels() or _names(self.value) or self._headings()
        if labels:
            return [Entry(v, labels[i], labels[i], i, self) for i, v in enumerate(self.value)]
        return [
            Entry(v, _anonymous(v, i), _numbered(v, i), i, self) for i, v in enumerate(self.value)
        ]

    def _headings(self) -> list[str] | None:
        """What the numbers of this list stand for."""
        words: Any = None
        if self.step == "row":
            document = self.lineage[0].parent
            words = document and _names(document.value.get("levels"))
        elif self.parent and self.parent.parent and self.parent.step == "table":
            words = self.parent.parent.value.get("states")
        elif self.parent and isinstance(self.parent.value, list):
            words = ["x", "y"]
        return words if _is_words(words) and len(set(words)) == len(self.value) else None

    def _row_labels(self) -> list[str] | None:
        owner = self.parent
        if self.step != "table" or not owner or not owner.parent:
            return None
        parents, peers = owner.value.get("parents", []), owner.parent.value
        if not _is_words(parents) or not isinstance(peers, list):
            return None
        states = {str(p.get("name")): p.get("states") for p in peers if isinstance(p, dict)}
        choices: list[Any] = [states.get(parent) for parent in parents]
        if not all(map(_is_words, choices)) or prod(map(len, choices)) != len(self.value):
            return None
        return [", ".join(map("{} = {}".format, parents, row)) for row in product(*choices)]


def locate(document: Any, path: Sequence[str | int]) -> Entry:
    """The entry nearest to a validator's path, which may also name types and missing fields."""
    entry = Entry(document)
    for step in path:
        entry = next((child for child in entry.children() if child.step == step), entry)
    return entry


def headings(document: Json) -> list[Any]:
    """All that gives the numbers of a document's tables their meaning."""
    lists = [value for value in document.values() if isinstance(value, list)]
    owners = [
        part for parts in lists for part in parts if isinstance(part, dict) and "table" in part
    ]
    return [_names(document.get("levels")), [(o.get("states"), o.get("parents")) for o in owners]]


def _names(parts: Any) -> list[str] | None:
    for field in NAMING_FIELDS if isinstance(parts, list) else ():
        names: list[Any] = [isinstance(part, dict) and part.get(field) for part in parts]
        if _is_words(names) and len(set(names)) == len(names):
            return names
    return None


def _numbered(value: Any, index: int) -> str:
    """Such as "#2 (below 10000)" for a row with a condition."""
    rule = value if isinstance(value, dict) else {}
    levels: Any = rule.get("levels")
    bounds = [
        f"{field.replace('_', ' ')} {rule[field]:,.10g}"
        for field in ("at_least", "below")
        if isinstance(rule.get(field), float)
    ]
    condition = ", ".join(bounds) or (" or ".join(levels) if _is_words(levels) else "")
    return f"#{index + 1} ({condition})" if condition else f"#{index + 1}"


def _anonymous(value: Any, index: int) -> str:
    """A rule without a name is known by its content, and a number by its place."""
    return json.dumps(value, sort_keys=True) if isinstance(value, dict) else f"#{index + 1}"


def _is_words(value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(each, str) for each in value)
