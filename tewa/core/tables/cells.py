"""Text cells as numbers and as yes or no, however they are spelt."""

import re
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

import polars as pl

BLANKS = ["", "na", "n/a", "#n/a", "<na>", "nan", "nat", "null", "nil", "none", "unknown", "\\n"]
BLANKS += ["?", "-", "--", "–", "—"]
YES = ("yes", "y", "true", "t", "1", "1.0", "1,0", "-1", "on", "x", "✓", "✔", "ja", "j", "wahr")
YES += ("oui", "vrai", "si", "sí", "sim", "verdadero", "vero", "waar", "sant", "sann")
NO = ("no", "n", "false", "f", "0", "0.0", "0,0", "off", "✗", "nein", "falsch", "non", "faux")
NO += ("nej", "nei", "nee", "não", "falso", "onwaar", "falskt", "usann")
FLAGS = dict.fromkeys(YES, True) | dict.fromkeys(NO, False)

MARKS = {"point": ".", "comma": ","}
SPACES = "[ \u00a0\u202f\u2009'’]"


class Parsed(NamedTuple):
    """`bad` is true for a cell that is neither blank nor readable; None if there is none."""

    values: pl.Series
    bad: pl.Series | None = None


def number_pattern(mark: str) -> str:
    group = re.escape(",.".replace(mark, ""))
    whole = rf"(?:[0-9]*|[1-9][0-9]{{0,2}}(?:(?:{group}|{SPACES})[0-9]{{3}})+)"
    return rf"^[-+]?{whole}(?:{re.escape(mark)}[0-9]*)?(?:[eE][-+]?[0-9]+)?$"


def proven_marks(cells: Iterable[str]) -> set[str]:
    """The decimal marks without which some of these cells would not be numbers."""
    point, comma = re.compile(number_pattern(".")), re.compile(number_pattern(","))
    readings = {(bool(point.match(c)), bool(comma.match(c))) for c in cells if c[-1:].isdigit()}
    return {"." if by_point else "," for by_point, by_comma in readings if by_point != by_comma}


def tidy_numbers(text: pl.Series) -> pl.Series:
    """Without padding, a spreadsheet's text marker or a typographic minus; blanks as null."""
    text = text.str.strip_chars().str.replace(r"^(?:'|=\"(.*)\"$)", "${1}")
    text = text.str.replace(r"^[−–]([0-9.,])", "-${1}")
    return text.set(text.str.to_lowercase().is_in(BLANKS), None)


def with_mark(text: pl.Series, mark: str) -> pl.Series:
    """Tidied text as numbers, where it is written with this decimal mark."""
    plain = text.str.replace_all(f"[{',.'.replace(mark, '')}]|{SPACES}", "")
    plain = plain.str.replace(mark, ".", literal=True)
    return plain.set(~text.str.contains(number_pattern(mark)), None).cast(pl.Float64, strict=False)


def unread(values: pl.Series, cells: pl.Series) -> Parsed:
    if values.null_count() == cells.null_count():
        return Parsed(values)
    return Parsed(values, values.is_null() & cells.is_not_null())


def finite(values: pl.Series) -> Parsed:
    """NaN is a blank, and infinity is unreadable."""
    if (total := values.sum()) - total == 0:
        return Parsed(values)
    values = values.fill_nan(None)
    return unread(values.set(values.is_infinite(), None), values)


def by_distinct(text: pl.Series, parse: Callable[[str], Any], dtype: Any) -> Parsed:
    """Parses each distinct cell once. `parse` gives None for a blank, and raises ValueError."""
    coded = text.cast(pl.Categorical)
    distinct = coded.unique().drop_nulls()
    values, bad = [], []
    for cell in distinct.to_list():
        try:
            values.append(parse(cell.strip()))
            bad.append(False)
        except ValueError:
            values.append(None)
            bad.append(True)
    if not values:
        return Parsed(pl.Series(text.name, dtype=dtype).extend_constant(None, len(text)))
    codes = distinct.to_physical()
    places = pl.zeros(int(codes.max()) + 1, pl.UInt32, eager=True)  # type: ignore[arg-type]
    places = places.scatter(codes, pl.int_range(len(codes), dtype=pl.UInt32, eager=True))
    rows = places.gather(coded.to_physical())
    parsed = pl.Series(text.name, values, dtype).gather(rows)
    return Parsed(parsed, pl.Series(bad).gather(rows).fill_null(False) if any(bad) else None)


def parse_flag(cell: str) -> bool | None:
    if (word := cell.casefold()) in FLAGS or word in BLANKS:
        return FLAGS.get(word)
    raise ValueError(f"{cell!r} is neither yes nor no")
