"""Honest probabilities and margins for rules that were chosen on the rows that they count.

The best of many candidate rules looks better than it is, for two reasons, and each gives a number
of standard errors by which to move its rate back:

- It was fitted to these rows. Cross-fitting measures that: lists learned without a fold are counted
  on that fold, and a rule takes the optimism of the held-out rules most like it.
- It is shown only because it passed the stopping test. Held-out rows cannot reveal this, since they
  helped it pass. Its statistic is a normal variable cut off at the test's limit, which is solved
  for its mean.

The rate moves by the mean of the two. The margin is Wilson's, widened on that side by the larger.
"""

from dataclasses import dataclass
from math import erfc, sqrt

import numpy as np

from tewa.core.arrays import Floats, Ints
from tewa.core.learning.search import Evidence

_SHIFTS = np.linspace(0, 8, 161)
# The weight of any held-out rule at all, beside 1 for an identical one.
_POOLING = 0.02


@dataclass(frozen=True)
class Counted:
    """For each rule, the default last: its negative and positive rows, and their worth in rows."""

    counts: Ints
    worth: Floats

    @property
    def rate(self) -> Floats:
        return np.asarray(self.counts[:, 1] / np.maximum(self.counts.sum(axis=1), 1))

    @property
    def pooled(self) -> Floats:
        """The rate of all the rows that each rule was chosen among."""
        reaching = np.cumsum(self.counts[::-1], axis=0)[::-1]
        rates = reaching[:, 1] / np.maximum(reaching.sum(axis=1), 1)
        return np.append(rates[:-1], rates[max(len(rates) - 2, 0)])

    @property
    def leaning(self) -> Floats:
        """+1 for a rule that was chosen for its positive rows, −1 for its negative ones."""
        return np.asarray(np.sign(self.rate - self.pooled))

    def moved_back(self, shift: Floats) -> Floats:
        return _wilson(self.rate, self.worth, -self.leaning * shift)


@dataclass(frozen=True)
class Trial:
    """A list learned without one fold, and how it did on that fold."""

    trained: Counted
    held_out: Ints
    # Rows in shape (this list's rule, the final list's rule).
    overlap: Ints


def honest_margins(
    final: Counted, trials: list[Trial], evidence: list[tuple[Evidence, ...]], z: float
) -> tuple[Floats, Floats, Floats]:
    """`evidence` is that of each rule's steps."""
    rate, size, leaning = final.rate, final.worth, final.leaning
    optimism = _optimism(final, trials)
    shift = (optimism + _selection(evidence, 0)) / 2
    widening = np.maximum(optimism, _selection(evidence, z))
    # Luck can explain no more than the whole difference from the other rows.
    corrected = np.median([rate, final.moved_back(shift), final.pooled], axis=0)
    # Never surer than Laplace's (n + 1) / (n + 2).
    probability = np.clip(corrected, 1 / (size + 2), (size + 1) / (size + 2))
    low, high = (
        # Half a row of continuity correction keeps the interval wide enough near 0 and 1.
        _wilson(
            rate + side / np.maximum(2 * size, 1), size, side * (z + widening * (leaning == -side))
        )
        for side in (-1, 1)
    )
    return probability, np.minimum(low, probability), np.maximum(high, probability)


def _selection(evidence: list[tuple[Evidence, ...]], z: float) -> Floats:
    """For each rule, by how much more than z its doubtful steps move a bound; with 0, the rate."""
    if not evidence:
        return np.zeros(1)
    shifts = []
    for steps in evidence:
        shift = 0.0
        for step in steps:
            # Luck is shared between the rows kept and those left, and counts less among fewer.
            shift = shift * sqrt(step.kept) + _luck(step, z) * sqrt(1 - step.kept)
        shifts.append(shift)
    left_over = sum(_luck(step, z) * sqrt(step.kept) for step in evidence[-1])
    return np.array([*shifts, left_over])


def _luck(step: Evidence, z: float) -> float:
    """How far below its usual bound the mean of a statistic may lie, given that it passed."""
    seen, limit = sqrt(2 * step.gain), sqrt(2 * step.cost)

    def beyond(x: float) -> float:
        return erfc(x / sqrt(2))

    for shift in _SHIFTS[limit > _SHIFTS]:
        mean = seen - z - shift
        if beyond(seen - mean) <= beyond(z) / 2 * beyond(limit - mean) * 1.001:
            return float(shift)
    return limit


def _optimism(final: Counted, trials: list[Trial]) -> Floats:
    """For each rule, the shift at which rules like it predict their held-out rows unbiased."""
    excess = np.zeros((len(_SHIFTS), len(final.counts)))
    for trial in trials:
        trained, overlap = trial.trained, trial.overlap
        expected = trained.moved_back(_SHIFTS[:, None]) * trial.held_out.sum(axis=1)
        scale = trained.leaning / np.sqrt(np.maximum(trained.counts.sum(axis=1), 1))
        union = overlap.sum(axis=1, keepdims=True) + overlap.sum(axis=0) - overlap
        alike = overlap / np.maximum(union, 1) * (trained.leaning[:, None] == final.leaning)
        excess += ((expected - trial.held_out[:, 1]) * scale) @ (alike + _POOLING)
    return np.asarray(_SHIFTS.take((excess > 0).sum(axis=0), mode="clip"))


def _wilson(rate: Floats, size: Floats, z: Floats) -> Floats:
    """The probability from which `rate` lies z standard errors below (Wilson)."""
    rate, size = np.clip(rate, 0, 1), np.maximum(size, 1e-9)
    spread = z * np.sqrt(rate * (1 - rate) * size + z * z / 4)
    return np.asarray(
        np.clip(((rate * size + z * z / 2 + spread) / (size + z * z)).round(12), 0, 1)
    )
