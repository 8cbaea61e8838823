"""Figures as the report words them. It runs no script, so it cannot use the pages' own."""

import re
from math import floor

from django import template

from tewa.core.levels import HIGH_FROM, MEDIUM_FROM, level_of

register = template.Library()

# Symbol, and SI units in one.
UNITS = {
    "metric": {"distance": ("km", 1000.0), "altitude": ("m", 1.0), "speed": ("m/s", 1.0)},
    "aviation": {
        "distance": ("NM", 1852.0),
        "altitude": ("ft", 0.3048),
        "speed": ("kt", 1852 / 3600),
    },
}
UNKNOWN = "–"


@register.filter
def distance(metres: float | None, units: str) -> str:
    symbol, size = UNITS[units]["distance"]
    return UNKNOWN if metres is None else f"{metres / size:,.1f} {symbol}"


@register.filter
def altitude(metres: float, units: str) -> str:
    symbol, size = UNITS[units]["altitude"]
    return f"{metres / size:,.0f} {symbol}"


@register.filter
def minutes(seconds: float | None) -> str:
    if seconds is None:
        return UNKNOWN
    whole_minutes, rest = divmod(round(seconds), 60)
    hours, within = divmod(whole_minutes, 60)
    return f"{hours}:{within:02}:{rest:02}" if hours else f"{within}:{rest:02}"


@register.filter
def threat(value: float | None) -> str:
    """Rounding never carries a score into the next level."""
    if value is None:
        return UNKNOWN
    carried = level_of(round(value, 2)) != level_of(value)
    return f"{floor(value * 100) / 100 if carried else value:.2f}"


@register.filter
def in_units(text: str, units: str) -> str:
    """Explanations word their numbers in metres."""

    def convert(found: re.Match[str]) -> str:
        value, before = float(found[1].replace(",", "")), text[: found.start()]
        if found[2]:
            symbol, size = UNITS[units]["speed"]
            return f"{value / size:,.0f} {symbol}"
        if not before.rstrip(" (:").endswith("altitude"):
            return distance(value, units)
        # Whole metres would claim a height to the foot.
        grain = 10 * UNITS[units]["altitude"][1]
        return altitude(round(value / grain) * grain, units)

    return re.sub(r"(-?\d[\d,]*(?:\.\d+)?(?:e-\d+)?) m(/s)?(?![\w-])", convert, text)


@register.filter
def bar(effect: float | None) -> str:
    """The style of a bar that starts in the middle of its cell, and fills its half at 0.5."""
    width = min(abs(effect or 0) * 100, 50)
    return f"margin-left:{50 - width * ((effect or 0) < 0):.1f}%;width:{width:.1f}%"


@register.simple_tag
def level_from(level: str) -> str:
    return str({"medium": MEDIUM_FROM, "high": HIGH_FROM}[level])
