"""Cues and truth as people write them, in a column or an annotation."""

import re
from math import isfinite
from typing import Any

import polars as pl

from tewa.core.errors import InputError
from tewa.core.features.catalogue import CUES, FEATURES
from tewa.core.features.columns import Value
from tewa.core.features.soft import format_distribution, parse_distribution
from tewa.core.series import DTYPES
from tewa.core.tables.cells import BLANKS, folded, parse_flag

FIELDS = (*CUES, "truth")
SYNONYMS = {
    "type": {
        "airliner": "airline|passenger|commercial",
        "light": "light aircraft|general aviation",
        "helicopter": "helo|heli|rotorcraft",
        "drone": "uav|uas",
        "fighter": "fighter jet",
        "missile": "cruise missile",
    },
    "identity": {"friend": "friendly", "suspect": "suspicious", "hostile": "enemy|foe"},
    "armament": {"none": "unarmed|no", "guns": "gun", "bombs": "bomb", "missiles": "missile"},
}
_LEVELS = {
    (field, word): level
    for field, levels in SYNONYMS.items()
    for level, words in levels.items()
    for word in words.split("|")
}
# Each level's name in `fighter:0.7|bomber:0.3`.
_WORD = re.compile(r"(?<![^|])[^|:]+")


def dtype_of(field: str) -> Any:
    if field == "truth":
        return pl.Int8
    kind = FEATURES[field].kind
    return pl.Categorical if kind == "category" else DTYPES[kind]


def expected(field: str) -> str:
    if field == "truth" or FEATURES[field].kind == "flag":
        return "yes or no"
    levels = FEATURES[field].levels
    return f"one of {', '.join(levels)}" if levels else "a count of 0 or more"


def parse_value(field: str, written: Value) -> Value:
    """The value as tracks hold it; None for a blank or "unknown"."""
    if field not in FIELDS:
        raise InputError(f"{field!r} cannot be set; use one of {', '.join(FIELDS)}")
    text = "" if written is None else folded(str(written))
    kind = "flag" if field == "truth" else FEATURES[field].kind
    if text in (*BLANKS, "unk", "pending") and (field, text) != ("armament", "none"):
        return None
    if kind == "category":
        text = _WORD.sub(lambda word: _LEVELS.get((field, word[0].strip()), word[0]), text)
        return format_distribution(parse_distribution(text, FEATURES[field].levels))
    try:
        if kind == "flag":
            return int(bool(parse_flag(text))) if field == "truth" else parse_flag(text)
        count = float(text.replace(",", "."))
    except ValueError:
        count = -1
    if not isfinite(count) or count < 0:
        raise InputError(f"{text[:60]!r} is not {expected(field)}")
    return count
