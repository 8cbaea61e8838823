"""A table's columns as attributes: their kind, their values, and which of them are only ids."""

import re
from dataclasses import dataclass
from typing import Literal
from unicodedata import normalize

import numpy as np
import polars as pl

from tewa.core.arrays import Floats, Ints
from tewa.core.errors import InputError
from tewa.core.features.catalogue import COLUMN_PREFIX, FEATURES, FLAG_LEVELS, lookup
from tewa.core.features.soft import parse_distribution
from tewa.core.learning.dataset import Attribute
from tewa.core.tables import Table
from tewa.core.tables.cells import BLANKS, Parsed
from tewa.core.tables.header import key

MAX_LEVELS = 1000
EMPTY = "is empty"
_SAMPLE_ROWS = 5000
_MANY_NUMBERS = 12
# Among texts, "none" and "-" are levels like any other.
_MISSING = ["na", "n/a", "#n/a", "<na>", "nan", "null", "\\n", "?"]
_ID_WORDS = {"id", "uid", "uuid", "guid", "index", "idx", "row", "key", "serial", "name"}
_ID_WORDS |= {"no", "nr", "unnamed", "subject", "callsign"}
_FEATURES_BY_KEY = {key(name): name for name in FEATURES}


@dataclass(frozen=True)
class Column:
    """`values` are a two-valued column's. `flag` says why it may be unfit to learn from."""

    name: str
    kind: Literal["number", "category"]
    missing: int
    examples: list[str]
    values: list[str]
    flag: str = ""
    left_out: bool = False


def parse_numbers(table: Table, column: str) -> Parsed:
    """As the table reads them, and infinity too: a receding target's times are infinite."""
    parsed = table.parse_numbers(column)
    if parsed.bad is None:
        return parsed
    text = table.text(column).str.replace("∞", "inf", literal=True)
    infinite = text.cast(pl.Float64, strict=False)
    values = parsed.values.fill_null(infinite.set(~infinite.is_infinite(), None))
    bad = parsed.bad & values.is_null()
    return Parsed(values, bad if bad.any() else None)


def numbers_of(table: Table, column: str) -> Floats:
    return table.strict(column, parse_numbers(table, column), "a number").to_numpy()


def coded(table: Table, column: str) -> tuple[Ints, list[str]]:
    """Each row's index into the distinct texts, as first seen and in any case; −1 for a blank."""
    text = table.text(column)
    spellings = text.drop_nulls().unique(maintain_order=True).to_list()
    first: dict[str, tuple[int, str]] = {}
    codes = []
    for spelling in spellings:
        folded = normalize("NFKC", spelling).casefold()
        entry = (len(first), normalize("NFC", spelling))
        codes.append(-1 if folded in _MISSING else first.setdefault(folded, entry)[0])
    rows = text.cast(pl.Enum(spellings)).to_physical().cast(pl.Int64).fill_null(-1).to_numpy()
    return np.array([*codes, -1], np.intp)[rows], [each for _, each in first.values()]


def is_number(table: Table, column: str) -> bool:
    """A stray word among many different numbers is a slip, to be reported, and not a level."""
    if table.frame[column].dtype.is_numeric():
        return True
    if table.frame[column].dtype != pl.String:
        return False
    first = table.frame[column].head(_SAMPLE_ROWS).drop_nulls().str.to_lowercase()
    words = ~first.str.contains(r"\d|inf|∞") & ~first.is_in(BLANKS)
    if 2 * words.sum() > len(words) > 0:
        return False
    values, bad = parse_numbers(table, column)
    numbers = len(values) - values.null_count()
    if bad is None:
        return numbers > 0
    return numbers >= 4 * bad.sum() and values.n_unique() > _MANY_NUMBERS


def is_measured(table: Table, column: str) -> bool:
    """Whether it has so many different numbers that it cannot turn out to be a category."""
    return is_number(table, column) and table.frame[column].n_unique() > _MANY_NUMBERS


def survey(table: Table) -> list[Column]:
    return [_survey(table, name) for name in table.frame.columns]


def _survey(table: Table, name: str) -> Column:
    if is_number(table, name):
        numbers = parse_numbers(table, name).values
        known = numbers.drop_nulls()
        sample = known.head(_SAMPLE_ROWS)
        few = known.unique() if sample.n_unique() <= 2 else sample.unique(maintain_order=True)
        levels = [f"{value:.15g}" for value in (few.sort() if len(few) == 2 else few[:4])]
        whole = bool((sample == sample.round()).all())
        flag, left_out = _doubt(name, len(few), len(sample), text=False, whole=whole)
        if not flag and len(sample) >= 20 and (sample.diff().drop_nulls() == 1).all():
            flag = "counts the rows, as an id would"
        values = levels if len(few) == 2 else []
        return Column(name, "number", numbers.null_count(), levels, values, flag, left_out)
    codes, levels = coded(table, name)
    missing = int(np.count_nonzero(codes < 0))
    flag, left_out = _doubt(name, len(levels), len(codes) - missing, text=True, whole=True)
    examples = [level[:60] for level in levels[:4]]
    values = levels if len(levels) == 2 else []
    return Column(name, "category", missing, examples, values, flag, left_out)


def _doubt(name: str, distinct: int, rows: int, *, text: bool, whole: bool) -> tuple[str, bool]:
    words = re.findall(r"[A-Z]?[a-z]+|[A-Z]+", name)
    named = bool(words) and words[-1].casefold() in _ID_WORDS
    unique = distinct >= 0.9 * rows
    if key(name) == "truth":
        return "is the truth, which is never an input", True
    if distinct == 0:
        return EMPTY, True
    if key(name) == "track" or (whole and named and distinct > 2 and (unique or distinct > 50)):
        return "looks like an id", True
    if whole and unique and name == "column_1":
        return "looks like an id: it has no name, and a different value in each row", True
    if text and ((unique and rows >= 20) or distinct > MAX_LEVELS):
        return f"looks like an id: it has {distinct:,} different texts", True
    return "", False


def attribute_of(table: Table, column: str) -> Attribute:
    """A column that is one of the catalogue's features, by name and by content, binds to it."""
    own_name = COLUMN_PREFIX + column
    try:
        lookup(own_name)
    except ValueError as error:
        raise table.error(str(error), column=column) from None
    feature = FEATURES.get(_FEATURES_BY_KEY.get(key(column), ""))
    if feature and feature.kind == "flag" and (flags := table.parse_flags(column)).bad is None:
        return Attribute(feature.name, flags.values.cast(pl.Float64).to_numpy(), FLAG_LEVELS)
    if is_number(table, column):
        name = feature.name if feature and feature.kind == "number" else own_name
        return Attribute(name, numbers_of(table, column))
    codes, texts = coded(table, column)
    if feature and feature.kind == "category" and (known := _likeliest(texts, feature.levels)):
        return Attribute(feature.name, np.array([*known, np.nan])[codes], feature.levels)
    return Attribute(own_name, np.where(codes < 0, np.nan, codes), tuple(texts))


def _likeliest(texts: list[str], levels: tuple[str, ...]) -> list[float]:
    """Each maybe soft text's likeliest level; nothing if one of them is not of these levels."""
    try:
        softs = [parse_distribution(text, levels) for text in texts]
    except InputError:
        return []
    return [levels.index(max(soft, key=soft.__getitem__)) if soft else np.nan for soft in softs]
