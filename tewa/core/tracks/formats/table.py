"""Track tables: our own, known sources' and hand-made ones."""

import re
from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from itertools import chain
from pathlib import PurePosixPath

import numpy as np
import polars as pl

from tewa.core.errors import InputError
from tewa.core.tables import NeedsInput, Table, cells
from tewa.core.tables.cells import Parsed
from tewa.core.tables.files import File
from tewa.core.tables.header import Wanted, key
from tewa.core.tables.questions import Answers
from tewa.core.tables.read import read_parts
from tewa.core.tables.table import shown
from tewa.core.tables.times import is_clock
from tewa.core.tracks import cues, values
from tewa.core.tracks.layouts import PLAIN, layout_of
from tewa.core.tracks.mapping import map_tracks
from tewa.core.tracks.names import TRACK_WORDS
from tewa.core.tracks.report import (
    FAULT,
    HEARD,
    LINE,
    REJECTED,
    Check,
    Recording,
    misplaced,
    sort_out,
    stack,
    unreadable,
)
from tewa.core.tracks.settling import MEASURES, to_si

RESERVED = {"time", "track", "lat", "lon", "on_ground", "label", *MEASURES.values(), *cues.FIELDS}
GROUND = r"(?i)^\s*(ground|gnd|grnd)\s*$"
# Beyond these a value is damage or a marker for "missing", whatever its unit.
RANGES = {"speed": (0, 1e5), "course": (-360, 720), "altitude": (-9e3, 1e7), "climb": (-1e6, 1e6)}


def read(file: File, answers: Answers) -> Recording:
    return from_parts(read_parts(file, Wanted(expects=TRACK_WORDS.expects), answers))


def from_parts(parts: Iterable[Table]) -> Recording:
    parts = iter(parts)
    empty = []
    for first in parts:
        if first.frame.height:
            break
        empty.append(first)
    else:
        for line, why in chain.from_iterable(part.broken for part in empty):
            raise InputError(why, place=f"{first.line_word} {line}")
        raise InputError("the file has no rows of data")
    first.broken[:0] = chain.from_iterable(part.broken for part in empty)
    reader = _Reader(first)
    try:
        converted = [reader.convert(part) for part in chain([first], parts)]
    except NeedsInput as asking:
        raise reader.mapping.asking(*asking.questions) from None
    return reader.finish(*map(stack, zip(*converted, strict=True)))


class _Reader:
    """Converts a table's parts one by one, so that only one is in memory as text."""

    def __init__(self, first: Table) -> None:
        self.layout = layout_of(first.frame.columns, first.answers.get("layout"))
        self.mapping = map_tracks(first, self.layout)
        self.dated: bool | None = None
        self.notices: dict[str, str] = {}
        self.text_columns: set[str] = set()

    def convert(self, table: Table) -> tuple[pl.DataFrame, pl.DataFrame]:
        """The usable rows, with measures still in the file's units, and the rejected ones."""
        self._follow_keys(table)
        parsed = self._measured(table)
        columns = {MEASURES.get(name, name): each.values for name, each in parsed.items()}
        columns |= self._described(table) | self._others(table)
        if "altitude" in parsed:
            columns |= self._grounded(table, columns)
        frame = pl.DataFrame({LINE: table.lines.astype(np.uint32), **columns})
        return self._sorted_out(table, frame, parsed)

    def _follow_keys(self, table: Table) -> None:
        """In JSON, a key may be absent from this part, or appear in it for the first time."""
        known = self.mapping.table.frame.columns
        new = [column for column in table.frame.columns if column not in known]
        for name, matches in TRACK_WORDS.candidates(new).items():
            free = name not in self.mapping.columns and f"{name}_column" not in table.answers
            if matches and free and name not in ("track", "date", "position", *"xy", "lat", "lon"):
                self.mapping.take(name, matches[0])
        absent = set(self.mapping.columns.values()) - set(table.frame.columns)
        if absent:
            nulls = [pl.Series(name, [None] * len(table.lines), pl.String) for name in absent]
            table.frame = pl.DataFrame([*table.frame, *nulls])

    def _measured(self, table: Table) -> dict[str, Parsed]:
        mapping = self.mapping
        parsed = {}
        parsed["time"], dated = values.times(mapping, table)
        if parsed["time"].values.count():
            if self.dated not in (None, dated):
                cause = "dates are mixed with times that count from the start"
                raise table.error(cause, column=mapping.columns["time"])
            self.dated = dated
        if "x" not in mapping.columns:
            parsed |= values.coordinates(mapping, table)
        for name in MEASURES:
            if column := mapping.columns.get(name):
                parsed[name] = self._measure(table, name, column)
        if "position_time" in mapping.columns:
            (fixed, _), dated = values.times(mapping, table, "position_time")
            if dated == self.dated:
                heard = parsed["time"]
                parsed[HEARD] = Parsed(heard.values)
                # A position cannot be from long after the row that reports it.
                fixed = fixed.set((fixed > heard.values + 60).fill_null(True), None)
                parsed["time"] = Parsed(fixed.fill_null(heard.values), heard.bad)
        return parsed

    def _measure(self, table: Table, name: str, column: str) -> Parsed:
        kind = TRACK_WORDS.fields[name].quantity or ""
        (numbers, bad), unit = values.quantity(table, column, kind, self.mapping.units.get(name))
        if unit:
            self.mapping.units[name] = unit
        if name == "altitude" and bad is not None:
            bad = bad & ~table.raw_text(column).str.contains(GROUND).fill_null(False)
        wild = ~numbers.is_between(*RANGES.get(name, (-1e9, 1e9)))
        if wild.any():
            row = wild.arg_true()[0]
            self._notice(table, name, row, f"is not {values.WANTED.get(name, 'a possible value')}")
            if name in "xy":
                bad = wild.fill_null(False) if bad is None else bad | wild.fill_null(False)
            numbers = numbers.set(wild.fill_null(False), None)
        return Parsed(numbers, bad)

    def _notice(self, table: Table, name: str, row: int, cause: str) -> None:
        column = self.mapping.columns[name]
        where = f"{table.place(row)}, column {column!r}"
        text = f"{where}: {shown(table.frame[column][row])} {cause}; such values count as unknown."
        self.notices.setdefault(name, text)

    def _described(self, table: Table) -> dict[str, pl.Series]:
        """The id, the label and the cues. A cue that cannot be read is unknown, with a notice."""
        found = {
            "track": table.frame.select(pl.repeat(None, pl.len(), dtype=pl.Categorical)).to_series()
        }
        for name, column in self.mapping.columns.items():
            if name in ("track", "label"):
                found[name] = _trimmed(table.raw_text(column))
            elif name == "on_ground" or name in cues.FIELDS:
                if name == "on_ground":
                    found[name], bad = table.parse_flags(column)
                else:
                    parse = partial(cues.parse_value, name)
                    text = table.raw_text(column)
                    found[name], bad = cells.by_distinct(text, parse, cues.dtype_of(name))
                if bad is not None:
                    self._notice(table, name, bad.arg_true()[0], f"is not {cues.expected(name)}")
                    found[f"{name}_in_file"] = table.text(column).set(~bad, None)
        return found

    def _others(self, table: Table) -> dict[str, pl.Series]:
        """The file's other columns, as numbers where they are such and nothing is lost by it."""
        others = {}
        for column in table.frame:
            name = column.name
            if name in self.mapping.columns.values() or column.null_count() == len(column):
                continue
            if column.dtype.is_float():
                column = column.cast(pl.Float64).fill_nan(None)
            elif not (column.dtype.is_numeric() or column.dtype == pl.Boolean):
                column = self._other_text(table, name)
            taken = name in RESERVED or key(name) == "truth" or name.endswith("_in_file")
            others[f"{name} (file)" if taken else name] = column
        return others

    def _other_text(self, table: Table, name: str) -> pl.Series:
        text = table.raw_text(name)
        if name not in self.text_columns:
            try:
                coded = text.head(1000).str.contains(r"^\s*0[0-9]").any()
                if not coded and table.is_numeric(name):
                    return table.numbers(name)
            except NeedsInput:
                pass  # Not worth a question: it stays as it was written.
            self.text_columns.add(name)
        return _trimmed(text)

    def _grounded(self, table: Table, columns: dict[str, pl.Series]) -> dict[str, pl.Series]:
        """Some sources say "on the ground" in the altitude."""
        altitude, written = columns["altitude_m"], table.frame[self.mapping.columns["altitude"]]
        if self.layout.name == "flightradar24":
            ground = altitude == 0
            return {"on_ground": ground, "altitude_m": altitude.set(ground.fill_null(False), None)}
        if written.dtype == pl.String and altitude.null_count() > written.null_count():
            ground = written.str.contains(GROUND)
            if ground.any() and "on_ground" not in columns:
                return {"on_ground": ground.set(~ground.fill_null(False), None)}
        return {}

    def _sorted_out(
        self, table: Table, frame: pl.DataFrame, parsed: dict[str, Parsed]
    ) -> tuple[pl.DataFrame, pl.DataFrame]:
        checks: list[Check] = []
        cells_read = []
        for name, (_, bad) in parsed.items():
            if bad is not None:
                column = self.mapping.columns.get(name) or self.mapping.columns["position"]
                cell = table.raw_text(column).str.slice(0, 60).fill_null("").set(~bad, None)
                wanted = values.WANTED.get(name, "a number")
                cells_read.append(f"column {column!r}: '" + cell + f"' is not {wanted}")
        if cells_read:
            frame = frame.with_columns(pl.coalesce(map(pl.lit, cells_read)).alias(FAULT))
            checks.append((pl.col(FAULT).is_not_null(), "unreadable", pl.col(FAULT)))
        frame, rejected = sort_out(frame, checks + misplaced("lat" in frame.columns))
        return frame.drop(FAULT, strict=False), stack([unreadable(table.broken), rejected])

    def finish(self, frame: pl.DataFrame, rejected: pl.DataFrame) -> Recording:
        mapping, table = self.mapping, self.mapping.table
        if frame["track"].has_nulls():
            frame, nameless = self._named(frame)
            rejected = pl.concat([rejected, nameless], how="diagonal_relaxed")
        if not self.dated and is_clock(table.raw_text(mapping.columns["time"])):
            frame = frame.with_columns(time=values.past_midnight(frame["time"]))
        if self.layout.transponder and "iff" not in frame.columns:
            frame = frame.with_columns(iff=True)
        if "label" not in frame.columns and key(mapping.columns.get("track", "")) == "callsign":
            frame = frame.with_columns(label="track")
        mapping.table = replace(table, frame=table.frame.head(20))
        frame, units = to_si(frame, mapping, self.layout, self.notices)
        return Recording(
            format=table.format if self.layout is PLAIN else f"{self.layout.name} {table.format}",
            frame=frame,
            dated=bool(self.dated),
            units=units,
            rejected=rejected,
            columns=mapping.columns,
            notices=list(self.notices.values()),
            line_word=table.line_word,
            surveillance=self.layout.transponder,
            local_ids="track" not in mapping.columns,
            doubt=self._doubt(),
        )

    def _named(self, frame: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame]:
        """A file of one flight needs no id. In any other, a row without one is set aside."""
        ids = frame["track"].drop_nulls().unique().to_list()
        if not ids or (len(ids) == 1 and self.layout.name == "flightradar24"):
            stem = PurePosixPath(self.mapping.table.source or "track").name
            name = ids[0] if ids else re.sub(r"(\.[A-Za-z]\w*)+$", "", stem) or stem
            named = frame.with_columns(track=pl.lit(name, pl.Categorical))
            return named, pl.DataFrame(schema=REJECTED)
        nameless = frame.filter(pl.col("track").is_null())
        rejected = nameless.select(
            LINE, "time", reason=pl.lit("incomplete"), detail=pl.lit("no id")
        )
        return frame.drop_nulls("track"), rejected

    def _doubt(self) -> NeedsInput | None:
        if "track_column" in self.mapping.table.answers or self.layout is not PLAIN:
            return None
        column = self.mapping.columns.get("track")
        if column == "track":
            return None
        text = "The rows seem to mix several targets. Which column tells them apart?"
        choices = [
            *filter(None, [column, self.mapping.columns.get("label")]),
            *self.mapping.unused(),
        ]
        return self.mapping.asking(self.mapping.question("track", text, choices))


def _trimmed(text: pl.Series) -> pl.Series:
    coded = text.cast(pl.Categorical)
    distinct = coded.unique().cast(pl.String)
    if distinct.str.contains(r"^\s|\s$|^$").any():
        return text.str.strip_chars().replace("", None).cast(pl.Categorical)
    return coded
