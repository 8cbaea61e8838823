"""Parquet files and xlsx workbooks."""

import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
import polars as pl

from tewa.core import limits
from tewa.core.errors import InputError
from tewa.core.tables.archives import check_unpacked
from tewa.core.tables.files import File
from tewa.core.tables.header import SAMPLE_ROWS, Wanted, distinct_names, find_header, recognised
from tewa.core.tables.questions import NeedsInput, Question
from tewa.core.tables.table import Rows

PARQUET_BATCH = 500_000
# A sheet is loaded as a full rectangle, at about this cost for each cell, empty or not.
SHEET_CELL_BYTES = 8


@contextmanager
def _damaged(kind: str, *errors: type[BaseException]) -> Iterator[None]:
    errors += (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError)
    try:
        yield
    except InputError:
        raise
    except errors as error:
        cause = str(error).partition("\n")[0][:200]
        raise InputError(f"the {kind} is damaged or cut short ({cause})") from None


def read_parquet(file: File) -> Iterator[Rows]:
    with _damaged("Parquet file"):
        scan = pl.scan_parquet(file.path.absolute(), glob=False, hive_partitioning=False)
        scan = scan.unnest(pl.selectors.struct(), separator=".")
        schema = scan.collect_schema()
        height = scan.select(pl.len()).collect().item()
        limits.check_table(height, len(schema))
        plain = [at for at, dtype in enumerate(schema.dtypes()) if _is_plain(dtype)]
        if not plain:
            raise InputError("the Parquet file has no column of numbers or text")
        size = 0
        for start in range(0, height or 1, PARQUET_BATCH):
            frame = scan.select(pl.nth(plain)).slice(start, PARQUET_BATCH).collect()
            frame.columns = distinct_names(frame.columns)
            frame = frame.with_columns(map(_as_text, frame.select(pl.selectors.binary())))
            # Repeated numbers rightly pack to nothing, and the limit on cells bounds them.
            text = [column for column in frame if column.dtype == pl.String]
            size += sum(int(column.str.len_bytes().cast(pl.Int64).sum()) for column in text)
            check_unpacked(size, file.path.stat().st_size + height * len(schema))
            yield Rows(frame, np.arange(start + 1, start + 1 + frame.height), [])
            file.progress((start + frame.height) / (height or 1))


def _is_plain(dtype: pl.DataType) -> bool:
    return not (dtype.is_nested() or dtype == pl.Object)


def _as_text(column: pl.Series) -> pl.Series:
    """Impala, Hive and others store text as bare bytes. Bytes that are no text are left blank."""
    try:
        return column.cast(pl.String)
    except pl.exceptions.PolarsError:
        return column.clear(len(column)).cast(pl.String)


def read_workbook(file: File, wanted: Wanted, sheet: str | None) -> Iterator[Rows]:
    import fastexcel

    faults = (fastexcel.FastExcelError, zipfile.BadZipFile, zlib.error, EOFError, ValueError)
    with _damaged("workbook", *faults, RuntimeError):
        _check_extent(file)
        book = fastexcel.read_excel(file.path.read_bytes())
        if sheet is not None and sheet not in book.sheet_names:
            raise _which_sheet(book.sheet_names, f"There is no sheet {sheet!r}.")
        sheets = {
            name: book.load_sheet(name, header_row=None, skip_rows=0, dtypes="string").to_polars()
            for name in ([sheet] if sheet else book.sheet_names)
        }
        heads = {name: _head(frame) for name, frame in sheets.items()}
        name = _choose_sheet(heads, wanted)
        names, data = find_header(heads[name], wanted)
        frame = sheets[name][data:]
        numeric = [at for at, column in enumerate(frame) if _has_fractions(column)]
        if numeric:
            # Read as text, numbers are rounded to nine decimals.
            typed = book.load_sheet(
                name,
                header_row=None,
                skip_rows=data,
                schema_sample_rows=None,
                use_columns=lambda c: c.index in numeric,
            )
            exact = (c for c in typed.to_polars() if c.dtype == pl.Float64)
            frame = frame.with_columns(c.cast(pl.String).str.strip_suffix(".0") for c in exact)
    frame.columns = names
    yield Rows(frame, np.arange(data + 1, data + 1 + frame.height), [])


def _has_fractions(column: pl.Series) -> bool:
    numbers = column.cast(pl.Float64, strict=False)
    return numbers.count() == column.count() and ((numbers % 1 != 0) | (numbers == 0)).any()


def _head(sheet: pl.DataFrame) -> list[list[str]]:
    limits.check("columns", sheet.width)
    return [[(cell or "").strip() for cell in row] for row in sheet.head(SAMPLE_ROWS).rows()]


def _check_extent(file: File) -> None:
    """One cell in a sheet's far corner would otherwise claim gigabytes."""
    with zipfile.ZipFile(file.path) as archive:
        for name in archive.namelist():
            if "worksheets/" in name and name.endswith(".xml"):
                xml = archive.read(name)
                columns = set(re.findall(rb""" r=["']([A-Za-z]+)\d+["'][^>/]*>""", xml))
                rows = re.findall(rb""" r=["'][A-Za-z]+(\d{4,})["'][^>/]*>""", xml)
                width = max(map(_column_number, columns), default=0)
                cells = width * max(map(int, set(rows)), default=1000)
                limits.check("document_mb", cells * SHEET_CELL_BYTES / limits.MEGABYTE)


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(letters.upper()[:-9:-1]))


def _choose_sheet(heads: dict[str, list[list[str]]], wanted: Wanted) -> str:
    merits = {
        name: max(recognised(row, wanted) for row in rows)
        for name, rows in heads.items()
        if sum(sum(map(bool, row)) > 1 for row in rows) > 1 or (len(heads) == 1 and rows)
    }
    if not merits:
        raise InputError("the workbook holds no table")
    likely = [name for name, merit in merits.items() if merit >= min(3, max(merits.values()))]
    headers = {name: max(heads[name], key=lambda row: recognised(row, wanted)) for name in likely}
    likely = [name for name in likely if wanted.suits(headers[name])] or likely
    if len(likely) > 1:
        raise _which_sheet(likely, "Several sheets hold such a table.")
    return likely[0]


def _which_sheet(names: list[str], why: str) -> NeedsInput:
    return NeedsInput([Question("sheet", f"{why} Which is to be read?", tuple(names))])
