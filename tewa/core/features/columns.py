"""Feature values as engines see them: whole columns, for some assets and some reports."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, TypeVar, cast

import numpy as np

from tewa.core.arrays import Bools, Floats, Ints
from tewa.core.errors import InputError
from tewa.core.features.catalogue import FLAG_LEVELS, lookup
from tewa.core.features.soft import parse_distribution

# One feature of one report. Categories are text, maybe soft; None is unknown.
Value = float | bool | str | None
T = TypeVar("T")


@dataclass(frozen=True)
class Category:
    """A text column as codes into its distinct values, each a distribution over levels.

    Work out an answer per distinct value, then index it by `codes`. Code 0 is unknown.
    """

    codes: Ints  # (1, reports)
    distributions: tuple[dict[str, float], ...]
    # Shared by all blocks of one column.
    _answers: dict[Hashable, Any] = field(default_factory=dict)

    @classmethod
    def of(cls, name: str, codes: Ints, texts: Sequence[str]) -> "Category":
        """Code i, from 1, stands for `texts[i - 1]`."""
        return cls(codes, ({}, *(_distribution(name, text) for text in texts)))

    def once(self, key: Hashable, compute: Callable[[], T]) -> T:
        """Keeps an answer about the distinct values for the column's other blocks."""
        if key not in self._answers:
            self._answers[key] = compute()
        return cast(T, self._answers[key])

    @property
    def known(self) -> Bools:
        """For each distinct value."""
        return self.once("known", lambda: np.array([bool(each) for each in self.distributions]))

    def over(self, levels: Sequence[str]) -> Floats:
        """Probabilities shaped (distinct values, levels), with levels in any letter case."""
        return self.once(tuple(levels), lambda: self._over(levels)).copy()

    def _over(self, levels: Sequence[str]) -> Floats:
        folded = [level.casefold() for level in levels]
        rows = ({k.casefold(): p for k, p in each.items()} for each in self.distributions)
        return np.array([[row.get(level, 0.0) for level in folded] for row in rows], np.float64)


@lru_cache(maxsize=4096)
def _distribution(name: str, text: str) -> dict[str, float]:
    if not (levels := lookup(name).levels):
        return {text.strip(): 1.0} if text.strip() else {}
    try:
        return parse_distribution(text, levels)
    except InputError as error:
        raise InputError(error.cause, place=name) from None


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
