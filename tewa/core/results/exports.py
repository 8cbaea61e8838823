"""Stored scores and ranked lists as tables for other programs."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import fields
from pathlib import Path
from typing import Any

import polars as pl

from tewa.core.engines.base import Engine
from tewa.core.errors import InputError
from tewa.core.results.lens import Lens
from tewa.core.results.listing import Described, described
from tewa.core.score_table import ISO_TIME, score_table, time_column, write_scores
from tewa.core.scoring import Scored
from tewa.core.tables import spreadsheet_safe, write_table
from tewa.core.tables.write import MAX_SHEET_ROWS

# A Parquet file is complete before its first byte is sent, while a CSV file is streamed.
MAX_PARQUET_ROWS = 200_000_000
_DESCRIBED_AT_ONCE = 2000


def ranking_table(lens: Lens, engine: Engine[Any], listing: pl.DataFrame) -> pl.DataFrame:
    rows = [
        vars(row)
        for piece in listing.iter_slices(_DESCRIBED_AT_ONCE)
        for row in described(lens, engine, piece)
    ]
    types = {field.name: field.type for field in fields(Described) if field.name != "threats"}
    table = pl.DataFrame({name: [row[name] for row in rows] for name in types}, types)  # type: ignore[arg-type]
    return table.with_columns(time_column(table["time"], dated=lens.results.dated))


class ScoreTables:
    """A row per report and asset in view, made a piece at a time. By default, of all."""

    def __init__(self, lens: Lens, slugs: Sequence[str] = (), track: str = "") -> None:
        results = lens.results
        self._lens, slugs = lens, slugs or results.slugs
        self._names = [name for name in results.score_names if name.partition(".")[0] in slugs]
        self._slices = [results.rows_of(results.track_number(track))] if track else results.slices()
        self._height = len(lens.assets) * sum(rows.stop - rows.start for rows in self._slices)

    def csv(self) -> Iterator[bytes]:
        for number, rows in enumerate(self._slices):
            table = spreadsheet_safe(self._table(rows))
            yield table.write_csv(include_header=not number, datetime_format=ISO_TIME).encode()

    def check_fits(self, suffix: str) -> None:
        most = MAX_SHEET_ROWS if suffix == ".xlsx" else MAX_PARQUET_ROWS
        if self._height > most:
            raise InputError(
                f"these scores are {self._height:,} rows, and {suffix} takes {most:,}; "
                "export one asset or one target, or use CSV"
            )

    def write(self, path: Path, progress: Callable[[float], None] = lambda share: None) -> None:
        """As Parquet or xlsx, by the suffix. Only xlsx is slow enough to report its progress."""
        self.check_fits(path.suffix)
        tables = map(self._table, self._slices)
        if path.suffix == ".xlsx":
            whole = pl.concat(tables).with_columns(pl.col(pl.Float32).cast(pl.Float64).round(6))
            write_table(whole, path, progress=progress)
        else:
            write_scores(tables, path)

    def _table(self, rows: slice) -> pl.DataFrame:
        lens, results = self._lens, self._lens.results
        columns = {name: lens.scores(name, rows) for name in self._names}
        return score_table(
            Scored(results.reports(rows, []), columns), lens.assets, dated=results.dated
        )
