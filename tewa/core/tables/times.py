"""Dates and clock times, however they are spelt, as seconds of Unix time."""

import re
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta

import polars as pl

from tewa.core.errors import InputError
from tewa.core.tables import cells
from tewa.core.tables.cells import Parsed
from tewa.core.tables.questions import DATE_ORDERS, NeedsInput, Question
from tewa.core.tables.table import Table, shown

DAY_S = 86_400
EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
# The years 1900 to 2200: times outside them are damage, and would overflow further on.
EARLIEST_S, LATEST_S = -2_208_988_800.0, 7_258_118_400.0
CLOCK = (
    r"(?P<hour>[0-9]{1,2}):(?P<minute>[0-5][0-9])(?::(?P<second>[0-6][0-9](?:[.,][0-9]+)?))?"
    r"\s*(?P<half>[ap]\.?m\b\.?)?"
)
# What a spreadsheet and pandas put before a bare time of day.
DAY_ZERO = "1899-12-3[01] |1900-01-01 |[01] days? "
MOMENT = rf"^(?P<date>.*?)(?:^|[t\s_,-]+){CLOCK}\s*(?P<zone>.*?)(?P<year>\s[0-9]{{4}})?$"
# Compact and dotted clocks, and date-time groups such as 011000ZJUL24, brought to the usual form.
RESPELT = {
    r"^([0-9]{4})-?([0-9]{2})-?([0-9]{2})[t _]?([0-9]{2})[-.]?([0-9]{2})[-.]?([0-9]{2})": (
        "${1}-${2}-${3} ${4}:${5}:${6}"
    ),
    r"(\s[0-9]{1,2})\.([0-9]{2})\.([0-9]{2})$": "${1}:${2}:${3}",
    r"^([0-9]{2})([0-9]{2})([0-9]{2})z ?([a-z]{3}) ?([0-9]{2,4})$": "${1} ${4} ${5} ${2}:${3} z",
}
MONTHS = (
    "jan ene|feb fév fev|mar mär mrz|apr avr abr|may mai maj|jun juin|jul juil|aug aoû ago|sep|"
    "oct okt|nov|dec dez déc dic"
)
WEEKDAY = r"^(mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,?\s*"
# Only abbreviations that name one offset the world over.
ZONES = {"z": 0, "utc": 0, "gmt": 0, "zulu": 0, "wet": 0, "west": 1, "cet": 1, "mez": 1, "cest": 2}
ZONES |= {"mesz": 2, "eet": 2, "eest": 3, "msk": 3, "jst": 9, "est": -5, "edt": -4, "pdt": -7}


def iso(seconds: float) -> str:
    """To the millisecond, which is left out where it is zero."""
    moment = EPOCH + timedelta(milliseconds=round(seconds * 1000))
    return moment.isoformat(timespec="milliseconds").replace(".000", "").replace("+00:00", "Z")


def parse_moment(text: str) -> float:
    """One typed date and time, UTC unless it says otherwise."""
    table = Table.of(pl.DataFrame({"time": [text]}))
    parse = parse_clocks if is_clock(table.frame["time"]) else parse_times
    try:
        seconds = parse(table, "time").values[0]
    except NeedsInput:
        # No answer about a file's dates reaches what is typed.
        raise InputError(f"{shown(text)} could be several dates; write it as 2024-05-01") from None
    if seconds is None:
        raise InputError(f"{shown(text)} is not a time such as 2024-05-01T12:00:00Z")
    return float(seconds)


def zone_offset(text: str) -> int:
    """Seconds east of UTC, from "Z", "CET", "+01:00", "UTC+1" and the like."""
    text = re.sub(r"\s*[(\[].*[)\]]$", "", text.casefold().replace("−", "-"))
    if text in ZONES:
        return ZONES[text] * 3600
    match = re.fullmatch(r"(?:utc|gmt)? ?([-+])(1[0-4]|0?\d):?([0-5]\d)?( ?[a-z]+)?", text)
    if not match:
        raise ValueError(text)
    return int(match[1] + "1") * (int(match[2]) * 3600 + int(match[3] or 0) * 60)


def is_clock(text: pl.Series) -> bool:
    """Whether most cells are a time of day with no date."""
    sample = text.drop_nulls().head(100).str.strip_chars()
    clocks = sample.str.contains(rf"(?i)^(?:{DAY_ZERO})?{CLOCK}\s*[^\s/.]*$")
    return clocks.sum() * 2 > len(sample)


def parse_times(
    table: Table, column: str, text: pl.Series | None = None, zone: str | None = None
) -> Parsed:
    """Dates with or without a time. `zone` is for times that name none."""
    zone = zone or table.answers.get("timezone")
    if text is None:
        values = table.frame[column]
        if isinstance(values.dtype, pl.Datetime):
            seconds = _seconds(values)
            return _in_range(seconds if values.dtype.time_zone else _to_utc(seconds, zone), values)
        text = table.raw_text(column)
    seconds = _iso(text, zone)
    if seconds.null_count() > text.null_count():
        text = _plain(text)
        rest = text.filter(seconds.is_null()).drop_nulls().unique(maintain_order=True)
        if len(rest):
            spelt = _spelt(table, column, rest, zone)
            seconds = seconds.fill_null(text.replace_strict(rest, spelt, default=None))
    return _in_range(seconds, text)


def parse_clocks(table: Table, column: str, text: pl.Series | None = None) -> Parsed:
    """Times of day with no date, as seconds from midnight."""
    text = _plain(table.raw_text(column) if text is None else text)
    parts = _parts(text.str.replace(f"^(?:{DAY_ZERO})", ""))
    return cells.unread(_zoned(parts["clock"].set(parts["date"] != "", None), parts, None), text)


def _plain(text: pl.Series) -> pl.Series:
    text = text.str.strip_chars().str.to_lowercase()
    return text.set(text.is_in(cells.BLANKS), None)


def _seconds(moments: pl.Series) -> pl.Series:
    return cells.divided(moments.dt.epoch("us"), 1e6)


def _in_range(seconds: pl.Series, source: pl.Series) -> Parsed:
    wild = ~seconds.is_between(EARLIEST_S, LATEST_S)
    return cells.unread(seconds.set(wild, None) if wild.any() else seconds, source)


def _iso(text: pl.Series, zone: str | None) -> pl.Series:
    """The cells that have the ISO 8601 shape of the first; polars reads those by itself."""
    first = next(filter(None, text.head(100)), "")
    shape = re.fullmatch(
        r"[12][09]\d\d([-/])\d\d\1\d\d([T ])[\d:]{8}(\.\d+)?(Z|[-+]0\d:00|)", first
    )
    if not shape:
        return text.clear(len(text)).cast(pl.Float64)

    def read(fraction: str) -> pl.Series:
        pattern = f"%Y{shape[1]}%m{shape[1]}%d{shape[2]}%H:%M:%S{fraction}{shape[4]}"
        moments = text.str.to_datetime(pattern, time_unit="us", strict=False, cache=False)
        return _seconds(moments)

    # A fixed number of decimals is read several times faster than any number.
    digits = len(shape[3] or ".") - 1
    seconds = read({0: "", 3: ".%3f", 6: ".%6f", 9: ".%9f"}.get(digits, "%.f"))
    if seconds.null_count() > text.null_count():
        seconds = read("%.f")
    return _to_utc(seconds, shape[4] or zone)


def _spelt(table: Table, column: str, text: pl.Series, zone: str | None) -> pl.Series:
    for pattern, usual in RESPELT.items():
        text = text.str.replace(pattern, usual)
    parts = _parts(text.zip_with(text.str.contains(":", literal=True), text + " 0:00"))
    dates = parts["date"]
    order = _date_order(table, column, dates.drop_nulls().unique(maintain_order=True).to_list())
    days = cells.by_distinct(dates, lambda day: _midnight(day, order), pl.Float64).values
    return _zoned(days + parts["clock"].set(parts["clock"] > DAY_S, None), parts, zone)


def _parts(text: pl.Series) -> pl.DataFrame:
    """Each cell's `date` and `zone` as written, and its `clock` in seconds."""
    hour, half = pl.col("hour").cast(pl.Float64), pl.col("half")
    afternoon = half.str.starts_with("p").cast(pl.Float64) * 12
    hour = pl.when(half.is_null()).then(hour).when(hour <= 12).then(hour % 12 + afternoon)
    second = pl.col("second").str.replace(",", ".").cast(pl.Float64).fill_null(0)
    clock = hour * 3600 + pl.col("minute").cast(pl.Float64) * 60 + second
    date = pl.col("date") + pl.col("year").fill_null("")
    parts = text.str.extract_groups(MOMENT).struct.unnest()
    return parts.select(date, "zone", clock=pl.when(second < 61).then(clock))


def _zoned(local: pl.Series, parts: pl.DataFrame, zone: str | None) -> pl.Series:
    """In UTC, by each cell's own zone, else by `zone`."""
    offsets = cells.by_distinct(parts["zone"], zone_offset, pl.Float64).values
    return _to_utc(local, zone).zip_with((parts["zone"] == "").fill_null(True), local - offsets)


def _to_utc(local: pl.Series, zone: str | None) -> pl.Series:
    """A time that a change of clocks skips or repeats becomes null."""
    if zone is None:
        return local
    with suppress(ValueError):
        return local - zone_offset(zone)
    try:
        naive = (local * 1e6).round().cast(pl.Int64).cast(pl.Datetime("us"))
        zoned = naive.dt.replace_time_zone(zone, ambiguous="null", non_existent="null")
    except pl.exceptions.PolarsError:
        raise InputError(f"{zone!r} is not a time zone such as Europe/Oslo or +01:00") from None
    return _seconds(zoned)


def _date_order(table: Table, column: str, dates: list[str]) -> str:
    """The answer, else the only order in which all are dates, else one that is as good as any."""
    if "date_order" in table.answers:
        return table.answers["date_order"]
    readings = {day: found for day in dates if (found := _readings(day))}
    fitting = [order for order in DATE_ORDERS if all(order in each for each in readings.values())]
    if len(fitting) == 1:
        table.settled.setdefault("date_order", fitting[0])
    if "date_order" in table.settled:
        return table.settled["date_order"]
    orders = fitting or [o for o in DATE_ORDERS if any(o in each for each in readings.values())]
    for day, found in readings.items():
        # Dates with full stops have the day first wherever they are used.
        if "." not in day and len({found.get(order) for order in orders}) > 1:
            firsts = " or the ".join(DATE_ORDERS[order] for order in orders)
            text = f"Does {day!r} in column {column!r} have the {firsts} first?"
            raise table.ask(Question("date_order", text, tuple(orders)))
    return orders[0]


def _readings(day: str) -> dict[str, float]:
    """What a date such as 01/02/03 would be, in each order that makes it one."""
    found = {}
    if re.fullmatch(r"\d\d?[-/. ]\d\d?[-/. ]\d{1,4}", day):
        for order in ("dmy", "mdy") if "." in day else DATE_ORDERS:
            with suppress(ValueError):
                found[order] = _midnight(day, order)
    return found


def _midnight(text: str, order: str) -> float:
    text = re.sub(WEEKDAY, "", re.sub(r"(?<=\d)(st|nd|rd|th)\b|\b(at|of|de)\b", "", text))
    if re.fullmatch(r"(19|20)\d{6}", text):
        text = f"{text[:4]}-{text[4:6]}-{text[6:]}"
    numbers = re.findall(r"[0-9]+", text)
    if name := re.search(r"[^\W\d_]{3,}", text):
        months = [name[0].startswith(tuple(month.split())) for month in MONTHS.split("|")]
        numbers.insert(1, str(months.index(True) + 1))
        order = "ymd" if order == "ymd" and len(numbers[-1]) <= 2 else "dmy"
    if numbers and len(numbers[0]) == 4:
        order = "ymd"
    parts = dict(zip(order, numbers, strict=True))
    day, month, year = parts["d"], parts["m"], parts["y"]
    if len(year) not in (2, 4) or len(day) > 2 or len(month) > 2:
        raise ValueError(text)
    century = 0 if len(year) == 4 else 2000 if int(year) < 69 else 1900
    return (date(century + int(year), int(month), int(day)) - EPOCH.date()).days * DAY_S
