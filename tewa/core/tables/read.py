"""Any file of rows and columns, recognised by its content."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import polars as pl

from tewa.core import limits
from tewa.core.errors import InputError
from tewa.core.tables.cells import trimmed
from tewa.core.tables.delimited import read_delimited
from tewa.core.tables.files import File, identified, naming, unpacked
from tewa.core.tables.header import FOOTER, Wanted
from tewa.core.tables.questions import Answers
from tewa.core.tables.records import is_json, is_json_lines, read_json, read_json_lines
from tewa.core.tables.table import Rows, Table
from tewa.core.threads import in_order

# Around a table that was copied from Markdown.
FENCE = "```"


def read_table(
    path: str | Path,
    *,
    source: str | None = None,
    header: bool | None = True,
    expects: Callable[[str], bool] | None = None,
    suits: Callable[[Sequence[str]], bool] = any,
    answers: Answers | None = None,
    condense: Callable[[Table], pl.DataFrame] | None = None,
) -> Table:
    """The whole table, with text trimmed. A line that is not a row is an error.

    `source` is the name for messages. With `header` None, a first row with a number in it is data.
    `expects` and `suits` help to find the header and the sheet: see `Wanted`.
    `condense` converts each part as it is read, so that a large table is never held as text.
    """
    source, answers = source or Path(path).name, answers or {}
    with unpacked(Path(path), source) as files, naming(source):
        if len(files) > 1:
            raise InputError(f"the archive holds {len(files)} files, where one table is expected")
        file = identified(files[0], answers.get("encoding"))
        wanted = Wanted(header, expects, suits)
        read = read_parts(file, wanted, answers)
        parts = list(in_order(lambda part: _whole(part, condense), read, threads=1))
    if not any(part.frame.height for part in parts):
        raise InputError("the table has no rows", source=source)
    frame = pl.concat([part.frame for part in parts if part.frame.height], how="diagonal_relaxed")
    unused = [c.name for c in frame if c.name.startswith("column_") and c.null_count() == len(c)]
    lines = np.concatenate([part.lines for part in parts])
    table = replace(parts[0], frame=frame.drop(unused), lines=lines)
    return replace(table, frame=table.frame[:-1], lines=lines[:-1]) if _is_summed(table) else table


def _is_summed(table: Table) -> bool:
    """Whether the last row is named Total or the like, and all its numbers sum up those above."""
    name, *others = table.frame.columns or [""]
    if table.frame.height < 3 or not others or not re.match(FOOTER, str(table.frame[name][-1])):
        return False
    for column in (column for column in others if table.frame[column][-1] is not None):
        numbers = table.parse_numbers(column).values
        above, last = numbers[:-1].drop_nulls().to_numpy(), numbers[-1]
        summaries = [above.sum(), above.sum() / max(len(above), 1), len(numbers) - 1]
        if last is None or not np.isclose(last, summaries, rtol=1e-4, atol=0.006).any():
            return False
    return True


def _whole(part: Table, condense: Callable[[Table], pl.DataFrame] | None) -> Table:
    if part.broken:
        line, why = part.broken[0]
        raise InputError(why, place=f"{part.line_word} {line}")
    part.frame = part.frame.with_columns(trimmed(pl.col(pl.String)))
    return replace(part, frame=condense(part)) if condense and part.frame.height else part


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
    if file.kind == "xlsx":
        from tewa.core.tables.workbook import read_workbook

        return "xlsx", read_workbook(file, wanted, answers.get("sheet"))
    if file.kind == "parquet":
        from tewa.core.tables.parquet import read_parquet

        return "parquet", read_parquet(file)
    head = file.head()
    if is_json_lines(head):
        return "jsonl", read_json_lines(file)
    if is_json(head):
        return "json", read_json(file)
    if is_json(re.sub(rf"\A(\s*(#|//|{FENCE}).*\n)+", "", head)):
        raise InputError("JSON cannot have comments or fences; remove them", place="line 1")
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
    suspects = ((first < "$") | (first == first.name) | (first == FENCE)).fill_null(True).arg_true()
    if suspects.is_empty():
        return rows
    blank = pl.all().str.strip_chars().fill_null("") == ""
    rest = pl.nth(range(1, frame.width)).is_null() if frame.width > 1 else pl.lit(False)
    comment = pl.first().str.contains(f"^#|^{FENCE}") & pl.all_horizontal(rest)
    header = pl.all_horizontal(pl.nth(at) == name for at, name in enumerate(frame.columns[:2]))
    filler = pl.all_horizontal(blank) | comment | (header & (frame.width > 1))
    keep = np.ones(frame.height, bool)
    keep[suspects] = ~frame[suspects].select(filler.fill_null(False)).to_series().to_numpy()
    return Rows(frame.filter(keep), rows.lines[keep], rows.broken)
