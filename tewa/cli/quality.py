"""`tewa quality`: judge knowledge bases on labelled tracks, or on a generated exercise."""

from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from tewa.cli.output import warn
from tewa.cli.simulate import add_exercise_options, settings_from
from tewa.cli.track_options import add_track_options, options_from, print_notices
from tewa.core.analysis.measures import MEASURES, Measure, Quality
from tewa.core.analysis.quality import judge
from tewa.core.analysis.threats import Threats
from tewa.core.engines import shipped_slugs
from tewa.core.engines.base import Engine
from tewa.core.errors import InputError
from tewa.core.features.catalogue import CLIMATES, DEFAULT_CLIMATE
from tewa.core.scoring import score
from tewa.core.tracks.assets import read_assets
from tewa.core.tracks.base import Asset, Tracks
from tewa.core.tracks.read import read_tracks
from tewa.core.tracks.simulator.exercise import exercise
from tewa.library import load_engines, missing_columns

# Two tables, so that each fits a page.
_FIRST_TABLE = 5


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "files", nargs="*", type=Path, metavar="FILE", help="tracks with a truth column"
    )
    parser.add_argument("--assets", type=Path, metavar="FILE", help="the files' asset table")
    parser.add_argument(
        "--kb",
        action="append",
        metavar="SLUG_OR_FILE",
        help="a shipped or exported knowledge base (default: all that ship)",
    )
    parser.add_argument("--climate", type=str.lower, choices=CLIMATES, default=DEFAULT_CLIMATE)
    add_exercise_options(parser)
    add_track_options(parser)


def run(arguments: Namespace) -> None:
    engines = load_engines(arguments.kb or shipped_slugs())
    tracks, assets = _labelled_tracks(arguments, engines)
    names = [
        name
        for slug, engine in engines.items()
        for name in ([slug, f"{slug}.raw"] if engine.document.stabiliser else [slug])
    ]
    pieces = score(tracks, assets, engines, climate=arguments.climate)
    threats = Threats.of(pieces, names, assets, tracks.gap_s)
    qualities = [judge(threats, name) for name in names]
    counts = ", ".join(f"{name} {count:,}" for name, count in threats.census().items())
    print(f"Targets: {counts}. In brackets: 95% intervals from resampling targets.")
    for measures in (MEASURES[:_FIRST_TABLE], MEASURES[_FIRST_TABLE:]):
        print(f"\n{_markdown(qualities, measures)}")


def _labelled_tracks(
    arguments: Namespace, engines: dict[str, Engine[Any]]
) -> tuple[Tracks, list[Asset]]:
    settings = settings_from(arguments)
    if bool(arguments.files) != bool(arguments.assets):
        raise InputError("give both track files and --assets, or neither for a generated exercise")
    if not arguments.files:
        generated = exercise(**settings.model_dump())
        return generated.tracks, generated.assets
    if settings.model_fields_set:
        raise InputError("give either track files or an exercise's options, not both")
    options = options_from(arguments)
    assets = read_assets(arguments.assets, answers=options.answers_for(arguments.assets.name))
    imported = read_tracks(arguments.files, options)
    print_notices(imported)
    warn(*missing_columns(engines, imported))
    if "truth" not in imported.tracks.reports.columns:
        cause = "there is no truth column: 1 for an attacker, 0 for a harmless target"
        raise InputError(cause, source=", ".join(path.name for path in arguments.files))
    return imported.tracks, assets


def _markdown(qualities: Sequence[Quality], measures: Sequence[Measure]) -> str:
    rows = [["Knowledge base", *(measure.title for measure in measures)]]
    rows += [[each.name, *(_cell(measure, each) for measure in measures)] for each in qualities]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    rows.insert(1, ["-" * width for width in widths])
    return "\n".join(f"| {' | '.join(map(str.ljust, row, widths))} |" for row in rows)


def _cell(measure: Measure, quality: Quality) -> str:
    interval = measure.interval(quality)
    return measure.value(quality) + (f" ({interval})" if interval else "")
