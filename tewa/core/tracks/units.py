"""Units of measure, by their usual spellings."""

from math import pi

from tewa.core.tables.header import key

FOOT_M = 0.3048
KNOT_MPS = 1852 / 3600

# Quantity → unit → its size in SI units or degrees, and its other spellings.
_METRE = (1.0, "meter meters metre metres mtr")
_FOOT = (FOOT_M, "feet foot")
_KILOMETRE = (1000.0, "kilometers kilometres")
_METRE_A_SECOND = (1.0, "mps msec ms1 mpers meterspersecond metrespersecond")
_FOOT_A_SECOND = (FOOT_M, "fps ftsec feetpersecond")
UNITS: dict[str, dict[str, tuple[float, str]]] = {
    "altitude": {
        "m": _METRE,
        "ft": _FOOT,
        "km": _KILOMETRE,
        "fl": (100 * FOOT_M, "hft 100ft x100ft hundredsoffeet"),
        "kft": (1000 * FOOT_M, "1000ft x1000ft thousandsoffeet"),
    },
    "position": {
        "m": _METRE,
        "km": _KILOMETRE,
        "nm": (1852.0, "nmi nauticalmiles"),
        "ft": _FOOT,
        "mi": (1609.344, "miles"),
    },
    "speed": {
        "m/s": _METRE_A_SECOND,
        "kt": (KNOT_MPS, "kts kn knot knots knoten"),
        "km/h": (1 / 3.6, "kph kmph kmhr"),
        "mph": (0.44704, ""),
        "ft/s": _FOOT_A_SECOND,
    },
    "climb": {
        "m/s": _METRE_A_SECOND,
        "ft/min": (FOOT_M / 60, "fpm ftm ftpm feetmin feetperminute"),
        "ft/s": _FOOT_A_SECOND,
        "m/min": (1 / 60, "mpm"),
    },
    "course": {"deg": (1.0, "degree degrees grad dd"), "rad": (180 / pi, "radian radians")},
    "time": {
        "s": (1.0, "sec secs second seconds"),
        "ms": (1e-3, "msec millis millisecond milliseconds"),
        "us": (1e-6, "μs usec micros microsecond microseconds"),
        "ns": (1e-9, "nsec nanos nanosecond nanoseconds"),
        "min": (60.0, "mins minute minutes"),
        "h": (3600.0, "hr hrs hour hours"),
        "d": (86400.0, "days"),
        "excel": (86400.0, ""),
        "hhmm": (60.0, ""),
        "hhmmss": (1.0, ""),
    },
}
_SPELLINGS = {
    quantity: {
        key(word): unit for unit, (_, others) in units.items() for word in (unit, *others.split())
    }
    for quantity, units in UNITS.items()
}


def unit_named(quantity: str, text: str) -> str | None:
    return _SPELLINGS[quantity].get(key(text))


def size_of(quantity: str, unit: str) -> float:
    return UNITS[quantity][unit][0]
