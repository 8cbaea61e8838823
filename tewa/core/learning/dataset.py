"""Labelled rows as the learners see them, and the rule lists that they give back."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from tewa.core.arrays import Bools, Floats, Ints
from tewa.core.engines.rules import Test


@dataclass(frozen=True)
class Attribute:
    """A number, or with `levels` an index into them. NaN is a missing cell."""

    feature: str
    values: Floats
    levels: tuple[str, ...] | None = None


@dataclass(frozen=True)
class Dataset:
    """Rows that share a number in `groups`, such as one target's, are held out together."""

    attributes: list[Attribute]
    outcome: Bools
    groups: Ints | None = None
    label: str = "outcome"
    positive: str = "yes"
    negative: str = "no"

    def __len__(self) -> int:
        return len(self.outcome)

    def take(self, rows: Ints) -> "Dataset":
        return replace(
            self,
            attributes=[replace(each, values=each.values[rows]) for each in self.attributes],
            outcome=self.outcome[rows],
            groups=None if self.groups is None else self.groups[rows],
        )

    def independent_rows(self, rows: Ints | Bools) -> float:
        """What these rows are worth as evidence if each group's rows agree (Kish)."""
        if self.groups is None:
            return float(len(self.outcome[rows]))
        sizes = np.bincount(self.groups[rows]).astype(np.float64)
        return float(sizes.sum() ** 2 / max(sizes @ sizes, 1))


class Cut(NamedTuple):
    """A condition on the attribute at that index."""

    attribute: int
    test: Test
    value: float

    def holds(self, values: Floats) -> Bools:
        if self.test == "<=":
            return values <= self.value
        if self.test == ">":
            return values > self.value
        if self.test == "is":
            return np.equal(values, self.value)
        return (values < self.value) | (values > self.value)


RuleList = list[tuple[Cut, ...]]


def assign(data: Dataset, rules: RuleList) -> Ints:
    """The index of each row's rule. The default rule's is `len(rules)`."""
    passed, still_open = np.zeros(len(data), np.int16), np.ones(len(data), np.bool_)
    for first, *others in rules:
        holds = first.holds(data.attributes[first.attribute].values)
        for cut in others:
            holds &= cut.holds(data.attributes[cut.attribute].values)
        still_open &= ~holds
        passed += still_open
    return passed.astype(np.intp)


def tally(index: Ints, outcome: Bools, size: int) -> Ints:
    """Negative and positive rows for each index, in shape (size, 2)."""
    return np.bincount(index * 2 + outcome, minlength=2 * size).reshape(size, 2)
