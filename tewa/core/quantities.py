"""Figures in words, in the units that a reader has chosen."""

from math import floor
from typing import Literal, get_args

from tewa.core.levels import level_of
from tewa.core.tracks.units import FOOT_M, KNOT_MPS

Units = Literal["si", "metric", "aviation"]
UNITS = get_args(Units)

# Symbol, SI units in one, and decimals shown below 100. Pages have them in `lib/format.js`.
SCALES = {
    "metric": {
        "distance": ("km", 1000.0, 1),
        "altitude": ("m", 1.0, 0),
        "speed": ("m/s", 1.0, 0),
        "climb": ("m/s", 1.0, 1),
    },
    "aviation": {
        "distance": ("NM", 1852.0, 1),
        "altitude": ("ft", FOOT_M, 0),
        "speed": ("kt", KNOT_MPS, 0),
        "climb": ("ft/min", FOOT_M / 60, 0),
    },
}


def quantity(kind: str, value: float, units: str) -> str:
    """`value` is in SI units. The space does not break."""
    symbol, size, decimals = SCALES[units][kind]
    return f"{value / size:z,.{decimals if abs(value / size) < 100 else 0}f}\u00a0{symbol}"


def two_decimals(threat: float) -> str:
    """Rounding never carries a score into the next level."""
    carried = level_of(round(threat, 2)) != level_of(threat)
    return f"{floor(threat * 100) / 100 if carried else threat:.2f}"
