"""xlsx workbooks: the one sheet that holds the wanted table."""

import re
import zipfile
from collections.abc import Iterator

import fastexcel
import numpy as np
import polars as pl

from tewa.core import limits
from tewa.core.errors import InputError
from tewa.core.tables.archives import damaged
from tewa.core.tables.files import File
from tewa.core.tables.header import SAMPLE_ROWS, Wanted, find_header, recognised
from tewa.core.tables.questions import NeedsInput, Question
from tewa.core.tables.table import Rows

# A sheet is loaded as a full rectangle, at about this cost for each cell, empty or not.
SHEET_CELL_BYTES = 8


def read_workbook(file: File, wanted: Wanted, sheet: str | None) -> Iterator[Rows]:
    with damaged("workbook", fastexcel.FastExcelError, RuntimeError):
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
