"""The three threat levels."""

from typing import Literal

MEDIUM_FROM = 0.3
HIGH_FROM = 0.7


def level_of(threat: float | None) -> Literal["none", "low", "medium", "high"]:
    """No score has the level "none", and is not a low one."""
    if threat is None or threat != threat:
        return "none"
    # Stored scores are single precision, where 0.7 reads as 0.69999999.
    threat = round(float(threat), 6)
    return "high" if threat >= HIGH_FROM else "medium" if threat >= MEDIUM_FROM else "low"
