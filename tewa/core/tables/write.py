"""Write a table so that users' text stays text in a spreadsheet."""

from collections.abc import Callable
from pathlib import Path
from typing import BinaryIO

import polars as pl

from tewa.core.errors import InputError

FORMULA = r"^(\s*[=+\-@]|[\t\r])"
MAX_SHEET_ROWS = 1_048_575


def spreadsheet_safe(frame: pl.DataFrame) -> pl.DataFrame:
    """For CSV: an apostrophe before any text or header that would be run as a formula."""
    text = pl.selectors.string() | pl.selectors.categorical() | pl.selectors.enum()
    safe = frame.with_columns(_defused(column) for column in frame.select(text))
    safe.columns = _defused(pl.Series(frame.columns, dtype=pl.String)).to_list()
    return safe


def _defused(column: pl.Series) -> pl.Series:
    distinct = column.unique().cast(pl.String)
    # A plain negative number is no formula, and is often an id or a class.
    risky = distinct.filter(
        distinct.str.contains(FORMULA) & ~distinct.str.contains(r"^[-+][\d.]+$")
    )
    return column if risky.is_empty() else column.cast(pl.String).replace(risky, "'" + risky)


def write_table(
    frame: pl.DataFrame, path: str | Path, progress: Callable[[float], None] = lambda share: None
) -> None:
    """The suffix chooses CSV, TSV, xlsx or Parquet. Only xlsx is slow enough to give `progress`."""
    path = Path(path)
    suffix = path.suffix.lower()
    if suffix not in (".csv", ".tsv", ".xlsx", ".parquet"):
        raise InputError("the name must end in .csv, .tsv, .xlsx or .parquet", source=path.name)
    if suffix == ".xlsx" and frame.height > MAX_SHEET_ROWS:
        cause = f"a sheet holds at most {MAX_SHEET_ROWS:,} rows; use .csv or .parquet"
        raise InputError(cause, source=path.name)
    with path.open("wb") as out:
        if suffix == ".parquet":
            frame.write_parquet(out)
        elif suffix == ".xlsx":
            _write_sheet(frame, out, progress)
        else:
            spreadsheet_safe(frame).write_csv(out, separator="\t" if suffix == ".tsv" else ",")


def _write_sheet(frame: pl.DataFrame, out: BinaryIO, progress: Callable[[float], None]) -> None:
    from xlsxwriter import Workbook

    options = {"strings_to_formulas": False, "strings_to_urls": False}
    options |= {"nan_inf_to_errors": True, "remove_timezone": True, "constant_memory": True}
    with Workbook(out, options | {"default_date_format": "yyyy-mm-dd hh:mm:ss"}) as book:
        sheet = book.add_worksheet()
        # `write` would still take "{=...}" for a formula.
        sheet.add_write_handler(str, type(sheet).write_string)
        sheet.freeze_panes(1, 0)
        sheet.write_row(0, 0, frame.columns, book.add_format({"bold": True}))
        for number, row in enumerate(frame.iter_rows(), 1):
            sheet.write_row(number, 0, row)
            if number % 1000 == 0:
                progress(number / frame.height)
