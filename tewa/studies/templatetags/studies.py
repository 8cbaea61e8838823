from django import template

register = template.Library()


@register.filter
def percent(share: float | None, digits: int = 1) -> str:
    """Never rounds to a certainty that the share does not have."""
    if share is None:
        return "–"
    least = 10**-digits / 100
    if 0 < share < least / 2:
        return f"<{least:.{digits}%}"
    return f">{1 - least:.{digits}%}" if 1 - least / 2 <= share < 1 else f"{share:.{digits}%}"


@register.filter
def figure(value: float, digits: int = 4) -> str:
    return f"{value:,.0f}" if 10**digits <= abs(value) < 1e12 else f"{value:.{digits}g}"


@register.inclusion_tag("studies/parts/interval.html")
def interval(value: float, low: float, high: float, tone: str = "") -> dict[str, str]:
    """A probability and its margin, drawn on the range from 0 to 1."""
    places = {"value": value, "low": low, "high": high}
    return {name: f"{place:.4f}" for name, place in places.items()} | {"tone": tone}


@register.filter
def confidence(level: float) -> str:
    return f"{level * 100:g}%"
