"""The same 10,000,000 pairs in other shapes, so that no figure rests on one kind of file."""

from collections.abc import Iterator
from functools import cache, partial
from pathlib import Path

import numpy as np
import polars as pl

from benchmarks.harness import Ratio, kept, medians, process
from benchmarks.inputs import exercise_files
from benchmarks.whole_job import score
from tewa.core.tracks.simulator.exercise import benchmark, exercise

SEED = 7


@cache
def _other_traffic() -> pl.DataFrame:
    return benchmark(seed=SEED).table


def _short_tracks() -> pl.DataFrame:
    part = (pl.int_range(pl.len()).over("track") // 10).cast(pl.String)
    return _other_traffic().with_columns(track=pl.col("track").cast(pl.String) + "-" + part)


def _one_track() -> pl.DataFrame:
    time = np.arange(1_000_000) / 10
    circle = {"lat": 56 + 0.3 * np.sin(time / 200), "lon": 3 + 0.5 * np.cos(time / 200)}
    return pl.DataFrame({"time": time, **circle}).with_columns(pl.all().round(6))


def _flickering() -> pl.DataFrame:
    return _other_traffic().with_columns(iff=np.random.default_rng(SEED).random(1_000_000) < 0.5)


def _soft_types() -> pl.DataFrame:
    shares = np.random.default_rng(SEED).integers(1, 100, 1_000_000).tolist()
    types = [f"fighter:{share}%|bomber:{100 - share}%" for share in shares]
    return _other_traffic().with_columns(type=pl.Series(types))


SHAPES = {
    "Another seed": (_other_traffic, {}),
    "That with semicolons, decimal commas and quotes": (
        _other_traffic,
        {"separator": ";", "decimal_comma": True, "quote_style": "always"},
    ),
    "Tracks of 10 reports": (_short_tracks, {}),
    "One track, positions only": (_one_track, {}),
    "A cue that flickers": (_flickering, {}),
    "A new soft type at every report": (_soft_types, {}),
}


def _write(name: str, path: Path) -> None:
    make, style = SHAPES[name]
    make().write_csv(path, **style)


def run() -> Iterator[Ratio]:
    usual = exercise_files()
    jobs = {
        name: (kept(f"shape-{number}.csv", partial(_write, name)), usual[1])
        for number, name in enumerate(SHAPES)
    }
    many = exercise(SEED, targets=1, assets=100).asset_table
    jobs["100,000 reports × 100 assets"] = (
        exercise_files(100_000)[0],
        kept("100-assets.csv", many.write_csv),
    )
    base, *times = medians(*(process(*score(each)) for each in [usual, *jobs.values()]), repeats=3)
    for name, time in zip(jobs, times, strict=True):
        yield Ratio(name, "the usual million", time, base)
