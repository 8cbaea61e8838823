"""A document as a tree of named entries, such as Threat › Capability = high › true.

No engine is named here. The names follow from how documents are written: a part in a list goes by
its name, a row of numbers by the states or levels declared around it, and the `table` of a part
with `parents` by their states.
"""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product
from math import prod
from typing import Any

SEPARATOR = " › "
NAMING_FIELDS = ("name", "slug", "feature")
HEADING_FIELDS = ("states", "levels")
# Containers that add nothing to the names of what they hold.
SILENT_FIELDS = ("nodes", "table")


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
            return [Entry(value, key, key, key, self) for key, value in self.value.items()]
        if not isinstance(self.value, list):
            return []
        labels = self._row_labels() or self._names() or self._headings()
        if labels:
            return [Entry(v, labels[i], labels[i], i, self) for i, v in enumerate(self.value)]
        return [Entry(v, _anonymous(v, i), f"#{i + 1}", i, self) for i, v in enumerate(self.value)]

    def _names(self) -> list[str] | None:
        for field in NAMING_FIELDS:
            names: list[Any] = [isinstance(each, dict) and each.get(field) for each in self.value]
            if _is_words(names) and len(set(names)) == len(names):
                return names
        return None

    def _headings(self) -> list[str] | None:
        """For a row of numbers, the nearest list of states or levels that is as long."""
        if self.step in (*HEADING_FIELDS, "parents") or not any(map(_is_number, self.value)):
            return None
        around = self.parent
        while around:
            for field in HEADING_FIELDS if isinstance(around.value, dict) else ():
                words = around.value.get(field)
                if _is_words(words) and len(set(words)) == len(words) == len(self.value):
                    return list(words)
            around = around.parent
        return None

    def _row_labels(self) -> list[str] | None:
        owner = self.parent
        if self.step != "table" or not owner or not owner.parent:
            return None
        parents, peers = owner.value.get("parents"), owner.parent.value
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


def _anonymous(value: Any, index: int) -> str:
    """A rule without a name is known by its content, and a number by its place."""
    return json.dumps(value, sort_keys=True) if isinstance(value, dict) else f"#{index + 1}"


def _is_words(value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(each, str) for each in value)


def _is_number(value: Any) -> bool:
    return isinstance(value, int | float)
