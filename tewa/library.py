"""The main job for Python programs and the command line. It needs no Django set-up."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from warnings import warn

import numpy as np
import polars as pl

from tewa.core import engines, limits, scoring
from tewa.core.engines.base import Engine, Json
from tewa.core.errors import InputError
from tewa.core.features.catalogue import DEFAULT_CLIMATE
from tewa.core.score_table import COMPUTED, score_table, with_given_features
from tewa.core.scoring import Scored
from tewa.core.tables.header import distinct_names
from tewa.core.tracks.assets import assets_from_frame, read_assets
from tewa.core.tracks.base import Asset, Tracks
from tewa.core.tracks.read import Imported, ReadOptions, read_tracks, tracks_from_frame

KnowledgeBase = str | Path | Json


@dataclass(frozen=True)
class Job:
    tracks: Tracks
    assets: Sequence[Asset]
    engines: dict[str, Engine[Any]]
    climate: str
    features: bool

    def run(self) -> Iterator[Scored]:
        lengths = np.diff(self.tracks.track_bounds())
        limits.check_scores(lengths.sum(), lengths.max(), len(self.assets) * len(self.engines))
        kept = COMPUTED if self.features else ()
        return scoring.score(
            self.tracks, self.assets, self.engines, climate=self.climate, features=kept
        )

    def table(self, scored: Scored) -> pl.DataFrame:
        table = score_table(scored, self.assets, dated=self.tracks.dated)
        return (
            with_given_features(table, scored, self.assets, self.climate)
            if self.features
            else table
        )


def load_engines(chosen: Sequence[KnowledgeBase]) -> dict[str, Engine[Any]]:
    """By slug. Two versions of one knowledge base become `slug` and `slug-2`."""
    loaded: dict[str, Engine[Any]] = {}
    for each in chosen or [engines.DEFAULT_SLUG]:
        engine = engines.load(each)
        if not engine.inputs:
            cause = "no input is bound to a feature, so every target would get the same score"
            raise InputError(cause, source=engine.document.slug)
        if any(engine.document == other.document for other in loaded.values()):
            continue
        slug = engine.document.slug
        names = (slug, *(f"{slug}-{number}" for number in range(2, len(chosen) + 2)))
        loaded[next(name for name in names if name not in loaded)] = engine
    return loaded


def missing_columns(loaded: dict[str, Engine[Any]], imported: Imported) -> list[str]:
    mapped = (column for file in imported.files for column in file.columns.values())
    return scoring.check_columns(loaded, imported.tracks.reports.columns, mapped)


def score(
    tracks: Any,
    assets: Any,
    kb: KnowledgeBase | Sequence[KnowledgeBase] = engines.DEFAULT_SLUG,
    *,
    climate: str = DEFAULT_CLIMATE,
    features: bool = False,
    **options: Any,
) -> pl.DataFrame:
    """Score every report against every asset, as `tewa score --out` does.

    `tracks` is a path, a list of paths, or a pandas or polars frame; `assets` is a path or a frame.
    `kb` is a shipped slug, an exported file or a document, or a list of them. `options` are those
    of the command, such as `altitude_unit="ft"`. Bad input raises `tewa.InputError`.
    """
    loaded = load_engines([kb] if isinstance(kb, str | Path | dict) else kb)
    cuts: Json = {
        name: options.pop(name)
        for name in ("start", "end", "area", "skip_ground", "gap_s")
        if name in options
    }
    reading = ReadOptions.from_json({"answers": options, **cuts})
    if isinstance(tracks, str | os.PathLike | list | tuple):
        paths = tracks if isinstance(tracks, list | tuple) else [tracks]
        imported = read_tracks([Path(path) for path in paths], reading)
    else:
        imported = tracks_from_frame(_as_polars(tracks), reading)
    for notice in (*imported.notices, *missing_columns(loaded, imported)):
        warn(notice, stacklevel=2)
    if isinstance(assets, str | os.PathLike):
        defended = read_assets(Path(assets), answers=reading.answers_for(Path(assets).name))
    else:
        defended = assets_from_frame(_as_polars(assets))
    job = Job(imported.tracks, defended, loaded, climate, features)
    return pl.concat(map(job.table, job.run()))


def _as_polars(frame: Any) -> pl.DataFrame:
    if isinstance(frame, pl.DataFrame | pl.LazyFrame):
        return frame.lazy().collect()
    if not hasattr(frame, "reset_index"):
        raise TypeError(f"expected a path, or a pandas or polars frame, not {type(frame).__name__}")
    if frame.index.dtype.kind in "Mm" and not frame.index.name and "time" not in frame.columns:
        frame = frame.rename_axis("time")
    frame = frame.reset_index(drop=not set(frame.index.names) - {None, *frame.columns})
    names = distinct_names(list(map(str, frame.columns)))
    columns = (_as_series(column) for _, column in frame.items())
    return pl.DataFrame(dict(zip(names, columns, strict=True)))


def _as_series(column: Any) -> pl.Series:
    """`polars.from_pandas` would need pyarrow for text."""
    if getattr(column.dtype, "tz", None):
        return _as_series(column.dt.tz_convert(None)).dt.replace_time_zone("UTC")
    if not isinstance(column.dtype, np.dtype):
        # Text, categories and numbers with blanks: only the distinct values become objects.
        codes, distinct = column.factorize()
        return pl.Series([*distinct.tolist(), None], strict=False).gather(codes)
    if column.dtype.kind == "M":
        return pl.Series(column.to_numpy("datetime64[us]"))
    if column.dtype.kind in "biuf":
        return pl.Series(column.to_numpy(), nan_to_null=True)
    return pl.Series(column.astype(object).where(column.notna(), None).tolist(), strict=False)
