"""Fewer points for a long curve, with no peak or dip lost."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from tewa.core.arrays import Floats, Ints


def thin(times: Floats, values: NDArray[np.floating[Any]], points: int) -> Ints:
    """Which rows to draw, in rising order: at most `points` of them, if that is 5 or more.

    Time is cut into equal spans. Each keeps its highest value, its lowest, and one row without a
    score if it has any. The curve's two ends are always kept.
    """
    count = len(times)
    if count <= points:
        return np.arange(count)
    missing = np.isnan(values)
    spans = max(1, (points - 2) // (3 if missing.any() else 2))
    edges = np.linspace(times[0], times[-1], spans, endpoint=False)
    starts = np.unique(np.searchsorted(times, edges))
    lengths = np.diff(starts, append=count)
    kept = [np.array([0, count - 1])]
    for wanted in (
        values == np.repeat(np.fmax.reduceat(values, starts), lengths),
        values == np.repeat(np.fmin.reduceat(values, starts), lengths),
        missing,
    ):
        rows = np.flatnonzero(wanted)
        first_in_span = np.searchsorted(rows, starts)
        kept.append(rows[first_in_span[first_in_span < len(rows)]])
    return np.unique(np.concatenate(kept))
