"""Reading and cleaning, beside polars just parsing the same file, in one warm process."""

import sys
from collections.abc import Iterable
from pathlib import Path

import polars as pl
from polars.testing import assert_frame_equal

from benchmarks.harness import Ratio, kept, medians, peak_megabytes
from benchmarks.inputs import demo_files, exercise_files
from tewa.core.tracks.read import read_tracks

START_S = 1_700_000_000


def run() -> Iterable[Ratio]:
    table = exercise_files()[0]
    yield _ratio("1,000,000 reports, CSV", table, 1_000_000, at_most=4)
    dated = kept("exercise-dated.csv", lambda path: _dated(table).write_csv(path))
    yield _ratio("1,000,000 reports, CSV with ISO times and no velocity", dated, 1_000_000)
    demo = demo_files()[0]
    yield _ratio("the demo, CSV", demo, pl.read_csv(demo).height)
    yield from _acmi(kept("sortie.acmi", lambda path: _write_acmi(table, path)))
    sbs = kept("exercise.sbs", lambda path: _write_sbs(table, path))
    yield _ratio("1,000,000 lines, SBS", sbs, 1_000_000, has_header=False, infer_schema=False)
    records = kept("exercise.jsonl", lambda path: pl.read_csv(table)[:200_000].write_ndjson(path))
    assert read_tracks(records).files[0].reports > 198_000
    ours, peer = medians(lambda: read_tracks(records), lambda: pl.read_ndjson(records), repeats=3)
    yield Ratio("Read and clean 200,000 reports, JSON Lines", "polars.read_ndjson", ours, peer)
    bare = [sys.executable, "-c", "import sys, polars; polars.read_csv(sys.argv[1])", table]
    ours = peak_megabytes([sys.executable, "-m", "tewa", "inspect", table])
    yield Ratio("Memory of tewa inspect", "the bare read", ours, peak_megabytes(bare), unit="MB")


def _ratio(work: str, path: Path, rows: int, at_most: float | None = None, **options) -> Ratio:
    file = read_tracks(path).files[0]
    assert file.rows == rows <= pl.read_csv(path, **options).height
    assert file.reports + file.set_aside.get("merged", 0) > 0.99 * rows, file.set_aside
    ours, peer = medians(lambda: read_tracks(path), lambda: pl.read_csv(path, **options))
    return Ratio(f"Read and clean {work}", "polars.read_csv", ours, peer, at_most=at_most)


def _acmi(path: Path) -> Iterable[Ratio]:
    """ACMI is no table, so it has two yardsticks: a bare parse, and ourselves on the same rows."""
    table = kept("sortie.csv", lambda out: _bare_acmi(path).write_csv(out))
    reports = [read_tracks(each).tracks.reports[:, :8] for each in (path, table)]
    assert_frame_equal(*reports)
    assert reports[0].height > 990_000
    ours, bare, as_table = medians(
        lambda: read_tracks(path), lambda: _bare_acmi(path), lambda: read_tracks(table)
    )
    work = "Read and clean 1,000,000 reports, ACMI"
    yield Ratio(work, "polars, taking out only times, ids and positions", ours, bare)
    yield Ratio(work, "reading and cleaning the same reports from CSV", ours, as_table)


def _bare_acmi(path: Path) -> pl.DataFrame:
    """Fit for this one file: it checks nothing, and knows no types, removals or omitted values."""
    schema = {"track": pl.String} | dict.fromkeys(["lon", "lat", "altitude_m"], pl.Float64)
    lines = pl.read_csv(
        path.read_bytes().replace(b",T=", b"|"),
        has_header=False,
        separator="|",
        schema=schema,
        missing_columns="insert",
        truncate_ragged_lines=True,
    )
    track = pl.col("track")
    stamp = pl.when(track.str.starts_with("#")).then(track.str.slice(1)).cast(pl.Float64)
    return lines.with_columns(time=stamp.forward_fill() + START_S).drop_nulls("lon")


def _moment() -> pl.Expr:
    return ((pl.col("time") + START_S) * 1000).round().cast(pl.Int64).cast(pl.Datetime("ms"))


def _dated(table: Path) -> pl.DataFrame:
    frame = pl.read_csv(table).drop("speed_mps", "course_deg", "climb_mps")
    return frame.with_columns(_moment().dt.to_string("%Y-%m-%dT%H:%M:%S%.3fZ"))


def _numbered(table: Path) -> pl.DataFrame:
    frame = pl.read_csv(table)
    ids = {track: f"{n:06X}" for n, track in enumerate(frame["track"].unique().sort(), 1)}
    return frame.with_columns(pl.col("track").replace_strict(ids))


def _write_acmi(table: Path, path: Path) -> None:
    """With roll, pitch and yaw and no velocity, as simulators write it."""
    second = pl.col("time").floor()
    first = pl.col("track").is_first_distinct()
    lines = _numbered(table).select(
        pl.concat_str(
            pl.when(second.ne_missing(second.shift())).then(pl.format("#{}\n", second)),
            pl.format("{},T={}|{}|", "track", "lon", "lat"),
            pl.col("altitude_m").fill_null(0),
            pl.format("|0|0|{}", pl.col("course_deg").fill_null(0)),
            pl.when(first).then(pl.lit(",Type=Air+FixedWing,Name=Jet,Coalition=Allies")),
            ignore_nulls=True,
        )
    )
    header = "FileType=text/acmi/tacview\nFileVersion=2.2\n0,ReferenceTime=2023-11-14T22:13:20Z\n"
    path.write_text(header + lines.write_csv(include_header=False, quote_style="never"))


def _write_sbs(table: Path, path: Path) -> None:
    """Each report as a velocity line and a position line."""
    moment = _moment().dt.to_string("%Y/%m/%d,%H:%M:%S%.3f")
    start = pl.format(",1,1,{},1,{},{},", "track", moment, moment)
    knots = (pl.col("speed_mps") * 3600 / 1852).round(1)
    feet = (pl.col("altitude_m") / 0.3048).cast(pl.Int32)
    knots, course, feet = (
        value.cast(pl.String).fill_null("") for value in (knots, pl.col("course_deg"), feet)
    )
    velocity = pl.format("MSG,4{},,{},{},,,,,,,,", start, knots, course)
    position = pl.format("MSG,3{},{},,,{},{},,,0,0,0,0", start, feet, "lat", "lon")
    lines = _numbered(table).head(500_000).select(velocity + "\n" + position)
    lines.write_csv(path, include_header=False, quote_style="never")
