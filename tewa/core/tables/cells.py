"""Text cells as numbers and as yes or no, however they are spelt."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from math import isfinite
from typing import Any, NamedTuple, TypeVar

import polars as pl

Text = TypeVar("Text", pl.Series, pl.Expr)
# A column's distinct cells, and what turns a value for each of them into one for each row.
Distinct = tuple[list[str], Callable[[pl.Series], pl.Series]]

BLANKS = ["", "na", "n/a", "#n/a", "<na>", "nan", "nat", "null", "nil", "none", "unknown", "\\n"]
BLANKS += ["?", "-", "--", "–", "—"]
YES = "yes y true t 1 1.0 1,0 -1 on x ✓ ✔ ja j wahr oui vrai si sí sim verdadero vero waar sant"
NO = "no n false f 0 0.0 0,0 off ✗ nein falsch non faux nej nei nee não falso onwaar falskt usann"
FLAGS = dict.fromkeys(YES.split(), True) | dict.fromkeys(NO.split(), False)

# Comparing with this many values in turn is quicker than hashing each cell.
FEW = 8
MARKS = {"point": ".", "comma": ","}
SPACES = "[ \u00a0\u202f\u2009'’]"


class Parsed(NamedTuple):
    """`bad` is true for a cell that is neither blank nor readable; None if there is none."""

    values: pl.Series
    bad: pl.Series | None = None


def trimmed(text: Text) -> Text:
    """Without padding or a terminal's colour codes, and null where that leaves nothing."""
    plain = text.str.replace_all("\x1b\\[[0-9;]*m|[\0\u200b\ufeff]", "")
    return plain.str.strip_chars().replace("", None)


def names(text: pl.Series) -> pl.Series:
    """Trimmed, with accents and spaces in one form, so that one name stays one."""
    return trimmed(text).str.normalize("NFC").str.replace_all("[\u00a0\u2007\u2009\u202f]", " ")


def folded(cell: str) -> str:
    return unicodedata.normalize("NFKC", cell).strip().removesuffix(".").casefold()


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
    """Without padding, a spreadsheet's text marker or an unusual minus; blanks as null."""
    text = trimmed(text).str.normalize("NFKC").str.replace(r"^(?:'|=\"(.*)\"$)", "${1}")
    text = text.str.replace(r"^(?:[−–]([0-9.,].*)|\(([0-9.,]+)\)|([0-9.,]+)-)$", "-${1}${2}${3}")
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
    if isfinite(values.sum()):
        return Parsed(values)
    values = values.fill_nan(None)
    return unread(values.set(values.is_infinite(), None), values)


def divided(values: pl.Series, divisor: float) -> pl.Series:
    """Exactly: polars multiplies by the reciprocal, which makes 1719 ms a little under 1.719 s."""
    return pl.Series(values.name, values.to_numpy() / divisor, nan_to_null=True)


def by_distinct(text: pl.Series, parse: Callable[[str], Any], dtype: Any) -> Parsed:
    """Parses each distinct cell once. `parse` gives None for a blank, and raises ValueError."""
    distinct, spread = _few_distinct(text) or _many_distinct(text)
    values, bad = [], []
    for cell in distinct:
        try:
            values.append(parse(cell.strip()))
            bad.append(False)
        except ValueError:
            values.append(None)
            bad.append(True)
    parsed = spread(pl.Series(text.name, values, dtype))
    return Parsed(parsed, spread(pl.Series(bad)).fill_null(False) if any(bad) else None)


def _few_distinct(text: pl.Series) -> Distinct | None:
    if text.head(100).n_unique() > FEW:
        return None
    masks: dict[str, pl.Series] = {}
    left = text.is_not_null()
    while left.any():
        if len(masks) == FEW:
            return None
        cell = text[left.arg_max() or 0]
        masks[cell] = (text == cell) & left
        left ^= masks[cell]

    def spread(values: pl.Series) -> pl.Series:
        column = values.clear(len(text))
        for index, mask in enumerate(masks.values()):
            column = values[index : index + 1].zip_with(mask, column)
        return column

    return list(masks), spread


def _many_distinct(text: pl.Series) -> Distinct:
    distinct = text.unique().drop_nulls()
    codes = text.cast(pl.Enum(distinct)).to_physical()
    return distinct.to_list(), lambda values: values.gather(codes)


def parse_flag(cell: str) -> bool | None:
    if (word := folded(cell)) in FLAGS or word in BLANKS:
        return FLAGS.get(word)
    raise ValueError(f"{cell!r} is neither yes nor no")
