"""Pieces that several methods' documents are built from: conditions and curves."""

from collections.abc import Sequence
from itertools import pairwise
from math import inf
from typing import Annotated, Self

import numpy as np
from pydantic import AfterValidator, Field, model_validator

from tewa.core.arrays import Floats
from tewa.core.engines.document import Name, Part, Probability, refuse
from tewa.core.features.catalogue import lookup

MAX_ROWS = 100
# Far beyond any real figure, and small enough that sums and products of them stay finite.
Number = Annotated[float, Field(ge=-1e12, le=1e12)]
Weight = Annotated[float, Field(ge=0, le=1e12)]


class Condition(Part):
    """The left-hand side of a row in a table that reads one feature.

    A number is tested by `at_least` and `below`, and a category or flag by `levels`. With none of
    them it holds for every known value. Of a table's rows, the first that holds applies.
    """

    at_least: float | None = None
    below: float | None = None
    levels: list[Name] = Field(default=[], max_length=MAX_ROWS)

    @model_validator(mode="after")
    def _can_hold(self) -> Self:
        if self.levels and self.bounds:
            refuse("give either levels or bounds, not both", "levels")
        if self.at_least is not None and self.below is not None and self.at_least >= self.below:
            refuse(f"no value is at least {self.at_least:g} and below {self.below:g}", "below")
        return self

    @property
    def bounds(self) -> list[float]:
        return [bound for bound in (self.at_least, self.below) if bound is not None]

    def holds(self, value: float | str) -> bool:
        if isinstance(value, str):
            return not self.levels or value in (level.casefold() for level in self.levels)
        return (self.at_least is None or value >= self.at_least) and (
            self.below is None or value < self.below
        )

    def describe(self) -> str:
        words = zip(("at least", "below"), (self.at_least, self.below), strict=True)
        limits = " and ".join(f"{word} {at:,.7g}" for word, at in words if at is not None)
        return " or ".join(self.levels) or limits or "any other value"


def distinct_values(feature: str, rows: Sequence[Condition]) -> Sequence[float | str]:
    """One value for each case that the rows tell apart: where each span starts, or each level."""
    known = lookup(feature)
    named = [level.casefold() for row in rows for level in row.levels]
    if known.levels or named:
        # A file's own column can hold levels that no row names, and "" stands for them.
        return list(known.levels or dict.fromkeys([*named, ""]))
    return [-inf, *sorted({bound for row in rows for bound in row.bounds})]


def first_holding(rows: Sequence[Condition], value: float | str) -> int | None:
    return next((index for index, row in enumerate(rows) if row.holds(value)), None)


def check_kinds(feature: str, rows: Sequence[Condition], field: str) -> None:
    """Refuse a row, in the list `field`, that tests the feature for what it cannot be."""
    known = lookup(feature)
    is_category = bool(known.levels) or (
        known.group == "column" and any(row.levels for row in rows)
    )
    for index, row in enumerate(rows):
        if is_category and row.bounds:
            bound = "below" if row.at_least is None else "at_least"
            refuse(f"{feature} is tested by levels, not by bounds", field, index, bound)
        if row.levels and not is_category:
            refuse(f"{feature} is a number: give bounds, not levels", field, index, "levels")
        if known.levels and not {level.casefold() for level in row.levels} <= set(known.levels):
            refuse(f"{feature} is one of {', '.join(known.levels)}", field, index, "levels")


def check_rows(feature: str, rows: Sequence[Condition], field: str) -> None:
    """As `check_kinds`, and refuse a row that could never apply."""
    check_kinds(feature, rows, field)
    reached = {first_holding(rows, value) for value in distinct_values(feature, rows)}
    refuse_unreached(reached, len(rows), field)


def refuse_unreached(reached: set[int | None], count: int, *path: str | int) -> None:
    for index in range(count):
        if index not in reached:
            refuse("the rows above cover all of this one's values; move it up", *path, index)


def _rises(points: list[tuple[float, float]]) -> list[tuple[float, float]]:
    for index, (before, after) in enumerate(pairwise(points), 1):
        if after[0] <= before[0]:
            refuse("a curve's points must go from left to right", index, 0)
    return points


# [x, y] points joined by straight lines, and level beyond the first and the last.
Curve = Annotated[
    list[tuple[Number, Probability]],
    Field(min_length=2, max_length=MAX_ROWS),
    AfterValidator(_rises),
]


def along(curve: Curve, x: Floats, if_unknown: float) -> Floats:
    across, up = zip(*curve, strict=True)
    y: Floats = np.interp(x, across, up)
    y[np.isnan(x)] = if_unknown
    return y
