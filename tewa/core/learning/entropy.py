"""Conditional entropy of a two-valued outcome, and the threshold at which it is least.

S(x) = −Σ over the groups g of p(g) Σ over the outcomes o of p(o | g) ln p(o | g), where the groups
are the rows at or below x, those above it, and those with a missing cell.
"""

from dataclasses import dataclass
from math import isinf
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tewa.core.arrays import Bools, Floats, Ints
from tewa.core.learning.dataset import Attribute, tally

# Entropies this close are tied: sums of the same terms in another order differ by rounding.
TIE = 1e-12
Counts = NDArray[Any] | int


def _x_ln_x(count: Counts) -> Floats:
    return np.asarray(count * np.log(np.maximum(count, 1)))


def disorder(negatives: Counts, positives: Counts) -> Floats:
    """A group's entropy times its number of rows, in nats."""
    return _x_ln_x(negatives + positives) - _x_ln_x(negatives) - _x_ln_x(positives)


def first_least(entropies: Floats) -> int:
    return int(np.argmax(entropies <= entropies.min() + TIE))


@dataclass(frozen=True)
class Curve:
    """The entropy of each way to split an attribute: between neighbouring values, or by level."""

    below: Floats
    above: Floats
    entropy: Floats

    def threshold(self, index: int) -> float:
        return midpoint(float(self.below[index]), float(self.above[index]))


def midpoint(below: float, above: float) -> float:
    if isinf(below) or isinf(above):
        return below if not isinf(below) else 0.0 if isinf(above) else np.nextafter(above, below)
    middle = below / 2 + above / 2
    # Rounding drops the tail of 0.15000000000000002; neighbouring doubles have no middle.
    return next(each for each in (float(f"{middle:.13g}"), middle, below) if below <= each < above)


def left_of_each_gap(values: Floats, outcome: Bools) -> tuple[Floats, Floats, Ints, Ints]:
    """For each gap between distinct values: its ends, and the negatives and positives below it."""
    ordered, positives = np.sort(values), np.sort(values[outcome])
    gaps = np.flatnonzero(ordered[:-1] < ordered[1:])
    below = ordered[gaps]
    left_positives = np.searchsorted(positives, below, side="right")
    return below, ordered[gaps + 1], gaps + 1 - left_positives, left_positives


def curve_of(attribute: Attribute, outcome: Bools) -> Curve:
    missing, known = tally(~np.isnan(attribute.values) * 1, outcome, 2)
    if attribute.levels is None:
        below, above, negatives, positives = left_of_each_gap(attribute.values, outcome)
    else:
        below = above = np.arange(len(attribute.levels), dtype=np.float64)
        negatives, positives = level_counts(attribute, outcome).T
    total = disorder(negatives, positives) + disorder(known[0] - negatives, known[1] - positives)
    return Curve(below, above, (total + disorder(*missing)) / len(outcome))


def level_counts(attribute: Attribute, outcome: Bools) -> Ints:
    size = len(attribute.levels or ())
    return tally(np.nan_to_num(attribute.values, nan=size).astype(np.intp), outcome, size + 1)[:-1]
