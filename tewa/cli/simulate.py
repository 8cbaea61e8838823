"""`tewa simulate`: write a labelled exercise or a demo as a track table and an asset table."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from pydantic import ValidationError

from tewa.core.engines import problems_in
from tewa.core.errors import InputError
from tewa.core.tables import write_table
from tewa.core.tracks.simulator.demos import DEMOS, demo
from tewa.core.tracks.simulator.exercise import Settings, exercise


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("--out", type=Path, required=True, help="the tracks: .csv or .parquet")
    parser.add_argument(
        "--assets-out", type=Path, help="the assets (default: OUT with -assets added to its name)"
    )
    parser.add_argument("--demo", choices=DEMOS, help="write this demo, and no exercise")
    add_exercise_options(parser)


def add_exercise_options(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("the exercise")
    for name, field in Settings.model_fields.items():
        group.add_argument(
            _option(name),
            dest=f"exercise_{name}",
            type=int if field.annotation is int else float,
            metavar="N",
            help=f"{field.description} (default: {field.default})",
        )


def settings_from(arguments: Namespace) -> Settings:
    given = {name: getattr(arguments, f"exercise_{name}") for name in Settings.model_fields}
    try:
        return Settings(**{name: value for name, value in given.items() if value is not None})
    except ValidationError as error:
        first = problems_in(error)[0]
        raise InputError(first.cause, place=_option(str(first.path[0]))) from None


def run(arguments: Namespace) -> None:
    out: Path = arguments.out
    assets_out = arguments.assets_out or out.with_name(f"{out.stem}-assets.csv")
    settings = settings_from(arguments)
    if assets_out.resolve() == out.resolve():
        raise InputError("the tracks and the assets need a file each", source=out.name)
    if arguments.demo and settings.model_fields_set:
        raise InputError("a demo takes none of an exercise's options", place="--demo")
    made = demo(arguments.demo) if arguments.demo else exercise(**settings.model_dump())
    write_table(made.table, out)
    write_table(made.asset_table, assets_out)
    print(f"{out}: {made.table.height:,} reports of {made.table['track'].n_unique():,} targets")
    print(f"{assets_out}: {', '.join(asset.name for asset in made.assets)}")


def _option(name: str) -> str:
    # Elsewhere --assets names a file.
    return "--asset-count" if name == "assets" else f"--{name.removesuffix('_s')}"
