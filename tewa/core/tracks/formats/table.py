"""Track tables: our own, known sources' and hand-made ones."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import chain

import numpy as np
import polars as pl

from tewa.core import threads
from tewa.core.errors import InputError
from tewa.core.tables import NeedsInput, Question, Table, cells
from tewa.core.tables.cells import Parsed
from tewa.core.tables.files import File
from tewa.core.tables.header import Wanted, key
from tewa.core.tables.questions import Answers
from tewa.core.tables.read import read_parts
from tewa.core.tables.table import shown
from tewa.core.tracks import cues, ids, timing, values
from tewa.core.tracks.layouts import PLAIN, layout_of
from tewa.core.tracks.mapping import map_tracks
from tewa.core.tracks.names import TRACK_WORDS, has_time
from tewa.core.tracks.plausibility import check_plausible
from tewa.core.tracks.report import (
    FAULT,
    HEARD,
    HOPELESS_ROWS,
    LINE,
    Check,
    Recording,
    misplaced,
    sort_out,
    stack,
    unreadable,
)
from tewa.core.tracks.settling import MEASURES, check_seconds, to_si, unit_question

DESCRIBING = ("track", "label", "on_ground", *cues.FIELDS)
RESERVED = {"time", "lat", "lon", *MEASURES.values(), *DESCRIBING}
FIELD_OF = {column: name for name, column in MEASURES.items()}
# readsb names whoever owns an aircraft, which is not for us to keep.
OWNER = "ownop"
GROUND = r"(?i)^\s*(ground|gnd|grnd)\s*$"
# Beyond these a value is damage or a marker for "missing", whatever its unit.
RANGES = {"speed": (0, 1e5), "course": (-360, 720), "altitude": (-9e3, 1e7), "climb": (-1e6, 1e6)}


def read(file: File, answers: Answers) -> Recording:
    return from_parts(read_parts(file, Wanted(None, TRACK_WORDS.expects, has_time), answers))


def from_parts(parts: Iterable[Table]) -> Recording:
    reader, parts = _started(iter(parts))
    converted, surplus = [], 0
    try:
        for frame, rejected in threads.in_order(reader.convert, parts, threads=1):
            converted.append((frame, rejected))
            surplus += int((rejected["reason"] == "unreadable").sum()) - frame.height
            if surplus > HOPELESS_ROWS:
                break
    except NeedsInput as asking:
        raise reader.mapping.asking(*asking.questions, *reader.foreseen()) from None
    return reader.finish(*map(stack, zip(*converted, strict=True)))


def _started(parts: Iterator[Table]) -> tuple["_Reader", Iterator[Table]]:
    """A reader set up by the first part that has rows, and the parts from that one on."""
    broken: list[tuple[int, str]] = []
    word = "line"
    for part in parts:
        broken += part.broken
        word = part.line_word
        if part.frame.height:
            part.broken = broken
            # An iterator lets go of the part's text once it is past it; a list would not.
            return _Reader(part), chain(iter([part]), parts)
        if len(broken) > HOPELESS_ROWS:
            break
    if broken:
        raise InputError(broken[0][1], place=f"{word} {broken[0][0]}")
    raise InputError("the file has no rows of data")


class _Reader:
    """Converts a table's parts one by one, so that only one is in memory as text."""

    def __init__(self, first: Table) -> None:
        self.layout = layout_of(first.frame.columns, first.answers.get("layout"))
        self.mapping = map_tracks(first, self.layout)
        self.mapping.table = replace(first, frame=first.frame.head(20))
        self.bare_times = "time" not in self.mapping.units and "time_unit" not in first.answers
        self.dated: bool | None = None
        self.notices: dict[str, str] = {}
        self.text_columns: set[str] = set()

    def convert(self, table: Table) -> tuple[pl.DataFrame, pl.DataFrame]:
        """The usable rows, with measures still in the file's units, and the rejected ones."""
        self._follow_keys(table)
        mapped = self.mapping.columns
        tasks = [partial(self._times, table)]
        tasks += [partial(values.coordinates, self.mapping, table)] * ("x" not in mapped)
        tasks += [partial(self._measure, table, name) for name in MEASURES if name in mapped]
        tasks += [partial(self._described, table, name) for name in DESCRIBING if name in mapped]
        others = [column for column in table.frame.columns if column not in mapped.values()]
        tasks += [partial(self._other, table, column) for column in others]
        done = threads.each(lambda task: task(), tasks, table.frame.height)
        parsed = {name: column for found in done for name, column in found.items()}
        columns = {name: column.values for name, column in parsed.items()}
        if "track" not in columns:
            columns["track"] = pl.Series(dtype=pl.Categorical).clear(table.frame.height)
        if "altitude" in mapped:
            columns |= self._grounded(table, columns)
        frame = pl.DataFrame({LINE: table.lines.astype(np.uint32), **columns})
        return self._sorted_out(table, frame, parsed)

    def foreseen(self) -> list[Question]:
        """What is sure to be asked later, so that one round of questions will do."""
        mapping, table = self.mapping, self.mapping.table
        column = mapping.columns.get("altitude")
        known = "altitude" in mapping.units or "altitude_unit" in table.answers or self.layout.units
        if known or not column or not table.raw_text(column).str.contains(r"^[1-9][\d.,]*$").any():
            return []
        return [unit_question(mapping, "altitude")]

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

    def _times(self, table: Table) -> dict[str, Parsed]:
        written, dated = timing.times(self.mapping, table)
        if written.values.count():
            if self.dated not in (None, dated):
                cause = "dates are mixed with times that count from the start"
                raise table.error(cause, column=self.mapping.columns["time"])
            self.dated = dated
        if "position_time" not in self.mapping.columns:
            return {"time": written}
        (fixed, _), dated = timing.times(self.mapping, table, "position_time")
        # A position cannot be from long after the row that reports it.
        unusable = (fixed > written.values + 60).fill_null(True) | (dated != self.dated)
        fixed = written.values.zip_with(unusable, fixed)
        return {"time": Parsed(fixed, written.bad), HEARD: Parsed(written.values)}

    def _measure(self, table: Table, name: str) -> dict[str, Parsed]:
        kind, column = TRACK_WORDS.fields[name].quantity or "", self.mapping.columns[name]
        (numbers, bad), unit = values.quantity(table, column, kind, self.mapping.units.get(name))
        if unit:
            self.mapping.units[name] = unit
        if name == "altitude" and bad is not None:
            bad = bad & ~table.raw_text(column).str.contains(GROUND).fill_null(False)
        within = values.within(Parsed(numbers), *RANGES.get(name, (-1e9, 1e9)), kind)
        if within.bad is not None:
            cause = f"is not {values.WANTED.get(name, 'a possible value')}"
            self._notice(table, name, within.bad, cause)
        return {MEASURES[name]: Parsed(within.values, bad)}

    def _notice(self, table: Table, name: str, bad: pl.Series, cause: str) -> None:
        column, row = self.mapping.columns[name], bad.arg_true()[0]
        where = f"{table.place(row)}, column {column!r}"
        text = f"{where}: {shown(table.frame[column][row])} {cause}; such values count as unknown."
        self.notices.setdefault(name, text)

    def _described(self, table: Table, name: str) -> dict[str, Parsed]:
        """The id, the label or a cue. A cue that cannot be read is unknown, with a notice."""
        column = self.mapping.columns[name]
        if name in ("track", "label"):
            return {name: Parsed(_coded_names(table.raw_text(column)))}
        if name == "on_ground":
            found, bad = table.parse_flags(column)
        else:
            parse = partial(cues.parse_value, name)
            found, bad = cells.by_distinct(table.raw_text(column), parse, cues.dtype_of(name))
        if bad is None:
            return {name: Parsed(found)}
        self._notice(table, name, bad, f"is not {cues.expected(name)}")
        written = _coded_names(table.raw_text(column).set(~bad, None))
        return {name: Parsed(found), f"{name}_in_file": Parsed(written)}

    def _other(self, table: Table, name: str) -> dict[str, Parsed]:
        """Any other column, as numbers where it holds such and nothing is lost by it."""
        column = table.frame[name]
        if column.null_count() == len(column) or key(name) == OWNER:
            return {}
        if column.dtype.is_float():
            column = column.cast(pl.Float64).fill_nan(None)
        elif not (column.dtype.is_numeric() or column.dtype == pl.Boolean):
            column = self._other_text(table, name)
        taken = name in RESERVED or key(name) == "truth"
        return {f"{name} (file)" if taken else name: Parsed(column)}

    def _other_text(self, table: Table, name: str) -> pl.Series:
        text = table.raw_text(name)
        if name not in self.text_columns:
            try:
                coded = text.head(1000).str.contains(r"^\s*0[0-9]").any()
                if not coded and (numbers := table.all_numbers(name)) is not None:
                    return numbers
            except NeedsInput:
                pass  # Not worth a question: it stays as it was written.
            self.text_columns.add(name)
        return _coded_names(text)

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
        for target, (_, bad) in parsed.items():
            if bad is not None:
                name = FIELD_OF.get(target, target)
                column = self.mapping.columns.get(name) or self.mapping.columns["position"]
                cell = table.raw_text(column).fill_null("").set(~bad, None)
                cell = cell.str.slice(0, 60).str.replace_all(r"\p{C}", "?")
                wanted = values.WANTED.get(name, "a number")
                cells_read.append(f"column {column!r}: '" + cell + f"' is not {wanted}")
        if cells_read:
            frame = frame.with_columns(pl.coalesce(map(pl.lit, cells_read)).alias(FAULT))
            checks.append((pl.col(FAULT).is_not_null(), "unreadable", pl.col(FAULT)))
        frame, rejected = sort_out(frame, checks + misplaced("lat" in frame.columns))
        return frame.drop(FAULT, strict=False), stack([unreadable(table.broken), rejected])

    def finish(self, frame: pl.DataFrame, rejected: pl.DataFrame) -> Recording:
        mapping, table = self.mapping, self.mapping.table
        frame, footers = ids.without_filler(frame)
        rejected = stack([rejected, footers])
        if "label" not in frame.columns and key(mapping.columns.get("track", "")) == "callsign":
            frame = frame.with_columns(label="track")
        if frame["track"].has_nulls():
            frame, nameless = ids.named(frame, table.source or "track", self.layout)
            rejected = stack([rejected, nameless])
        if not self.dated:
            frame = frame.with_columns(time=timing.unwrapped(mapping, frame["time"]))
        if self.layout.transponder and "iff" not in frame.columns:
            frame = frame.with_columns(iff=True)
        frame, units = to_si(frame, mapping, self.layout, self.notices)
        check_plausible(frame, mapping, self.layout)
        doubt = ids.doubt(frame, mapping, self.layout)
        if self.bare_times and not self.dated and units["time"] == "s":
            check_seconds(frame, mapping)
        return Recording(
            format=table.format if self.layout is PLAIN else f"{self.layout.name} {table.format}",
            frame=frame,
            dated=bool(self.dated),
            units=units,
            rejected=rejected,
            columns=mapping.columns,
            notices=sorted(self.notices.values()),
            line_word=table.line_word,
            surveillance=self.layout.transponder,
            local_ids="track" not in mapping.columns,
            doubt=doubt,
        )


def _coded_names(text: pl.Series) -> pl.Series:
    coded = text.cast(pl.Categorical)
    distinct = coded.unique(maintain_order=True).cast(pl.String)
    tidy = distinct.equals(cells.names(distinct))
    return coded if tidy else cells.names(text).cast(pl.Categorical)
