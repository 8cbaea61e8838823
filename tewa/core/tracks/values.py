"""Measured values in cells: numbers that carry their unit, and coordinates."""

import re
from dataclasses import replace
from functools import partial
from typing import cast

import polars as pl

from tewa.core.tables import Table, cells
from tewa.core.tables.cells import Parsed
from tewa.core.tracks.mapping import Mapping
from tewa.core.tracks.units import size_of, unit_named

WITH_UNIT = r"^(?P<before>(?i:fl))?\s*(?P<number>.*?[0-9.])\s*(?P<after>[^0-9.,\s][^0-9]*)?$"
SEXAGESIMAL = re.compile(
    r"([NSEW+−-]?)\s*(\d{1,3}(?:\.\d+)?)(?:[°ºd:\s]\s*(\d\d?(?:\.\d+)?))?"
    r"(?:['′’m:\s]\s*(\d\d?(?:\.\d+)?))?[°º'′’\"″”\s]*([NSEW]?)"
)
COMPACT = re.compile(r"(\d{2,3})([0-5]\d)([0-5]\d(?:\.\d+)?)\s*([NSEW])")
# A pair in square brackets is not read: GeoJSON writes those with the longitude first.
PAIR = r"^\(?\s*(?:([^;]+?)\s*;\s*|(.+?),\s+|(.+?[NS])[\s,/]*|([^,]+),|(\S+)[\s/]+)(.+?)\)?$"
WANTED = {
    "time": "a time",
    "lat": "a latitude from -90 to 90",
    "lon": "a longitude from -180 to 180",
    "speed": "a speed of 0 or more",
    "course": "a course in degrees",
}
# What loggers write for "missing", in any unit. Where one is real, the report still stays.
_MARKERS = [-999.0, -999.25, -999.9, -999.99, -9999.0, -9999.9, -32768.0, -99999.0]
_MARKERS += [99999.0, 999999.0]
MARKERS = {"altitude": _MARKERS, "climb": [*_MARKERS, 9999.0], "speed": [*_MARKERS, 9999.0]}


def quantity(table: Table, column: str, kind: str, unit: str | None) -> tuple[Parsed, str | None]:
    """Numbers in the unit returned: `unit`, else one that the cells write, as in "350 kt"."""
    table = _with_units_beside(table, column, kind)
    parsed = table.parse_numbers(column, small=kind == "course")
    if parsed.bad is None or table.frame[column].dtype != pl.String:
        return parsed, unit
    parts = table.text(column).str.extract_groups(WITH_UNIT).struct.unnest()
    written = parts["before"].fill_null(parts["after"].replace({"°": "deg", "'": "ft", "’": "ft"}))
    units = cells.by_distinct(written, partial(unit_named, kind), pl.String).values
    numbers = table.parse_numbers(column, parts["number"].set(units.is_null(), None)).values
    if not numbers.count():
        return parsed, unit
    # Bare numbers among them need a unit of their own.
    if (parsed.values != 0).any() and not (unit := unit or table.answers.get(f"{kind}_unit")):
        return parsed, unit
    unit = unit or units.drop_nulls()[0]
    sizes = cells.by_distinct(units, lambda name: size_of(kind, name), pl.Float64).values
    values = parsed.values.fill_null(numbers * (sizes / size_of(kind, unit)))
    return Parsed(values, _any(parsed.bad & values.is_null())), unit


def _with_units_beside(table: Table, column: str, kind: str) -> Table:
    """With what a column such as `altitude_unit` says written into the cells."""
    if not (beside := table.find(f"{column} unit", f"{column} units")):
        return table
    units = cells.by_distinct(table.raw_text(beside), partial(unit_named, kind), pl.String).values
    text = table.text(column) + (" " + units).fill_null("")
    return replace(table, frame=table.frame.with_columns(text.alias(column)))


def within(parsed: Parsed, low: float, high: float, kind: str = "") -> Parsed:
    """Values outside the range, and markers for a missing value of this kind, become bad ones."""
    values, bad = parsed
    least, most = cast("tuple[float | None, float]", (values.min(), values.max()))
    if least is None:
        return parsed
    markers = [marker for marker in MARKERS.get(kind, ()) if least <= marker <= most]
    if not markers and low <= least <= most <= high:
        return parsed
    wild = (~values.is_between(low, high) | values.is_in(markers)).fill_null(False)
    if not wild.any():
        return parsed
    return Parsed(values.set(wild, None), wild if bad is None else bad | wild)


def _any(mask: pl.Series) -> pl.Series | None:
    return mask if mask.any() else None


def coordinates(mapping: Mapping, table: Table) -> dict[str, Parsed]:
    """`lat` and `lon` in degrees. Longitudes from 0 to 360 are brought within ±180."""
    found = {}
    pair = mapping.columns.get("position")
    halves = _halves(table.text(pair)) if pair else {}
    for name, hemispheres, reach in (("lat", "NS", 90), ("lon", "EW", 360)):
        column = pair or mapping.columns[name]
        values, bad = table.parse_numbers(column, halves.get(name), small=True)
        if bad is not None:
            text = halves[name] if pair else table.raw_text(column)
            spelt = cells.by_distinct(
                text.set(~bad, None), partial(_degrees, hemispheres=hemispheres), pl.Float64
            )
            values, bad = values.fill_null(spelt.values), spelt.bad
        if mapping.units.get(name) == "rad":
            values = values.degrees()
        if re.search(rf"(?i)[\s(\[°](?:{hemispheres[1]}|south|west)[)\]]?$", column):
            values = -values
        if not pair and (sides := _hemisphere_column(table, column, hemispheres)) is not None:
            values = values.zip_with(sides != hemispheres[1], -values.abs())
        values, bad = within(Parsed(values, bad), -min(reach, 180), reach)
        if (values > 180).any():
            values = values.zip_with(values <= 180, values - 360)
        found[name] = Parsed(values, bad)
    return found


def _hemisphere_column(table: Table, column: str, hemispheres: str) -> pl.Series | None:
    """The letters in a neighbouring column of N and S, or of E and W, as a GPS logger writes."""
    at = table.frame.columns.index(column)
    for beside in table.frame.columns[at + 1 : at + 2] + table.frame.columns[at - 1 : at]:
        if table.frame[beside].dtype.is_numeric():
            continue
        letters = table.raw_text(beside).head(100).drop_nulls()
        pattern = rf"(?i)^\s*[{hemispheres}](orth|outh|ast|est)?\s*$"
        if len(letters) and letters.str.contains(pattern).all():
            return table.text(beside).str.head(1).str.to_uppercase().fill_null("")
    return None


def _halves(text: pl.Series) -> dict[str, pl.Series]:
    parts = text.str.extract_groups(PAIR).struct.unnest()
    first = parts.select(pl.coalesce(pl.nth(range(5)))).to_series()
    # A cell that does not split is left whole beside a blank, so it cannot pass for a position.
    return {"lat": first.fill_null(text), "lon": parts.to_series(5)}


def _degrees(cell: str, hemispheres: str) -> float:
    """Reads 47.5N, S 33° 30', 47°30'15"N and 473015N."""
    cell = cell.upper().replace(",", ".").replace("DEG", "°")
    if compact := COMPACT.fullmatch(cell):
        cell = " ".join(compact.groups())
    match = SEXAGESIMAL.fullmatch(cell)
    if not match:
        raise ValueError(cell)
    sign = match[1] + match[5]
    degrees, minutes, seconds = (float(part or 0) for part in match.groups()[1:4])
    if sign not in ("", "+", "-", "−", *hemispheres) or max(minutes, seconds) >= 60:
        raise ValueError(cell)
    size = degrees + minutes / 60 + seconds / 3600
    return -size if sign in ("-", "−", hemispheres[1]) else size
