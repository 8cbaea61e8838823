"""Measured values in cells: numbers that carry their unit, coordinates, and times."""

import re
from contextlib import suppress
from functools import partial
from typing import cast

import polars as pl

from tewa.core.tables import Question, Table, cells
from tewa.core.tables.cells import Parsed
from tewa.core.tables.times import DAY_S, is_clock, parse_times, zone_offset
from tewa.core.tracks.mapping import Mapping
from tewa.core.tracks.names import BRACKETS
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
# Smaller times count from the start. Unix time passed this in 1973.
UNIX_FROM_S = 1e8
UNIX_UNTIL_S = 7e9
EXCEL_EPOCH_S = -25_569 * DAY_S
EXCEL_DAYS = (25_569, 73_000)


def quantity(table: Table, column: str, kind: str, unit: str | None) -> tuple[Parsed, str | None]:
    """Numbers in the unit returned: `unit`, else one that the cells write, as in "350 kt"."""
    parsed = table.parse_numbers(column, small=kind == "course")
    if parsed.bad is None or table.frame[column].dtype != pl.String:
        return parsed, unit
    parts = table.text(column).str.extract_groups(WITH_UNIT).struct.unnest()
    written = parts["before"].fill_null(parts["after"].replace("°", "deg"))
    units = cells.by_distinct(written, lambda text: unit_named(kind, text), pl.String).values
    numbers = table.parse_numbers(column, parts["number"].set(units.is_null(), None)).values
    if not numbers.count() or (unit is None and (parsed.values != 0).any()):
        return parsed, unit
    unit = unit or units.drop_nulls()[0]
    sizes = cells.by_distinct(units, lambda name: size_of(kind, name), pl.Float64).values
    values = parsed.values.fill_null(numbers * (sizes / size_of(kind, unit)))
    return Parsed(values, _any(parsed.bad & values.is_null())), unit


def within(parsed: Parsed, low: float, high: float) -> Parsed:
    """Values outside the range become bad ones."""
    values, bad = parsed
    least, most = cast("tuple[float | None, float]", (values.min(), values.max()))
    if least is None or low <= least <= most <= high:
        return parsed
    wild = ~values.is_between(low, high).fill_null(True)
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
        values, bad = within(Parsed(values, bad), -min(reach, 180), reach)
        if (values > 180).any():
            values = values.zip_with(values <= 180, values - 360)
        found[name] = Parsed(values, bad)
    return found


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


def times(mapping: Mapping, table: Table, name: str = "time") -> tuple[Parsed, bool]:
    """Seconds, and whether they are Unix time rather than counted from the start."""
    column = mapping.columns[name]
    written = table.frame[column]
    if written.dtype == pl.Duration:
        return Parsed(cells.divided(written.dt.total_microseconds(), 1e6)), False
    sample = Table.of(
        (written.drop_nulls() if written.has_nulls() else written).head(200).to_frame()
    ).raw_text(column)
    numeric = sample.str.contains(
        r"^\s*['+−-]?[0-9][0-9\s'’]*([.,][0-9]+)*([eE][-+]?[0-9]+)?\s*\w*$"
    )
    compact = sample.str.contains(r"^\s*(19|20)[0-9]{12}\b|^[0-9]{8}[T_ ]|\.[0-9]{2}\.[0-9]{2}")
    if (numeric & ~compact).sum() * 2 >= len(sample) and not written.dtype.is_temporal():
        return _counted(mapping, table, name)
    zone = _zone_in(mapping, table, column)
    if not is_clock(sample):
        return parse_times(table, column, zone=zone), True
    if name != "time" or "date" not in mapping.columns:
        return parse_times(table, column, zone="utc"), False
    days = table.text(mapping.columns["date"]).str.replace(r"[T ]00:00(:00)?(\.0+)?Z?$", "")
    clock = table.text(column).str.replace(r"^1899-12-3[01] ", "")
    return parse_times(table, column, days + " " + clock, zone), True


def _zone_in(mapping: Mapping, table: Table, column: str) -> str | None:
    for word in (*BRACKETS.findall(column), re.split(r"[\s_]", column)[-1]):
        with suppress(ValueError):
            zone_offset(word)
            return str(word)
    local = re.search(r"(?i)local|\b(lt|[cmp]st|[cm]dt|[bi]st|ae[sd]t)\b", column)
    if local and "timezone" not in table.answers:
        raise mapping.asking(Question("timezone", f"In which time zone is {column!r}?"))
    return None


def _counted(mapping: Mapping, table: Table, name: str) -> tuple[Parsed, bool]:
    column = mapping.columns[name]
    stated = mapping.units.get(name) or (table.answers.get("time_unit") if name == "time" else None)
    (values, bad), unit = quantity(table, column, "time", stated)
    typical = values.drop_nulls().gather_every(values.count() // 1000 + 1).abs().median()
    if not isinstance(typical, float):
        return Parsed(values, bad), False
    unit = unit or _unit_by_size(mapping, values, typical, column)
    mapping.units[name] = unit
    size = size_of("time", unit)
    if unit == "excel":
        return Parsed((values * size + EXCEL_EPOCH_S).round(3), bad), True
    if unit == "hhmmss":
        values = values // 10_000 * 3600 + values // 100 % 100 * 60 + values % 100
    seconds = values * size if size >= 1 else cells.divided(values, round(1 / size))
    dated = typical * size >= UNIX_FROM_S
    bounds = (UNIX_FROM_S, UNIX_UNTIL_S) if dated else (-UNIX_FROM_S, UNIX_FROM_S)
    return within(Parsed(seconds, bad), *bounds), dated


def _unit_by_size(mapping: Mapping, values: pl.Series, typical: float, column: str) -> str:
    if EXCEL_DAYS[0] < typical < EXCEL_DAYS[1]:
        step = values.head(5000).unique().sort().diff().median()
        if isinstance(step, float) and step < 0.005:
            text = f"Does {column!r} count seconds, or days as a spreadsheet's dates do?"
            raise mapping.asking(Question("time_unit", text, ("s", "excel")))
    distinct = values.head(5000).drop_nulls().unique()
    ones, hundreds = distinct % 100, distinct // 100
    if (
        10_000 <= typical < 240_000
        and (ones < 60).all()
        and (hundreds % 100 < 60).all()
        and 1 < hundreds.n_unique() <= len(distinct) / 3
    ):
        text = f"Does {column!r} count seconds, or give hours, minutes and seconds?"
        raise mapping.asking(Question("time_unit", text, ("s", "hhmmss")))
    fitting = (u for u in ("s", "ms", "us", "ns") if typical * size_of("time", u) < UNIX_UNTIL_S)
    return next(fitting, "s")


def past_midnight(seconds: pl.Series) -> pl.Series:
    """Times of day that leave most of the day empty in the middle run on into the next day."""
    distinct = seconds.drop_nulls().unique().sort()
    steps = distinct.diff()
    widest = steps.arg_max()
    if widest is None or steps[widest] < 0.75 * DAY_S or distinct[-1] > DAY_S:
        return seconds
    return seconds.zip_with(seconds >= float(distinct[widest]), seconds + DAY_S)
