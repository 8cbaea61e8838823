"""Two documents compared cell by cell."""

from collections import defaultdict, deque
from collections.abc import Iterator
from typing import Any, NamedTuple

from tewa.core.engines.base import Json
from tewa.knowledge.outline import SEPARATOR, Entry, headings

Pair = tuple[Entry | None, Entry | None]


class Difference(NamedTuple):
    """A value is None where the cell is not there, and so is the path in the later document."""

    cell: str
    before: Any
    after: Any
    path: list[str | int] | None


def differences(before: Json, after: Json) -> list[Difference]:
    # Under other headings, the same numbers are other cells.
    found = between(Entry(before), Entry(after), headings(before) == headings(after))
    # The many cells of a pinned member would otherwise bury the document's own.
    return sorted(found, key=lambda each: f"{SEPARATOR}document{SEPARATOR}" in each.cell)


def between(old: Entry | None, new: Entry | None, skip_equal: bool = True) -> Iterator[Difference]:
    if skip_equal and old and new and old.value == new.value:
        return
    was, now = (side.value if side and side.is_cell else None for side in (old, new))
    if was != now and not (was in (None, []) and now in (None, [])):
        named = new or old
        assert named is not None
        yield Difference(named.name, was, now, new.path if new else None)
    pairs = _paired(_branches(old), _branches(new))
    if new and isinstance(new.value, list):
        yield from _reordering(new, pairs)
    for pair in pairs:
        yield from between(*pair, skip_equal)


def _branches(entry: Entry | None) -> list[Entry]:
    return entry.children() if entry and not entry.is_cell else []


def _paired(old: list[Entry], new: list[Entry]) -> list[Pair]:
    """By identity first. What is left of a list pairs up by place: it was renamed or edited."""
    waiting: dict[str, deque[int]] = defaultdict(deque)
    for index, entry in enumerate(old):
        waiting[entry.identity].append(index)
    origin = {
        index: waiting[entry.identity].popleft()
        for index, entry in enumerate(new)
        if waiting[entry.identity]
    }
    if new and isinstance(new[0].step, int):
        old_gaps = _gaps(len(old), {index: index for index in origin.values()})
        for anchor, gap in _gaps(len(new), origin).items():
            if len(gap) == len(old_gaps[anchor]) or isinstance(new[gap[0]].value, dict):
                origin.update(zip(gap, old_gaps[anchor], strict=False))
    kept = set(origin.values())
    pairs: list[Pair] = [(old[origin[i]] if i in origin else None, e) for i, e in enumerate(new)]
    return pairs + [(entry, None) for index, entry in enumerate(old) if index not in kept]


def _gaps(count: int, anchors: dict[int, int]) -> dict[int | None, list[int]]:
    """The places that are not paired, by the paired entry that comes before them."""
    gaps: dict[int | None, list[int]] = defaultdict(list)
    anchor = None
    for index in range(count):
        if index in anchors:
            anchor = anchors[index]
        else:
            gaps[anchor].append(index)
    return gaps


def _reordering(container: Entry, pairs: list[Pair]) -> Iterator[Difference]:
    """The order of parts can matter, as in a rule list. Rows of numbers move with their states."""
    kept = [old for old, new in pairs if old and new and isinstance(new.value, dict)]
    formerly = sorted(kept, key=lambda entry: int(entry.step))
    was, now = ([entry.label for entry in order] for order in (formerly, kept))
    if was != now:
        yield Difference(f"{container.name}{SEPARATOR}order", was, now, container.path)
