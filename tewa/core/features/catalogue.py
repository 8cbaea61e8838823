"""The one list of what a knowledge base may bind."""

from dataclasses import dataclass
from math import inf
from typing import Literal

Kind = Literal["number", "flag", "category"]
Group = Literal["geometry", "motion", "cue", "context", "column"]

COLUMN_PREFIX = "column:"
FLAG_LEVELS = ("no", "yes")
TYPES = ("airliner", "light", "helicopter", "drone", "fighter", "bomber", "missile")
IDENTITIES = ("friend", "neutral", "suspect", "hostile")
ARMAMENTS = ("none", "guns", "bombs", "missiles")
CLIMATES = ("calm", "tense", "hostile")
DEFAULT_CLIMATE = "tense"


@dataclass(frozen=True)
class Feature:
    name: str
    label: str
    group: Group
    kind: Kind = "number"
    unit: str = ""
    levels: tuple[str, ...] = ()
    # Typical values of a number, tried when asking how much it would matter if it were known.
    probes: tuple[float, ...] = ()


def _number(name: str, label: str, group: Group, unit: str, *probes: float) -> Feature:
    return Feature(name, label, group, unit=unit, probes=probes)


def _flag(name: str, label: str, group: Group = "cue") -> Feature:
    return Feature(name, label, group, "flag", levels=FLAG_LEVELS)


_RANGES = (0, 5e3, 2e4, 5e4, 1e5, 3e5)
_TIMES = (0, 30, 90, 240, 900, inf)

FEATURES = {
    feature.name: feature
    for feature in (
        _number("distance_m", "distance", "geometry", "m", *_RANGES),
        _number("range_rate_mps", "range rate", "geometry", "m/s", -400, -200, -50, 0, 200),
        _number("off_angle_deg", "off angle", "geometry", "°", 0, 20, 45, 90, 180),
        _number("range_to_cpa_m", "range to CPA", "geometry", "m", *_RANGES),
        _number("range_at_cpa_m", "range at CPA", "geometry", "m", *_RANGES),
        _number("tcpa_s", "time to CPA", "geometry", "s", *_TIMES),
        _number("cpa_iuot_s", "CPA in units of time", "geometry", "s", *_TIMES),
        _number("tbh_s", "time before hit", "geometry", "s", *_TIMES),
        _number("time_to_area_s", "time to the defended area", "geometry", "s", *_TIMES),
        _number("altitude_m", "altitude", "motion", "m", 100, 1000, 5000, 11000),
        _number("speed_mps", "speed", "motion", "m/s", 20, 80, 150, 250, 400, 700),
        _number("course_deg", "course", "motion", "°", 0, 90, 180, 270),
        _number("climb_mps", "climb rate", "motion", "m/s", -50, -5, 0, 5, 50),
        _flag("on_ground", "on the ground", "motion"),
        Feature("type", "type", "cue", "category", levels=TYPES),
        Feature("identity", "identity", "cue", "category", levels=IDENTITIES),
        Feature("armament", "armament", "cue", "category", levels=ARMAMENTS),
        _flag("iff", "IFF answer"),
        _flag("fire_control_radar", "fire-control radar"),
        _flag("jamming", "jamming"),
        _flag("air_lane", "in an air lane"),
        _flag("flight_plan", "on a flight plan"),
        _flag("feet_wet", "feet wet"),
        _flag("coordinated", "coordinated activity"),
        _number("raid_size", "raid size", "cue", "", 1, 2, 4, 12),
        _number("engagements", "engagements", "cue", "", 0, 1, 3),
        _number("maneuvers", "recent manoeuvres", "cue", "", 0, 1, 3, 6),
        Feature("climate", "political climate", "context", "category", levels=CLIMATES),
        _number("asset_priority", "asset priority", "context", "", 0, 0.5, 1),
    )
}
GEOMETRY = tuple(name for name, feature in FEATURES.items() if feature.group == "geometry")
CUES = tuple(name for name, feature in FEATURES.items() if feature.group == "cue")


def lookup(name: str) -> Feature:
    """The feature of that name. `column:NAME` is one of a file's other columns, of any kind."""
    if name in FEATURES:
        return FEATURES[name]
    column = name.removeprefix(COLUMN_PREFIX)
    if column.strip().casefold() == "truth":
        raise ValueError("truth is for judging results and is never an input")
    if column and column != name:
        return Feature(name, column, "column")
    raise ValueError(
        f"unknown feature {name!r}; use one of {', '.join(FEATURES)}, "
        f"or {COLUMN_PREFIX}NAME for another column of the file"
    )
