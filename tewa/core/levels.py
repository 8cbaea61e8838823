"""The three threat levels."""

from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from tewa.core.arrays import Bools

MEDIUM_FROM = 0.3
HIGH_FROM = 0.7
# Stored scores are single precision, where 0.7 reads as 0.69999999.
_DECIMALS = 6


def level_of(threat: float | None) -> Literal["none", "low", "medium", "high"]:
    """No score has the level "none", and is not a low one."""
    if threat is None or threat != threat:
        return "none"
    threat = round(float(threat), _DECIMALS)
    return "high" if threat >= HIGH_FROM else "medium" if threat >= MEDIUM_FROM else "low"


def are_high(threats: NDArray[np.floating[Any]]) -> Bools:
    return threats.astype(np.float64).round(_DECIMALS) >= HIGH_FROM
