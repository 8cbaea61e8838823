"""Carries a draft's changes over to a version that was published in the meantime."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from tewa.core.engines.base import Json
from tewa.knowledge.differences import Difference, between
from tewa.knowledge.outline import Entry

Side = Literal["mine", "theirs"]
_GONE = object()


@dataclass(frozen=True)
class Clash:
    """A part that both changed. Each difference has theirs as `before` and mine as `after`."""

    name: str
    differences: list[Difference]


@dataclass
class Merge:
    choices: Mapping[str, Side]
    clashes: list[Clash] = field(default_factory=list)

    def of(self, base: Json, mine: Json, theirs: Json) -> Json:
        merged: Json = self._merge(Entry(base), Entry(mine), Entry(theirs))
        return merged

    def _merge(self, base: Entry | None, mine: Entry | None, theirs: Entry | None) -> Any:
        if _value(mine) == _value(base):
            return _value(theirs)
        if _value(theirs) in (_value(base), _value(mine)):
            return _value(mine)
        if base and mine and theirs and _can_split(base, mine, theirs):
            return self._merge_children(base, mine, theirs)
        named = mine or theirs
        assert named is not None
        self.clashes.append(Clash(named.name, list(between(theirs, mine))))
        return _value(theirs if self.choices.get(named.name) == "theirs" else mine)

    def _merge_children(self, base: Entry, mine: Entry, theirs: Entry) -> Any:
        by_step = isinstance(base.value, dict) or not _is_named(base, mine, theirs)
        old, my, their = (
            {str(child.step) if by_step else child.label: child for child in side.children()}
            for side in (base, mine, theirs)
        )
        merged = {
            key: self._merge(old.get(key), my.get(key), their.get(key))
            for key in _order(list(old), list(my), list(their))
        }
        kept = {key: value for key, value in merged.items() if value is not _GONE}
        return kept if isinstance(mine.value, dict) else list(kept.values())


def _value(entry: Entry | None) -> Any:
    return entry.value if entry else _GONE


def _is_named(*sides: Entry) -> bool:
    return not any(child.label.startswith("#") for side in sides for child in side.children())


def _can_split(base: Entry, mine: Entry, theirs: Entry) -> bool:
    sides = base, mine, theirs
    if all(isinstance(side.value, dict) for side in sides):
        # Numbers mean what their headings say, so they cannot be carried to other headings.
        frames = [_frame(side) for side in sides]
        return frames[0] == frames[1] == frames[2]
    if not all(isinstance(side.value, list) for side in sides):
        return False
    # A row of numbers belongs together: half of each would not sum to 1.
    if not all(isinstance(item, dict | list) for side in sides for item in side.value):
        return False
    return _is_named(*sides) or all(_edited_in_place(base, side) for side in (mine, theirs))


def _frame(part: Entry) -> list[Any]:
    fields = {child.step: child for child in part.children()}
    if "table" in fields:
        return [part.value.get("states"), [row.label for row in fields["table"].children()]]
    if "levels" in fields and not part.parent:
        return [level.label for level in fields["levels"].children()]
    # What a term's parameters stand for depends on its shape.
    return [part.value.get("shape")]


def _edited_in_place(base: Entry, side: Entry) -> bool:
    return len(base.value) == len(side.value) and not any(
        new != old and new in base.value for old, new in zip(base.value, side.value, strict=True)
    )


def _order(base: list[str], mine: list[str], theirs: list[str]) -> list[str]:
    """The order of the side that moved something, with the other's additions where they stood."""
    moved = [key for key in mine if key in base] != [key for key in base if key in mine]
    order, other = (list(mine), theirs) if moved else (list(theirs), mine)
    for index, key in enumerate(other):
        if key not in order:
            order.insert(order.index(other[index - 1]) + 1 if index else 0, key)
    return order
