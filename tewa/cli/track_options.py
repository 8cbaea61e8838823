"""The options of every command that reads users' tables or track files."""

import json
from argparse import SUPPRESS, ArgumentParser, Namespace
from collections.abc import Mapping
from pathlib import Path

from tewa.cli.output import warn
from tewa.core.errors import InputError
from tewa.core.tables.files import naming
from tewa.core.tables.questions import Option, flag
from tewa.core.tracks.options import ANSWERS, ReadOptions
from tewa.core.tracks.report import Imported

ANSWER = "answer:"


def add_answer_options(parser: ArgumentParser, options: Mapping[str, Option]) -> None:
    fields = [name.removesuffix("_column") for name in options if name.endswith("_column")]
    columns = ", ".join(fields).replace("_", "-")
    group = parser.add_argument_group(
        "answers, for what a file leaves open",
        f"--FIELD-column NAME (or none) says which column holds {columns}." if fields else None,
    )
    for name, option in options.items():
        group.add_argument(
            flag(name),
            dest=ANSWER + name,
            type=str.lower if option.choices else str,
            choices=option.choices or None,
            metavar=None if option.choices else "NAME",
            help=SUPPRESS if name.endswith("_column") else option.help,
        )


def answers_from(arguments: Namespace) -> dict[str, str]:
    given = vars(arguments).items()
    return {name.removeprefix(ANSWER): v for name, v in given if name.startswith(ANSWER) and v}


def add_track_options(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("what to keep")
    for name in ("start", "end"):
        group.add_argument(f"--{name}", metavar="TIME", help="ISO time, or seconds from the start")
    group.add_argument(
        "--area", nargs=4, type=float, metavar=("SOUTH", "WEST", "NORTH", "EAST"), help="a box"
    )
    group.add_argument("--skip-ground", action="store_true", help="leave out ground traffic")
    group.add_argument(
        "--gap", type=float, metavar="SECONDS", help="a longer silence breaks a track (120)"
    )
    group.add_argument(
        "--read-options", type=Path, metavar="FILE", help="saved answers and crop, as JSON"
    )
    add_answer_options(parser, ANSWERS)


def options_from(arguments: Namespace) -> ReadOptions:
    saved = ReadOptions()
    if path := arguments.read_options:
        with naming(path.name):
            try:
                written = json.loads(path.read_bytes())
            except (ValueError, RecursionError) as error:
                raise InputError(f"not valid JSON ({error})") from None
            saved = ReadOptions.from_json(written)
    given = {
        "answers": {**saved.answers, **answers_from(arguments)},
        "start": arguments.start,
        "end": arguments.end,
        "area": arguments.area,
        "skip_ground": arguments.skip_ground or None,
        "gap_s": arguments.gap,
    }
    return ReadOptions.from_json(
        saved.to_json() | {name: value for name, value in given.items() if value is not None}
    )


def print_notices(imported: Imported) -> None:
    """Says on standard error what was left out, so that nothing goes silently."""
    for file in imported.files:
        if file.set_aside:
            counts = ", ".join(
                f"{n:,} {why.replace('_', ' ')}" for why, n in file.set_aside.items()
            )
            warn(f"{file.name}: of {file.rows:,} rows, set aside {counts}")
        if file.altitudes_blanked:
            warn(f"{file.name}: {file.altitudes_blanked:,} impossible altitudes count as unknown")
    warn(*imported.notices)
