"""From a CSV to a ranked list, start-up included."""

import io
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import pandas as pd
import polars as pl

import tewa
from benchmarks.harness import TEWA, WORK, Ratio, medians, peak_megabytes, process
from benchmarks.inputs import demo_files, exercise_files
from tewa.core import engines
from tewa.core.exchange.export import write_bif
from tewa.paths import FIXTURES

JOB = "1,000,000 reports × 10 assets"


def score(files: tuple[Path, Path], *options: str | Path) -> list[str | Path]:
    return [*TEWA, "score", files[0], "--assets", files[1], *options]


def run() -> Iterator[Ratio]:
    files = exercise_files()
    call = f"import tewa; tewa.score({str(files[0])!r}, {str(files[1])!r})"
    ours, bare, python, written = medians(
        process(*score(files)),
        process(sys.executable, "-c", f"import polars; polars.read_csv({str(files[0])!r})"),
        process(sys.executable, "-c", call),
        process(*score(files, "--out", WORK / "scores.parquet")),
    )
    yield Ratio(f"`tewa score`, `standard`, {JOB}", "the bare read", ours, bare, at_most=4)
    yield Ratio("The same, every score written as Parquet", "the bare read", written, bare)
    yield Ratio("`tewa.score()`, every score returned", "the bare read", python, bare)
    memory = peak_megabytes(score(files))
    yield Ratio(f"Memory, `tewa score`, {JOB}", "the bound", memory, 1000, at_most=1, unit="MB")

    yield _beside_the_expert(files)

    others = engines.shipped_slugs()[1:]
    standard, *times = medians(
        *(process(*score(files, "--kb", slug)) for slug in ["standard", *others]), repeats=3
    )
    for slug, time in zip(others, times, strict=True):
        yield Ratio(
            f"`tewa score`, `{slug}`",
            "`standard`",
            time,
            standard,
            at_most=None if slug == "ensemble" else 2,
        )

    large = exercise_files(10_000_000)
    tenfold, once = medians(process(*score(large)), process(*score(files)), repeats=3)
    yield Ratio("`tewa score`, 10,000,000 reports", "1,000,000", tenfold, once, at_most=12)
    memory = peak_megabytes(score(large))
    yield Ratio(
        "Memory, `tewa score`, 10,000,000 reports", "the bound", memory, 2000, at_most=1, unit="MB"
    )

    small, start = medians(
        process(*score(demo_files())),
        process(sys.executable, "-c", "import django, numpy, polars"),
        repeats=9,
    )
    yield Ratio(
        "`tewa score` on the demo", "importing Django, numpy and polars", small, start, at_most=2
    )

    yield from _in_a_notebook(files)


def _in_a_notebook(files: tuple[Path, Path]) -> Iterator[Ratio]:
    """`tewa.score()` in a process that is already running."""
    frame = pd.read_csv(files[0])
    frame["time"] = pd.to_datetime(frame["time"] + 1.7e9, unit="s", utc=True)
    times = medians(*(partial(tewa.score, each, files[1]) for each in (frame, files[0])), repeats=3)
    yield Ratio("`tewa.score()` on a pandas frame of the million", "its file", *times)
    demo = demo_files()
    times = medians(partial(tewa.score, *demo), process(*score(demo)), repeats=9)
    yield Ratio("`tewa.score()` on the demo", "`tewa score`", *times)


def _beside_the_expert(files: tuple[Path, Path]) -> Ratio:
    slug, network = "johansson-falkman", WORK / "johansson-falkman.bif"
    network.write_text(write_bif(engines.shipped(slug)).text)
    script = Path(__file__).with_name("expert_script.py")
    ours = process(*score(files, "--kb", slug))
    theirs = process(
        sys.executable, script, *files, FIXTURES / "knowledge" / f"{slug}.json", network
    )

    _, header, *lines = ours().stdout.decode().splitlines()
    column = header.index(slug)
    peaks = {line.split()[1]: float(line[column:].split()[0]) for line in lines}
    expected = pl.read_csv(io.BytesIO(theirs().stdout.strip())).rows()
    same = sum(abs(peaks[track] - peak) < 6e-4 for track, peak in expected)
    # The script's distances are chords, which can fall on the other side of a state boundary.
    assert same >= 0.99 * len(expected), f"only {same} of {len(expected)} peaks agree"
    return Ratio(
        f"`tewa score`, `{slug}`, {JOB}", "an expert's script", *medians(ours, theirs), at_least=1.2
    )
