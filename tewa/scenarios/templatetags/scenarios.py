"""Times, positions and cues as the scenario pages word them."""

from django import template

from tewa.core.features.catalogue import FEATURES
from tewa.core.tables.times import iso
from tewa.scenarios.models import Annotation, Asset, TrackData

register = template.Library()


@register.filter
def moment(time: float, data: TrackData) -> str:
    if not data.dated:
        return f"{round(time, 1):,.10g} s"
    return iso(int(time)).replace("T", " ").removesuffix("Z")


@register.filter
def moment_within(time: float, data: TrackData) -> str:
    """Without the date, where the whole scenario lies on one."""
    one_day = data.dated and iso(data.first_time)[:10] == iso(data.last_time)[:10]
    return moment(time, data)[11 if one_day else 0 :]


@register.filter
def typed(time: float, data: TrackData) -> str:
    """As a user would type it."""
    return moment_within(time, data) if data.dated else f"{time:.0f}"


@register.filter
def length_of(data: TrackData) -> str:
    minutes, seconds = divmod(round(data.last_time - data.first_time), 60)
    hours, minutes = divmod(minutes, 60)
    days, hours = divmod(hours, 24)
    parts = [(days, "d"), (hours, "h"), (minutes, "min"), (seconds, "s")]
    first = next((at for at, (count, _) in enumerate(parts) if count), 3)
    return " ".join(f"{n} {unit}" for n, unit in parts[first : first + 2] if n) or "0 s"


@register.filter
def position(asset: Asset) -> str:
    if asset.lat is not None and asset.lon is not None:
        return f"{_along(asset.lat, '°N', '°S')} {_along(asset.lon, '°E', '°W')}"
    east, north = asset.x_m or 0, asset.y_m or 0
    return f"{_along(east, ' m east', ' m west')}, {_along(north, ' m north', ' m south')}"


@register.filter
def statement(note: Annotation) -> str:
    value = note.value
    if note.field == "truth" and value is not None:
        return f"truth: {'attacks' if value else 'harmless'}"
    if isinstance(value, bool):
        value = "yes" if value else "no"
    elif isinstance(value, float):
        value = f"{value:g}"
    label = FEATURES[note.field].label if note.field in FEATURES else note.field
    return f"{label}: {'unknown' if value is None else value}"


def _along(value: float, positive: str, negative: str) -> str:
    return f"{round(abs(value), 4):,.10g}{negative if value < 0 else positive}"
