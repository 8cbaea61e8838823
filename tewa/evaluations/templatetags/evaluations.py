"""Figures as the report words them. It runs no script, so it cannot use the pages' own."""

from django import template

register = template.Library()

# Symbol, and metres in one.
UNITS = {
    "metric": {"distance": ("km", 1000.0), "altitude": ("m", 1.0)},
    "aviation": {"distance": ("NM", 1852.0), "altitude": ("ft", 0.3048)},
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
    return UNKNOWN if value is None else f"{value:.2f}"


@register.filter
def bar(effect: float | None) -> str:
    """The style of a bar that starts in the middle of its cell, and fills its half at 1."""
    width = abs(effect or 0) * 50
    return f"margin-left:{50 - width * ((effect or 0) < 0):.1f}%;width:{width:.1f}%"
