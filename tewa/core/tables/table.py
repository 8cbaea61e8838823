"""A table as it was read, and its columns as text, numbers or flags."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
import polars as pl

from tewa.core.arrays import Ints
from tewa.core.errors import InputError
from tewa.core.tables import cells
from tewa.core.tables.cells import Parsed
from tewa.core.tables.header import distinct_names, key
from tewa.core.tables.questions import Answers, NeedsInput, Question

PREVIEW_ROWS = 8
EVIDENCE_ROWS = 40


class Rows(NamedTuple):
    """Part of a file. `broken` has the number of each line that is not a row, and why."""

    frame: pl.DataFrame
    lines: Ints
    broken: list[tuple[int, str]]


@dataclass
class Table:
    """`frame` holds text, except where the file itself has types. `lines` numbers its rows."""

    frame: pl.DataFrame
    lines: Ints
    source: str | None = None
    format: str = "csv"
    answers: Answers = field(default_factory=dict)
    broken: list[tuple[int, str]] = field(default_factory=list)
    # What the data have proved, such as the date order. The parts of one file share it.
    settled: dict[str, str] = field(default_factory=dict)

    @classmethod
    def of(cls, frame: pl.DataFrame, answers: Answers | None = None) -> "Table":
        frame = frame.clone()
        frame.columns = distinct_names(frame.columns)
        return cls(frame, np.arange(1, frame.height + 1), format="frame", answers=answers or {})

    @property
    def line_word(self) -> str:
        return {"csv": "line", "jsonl": "line", "json": "record"}.get(self.format, "row")

    def place(self, row: int) -> str:
        return f"{self.line_word} {self.lines[row]}"

    def error(self, cause: str, *, row: int | None = None, column: str | None = None) -> InputError:
        parts = [] if row is None else [self.place(row)]
        parts += [] if column is None else [f"column {column!r}"]
        return InputError(cause, source=self.source, place=", ".join(parts))

    def ask(self, *questions: Question) -> NeedsInput:
        asking = NeedsInput(questions, source=self.source)
        head = self.frame.head(PREVIEW_ROWS)
        asking.columns = head.columns
        asking.rows = [[c if c is None else str(c)[:200] for c in row] for row in head.rows()]
        return asking

    def find(self, *names: str) -> str | None:
        """The column with the first of these names that any has, in any case and spacing."""
        keys = {key(column): column for column in reversed(self.frame.columns)}
        exact = {column: column for column in self.frame.columns}
        return next(filter(None, (exact.get(name) or keys.get(key(name)) for name in names)), None)

    def raw_text(self, column: str) -> pl.Series:
        values = self.frame[column]
        if values.dtype.is_float():
            return values.fill_nan(None).cast(pl.String).str.strip_suffix(".0")
        if values.dtype.is_nested() or values.dtype in (pl.Duration, pl.Object, pl.Binary):
            return pl.Series(column, [v if v is None else str(v) for v in values], pl.String)
        return values.cast(pl.String)

    def text(self, column: str) -> pl.Series:
        """Trimmed, and null where empty."""
        return cells.trimmed(self.raw_text(column))

    def numbers(self, column: str) -> pl.Series:
        return self.strict(column, self.parse_numbers(column), "a number")

    def flags(self, column: str) -> pl.Series:
        return self.strict(column, self.parse_flags(column), "yes or no")

    def is_numeric(self, column: str) -> bool:
        return self.all_numbers(column) is not None

    def all_numbers(self, column: str) -> pl.Series | None:
        """The column's numbers, if it has one and nothing else but blanks."""
        # The first cells nearly always tell text from numbers, at a fraction of the cost.
        first = self.frame[column].head(EVIDENCE_ROWS).to_list()
        words = {cell.strip().casefold() for cell in first if isinstance(cell, str)}
        if any(word[:1].isalpha() for word in words.difference(cells.BLANKS)):
            return None
        values, bad = self.parse_numbers(column)
        return values if bad is None and values.null_count() < len(values) else None

    def strict(self, column: str, parsed: Parsed, wanted: str) -> pl.Series:
        if parsed.bad is not None:
            row = parsed.bad.arg_true()[0]
            cause = f"{shown(self.frame[column][row])} is not {wanted}"
            raise self.error(cause, row=row, column=column)
        return parsed.values

    def parse_flags(self, column: str) -> Parsed:
        if self.frame[column].dtype == pl.Boolean:
            return Parsed(self.frame[column])
        return cells.by_distinct(self.raw_text(column), cells.parse_flag, pl.Boolean)

    def parse_numbers(
        self, column: str, text: pl.Series | None = None, *, small: bool = False
    ) -> Parsed:
        """`text` stands in for the column's cells. `small` numbers have no thousands to group."""
        if text is None:
            if self.frame[column].dtype.is_numeric():
                return cells.finite(self.frame[column].cast(pl.Float64))
            text = self.raw_text(column)
        may_group = not small and "," in self._marks
        plain = text
        if self._marks == {","} and not text.str.contains(".", literal=True).any():
            plain, may_group = text.str.replace(",", ".", literal=True), False
        values = plain.cast(pl.Float64, strict=False)
        if values.null_count() == text.null_count() and not may_group:
            return cells.finite(values)
        return self._spelt_numbers(column, cells.tidy_numbers(text), small)

    def _spelt_numbers(self, column: str, text: pl.Series, small: bool) -> Parsed:
        percent = text.str.contains(r"\d ?%$").fill_null(False)
        text = text.str.replace(r"^(-?)[$€£] ?(\d)|(\d) ?[%$€£]$", "${1}${2}${3}")
        values = text.cast(pl.Float64, strict=False)
        if "," in self._marks or values.null_count() > text.null_count():
            point, comma = cells.with_mark(text, "."), cells.with_mark(text, ",")
            unclear = (point != comma).fill_null(False)
            values = point.fill_null(comma)
            if unclear.any():
                own = {m for m, a, b in ((".", point, comma), (",", comma, point)) if _proves(a, b)}
                row = unclear.arg_true()[0]
                if small:
                    values = values.zip_with(~text.str.contains(",", literal=True), comma)
                elif self._mark(column, own, row) == ",":
                    values = comma.fill_null(point)
        if percent.any():
            # A spreadsheet shows 0.56 as 56%, and saves it so in CSV.
            values = values.zip_with(~percent, cells.divided(values, 100))
        return cells.unread(cells.finite(values).values, text)

    def expect_small(self, column: str) -> None:
        """Any mark in this column is a decimal one, which settles the other columns' too."""
        head = [cell for cell in self.frame[column].head(EVIDENCE_ROWS) if isinstance(cell, str)]
        seen = {match[1] for cell in head if (match := re.fullmatch(r"\W*\d+([.,])\d+\s*", cell))}
        self.settled["marks"] = "".join(self._marks | seen)

    def _mark(self, column: str, own: set[str], row: int) -> str:
        marks = own or self._marks
        if "decimal" in self.answers:
            return cells.MARKS[self.answers["decimal"]]
        if len(marks) == 1:
            return next(iter(marks))
        cell = shown(self.frame[column][row])
        if not marks and "," not in cell:
            return "."
        text = f"Is the decimal mark in {cell} ({self.place(row)}, {column!r}) a point or a comma?"
        raise self.ask(Question("decimal", text, tuple(cells.MARKS)))

    @property
    def _marks(self) -> set[str]:
        """The decimal marks that the first rows prove."""
        if "decimal" in self.answers:
            return {cells.MARKS[self.answers["decimal"]]}
        if "marks" not in self.settled:
            head = self.frame[:EVIDENCE_ROWS, :100].rows()
            found = {cell.strip() for row in head for cell in row if isinstance(cell, str)}
            self.settled["marks"] = "".join(cells.proven_marks(found))
        return set(self.settled["marks"])


def _proves(one: pl.Series, other: pl.Series) -> bool:
    return (one.is_not_null() & other.is_null()).any()


def shown(cell: object) -> str:
    text = str(cell).strip()
    return repr(text if len(text) <= 60 else text[:60] + "…")
