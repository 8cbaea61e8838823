"""A track table's times: dates, times of day, or counts in some unit."""

import re
from contextlib import suppress

import polars as pl

from tewa.core.tables import NeedsInput, Question, Table, cells
from tewa.core.tables.cells import Parsed
from tewa.core.tables.times import DAY_S, DAY_ZERO, is_clock, parse_clocks, parse_times, zone_offset
from tewa.core.tracks.mapping import Mapping
from tewa.core.tracks.names import BRACKETS
from tewa.core.tracks.units import size_of
from tewa.core.tracks.values import quantity, within

# Smaller times count from the start. Unix time passed this in 1973.
UNIX_FROM_S = 1e8
UNIX_UNTIL_S = 7e9
EXCEL_EPOCH_S = -25_569 * DAY_S
EXCEL_DAYS = (25_569, 73_000)
DIGIT_CLOCKS = ("hhmm", "hhmmss")
NUMERIC = r"^\s*['+−-]?[0-9][0-9\s'’]*([.,][0-9]+)*([eE][-+]?[0-9]+)?\s*\w*$"
COMPACT_DATE = (
    r"^\s*(19|20)[0-9]{12}\b|^[0-9]{8}[T_ ]|\.[0-9]{2}\.[0-9]{2}|^\s*[0-9]{6}[Zz] ?[A-Za-z]{3}"
)
REGION = r"\b(Africa|America|Antarctica|Asia|Atlantic|Australia|Europe|Indian|Pacific)/[\w/-]+"
# A header says that its times are in some zone, but not for sure in which.
OTHER_ZONE = (
    r"(?i:local|lokal|(?<![a-z])(lcl|lt|[cmp]st|[cm]dt|[bi]st|ae[sd]t|eastern|central|mountain|"
    r"pacific)(?![a-z]))|[(\[][A-Z]{1,4}T[)\]]"
)
TWO_PARTS = r"^\s*([0-9]+):([0-5][0-9](?:[.,][0-9]+)?)\s*$"


def times(mapping: Mapping, table: Table, name: str = "time") -> tuple[Parsed, bool]:
    """Seconds, and whether they are Unix time rather than counted from the start."""
    column = mapping.columns[name]
    written = table.frame[column]
    if written.dtype == pl.Duration:
        return Parsed(cells.divided(written.dt.total_microseconds(), 1e6)), False
    given = written.drop_nulls() if written.has_nulls() else written
    sample = Table.of(given.head(200).to_frame()).raw_text(column)
    numeric = sample.str.contains(NUMERIC) & ~sample.str.contains(COMPACT_DATE)
    date = mapping.columns.get("date") if name == "time" else None
    if numeric.sum() * 2 >= len(sample) and not written.dtype.is_temporal():
        return _counted(mapping, table, name, sample)
    if not date and _is_stopwatch(mapping, table, column, sample):
        parts = table.raw_text(column).str.extract_groups(TWO_PARTS).struct.unnest()
        minutes, seconds = (part.str.replace(",", ".").cast(pl.Float64) for part in parts)
        return cells.unread(minutes * 60 + seconds, table.text(column)), False
    zone = _zone_in(mapping, table, column)
    if not is_clock(sample):
        return parse_times(table, column, zone=zone), True
    if not date:
        return parse_clocks(table, column), False
    clock = table.text(column).str.replace(f"^(?:{DAY_ZERO})", "")
    return _on_date(table, date, clock, zone), True


def _on_date(table: Table, date: str, clock: pl.Series, zone: str | None) -> Parsed:
    days = table.text(date).str.replace(r"[T ]00:00(:00)?(\.0+)?Z?$", "")
    return parse_times(table, date, days + " " + clock, zone)


def _asking(mapping: Mapping, text: str, *units: str) -> NeedsInput:
    return mapping.asking(Question("time_unit", text, units))


def _is_stopwatch(mapping: Mapping, table: Table, column: str, sample: pl.Series) -> bool:
    """Whether 01:30 is minutes and seconds. It is a time of day, unless it starts from zero."""
    if "two_parts" in table.settled or sample.str.contains(TWO_PARTS).sum() * 2 <= len(sample):
        return table.settled.get("two_parts") == "s"
    unit = table.answers.get("time_unit")
    if (
        re.search(r"(?i)mm?:ss|min:s", column)
        or sample.str.contains(r"[.,]|^(2[5-9]|[3-9].):").any()
    ):
        unit = "s"
    from_zero = sample.str.contains(r"^\s*0+:").any() and not sample.str.starts_with("23:").any()
    if not unit and from_zero and "h:m" not in column.lower():
        text = f"Is {sample[-1]!r} in {column!r} minutes and seconds (s), or hours and minutes?"
        raise _asking(mapping, text, "s", "min")
    return table.settled.setdefault("two_parts", unit or "min") == "s"


def _zone_in(mapping: Mapping, table: Table, column: str) -> str | None:
    for word in (*BRACKETS.findall(column), re.split(r"[\s_]", column)[-1]):
        with suppress(ValueError):
            zone_offset(word)
            return str(word)
    if named := re.search(REGION, column):
        return named[0]
    if "timezone" in table.answers:
        return None
    beside = table.find("timezone", "tz", "utc offset", "utc ofst")
    zones = table.text(beside).drop_nulls().unique().to_list() if beside else []
    if len(zones) == 1 and re.search(r"(?i)[a-z]|^[-+]", zones[0]):
        return str(zones[0])
    if zones or re.search(OTHER_ZONE, column):
        raise mapping.asking(Question("timezone", f"In which time zone is {column!r}?"))
    return None


def _counted(mapping: Mapping, table: Table, name: str, sample: pl.Series) -> tuple[Parsed, bool]:
    column = mapping.columns[name]
    unit = mapping.units.get(name) or (table.answers.get("time_unit") if name == "time" else None)
    unit = unit or _digit_clock(mapping, column, sample)
    if unit in DIGIT_CLOCKS:
        mapping.units[name] = unit
        return _from_digits(mapping, table, column, unit)
    (values, bad), unit = quantity(table, column, "time", unit)
    typical = values.drop_nulls().gather_every(values.count() // 1000 + 1).abs().median()
    if not isinstance(typical, float):
        return Parsed(values, bad), False
    unit = mapping.units[name] = unit or _unit_by_size(mapping, values, typical, column)
    size = size_of("time", unit)
    if unit == "excel":
        return Parsed((values * size + EXCEL_EPOCH_S).round(3), bad), True
    seconds = values * size if size >= 1 else cells.divided(values, round(1 / size))
    dated = typical * size >= UNIX_FROM_S
    bounds = (UNIX_FROM_S, UNIX_UNTIL_S) if dated else (-UNIX_FROM_S, UNIX_FROM_S)
    return within(Parsed(seconds, bad), *bounds), dated


def _digit_clock(mapping: Mapping, column: str, sample: pl.Series) -> str | None:
    """0930Z is a time of day, and 0930 may be one."""
    for unit in DIGIT_CLOCKS:
        digits = rf"^\s*[0-2][0-9]([0-5][0-9]){{{len(unit) // 2 - 1}}}"
        if len(sample) and sample.str.contains(rf"(?i){digits} ?z\s*$").all():
            return unit
        if sample.str.contains(rf"{digits}\s*$").all() and sample.str.starts_with("0").any():
            text = f"Does {column!r} count seconds, or is {sample[0]!r} a time of day?"
            raise _asking(mapping, text, "s", unit)
    return None


def _from_digits(mapping: Mapping, table: Table, column: str, unit: str) -> tuple[Parsed, bool]:
    parts = table.text(column).str.extract_groups(r"^([0-9]+)(.*)$").struct.unnest()
    digits = parts.to_series(0).str.zfill(len(unit)).str.replace_all("(..)", "${1}:")
    clock = (digits.str.strip_suffix(":") + parts.to_series(1)).fill_null(table.text(column))
    if date := table.find("date", "datum", "fecha"):
        return _on_date(table, date, clock, _zone_in(mapping, table, column)), True
    return parse_clocks(table, column, clock), False


def _unit_by_size(mapping: Mapping, values: pl.Series, typical: float, column: str) -> str:
    distinct = values.head(5000).drop_nulls().unique().sort()
    step = distinct.diff().median()
    if EXCEL_DAYS[0] < typical < EXCEL_DAYS[1] and isinstance(step, float) and step < 0.005:
        text = f"Does {column!r} count seconds, or days as a spreadsheet's dates do?"
        raise _asking(mapping, text, "s", "excel")
    ones, hundreds = distinct % 100, distinct // 100
    if (
        10_000 <= typical < 240_000
        and (ones < 60).all()
        and (hundreds % 100 < 60).all()
        and 1 < hundreds.n_unique() <= len(distinct) / 2
        and step != 50
    ):
        text = f"Does {column!r} count seconds, or give hours, minutes and seconds?"
        raise _asking(mapping, text, "s", "hhmmss")
    fitting = (u for u in ("s", "ms", "us", "ns") if typical * size_of("time", u) < UNIX_UNTIL_S)
    return next(fitting, "s")


def are_clock_times(mapping: Mapping) -> bool:
    """Whether the times that were read are times of day."""
    table = mapping.table
    written = is_clock(table.raw_text(mapping.columns["time"]))
    stopwatch = table.settled.get("two_parts") == "s"
    return (written and not stopwatch) or mapping.units.get("time") in DIGIT_CLOCKS


def unwrapped(mapping: Mapping, seconds: pl.Series) -> pl.Series:
    """Times of day run on past midnight, and a spreadsheet's 59:50.0 past the hour."""
    stopwatch = mapping.table.settled.get("two_parts") == "s"
    if not (stopwatch or are_clock_times(mapping)):
        return seconds
    period = 3600 if stopwatch else DAY_S
    distinct = seconds.drop_nulls().unique().sort()
    steps = distinct.diff()
    widest = steps.arg_max()
    if widest is None or distinct[-1] > period:
        return seconds
    begins, around = float(distinct[widest]), distinct[0] + period - distinct[-1]
    if stopwatch:
        wraps = seconds[0] >= begins and steps[widest] > 600 and around < 60
    else:
        # Most of the day is empty in the middle, or hours are while midnight is not.
        wraps = steps[widest] >= 0.75 * DAY_S or (steps[widest] > 3600 and around < 600)
    return seconds.zip_with(seconds >= begins, seconds + period) if wraps else seconds
