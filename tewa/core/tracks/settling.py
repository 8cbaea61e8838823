"""Settle each measure's unit: by header, layout, answer or positions, or else ask."""

from math import tau

import numpy as np
import polars as pl

from tewa.core.arrays import Floats, Ints
from tewa.core.tables import Question
from tewa.core.tracks.base import place_columns
from tewa.core.tracks.layouts import Layout
from tewa.core.tracks.mapping import Mapping
from tewa.core.tracks.names import TRACK_FIELDS
from tewa.core.tracks.units import UNITS, size_of
from tewa.core.tracks.velocity import ORBITAL_MPS, continuing_rows, displacement

# Field → its column in `Tracks`. Each may be checked against those before it.
MEASURES = {
    "x": "x_m",
    "y": "y_m",
    "altitude": "altitude_m",
    "speed": "speed_mps",
    "course": "course_deg",
    "climb": "climb_mps",
}
SAMPLE_ROWS = 20_000
CLOCK_ROWS = 2000
STEPS = 8
LONGEST_S = 600
# Knots and miles an hour are only 15% apart.
TOLERANCE = {"speed": 0.05, "climb": 0.25}
# How much evidence it takes to doubt a known layout.
CONVINCING = 20


def to_si(
    frame: pl.DataFrame, mapping: Mapping, layout: Layout, notices: dict[str, str]
) -> tuple[pl.DataFrame, dict[str, str]]:
    """The frame in metres, seconds and degrees, and the units that the file had."""
    units = {"time": mapping.units.get("time", "date and time"), "position": "deg"}
    questions: list[Question] = []
    assumed = {} if _contradicted(frame, mapping, layout) else layout.units
    for name, column in MEASURES.items():
        if name not in mapping.columns:
            continue
        quantity = TRACK_FIELDS[name].quantity or ""
        answer = mapping.table.answers.get(f"{quantity}_unit")
        checkable = not any(q.option != "altitude_unit" or name == "climb" for q in questions)
        unit = mapping.units.get(name) or _settle(frame, name, answer, assumed, checkable)
        if unit is None:
            questions.append(unit_question(mapping, name))
            continue
        if answer not in (None, unit):
            notices[f"{quantity}_unit"] = f"the file gives {quantity} in {unit}, not in {answer}."
        units[quantity] = mapping.units[name] = unit
        if size_of(quantity, unit) != 1:
            frame = frame.with_columns(pl.col(column) * size_of(quantity, unit))
    if questions:
        raise mapping.asking(*questions)
    return frame, units


def unit_question(mapping: Mapping, name: str) -> Question:
    quantity, column = TRACK_FIELDS[name].quantity or "", mapping.columns[name]
    text = f"In which unit is {column!r}?"
    if name == "altitude":
        text = f"Is {column!r} in feet or metres, or another unit?"
    return Question(f"{quantity}_unit", text, tuple(UNITS[quantity]))


def check_seconds(frame: pl.DataFrame, mapping: Mapping) -> None:
    """Asks about bare numbers that were taken for seconds, where the motion says otherwise."""
    place = place_columns(frame)
    sample = (
        frame.head(CLOCK_ROWS)
        .sort("track", "time", *place)
        .unique(["track", "time"], keep="first", maintain_order=True)
    )
    later = continuing_rows(sample)
    moved = np.hypot(*displacement(sample, later - 1, later))
    shown = (moved / np.diff(sample["time"].to_numpy())[later - 1])[moved > 0]
    if len(shown) < 2:
        return
    low, high = np.quantile(shown, (0.25, 0.75))
    stated = sample["speed_mps"].median() if "speed_mps" in sample.columns else None
    sizes = [size for size, _ in UNITS["time"].values() if size != 1]
    fits_another = isinstance(stated, float) and any(
        0.8 < stated * size / low < 1.25 for size in sizes
    )
    # Uneven steps are noise, or several targets under one id.
    if high < 1.5 * low and (fits_another or (not stated and low > ORBITAL_MPS)):
        column = mapping.columns["time"]
        text = f"In which unit is {column!r}? In seconds, targets would fly at {low:,.1f} m/s."
        raise mapping.asking(Question("time_unit", text, tuple(UNITS["time"])))


def _contradicted(frame: pl.DataFrame, mapping: Mapping, layout: Layout) -> bool:
    """Whether the positions show that someone has changed the units but kept the headers."""
    stated = "speed" in mapping.units or "layout" in mapping.table.answers
    if stated or not layout.units or "speed" not in mapping.columns:
        return False
    shown, evidence = _by_motion(frame, "speed")
    return shown not in (layout.units["speed"], "mph") and evidence >= CONVINCING


def _settle(
    frame: pl.DataFrame, name: str, answer: str | None, assumed: dict[str, str], checkable: bool
) -> str | None:
    values = frame[MEASURES[name]]
    if name in assumed:
        return assumed[name]
    if answer:
        return answer
    if name == "course":
        return None if checkable and _in_radians(frame) else "deg"
    if not (values != 0).any():
        return "m/s" if name in TOLERANCE else "m"
    return _by_motion(frame, name)[0] if name in TOLERANCE and checkable else None


def _pairs(frame: pl.DataFrame, column: str) -> tuple[pl.DataFrame, Ints, Ints]:
    """Some tracks' reports in order, and pairs of rows a few steps apart on one track."""
    place = place_columns(frame)
    wanted = dict.fromkeys(["track", "time", *place, "altitude_m", column])
    sample = frame.select(name for name in wanted if name in frame.columns)
    if sample.height > SAMPLE_ROWS:
        ids = sample["track"].unique().sort()
        few = ids.gather_every(sample.height // SAMPLE_ROWS)
        sample = sample.filter(pl.col("track").is_in(few.implode()))
    sample = sample.drop_nulls(column).sort("track", "time", *place).head(5 * SAMPLE_ROWS)
    sample = sample.unique(["track", *place], keep="first", maintain_order=True)
    steps = sample.select(pl.int_range(pl.len()).over("track").clip(0, STEPS)).to_series()
    later = np.arange(sample.height)
    earlier = later - steps.to_numpy()
    time = sample["time"].to_numpy()
    span = time - time[earlier]
    usable = (span > 0) & (span <= LONGEST_S)
    return sample, earlier[usable], later[usable]


def _by_motion(frame: pl.DataFrame, name: str) -> tuple[str | None, int]:
    """The one unit in which the values match the track's own motion, and on how many pairs."""
    if name == "climb" and "altitude_m" not in frame.columns:
        return None, 0
    sample, earlier, later = _pairs(frame, MEASURES[name])
    total = np.cumsum(sample[MEASURES[name]].to_numpy())
    stated = sample[MEASURES[name]].to_numpy()
    mean = (total[later] - total[earlier] + (stated[earlier] - stated[later]) / 2) / (
        later - earlier
    )
    time = sample["time"].to_numpy()
    if name == "speed":
        moved = np.hypot(*displacement(sample, earlier, later))
    else:
        altitude = sample["altitude_m"].to_numpy()
        moved = altitude[later] - altitude[earlier]
    telling = (np.abs(moved) > 10) & (mean != 0)
    ratios: Floats = moved[telling] / (mean * (time[later] - time[earlier]))[telling]
    if not len(ratios):
        return None, 0
    low, middle, high = np.quantile(ratios, (0.25, 0.5, 0.75))
    tolerance = TOLERANCE[name]
    for unit, (size, _) in UNITS[name].items():
        if abs(middle / size - 1) < tolerance and high - low < 4 * tolerance * size:
            return unit, len(ratios)
    return None, 0


def _in_radians(frame: pl.DataFrame) -> bool:
    """Whether every course is small, and they fit the positions better as radians."""
    if not (frame["course_deg"].abs() <= tau).all():
        return False
    sample, earlier, later = _pairs(frame, "course_deg")
    flown = np.arctan2(*displacement(sample, earlier, later))
    stated = sample["course_deg"].to_numpy()[later]
    as_radians, as_degrees = (np.cos(flown - each).sum() for each in (stated, np.radians(stated)))
    return bool(as_radians > max(0.9 * len(later), as_degrees + 0.05 * len(later)))
