"""Any file of rows and columns, recognised by its content."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
import polars as pl

from tewa.core import limits
from tewa.core.errors import InputError
from tewa.core.tables.delimited import read_delimited
from tewa.core.tables.files import File, identified, naming, unpacked
from tewa.core.tables.header import Wanted
from tewa.core.tables.questions import Answers
from tewa.core.tables.records import is_json, is_json_lines, read_json, read_json_lines
from tewa.core.tables.table import Rows, Table


def read_table(
    path: str | Path,
    *,
    source: str | None = None,
    header: bool | None = True,
    expects: Callable[[str], bool] | None = None,
    answers: Answers | None = None,
) -> Table:
    """The whole table, with text trimmed. A line that is not a row is an error.

    `source` is the name for messages. With `header` None, a first row with a number in it is data.
    `expects` says whether a cell is a likely column name, which helps to find the header.
    """
    source, answers = source or Path(path).name, answers or {}
    with unpacked(Path(path), source) as files, naming(source):
        if len(files) > 1:
            raise InputError(f"the archive holds {len(files)} files, where one table is expected")
        file = identified(files[0], answers.get("encoding"))
        parts = list(read_parts(file, Wanted(header, expects), answers))
    for part in parts:
        for line, why in part.broken:
            raise InputError(why, source=source, place=f"{part.line_word} {line}")
    frame = pl.concat([part.frame for part in parts], how="diagonal_relaxed")
    if frame.is_empty():
        raise InputError("the table has no rows", source=source)
    frame = frame.with_columns(pl.col(pl.String).str.strip_chars().replace("", None))
    unused = [c.name for c in frame if c.name.startswith("column_") and c.null_count() == len(c)]
    lines = np.concatenate([part.lines for part in parts])
    return replace(parts[0], frame=frame.drop(unused), lines=lines)


def read_parts(file: File, wanted: Wanted, answers: Answers) -> Iterator[Table]:
    """The table a part at a time, so that a large file is never in memory as text."""
    name, parts = _reader(file, wanted, answers)
    settled: dict[str, str] = {}
    height = 0
    for rows in parts:
        frame, lines, broken = _without_filler(rows)
        height += frame.height + len(broken)
        limits.check_table(height, frame.width)
        yield Table(frame, lines, file.name, name, answers, broken, settled)


def _reader(file: File, wanted: Wanted, answers: Answers) -> tuple[str, Iterator[Rows]]:
    if file.kind != "text":
        from tewa.core.tables import binary

        if file.kind == "xlsx":
            return "xlsx", binary.read_workbook(file, wanted, answers.get("sheet"))
        return "parquet", binary.read_parquet(file)
    head = file.head()
    if is_json_lines(head):
        return "jsonl", read_json_lines(file)
    if is_json(head):
        return "json", read_json(file)
    return "csv", read_delimited(file, wanted)


def _without_filler(rows: Rows) -> Rows:
    """Drops empty rows, comments, and the header where it comes again."""
    frame = rows.frame
    if not frame.width:
        return Rows(frame, rows.lines[:0], rows.broken)
    if any(dtype != pl.String for dtype in frame.dtypes):
        return rows
    first = frame.to_series(0)
    # White space and "#" all sort before "$".
    suspects = ((first < "$") | (first == first.name)).fill_null(True).arg_true()
    if suspects.is_empty():
        return rows
    blank = pl.all().str.strip_chars().fill_null("") == ""
    rest = pl.nth(range(1, frame.width)).is_null() if frame.width > 1 else pl.lit(False)
    comment = pl.first().str.starts_with("#") & pl.all_horizontal(rest)
    header = pl.all_horizontal(pl.nth(at) == name for at, name in enumerate(frame.columns[:2]))
    filler = pl.all_horizontal(blank) | comment | (header & (frame.width > 1))
    keep = np.ones(frame.height, bool)
    keep[suspects] = ~frame[suspects].select(filler.fill_null(False)).to_series().to_numpy()
    return Rows(frame.filter(keep), rows.lines[keep], rows.broken)
