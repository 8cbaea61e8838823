"""Scores as a table with a row per report and asset."""

from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path

import numpy as np
import polars as pl
from polars.io.plugins import register_io_source

from tewa.core.errors import InputError
from tewa.core.features.catalogue import FEATURES, GEOMETRY
from tewa.core.scoring import Scored
from tewa.core.series import DTYPES
from tewa.core.tables import spreadsheet_safe
from tewa.core.tracks.base import Asset

# The features that scoring has to keep as columns; the rest are read from the reports.
COMPUTED = (*GEOMETRY, "maneuvers")
ISO_TIME = "%Y-%m-%dT%H:%M:%S%.fZ"


def time_column(seconds: pl.Series, *, dated: bool) -> pl.Series:
    """UTC times where the tracks have dates, and else seconds from the start."""
    if not dated:
        return seconds
    return (seconds * 1e6).round().cast(pl.Int64).cast(pl.Datetime("us", "UTC"))


def score_table(scored: Scored, assets: Sequence[Asset], *, dated: bool) -> pl.DataFrame:
    """`time`, `track`, `asset` and the scored columns, by track, time and asset."""
    reports = scored.reports
    rows = np.repeat(np.arange(reports.height), len(assets))
    names = pl.Series([asset.name for asset in assets], dtype=pl.String)
    return pl.DataFrame(
        {
            "time": time_column(reports["time"], dated=dated).gather(rows),
            "track": reports["track"].cast(pl.String).gather(rows),
            "asset": names.gather(np.tile(np.arange(len(assets)), reports.height)),
            **{name: values.T.ravel() for name, values in scored.columns.items()},
        },
        nan_to_null=True,
    )


def with_given_features(
    table: pl.DataFrame, scored: Scored, assets: Sequence[Asset], climate: str
) -> pl.DataFrame:
    """Add every feature that is not `COMPUTED`, and put all in the catalogue's order."""
    reports = scored.reports
    given = reports.with_columns(climate=pl.lit(climate)).select(
        (pl.col(name) if name in (*reports.columns, "climate") else pl.lit(None))
        .cast(DTYPES[feature.kind])
        .alias(name)
        for name, feature in FEATURES.items()
        if name not in (*COMPUTED, "asset_priority")
    )
    priority = np.tile([float(asset.priority) for asset in assets], reports.height)
    table = table.hstack(given[np.repeat(np.arange(reports.height), len(assets))])
    return table.with_columns(asset_priority=priority).select(pl.exclude(*FEATURES), *FEATURES)


def check_score_file(path: Path) -> None:
    if path.suffix.lower() not in (".csv", ".parquet"):
        raise InputError("the name must end in .csv or .parquet", source=path.name)
    if not path.parent.is_dir():
        raise InputError("there is no such folder", source=str(path.parent))


def write_scores(tables: Iterator[pl.DataFrame], path: Path) -> None:
    """Write a piece at a time. The file appears only when it is whole."""
    partial = path.with_name(f".{path.name}.partial")
    try:
        if path.suffix.lower() == ".parquet":
            first = next(tables)
            source = register_io_source(lambda *_: chain([first], tables), schema=first.schema)
            source.sink_parquet(partial, compression="lz4")
        else:
            with partial.open("wb") as out:
                for table in map(spreadsheet_safe, tables):
                    table.write_csv(out, include_header=not out.tell(), datetime_format=ISO_TIME)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
