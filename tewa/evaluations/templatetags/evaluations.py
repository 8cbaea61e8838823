"""Figures as the report words them. It runs no script, so it cannot use the pages' own."""

from django import template

from tewa.core.levels import HIGH_FROM, MEDIUM_FROM
from tewa.core.quantities import quantity, two_decimals

register = template.Library()

UNKNOWN = "–"


@register.filter
def distance(metres: float | None, units: str) -> str:
    return UNKNOWN if metres is None else quantity("distance", metres, units)


@register.filter
def altitude(metres: float, units: str) -> str:
    return quantity("altitude", metres, units)


@register.filter
def minutes(seconds: float | None) -> str:
    if seconds is None:
        return UNKNOWN
    whole_minutes, rest = divmod(round(seconds), 60)
    hours, within = divmod(whole_minutes, 60)
    return f"{hours}:{within:02}:{rest:02}" if hours else f"{within}:{rest:02}"


@register.filter
def threat(value: float | None) -> str:
    return UNKNOWN if value is None else two_decimals(value)


@register.filter
def bar(effect: float | None) -> str:
    """The style of a bar that starts in the middle of its cell, and fills its half at 0.5."""
    width = min(abs(effect or 0) * 100, 50)
    return f"margin-left:{50 - width * ((effect or 0) < 0):.1f}%;width:{width:.1f}%"


@register.simple_tag
def level_from(level: str) -> str:
    return str({"medium": MEDIUM_FROM, "high": HIGH_FROM}[level])
