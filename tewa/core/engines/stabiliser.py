"""The stage after an engine that keeps a manoeuvring target's value from flickering.

value(t) = max over earlier reports s of the same leg: raw(s) − (t − s) / release_s
"""

from itertools import pairwise

import numpy as np

from tewa.core.arrays import Floats, Ints

_ROUNDING = 1e-9


def stabilise(raw: Floats, time: Floats, leg_bounds: Ints, release_s: float) -> Floats:
    """`raw` is (assets, reports). No score stays no score, and does not end a hold."""
    ramp = (time - np.repeat(time[leg_bounds[:-1]], np.diff(leg_bounds))) / release_s
    value = raw + ramp
    for start, stop in pairwise(leg_bounds.tolist()):
        if stop - start > 1:
            leg = value[:, start:stop]
            np.fmax.accumulate(leg, axis=1, out=leg)
    # Taking off a little more leaves a value that is not held exactly as it was.
    value -= ramp + _ROUNDING
    return np.maximum(value, raw, out=value)


def held_since(raw: Floats, value: Floats, time: Floats) -> float | None:
    """When the last of one target's values for one asset was set, if it is being held."""
    held = value > raw + 1e-6
    setters = np.flatnonzero(~held & ~np.isnan(raw))
    return float(time[setters[-1]]) if held[-1] and len(setters) else None
