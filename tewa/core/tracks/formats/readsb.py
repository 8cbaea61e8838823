"""readsb and tar1090 traces: one aircraft, with each point as an array. Its owner is not kept."""

from typing import Any

import polars as pl

from tewa.core import limits
from tewa.core.errors import InputError
from tewa.core.tables.files import File
from tewa.core.tables.questions import Answers
from tewa.core.tables.records import load_document, series_of
from tewa.core.tracks.layouts import AVIATION
from tewa.core.tracks.report import LINE, Recording, misplaced, sort_out, stack, unreadable
from tewa.core.tracks.units import size_of

POINT = ("time", "lat", "lon", "altitude_m", "speed_mps", "course_deg", "flags", "climb_mps")
NEW_LEG = 2
KEPT = {"r": "registration", "t": "model"}


def read(file: File, answers: Answers) -> Recording:
    document = load_document(file)
    icao, epoch, trace = (document.get(name) for name in ("icao", "timestamp", "trace"))
    if not (isinstance(icao, str) and icao.strip() and isinstance(trace, list)):
        raise InputError("a trace needs an icao address and a list of points")
    if not _is_number(epoch):
        raise InputError("a trace needs a timestamp in Unix seconds")
    limits.check("reports", len(trace))
    rows, labels, broken = [], [], []
    label = None
    for number, point in enumerate(trace, 1):
        values = [*point, *[None] * 9][:9] if isinstance(point, list) and len(point) > 2 else []
        ground = values[3:4] == ["ground"]
        if ground:
            values[3] = None
        if not values or not all(each is None or _is_number(each) for each in values[:8]):
            broken.append((number, "a point is a list of numbers: offset, latitude, longitude…"))
            continue
        # The callsign comes with every few points only, and holds for the leg.
        flight = values[8].get("flight") if isinstance(values[8], dict) else None
        label = flight or (None if int(values[6] or 0) & NEW_LEG else label)
        labels.append(label)
        rows.append((number, *values[:8], ground or (None if values[3] is None else False)))
    schema = {LINE: pl.UInt32, **dict.fromkeys(POINT, pl.Float64), "on_ground": pl.Boolean}
    texts = {"track": icao} | {KEPT[name]: document[name] for name in KEPT if name in document}
    frame = pl.DataFrame(rows, schema, orient="row").with_columns(
        pl.col("time") + epoch,
        pl.col("altitude_m") * size_of("altitude", AVIATION["altitude"]),
        pl.col("speed_mps").abs() * size_of("speed", AVIATION["speed"]),
        pl.col("climb_mps") * size_of("climb", AVIATION["climb"]),
        **{name: _text([value] * len(rows)) for name, value in texts.items()},
        label=_text(labels),
        iff=True,
    )
    frame, rejected = sort_out(frame.drop("flags"), misplaced())
    return Recording(
        format="readsb",
        frame=frame,
        dated=True,
        units={"time": "s", "position": "deg", **AVIATION, "course": "deg"},
        rejected=stack([unreadable(broken), rejected]),
        line_word="point",
        surveillance=True,
    )


def _is_number(value: Any) -> bool:
    return type(value) in (int, float) and abs(value) < 1e11


def _text(values: list[Any]) -> pl.Series:
    text = series_of(values).cast(pl.String).str.strip_chars()
    return text.replace("", None).cast(pl.Categorical)
