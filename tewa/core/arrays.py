"""The array types that the core passes around, in which NaN is unknown."""

from math import isnan

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.intp]
Bools = NDArray[np.bool_]


def known(value: float) -> float | None:
    return None if isnan(value) else float(value)
