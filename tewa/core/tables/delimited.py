"""CSV, TSV and their kin, a block at a time, every cell as text."""

import csv
import re
from collections import Counter
from collections.abc import Iterator

import numpy as np
import polars as pl

from tewa.core import limits
from tewa.core.errors import InputError
from tewa.core.tables.files import File
from tewa.core.tables.header import SAMPLE_ROWS, Wanted, find_header, recognised
from tewa.core.tables.table import Rows

# In order of preference: a comma may be a decimal mark, and a space part of a cell.
SEPARATORS = ("\t", ";", "|", ",", " ")
MAX_LINES_IN_A_CELL = 50
SAMPLE_BYTES = 2**15
FEW_LINES = 2000
MAX_CELLS_AT_ONCE = 10_000_000


def read_delimited(file: File, wanted: Wanted) -> Iterator[Rows]:
    blocks = _whole_records(file.blocks())
    block = next(blocks, b"")
    sample = _sample(block)
    text = "".join(sample)[:2000].replace("\t", "")
    if sum(map(str.isprintable, text)) < 0.9 * len(text):
        raise InputError(
            "this is not text, nor any other format that is read; "
            "if it is text, name its --encoding, such as utf-16-le"
        )
    separator = _separator(sample, wanted)
    records = list(_records(sample, separator))
    rows = [[] if not at and _states_separator(sample[0]) else cells or [] for at, cells in records]
    names, data = find_header([[cell.strip() for cell in row] for row in rows], wanted)
    line = records[data][0] if data < len(records) else len(sample)
    block = b"".join(block.split(b"\n", line)[line:])
    while True:
        for rows_read, length in _parts(block, names, separator, line + 1):
            line += length
            yield rows_read
        if (following := next(blocks, None)) is None:
            return
        block = following


def _sample(block: bytes) -> list[str]:
    """The first lines: fewer of them where they are long, as in a matrix."""
    end = 0
    for count in range(SAMPLE_ROWS * 5):
        if end > SAMPLE_BYTES and count >= 5:
            break
        end = block.find(b"\n", end) + 1 or len(block)
    return block[:end].decode().removesuffix("\n").split("\n")


def _states_separator(line: str) -> str | None:
    match = re.fullmatch(r'"?sep=([ -~\t])"?[,;\t]*', line, re.IGNORECASE)
    return match[1] if match and match[1] != '"' else None


def _separator(sample: list[str], wanted: Wanted) -> str:
    if stated := _states_separator(sample[0]):
        return stated
    lines = [line for line in sample if line.strip()][:SAMPLE_ROWS]

    def merit(separator: str) -> tuple[bool, int]:
        if not any(separator in line for line in lines):
            return False, 0
        rows = [cells for _, cells in _records(lines, separator) if cells and len(cells) > 1]
        if separator != " ":
            rows = [row for row in rows if not row[0].startswith("#")] or rows
        widths = Counter(map(len, rows)).most_common(1)
        alike = widths[0][1] if widths else 0
        named = any(recognised(row, wanted) >= 2 for row in rows[:30])
        # Dates and padded cells hold spaces too, so spaces count only where nothing else does.
        return (named and separator != " "), alike // (3 if separator == " " else 1) + bool(alike)

    merits = {separator: merit(separator) for separator in SEPARATORS}
    best = max(merits, key=merits.__getitem__)
    return best if merits[best][1] > 1 or len(lines) < 3 else ","


def _whole_records(blocks: Iterator[bytes]) -> Iterator[bytes]:
    """Moves a quoted cell that is still open at a block's end into the next block."""
    held = b""
    for block in blocks:
        block, held = held + block, b""
        if b'"' in block and block.count(b'"') % 2:
            tail = block.rsplit(b"\n", MAX_LINES_IN_A_CELL)[1:]
            opening = [at for at, line in enumerate(tail) if line.count(b'"') % 2]
            if opening and len(tail) == MAX_LINES_IN_A_CELL:
                held = b"\n".join(tail[opening[-1] :])
        yield block[: len(block) - len(held)]
    if held:
        yield held


def _records(lines: list[str], separator: str) -> Iterator[tuple[int, list[str] | None]]:
    """Each record's first line, and its cells: None where a quote is never closed."""
    at = 0
    while at < len(lines):
        line = " ".join(lines[at].split()) if separator == " " else lines[at]
        cells, length = (line.split(separator), 1)
        if '"' in line:
            window = [line, *lines[at + 1 : at + MAX_LINES_IN_A_CELL]]
            cells, length = _quoted_record(window, separator)
        yield at, cells or None
        at += length


def _quoted_record(lines: list[str], separator: str) -> tuple[list[str], int]:
    # Strict reading keeps a stray quote from swallowing the rows below it.
    closed = lines[0].count('"') % 2 == 0
    source = lines[:1] if closed else (line + "\n" for line in lines)
    reader = csv.reader(source, delimiter=separator, skipinitialspace=True, strict=not closed)
    try:
        return next(reader), reader.line_num
    except csv.Error:
        return [], 1


def _parts(block: bytes, names: list[str], separator: str, line: int) -> Iterator[tuple[Rows, int]]:
    """The block's rows and its number of lines: in parts, if it has many short lines."""
    length = _line_count(block)
    limits.check_table(line + length - 2, len(names))
    if length * len(names) > MAX_CELLS_AT_ONCE and length > 2 * MAX_LINES_IN_A_CELL:
        for half in _halves(block):
            for rows, count in _parts(half, names, separator, line):
                line += count
                yield rows, count
        return
    if separator == " ":
        block = re.sub(rb"(?m)^ | $", b"", re.sub(rb"[ \t]+", b" ", block))
    rows = _parse(block, names, separator, line, length)
    if not block.endswith(b"\n") and rows.lines[-1:].tolist() == [line + length - 1]:
        ending = [text.decode() for text in block.rsplit(b"\n", 2)[-2:]]
        widths = [len(cells or []) for _, cells in _records(ending, separator)]
        # People leave off empty cells, so a short row is news only after a full one.
        if len(widths) == 2 and 1 < widths[1] < len(names) <= widths[0]:
            broken = [*rows.broken, (line + length - 1, "the last line is incomplete")]
            rows = Rows(rows.frame[:-1], rows.lines[:-1], broken)
    yield rows, length


def _line_count(block: bytes) -> int:
    # Several times quicker than `bytes.count`, in slices that stay in the processor's cache.
    slices = np.array_split(np.frombuffer(block, np.uint8), len(block) // 2**17 + 1)
    ends = sum(int(np.count_nonzero(each == ord("\n"))) for each in slices)
    return ends + (block[-1:] not in (b"", b"\n"))


def _halves(block: bytes) -> list[bytes]:
    """Cut at the middle line, or before it if that is within a cell."""
    ends = np.flatnonzero(np.frombuffer(block, np.uint8) == ord("\n"))
    first = next(_whole_records(iter([block[: ends[len(ends) // 2] + 1]])))
    return [first, block[len(first) :]]


def _parse(block: bytes, names: list[str], separator: str, line: int, length: int) -> Rows:
    """polars reads all that is regular; halving closes in on the few lines that are not."""
    if rows := _regular(block, names, separator, line, length):
        return rows
    if length <= FEW_LINES:
        return _irregular(block, names, separator, line)
    first, second = _halves(block)
    count = _line_count(first)
    above = _parse(first, names, separator, line, count)
    below = _parse(second, names, separator, line + count, length - count)
    lines = np.concatenate([above.lines, below.lines])
    return Rows(pl.concat([above.frame, below.frame]), lines, above.broken + below.broken)


def _regular(block: bytes, names: list[str], separator: str, line: int, length: int) -> Rows | None:
    """The rows, if every line is one and has no more cells than the header."""
    quoted = b'"' in block
    if quoted and separator.encode() + b' "' in block:
        return None
    try:
        frame = pl.read_csv(
            block,
            has_header=False,
            separator=separator,
            quote_char='"' if quoted else None,
            schema=dict.fromkeys(names, pl.String),
            missing_columns="insert",
            raise_if_empty=False,
        )
    except (pl.exceptions.PolarsError, OSError):  # It takes a first cell "x^…" for packed data.
        return None
    return Rows(frame, np.arange(line, line + length), []) if frame.height == length else None


def _irregular(block: bytes, names: list[str], separator: str, line: int) -> Rows:
    width = len(names)
    rows, lines, broken = [], [], []
    for at, cells in _records(block.decode().split("\n"), separator):
        if cells is None:
            broken.append((line + at, "a quotation mark is never closed"))
        elif any(map(str.strip, cells[width:])):
            if not cells[0].startswith("#"):
                broken.append((line + at, f"{len(cells)} cells, where the table has {width}"))
        elif any(cells):
            rows.append([cell or None for cell in cells[:width]] + [None] * (width - len(cells)))
            lines.append(line + at)
    frame = pl.DataFrame(rows, dict.fromkeys(names, pl.String), orient="row")
    return Rows(frame, np.array(lines, np.intp), broken)
