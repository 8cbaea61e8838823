"""Tacview ACMI 2.x: a log of changes to objects, replayed into reports of aircraft and missiles."""

import re
from collections.abc import Iterator
from typing import Any

import polars as pl

from tewa.core import limits
from tewa.core.errors import InputError
from tewa.core.tables.files import File
from tewa.core.tables.questions import Answers
from tewa.core.tables.times import parse_moment
from tewa.core.tracks.report import (
    HOPELESS_ROWS,
    LINE,
    Recording,
    misplaced,
    sort_out,
    stack,
    unreadable,
)

# Stands in for an escaped comma while lines are split.
COMMA = "\x01"
PROPERTIES = {"Type": "tags", "Name": "label", "Coalition": "side", "Color": "color"}
PROPERTIES |= {"Group": "group", "Country": "country", "CallSign": "callsign"}
REFERENCES = {"lon": "ReferenceLongitude", "lat": "ReferenceLatitude"}
PLACE = ("lon", "lat", "altitude_m")
TARGET = r"(?i)\b(Air|FixedWing|Rotorcraft|Missile)\b"
NOT_A_TARGET = r"(?i)\b(Parachutist|Human|Flare|Chaff|Shrapnel|Explosion|Ground|Sea|Static)\b"
# A fixed-wing aircraft's tags do not say which kind it is.
TYPES = {"helicopter": r"(?i)\bRotorcraft\b", "missile": r"(?i)\bMissile\b"}
UNKNOWN = float("nan")


def read(file: File, answers: Answers) -> Recording:
    version = re.search(r"FileVersion=(\d+)", file.head()[:200])
    if version and version[1] != "2":
        raise InputError(f"ACMI {version[1]}.x is not read; save it again with a newer Tacview")
    log = _Log()
    for block in _logical_lines(file.blocks()):
        log.add(block)
    objects = _replayed(log)
    untyped = objects["track"].n_unique() - objects.drop_nulls("tags")["track"].n_unique()
    if untyped:
        log.notices.append(f"{untyped:,} objects have no Type, and are taken for aircraft.")
    position_lost = pl.col("lat").is_nan() | pl.col("lon").is_nan()
    cut = pl.when(pl.col(LINE) == log.unended).then(pl.lit("the last line is incomplete"))
    cause = cut.otherwise(pl.lit("T= needs 3, 5, 6 or 9 numbers, split by |"))
    checks = [(pl.col("damaged"), "unreadable", cause), (position_lost, "no_position", None)]
    frame, rejected = sort_out(objects, [*checks, *misplaced()])
    frame = frame.drop("damaged")
    return Recording(
        format="acmi",
        frame=frame.drop(c.name for c in frame[:, 5:] if c.null_count() == len(c)),
        dated=log.epoch is not None,
        units={"time": "s", "position": "deg", "altitude": "m"},
        rejected=stack([unreadable(log.broken), rejected]),
        notices=log.notices,
        local_ids=True,
    )


def _logical_lines(blocks: Iterator[bytes]) -> Iterator[bytes]:
    """Joins continued lines, and leaves empty ones in their place to keep the numbering."""

    def joined(block: bytes) -> bytes:
        if b"\\" not in block:
            return block
        return re.sub(
            rb"\\\n(?:.*\\\n)*.*",
            lambda match: match[0].replace(b"\\\n", b" ") + b"\n" * match[0].count(b"\n"),
            block.replace(b"\\,", COMMA.encode()),
        )

    held = b""
    for block in blocks:
        held += block
        if held.endswith(b"\\\n"):
            limits.check("document_mb", len(held) / limits.MEGABYTE)
        else:
            yield joined(held)
            held = b""
    if held:
        yield joined(held)


def _numbers(text: pl.Series) -> pl.Series:
    """Null where empty, and NaN where it is no number."""
    numbers = text.cast(pl.Float64, strict=False)
    odd = ((numbers.abs() < 1e10).fill_null(False).not_() & (text != "")).arg_true()
    if odd.is_empty():
        return numbers
    again = text.gather(odd).str.strip_chars().str.replace(f"[,{COMMA}]", ".")
    read = again.cast(pl.Float64, strict=False).fill_null(UNKNOWN)
    return numbers.scatter(odd, read.set(~(read.abs() < 1e10), UNKNOWN))


class _Log:
    """The lines that matter, a row each, with nothing carried forward yet but the time."""

    def __init__(self) -> None:
        self.updates: list[pl.DataFrame] = []
        self.lines = 0
        self.clock = 0.0
        self.unended = 0
        self.epoch: float | None = None
        self.origins: dict[str, list[tuple[int, float]]] = {name: [] for name in REFERENCES}
        self.broken: list[tuple[int, str]] = []
        self.notices: list[str] = []

    def add(self, block: bytes) -> None:
        text = pl.col("text")
        lines = pl.Series("text", [block.removesuffix(b"\n").decode()]).str.split("\n").explode()
        frame = lines.str.strip_chars().to_frame().with_row_index(LINE, self.lines + 1)
        self.lines += frame.height
        limits.check("reports", self.lines)
        self.unended = 0 if block.endswith(b"\n") else self.lines
        stamps = frame.select(pl.when(text.str.starts_with("#")).then(text.str.slice(1)))
        frame = frame.with_columns(
            time=_numbers(stamps.to_series().replace("", "?")).forward_fill().fill_null(self.clock),
            id=text.str.split_exact(",", 1).struct[0],
        )
        frame = frame.with_columns(is_object=pl.col("id").str.contains(r"^-?[0-9A-Fa-f]{1,16}$"))
        self.clock = frame["time"][-1]
        is_object = pl.col("is_object")
        others = frame.filter(~is_object).filter(
            ~text.str.contains(r"^(#|//|File(Type|Version)=|$)")
        )
        if len(self.broken) + others.height > HOPELESS_ROWS:
            raise InputError("not an ACMI line, like most here", place=f"line {others[LINE][0]}")
        self.broken += [(line, "not an ACMI line") for line in others[LINE]]
        for line, written in frame.filter(pl.col("id") == "0").select(LINE, "text").iter_rows():
            self._note_globals(line, written)
        if self.unended and re.fullmatch(r"[0-9A-Fa-f]+(,(.*,)?[^=]*)?", frame["text"][-1]):
            self.notices.append(f"line {self.lines}: the last line is incomplete.")
        self.updates.append(_updates(frame.filter(is_object & (pl.col("id") != "0"))))

    def _note_globals(self, line: int, text: str) -> None:
        for name, written in re.findall(r",(Reference\w+)=([^=]*)(?=,\w+=|$)", text):
            try:
                if name == "ReferenceTime" and self.epoch is None:
                    self.epoch = parse_moment(written)
                for axis in (axis for axis, known in REFERENCES.items() if known == name):
                    self.origins[axis].append((line, float(re.sub(f"[,{COMMA}]", ".", written))))
            except ValueError:
                cause = f"{name} cannot be read from {written[:40]!r}"
                raise InputError(cause, place=f"line {line}") from None

    def origin(self, axis: str) -> pl.Expr:
        """The reference in force on each line. The first one holds from the top of the file."""
        lines, degrees = zip(*self.origins[axis] or [(0, 0.0)], strict=True)
        later = pl.lit(pl.Series(lines[1:], dtype=pl.UInt32)).search_sorted(pl.col(LINE))
        return pl.lit(pl.Series(degrees)).gather(later) if lines[1:] else pl.lit(degrees[0])


def _updates(lines: pl.DataFrame) -> pl.DataFrame:
    text = pl.col("text")
    described = lines.filter(text.str.contains_any([f",{name}=" for name in PROPERTIES])).select(
        LINE,
        *(
            text.str.extract(f",{name}=([^,]*)")
            .str.replace_all(COMMA, ",", literal=True)
            .cast(pl.Categorical)
            .alias(column)
            for name, column in PROPERTIES.items()
        ),
    )
    transform = lines["text"].str.extract(",T=([^,]*)")
    parts = transform.str.split_exact("|", 2).struct.unnest()
    frame = lines.select(
        LINE,
        "time",
        **{name: _numbers(part) for name, part in zip(PLACE, parts, strict=True)},
        id=pl.col("id").str.strip_prefix("-").cast(pl.Categorical),
        removed=pl.col("id").str.starts_with("-"),
        damaged=~transform.str.count_matches("|", literal=True).is_in([2, 4, 5, 8]),
    )
    damaged = pl.col("damaged") | pl.any_horizontal(pl.col(PLACE).is_nan()).fill_null(False)
    # What a damaged line would have changed is unknown until it is next given.
    frame = frame.with_columns(damaged=damaged).with_columns(
        pl.when("damaged").then(UNKNOWN).otherwise(name).alias(name) for name in PLACE
    )
    return frame.join(described, on=LINE, how="left", maintain_order="left")


def _replayed(log: _Log) -> pl.DataFrame:
    """A row for each change of a target's position, with all that was true of it then."""
    frame = pl.concat(log.updates)
    log.updates.clear()
    frame = frame.with_columns(pl.col(axis) + log.origin(axis) for axis in REFERENCES)
    frame = frame if frame["time"].is_sorted() else frame.sort("time", maintain_order=True)
    frame = frame.sort(pl.col("id").to_physical(), maintain_order=True)
    # An id that is used again after its removal is another object.
    new_id = pl.col("id").ne_missing(pl.col("id").shift())
    born = new_id | (pl.col("removed").shift() & ~pl.col("removed")).fill_null(False)
    frame = frame.with_columns(life=born.cum_sum()).with_columns(
        first_life=pl.when(new_id).then("life").forward_fill()
    )
    frame = frame.with_columns(_carried(name, "life") for name in (*PLACE, *PROPERTIES.values()))
    frame = _as_frames_end(frame, [*PLACE, *PROPERTIES.values()])
    tags = frame["tags"].unique().drop_nulls().cast(pl.String)
    targets = tags.filter(tags.str.contains(TARGET) & ~tags.str.contains(NOT_A_TARGET))
    # A ship is no target even before its Type is given, but a cue holds only from then on.
    wanted = _carried("tags", "life", "backward").is_in(targets.to_list()).fill_null(True)
    frame = frame.filter(wanted & pl.col("damaged").is_not_null())
    kinds = (
        pl.when(pl.col("tags").is_in(targets.filter(targets.str.contains(tag)).to_list())).then(
            pl.lit(kind, pl.Categorical)
        )
        for kind, tag in TYPES.items()
    )
    again = pl.col("life") - pl.col("first_life")
    renamed = pl.format("{} ({})", pl.col("id").cast(pl.String), again + 1).cast(pl.Categorical)
    reused = frame.select(again.max()).item()
    lon = pl.col("lon")
    return frame.select(
        LINE,
        (pl.when(again > 0).then(renamed).otherwise("id") if reused else pl.col("id")).alias(
            "track"
        ),
        pl.col("time") + (log.epoch or 0),
        "lat",
        pl.when(lon.abs().is_between(180, 540, "none"))
        .then((lon + 180) % 360 - 180)
        .otherwise(lon),
        pl.col("altitude_m").fill_nan(None),
        "damaged",
        *(pl.when(pl.col(n) != "").then(n).alias(n) for n in PROPERTIES.values() if n != "side"),
        side=pl.when(pl.col("side") != "").then("side").otherwise("color"),
        type=pl.coalesce(kinds),
    )


def _as_frames_end(frame: pl.DataFrame, names: list[str]) -> pl.DataFrame:
    """Where several lines of one time change an object, each takes what they leave it as."""
    followed = (pl.col("life", "time") == pl.col("life", "time").shift(-1)).fill_null(False)
    again = frame.select(pl.all_horizontal(followed)).to_series()
    if not again.any():
        return frame
    last = pl.int_range(frame.height, eager=True).set(again, None).backward_fill()
    return frame.with_columns(pl.col(names).gather(last))


def _carried(name: str, within: str, direction: Any = "forward") -> pl.Expr:
    """The column with its blanks filled from the neighbouring rows of the same run."""
    given_in = pl.when(pl.col(name).is_not_null()).then(within).fill_null(strategy=direction)
    return pl.when(given_in == pl.col(within)).then(pl.col(name).fill_null(strategy=direction))
