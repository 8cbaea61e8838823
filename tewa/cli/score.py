"""`tewa score`: the whole job, from files to a ranked list."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from pathlib import Path

import polars as pl

from tewa.cli.output import check_destination, printable, warn
from tewa.cli.track_options import add_track_options, options_from, print_notices
from tewa.core.analysis.ranking import peaks, ranked
from tewa.core.features.catalogue import CLIMATES, DEFAULT_CLIMATE
from tewa.core.levels import level_of
from tewa.core.score_table import check_score_file, write_scores
from tewa.core.scoring import Scored
from tewa.core.tables.times import iso
from tewa.core.tracks.assets import read_assets
from tewa.core.tracks.read import read_tracks
from tewa.library import Job, load_engines, missing_columns


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", type=Path, metavar="FILE", help="track files")
    parser.add_argument("--assets", required=True, type=Path, metavar="FILE", help="an asset table")
    parser.add_argument(
        "--kb",
        action="append",
        default=[],
        metavar="SLUG_OR_FILE",
        help="a shipped or exported knowledge base (default: standard); the first sets the order",
    )
    parser.add_argument("--climate", type=str.lower, choices=CLIMATES, default=DEFAULT_CLIMATE)
    parser.add_argument("--features", action="store_true", help="put every feature in --out too")
    parser.add_argument(
        "--out",
        type=Path,
        metavar="FILE",
        help="a .csv or .parquet with a row per report and asset",
    )
    add_track_options(parser)


def run(arguments: Namespace) -> None:
    out: Path | None = arguments.out
    if out:
        check_score_file(out)
        check_destination(out, [*arguments.files, arguments.assets])
    engines, options = load_engines(arguments.kb), options_from(arguments)
    assets = read_assets(arguments.assets, answers=options.answers_for(arguments.assets.name))
    imported = read_tracks(arguments.files, options)
    print_notices(imported)
    warn(*missing_columns(engines, imported))
    job = Job(imported.tracks, assets, engines, arguments.climate, bool(out and arguments.features))

    found: list[pl.DataFrame] = []

    def tables() -> Iterator[pl.DataFrame]:
        for piece in job.run():
            found.append(_summary(job, piece))
            yield job.table(piece)

    if out:
        write_scores(tables(), out)
    else:
        found += (_summary(job, piece) for piece in job.run())
    _print(job, ranked(pl.concat(found)))


def _summary(job: Job, scored: Scored) -> pl.DataFrame:
    """Each target's peak under the first knowledge base, and the peak values under the others."""
    first, *others = job.engines
    summary = peaks(scored, first, job.assets)
    labels = scored.reports.get_column("label", default=None)
    return summary.with_columns(
        *(peaks(scored, slug, job.assets)["threat"].alias(f"peak {slug}") for slug in others),
        label=pl.lit(None, pl.String) if labels is None else labels[summary["row"]].cast(pl.String),
    )


def _print(job: Job, targets: pl.DataFrame) -> None:
    first, *others = job.engines
    used = ", ".join(f"{slug} ({engine.document.name})" for slug, engine in job.engines.items())
    print(printable(f"Knowledge bases: {used}. Climate: {job.climate}. Targets by peak threat:"))
    rows = [
        ["rank", "track", "label", "asset", first, "level", *others, "time", "distance_km", "tbh_s"]
    ]
    for target in targets.iter_rows(named=True):
        rows.append(
            [
                str(target["rank"] or "-"),
                printable(target["track"]),
                printable(target["label"] or ""),
                printable(job.assets[target["asset"]].name),
                _threat(target["threat"]),
                "" if target["threat"] is None else level_of(target["threat"]),
                *(_threat(target[f"peak {slug}"]) for slug in others),
                iso(target["time"]) if job.tracks.dated else f"{target['time']:.10g}",
                f"{target['distance_m'] / 1000:.1f}",
                "unknown" if target["tbh_s"] is None else f"{target['tbh_s']:.0f}",
            ]
        )
    columns = [column for column in zip(*rows, strict=True) if any(column[1:])]
    layout = "  ".join(f"{{:{max(map(len, column))}}}" for column in columns)
    print("\n".join(layout.format(*row).rstrip() for row in zip(*columns, strict=True)))


def _threat(value: float | None) -> str:
    return "no score" if value is None else f"{value:.3f}"
