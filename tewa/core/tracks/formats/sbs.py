"""SBS / BaseStation: callsign, position and velocity come on separate lines, merged by id."""

import re

import numpy as np
import polars as pl

from tewa.core import limits
from tewa.core.tables import Table, cells
from tewa.core.tables.files import File
from tewa.core.tables.questions import Answers
from tewa.core.tables.times import parse_times
from tewa.core.tracks.layouts import AVIATION
from tewa.core.tracks.report import FAULT, LINE, Check, Recording, misplaced, sort_out, stack
from tewa.core.tracks.units import size_of

FIELDS = 22
# Place in the line → name.
READ = {0: "kind", 1: "subtype", 4: "track", 6: "date", 7: "clock", 10: "label", 11: "altitude_m"}
READ |= {12: "speed_mps", 13: "course_deg", 14: "lat", 15: "lon", 16: "climb_mps", 21: "on_ground"}
SIZES = {
    "altitude_m": size_of("altitude", AVIATION["altitude"]),
    "speed_mps": size_of("speed", AVIATION["speed"]),
    "climb_mps": size_of("climb", AVIATION["climb"]),
    "course_deg": 1,
    "lat": 1,
    "lon": 1,
}
OTHER_KINDS = ["SEL", "ID", "AIR", "STA", "CLK"]
# How long a value from another line still holds.
EXPIRY_S = {"label": 600, "on_ground": 30, "altitude_m": 30}
EXPIRY_S |= {"speed_mps": 30, "course_deg": 30, "climb_mps": 30}


def read(file: File, answers: Answers) -> Recording:
    separator = next(iter(re.findall(r'(?:MSG|MLAT)"?([,;\t])', file.head())), ",")
    parts, settled, line = [], dict[str, str](), 1
    for block in file.blocks():
        frame = _split(block.replace(b'"', b"") if b'"' in block else block, separator, line)
        line += frame.height
        limits.check("reports", line - 1)
        frame = frame.filter(_is_message())
        table = Table(frame, frame[LINE].to_numpy(), file.name, answers=answers, settled=settled)
        parts.append(_messages(table))
    messages, rejected = map(stack, zip(*parts, strict=True))
    reports = _merged(messages).drop_nulls(["lat", "lon"])
    frame, lost = sort_out(reports, misplaced())
    return Recording(
        format="sbs",
        frame=frame.with_columns(iff=True),
        dated=True,
        units={"time": "date and time", "position": "deg", **AVIATION, "course": "deg"},
        rejected=stack([rejected, lost]),
        merged=messages.height - reports.height,
        surveillance=True,
    )


def _is_message() -> pl.Expr:
    """Or should have been one: only empty lines and the other known kinds are passed over."""
    kind = pl.col("kind").fill_null("").str.strip_chars()
    return ~kind.is_in(OTHER_KINDS) & ((kind != "") | pl.col("track").is_not_null())


def _split(block: bytes, separator: str, line: int) -> pl.DataFrame:
    """A row for every line, with its number of `fields`: 0 for a last line that is cut short."""
    ended = block.endswith(b"\n")
    text = np.frombuffer(block if ended else block + b"\n", np.uint8)
    marks = np.flatnonzero(text == ord(separator))
    fields = np.diff(np.searchsorted(marks, np.flatnonzero(text == ord("\n"))), prepend=0) + 1
    if not ended and fields[-1] < FIELDS:
        fields[-1] = 0
    header = separator.join(READ.get(at, str(at)) for at in range(FIELDS)).encode()
    frame = pl.read_csv(
        b"".join((header, b"\n", text.data)),
        separator=separator,
        columns=list(READ.values()),
        infer_schema=False,
        quote_char=None,
        truncate_ragged_lines=True,
    )
    return frame.with_columns(fields=fields).with_row_index(LINE, line)


def _messages(table: Table) -> tuple[pl.DataFrame, pl.DataFrame]:
    written = table.frame
    moment = (written["date"] + " " + written["clock"]).alias("time")
    columns = {"time": parse_times(table, "date", moment).values}
    damaged = pl.repeat(False, written.height, eager=True)
    for name, size in SIZES.items():
        text = written[name].str.strip_suffix("H") if name == "altitude_m" else written[name]
        numbers, bad = table.parse_numbers(name, text, small=True)
        columns[name] = numbers * size
        damaged = damaged if bad is None else damaged | bad
    ground = cells.by_distinct(written["on_ground"], cells.parse_flag, pl.Boolean).values
    fields, subtype = pl.col("fields"), pl.col("subtype")
    fault = (
        pl.when(fields == 0)
        .then(pl.lit("the last line is incomplete"))
        .when(~pl.col("kind").is_in(["MSG", "MLAT"]) | pl.col("track").is_null())
        .then(pl.lit("not an SBS message"))
        .when(pl.col("lat").is_not_null() & (fields < 17) | (fields > FIELDS + 4))
        .then(pl.lit(f"the line does not have {FIELDS} fields"))
        .when(pl.lit(damaged) | (pl.col("speed_mps") < 0))
        .then(pl.lit("a number in it cannot be read"))
    )
    # Some decoders write zeros for what they lack.
    nowhere = (pl.col("lat") == 0) & (pl.col("lon") == 0)
    still = (subtype == "3") & (pl.col("speed_mps") == 0) & (pl.col("course_deg") == 0)
    frame = written.with_columns(**columns).select(
        LINE,
        "time",
        "altitude_m",
        "climb_mps",
        pl.when(~nowhere).then(pl.col("lat", "lon")),
        pl.when(~still.fill_null(False)).then(pl.col("speed_mps", "course_deg")),
        pl.col("track").str.strip_chars().cast(pl.Categorical),
        pl.col("label").str.strip_chars(" @_").replace("", None).cast(pl.Categorical),
        fault.alias(FAULT),
        on_ground=pl.when(subtype == "2").then(True).otherwise(pl.lit(ground)),
    )
    checks: list[Check] = [
        (pl.col(FAULT).is_not_null(), "unreadable", pl.col(FAULT)),
        (pl.col("time").is_null(), "unreadable", "the date or time cannot be read"),
    ]
    frame, rejected = sort_out(frame, checks)
    return frame.drop(FAULT), rejected


def _merged(messages: pl.DataFrame) -> pl.DataFrame:
    """Each line with its target's latest values. Of lines at one time, positions come last."""
    track = pl.col("track").to_physical()
    ordered = messages.sort(track, "time", pl.col("lat").is_not_null(), *EXPIRY_S)

    def latest(name: str) -> pl.Expr:
        given = pl.when(pl.col(name).is_not_null())
        age = pl.col("time") - given.then("time").forward_fill()
        holds = (given.then(track).forward_fill() == track) & (age <= EXPIRY_S[name])
        return pl.when(holds).then(pl.col(name).forward_fill())

    return ordered.with_columns(map(latest, EXPIRY_S))
