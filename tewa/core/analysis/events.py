"""Moments worth a look: crossings of the high level, and changes at the top of the list.

Each function takes a value per report, in track order. A *leg* is a stretch of one track's
reports with no gap in it, and `legs` holds each leg's first row.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tewa.core.arrays import Floats, Ints
from tewa.core.levels import are_high

Threats = NDArray[np.floating[Any]]
# A report stands until it is older than the gap, so it has gone only just after that.
_INSTANT_S = 1e-3


def crossings(threat: Threats, legs: Ints) -> tuple[Ints, Ints]:
    """The rows that enter the high level, and those that leave it. A leg may begin by entering."""
    high = are_high(threat)
    was_high = np.roll(high, 1)
    was_high[legs] = False
    return np.flatnonzero(high & ~was_high), np.flatnonzero(was_high & ~high)


def leaders(
    times: Floats, threat: Threats, legs: Ints, gap_s: float, order: Callable[[Ints], Ints]
) -> tuple[Floats, Ints]:
    """Each moment at which another report heads the list, and its row (-1 for an empty list).

    `order(rows)` sorts rows as the list does. That is slow, so it is only asked about the reports
    that have the highest threat at some moment.
    """
    last = np.append(legs[1:], len(times)) - 1
    ends = times[last] + gap_s + _INSTANT_S
    moments, places = np.unique(np.append(times, ends), return_inverse=True)
    stop = np.roll(places[: len(times)], -1)
    stop[last] = places[len(times) :]
    rows = np.flatnonzero(~np.isnan(threat))
    first, stop = places[rows], stop[rows]

    highest = _envelope(first, stop, threat[rows], len(moments))
    contends = threat[rows] >= _least_within(highest, first, stop)
    rows, first, stop = rows[contends], first[contends], stop[contends]
    worst_first = order(rows)[::-1]
    best = _envelope(first[worst_first], stop[worst_first], np.arange(len(rows)), len(moments))
    heads = np.append(rows[worst_first], -1)[best]
    changed = (np.diff(heads, prepend=-1) != 0) & (moments <= times.max())
    return moments[changed], heads[changed]


def _envelope(first: Ints, stop: Ints, values: NDArray[Any], size: int) -> NDArray[Any]:
    """At each place, the highest value of the ranges [first, stop) that cover it; -1 if none does.

    Every range is two overlapping blocks whose length is a power of two, and each block hands its
    value down to its two halves.
    """
    levels = _levels(first, stop)
    best = np.full(size, -1, values.dtype)
    for level in range(levels.max(initial=0), -1, -1):
        length = 1 << level
        best[length:] = np.maximum(best[length:], best[:-length])
        chosen = np.flatnonzero(levels == level)
        np.maximum.at(best, first[chosen], values[chosen])
        np.maximum.at(best, stop[chosen] - length, values[chosen])
    return best


def _least_within(values: Threats, first: Ints, stop: Ints) -> Threats:
    """The lowest value in each range [first, stop), by the same blocks."""
    levels = _levels(first, stop)
    least = np.empty(len(first), values.dtype)
    for level in range(levels.max(initial=0) + 1):
        length = 1 << level
        chosen = np.flatnonzero(levels == level)
        least[chosen] = np.minimum(values[first[chosen]], values[stop[chosen] - length])
        values = np.minimum(values[length:], values[:-length])
    return least


def _levels(first: Ints, stop: Ints) -> NDArray[np.int8]:
    exponents: NDArray[np.int32] = np.frexp(stop - first)[1]
    return (exponents - 1).astype(np.int8)
