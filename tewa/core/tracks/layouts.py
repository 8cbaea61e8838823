"""Tables from known sources, whose column names settle their units."""

from collections.abc import Iterable
from typing import NamedTuple

from tewa.core.tables.header import key

SI = {"altitude": "m", "speed": "m/s", "climb": "m/s"}
AVIATION = {"altitude": "ft", "speed": "kt", "climb": "ft/min"}


class Layout(NamedTuple):
    """A table has this layout if it has all the columns of one of its `signatures`."""

    name: str
    signatures: tuple[str, ...]
    units: dict[str, str]
    # Everything in these sources was heard from a civil transponder.
    transponder: bool = True


PLAIN = Layout("plain", (), {}, transponder=False)
LAYOUTS = (
    Layout(
        "opensky",
        (
            "icao24 baroaltitude",
            "icao24 velocity geoaltitude",
            "icao24 velocity heading vertrate",
        ),
        SI,
    ),
    Layout(
        "traffic",
        (
            "icao24 groundspeed altitude",
            "icao24 timestamp latitude longitude altitude verticalrate",
        ),
        AVIATION,
    ),
    Layout("flightradar24", ("timestamp position direction", "fr24id gspeed alt"), AVIATION),
    Layout("readsb", ("hex altbaro gs",), AVIATION),
)


def layout_of(columns: Iterable[str], answer: str | None) -> Layout:
    keys = set(map(key, columns))
    for layout in LAYOUTS:
        signed = any(keys >= set(signature.split()) for signature in layout.signatures)
        # OpenSky's `velocity` beside traffic's `altitude` is someone's own mixture.
        mixed = layout.name == "traffic" and "groundspeed" not in keys and "velocity" in keys
        if layout.name == answer or (answer is None and signed and not mixed):
            return layout
    return PLAIN
