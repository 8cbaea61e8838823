"""Local computation: variables are eliminated one by one, each from the beliefs that hold it."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from math import prod

import numpy as np

from tewa.core.arrays import Floats, Ints
from tewa.core.engines.evidential.focal import VACUOUS, Combination, FocalSets, combine, joint_frame


@dataclass(frozen=True)
class Masses:
    """A mass function for each report and asset, as codes into the distinct ones."""

    codes: Ints
    table: Floats  # (sets, distinct)

    @classmethod
    def fixed(cls, masses: Sequence[float]) -> "Masses":
        return cls(np.zeros((1, 1), np.intp), np.array(masses, np.float64)[:, np.newaxis])

    def combined(self, other: "Masses", how: Combination) -> "Masses":
        """Only the pairs of mass functions that occur are worked out."""
        count = other.table.shape[1]
        pairs, codes = _distinct(self.codes * count + other.codes, self.table.shape[1] * count)
        left, right = self.table[:, pairs // count], other.table[:, pairs % count]
        return Masses(codes, how.masses(left, right))


def _distinct(codes: Ints, bound: int) -> tuple[Ints, Ints]:
    """The values that occur, and `codes` as indices into them."""
    if bound > 8 * codes.size:
        values, indices = np.unique(codes, return_inverse=True)
        return values, indices.reshape(codes.shape)
    occurs = np.zeros(bound, bool)
    occurs[codes.ravel()] = True
    return np.flatnonzero(occurs), (np.cumsum(occurs) - 1).take(codes)


@dataclass(frozen=True, eq=False)
class Belief:
    """A belief function. Its masses are given here, or else come with the evidence."""

    focal: FocalSets
    masses: Masses | None = None


class Marginal:
    """The plan for one variable's mass function. What needs no evidence is computed at once."""

    def __init__(self, beliefs: Sequence[Belief], variable: str, states: int) -> None:
        self._steps: list[tuple[Belief, Belief, Combination, Belief]] = []
        unit = Masses.fixed([1])
        whole = Belief(FocalSets({variable: states}, np.ones((1, states), bool)), unit)
        pending = list(beliefs)
        while others := {name for each in pending for name in each.focal.frame} - {variable}:
            name = _cheapest(others, pending)
            bucket = [each for each in pending if name in each.focal.frame]
            pending = [each for each in pending if name not in each.focal.frame]
            needed = {variable}.union(*(each.focal.frame for each in pending))
            pending.append(
                self._fold(bucket if bucket[1:] else [*bucket, Belief(VACUOUS, unit)], needed)
            )
        self._result = self._fold([whole, *pending], {variable})
        self.sets = self._result.focal.sets

    def _fold(self, bucket: list[Belief], needed: set[str]) -> Belief:
        """Combine, dropping each variable as soon as nothing else holds it."""
        first, *rest = sorted(bucket, key=lambda each: (len(each.focal.frame), each.masses is None))
        holders = Counter(name for each in rest for name in each.focal.frame)
        for other in rest:
            holders -= Counter(list(other.focal.frame))
            focal, how = combine(first.focal, other.focal, needed | set(holders))
            if first.masses and other.masses:
                first = Belief(focal, first.masses.combined(other.masses, how))
            else:
                result = Belief(focal)
                self._steps.append((first, other, how, result))
                first = result
        return first

    def __call__(self, evidence: dict[Belief, Masses]) -> Masses:
        """The masses of `sets`, not normalised."""
        known = dict(evidence)
        for left, right, how, result in self._steps:
            one, other = (each.masses or known.pop(each) for each in (left, right))
            known[result] = one.combined(other, how)
        return self._result.masses or known[self._result]


def _cheapest(names: set[str], beliefs: list[Belief]) -> str:
    """The variable whose beliefs span the smallest joint frame."""
    frames: dict[str, list[dict[str, int]]] = {name: [] for name in sorted(names)}
    for belief in beliefs:
        for name in names.intersection(belief.focal.frame):
            frames[name].append(belief.focal.frame)
    return min(frames, key=lambda name: prod(joint_frame(*frames[name]).values()))
