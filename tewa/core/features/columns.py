"""Feature values as engines see them: whole columns, for some assets and some reports."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from tewa.core.arrays import Floats, Ints
from tewa.core.errors import InputError
from tewa.core.features.catalogue import FLAG_LEVELS, lookup
from tewa.core.features.soft import parse_distribution

# One feature of one report. Categories are text, maybe soft; None is unknown.
Value = float | bool | str | None


@dataclass(frozen=True)
class Category:
    """A text column as codes into its few distinct values, each a distribution over `levels`.

    Work out an answer per distinct value, then index it by `codes`. Code 0 is unknown, and its
    row of `weights` is all zero.
    """

    codes: Ints  # (1, reports)
    levels: tuple[str, ...]
    weights: Floats  # (distinct values, levels)

    @classmethod
    def of(cls, name: str, codes: Ints, texts: Sequence[str]) -> "Category":
        """Code i, from 1, stands for `texts[i - 1]`."""
        return cls(codes, *_weigh(name, tuple(texts)))

    def over(self, levels: Sequence[str]) -> Floats:
        """`weights` with a column for each given level, in any letter case; zero if never seen."""
        folded = [level.casefold() for level in levels]
        same = [[own.casefold() == level for level in folded] for own in self.levels]
        return self.weights @ np.array(same, np.float64).reshape(len(self.levels), len(levels))


@lru_cache(maxsize=64)
def _weigh(name: str, texts: tuple[str, ...]) -> tuple[tuple[str, ...], Floats]:
    feature = lookup(name)
    if feature.levels:
        try:
            rows = [parse_distribution(text, feature.levels) for text in texts]
        except InputError as error:
            raise InputError(error.cause, place=name) from None
    else:
        rows = [{text.strip(): 1.0} if text.strip() else {} for text in texts]
    levels = feature.levels or tuple(dict.fromkeys(level for row in rows for level in row))
    weights = [[row.get(level, 0.0) for level in levels] for row in [{}, *rows]]
    return levels, np.reshape(weights, (len(texts) + 1, len(levels)))


class Features(ABC):
    """Every array broadcasts to `shape`, which is (assets, reports).

    What does not depend on the asset has one row, so combine such inputs first. Arrays are shared
    between engines: never write to them.
    """

    shape: tuple[int, int]

    @abstractmethod
    def number(self, name: str) -> Floats:
        """Two-dimensional. NaN is unknown, times can be infinite, and a flag is 0 or 1."""

    @abstractmethod
    def category(self, name: str) -> Category:
        """A flag has the levels "no" and "yes"."""


class Cases(Features):
    """Features that are given outright, a mapping for each case, for one asset."""

    def __init__(self, cases: Sequence[Mapping[str, Value]]) -> None:
        self.cases = cases
        self.shape = (1, len(cases))

    def number(self, name: str) -> Floats:
        try:
            return np.array([[_as_number(case.get(name)) for case in self.cases]], np.float64)
        except (TypeError, ValueError):
            raise InputError("expected a number, or yes or no for a flag", place=name) from None

    def category(self, name: str) -> Category:
        texts = [_as_text(case.get(name), lookup(name).kind == "flag") for case in self.cases]
        distinct = {text: code for code, text in enumerate(dict.fromkeys(["", *texts]))}
        codes = np.array([[distinct[text] for text in texts]], np.intp)
        return Category.of(name, codes, list(distinct)[1:])


def _as_number(value: Value) -> float:
    if value in (None, "", "unknown"):
        return np.nan
    return FLAG_LEVELS.index(value) if value in FLAG_LEVELS else float(value)


def _as_text(value: Value, flag: bool) -> str:
    if isinstance(value, str):
        return value
    if value is None or value != value:
        return ""
    return FLAG_LEVELS[bool(value)] if flag or isinstance(value, bool) else f"{value:.15g}"
