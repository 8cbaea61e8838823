"""Find the header among a table's first rows, under any titles."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from tewa.core import limits
from tewa.core.errors import InputError

SAMPLE_ROWS = 100
NUMBER = re.compile(r"[-+−]?[.,]?\d[\d.,]*([eE][-+]?\d+)?")
FOOTER = r"(?i)^((grand |sub)?totals?|sum|summe|gesamt|average|mean):?$"
UNIT = re.compile(
    r"[(\[]?(m|km|nm|ft|feet|met(er|re)s|s|secs?|seconds|ms|utc|deg(rees)?|°|kts?|knots|"
    r"m/s|km/h|mph|ft/min|fpm|-)[)\]]?",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Wanted:
    """What the caller knows. `header` None: there may be none. `expects` spots a column's name.

    `suits` tells the wanted table's header from those on a workbook's other sheets.
    """

    header: bool | None = True
    expects: Callable[[str], bool] | None = None
    suits: Callable[[Sequence[str]], bool] = any


def key(name: str) -> str:
    """A name without its letter case, accents, spaces and punctuation."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", name).casefold()))


def recognised(row: Sequence[str], wanted: Wanted) -> int:
    return sum(map(wanted.expects, filter(None, row[:200]))) if wanted.expects else 0


def find_header(rows: Sequence[Sequence[str]], wanted: Wanted) -> tuple[list[str], int]:
    """The columns' names, and the index of the first row of data."""
    filled = [0 if _is_comment(row) else sum(map(bool, row)) for row in rows]
    if not any(filled):
        raise InputError("the file holds no table")
    at = _header_row(rows, filled, wanted)
    width = len(rows[at])
    limits.check("columns", width)
    guessed_data = wanted.header is None and rows[at][0] and _has_numbers(rows[at], 0)
    if wanted.header is False or (guessed_data and recognised(rows[at], wanted) < 2):
        at = next(i for i, count in enumerate(filled) if count > filled[at] / 2 or i == at)
        return distinct_names([""] * width), at
    names = list(rows[at])
    names[0] = names[0].removeprefix("#").strip() or names[0]
    if len(rows) > at + 2 and _is_units(rows[at + 1]) and _has_numbers(rows[at + 2], 0):
        for index, unit in enumerate(rows[at + 1][:width]):
            names[index] += f" ({unit.strip('()[]')})" if unit.strip("-:()[]") else ""
        at += 1
    return distinct_names(names), at + 1


def _header_row(rows: Sequence[Sequence[str]], filled: list[int], wanted: Wanted) -> int:
    wide = [index for index, count in enumerate(filled) if count > max(filled) / 2]

    def is_title(at: int) -> bool:
        """A title with a number in it has a fuller row of words not far below."""
        below = range(at + 1, min(at + 10, len(rows)))
        return any(filled[i] > filled[at] and not _has_numbers(rows[i], 0) for i in below)

    data = next(
        (at for at in wide if _has_numbers(rows[at], 1 / 3) and not is_title(at)), len(rows)
    )
    known = [recognised(row, wanted) for row in rows[: data + 1]]
    if max(known) >= 2:
        return known.index(max(known))
    above = [index for index in wide if index < data]
    if data < len(rows):
        # A title is shorter than the rows below it; a header with a blank in it is not.
        length = max(index for index, cell in enumerate(rows[data]) if cell) + 1
        above = [index for index in above if len(rows[index]) >= length] or (
            above if wanted.header and rows[data][0] else []
        )
    return max(above, key=lambda index: filled[index] + (not rows[index][0]), default=data)


def _is_comment(row: Sequence[str]) -> bool:
    return bool(row) and row[0].startswith("#") and not any(row[2:])


def _has_numbers(row: Sequence[str], share: float) -> bool:
    cells = [cell for cell in row[:200] if cell]
    return sum(bool(NUMBER.fullmatch(cell)) for cell in cells) > share * len(cells)


def _is_units(row: Sequence[str]) -> bool:
    """Or a rule of dashes, as under a Markdown table's header."""
    return any(row) and all(UNIT.fullmatch(cell) for cell in row if cell.strip("-:"))


def distinct_names(names: list[str]) -> list[str]:
    """A repeated name gets " #2", which `unnumbered` removes."""
    taken: dict[str, int] = {}
    for number, written in enumerate(names, 1):
        name = base = " ".join(written.replace("\0", "").split()) or f"column_{number}"
        # polars would read these as patterns that select other columns.
        if name == "*" or (name.startswith("^") and name.endswith("$")):
            name = base = f"'{name}'"
        while name in taken:
            taken[base] += 1
            name = f"{base} #{taken[base]}"
        taken[name] = 1
    return list(taken)


def unnumbered(name: str) -> str:
    return re.sub(r" #\d+$", "", name)
