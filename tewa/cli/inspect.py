"""`tewa inspect FILE`: what a track file holds, as JSON."""

import json
from argparse import ArgumentParser, Namespace
from pathlib import Path

from tewa.cli.output import check_destination
from tewa.cli.track_options import add_track_options, options_from
from tewa.core.errors import InputError
from tewa.core.tables import write_table
from tewa.core.tracks.read import read_tracks


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", type=Path, metavar="FILE")
    parser.add_argument("--out", type=Path, metavar="FILE", help="write the cleaned reports")
    parser.add_argument("--set-aside", type=Path, metavar="FILE", help="write the rows left out")
    add_track_options(parser)


def run(arguments: Namespace) -> None:
    outs = [out for out in (arguments.out, arguments.set_aside) if out]
    for out in outs:
        check_destination(out, arguments.files)
    if len({out.resolve() for out in outs}) < len(outs):
        raise InputError("--out and --set-aside need a file each", source=outs[0].name)
    imported = read_tracks(arguments.files, options_from(arguments))
    if arguments.out:
        write_table(imported.tracks.reports, arguments.out)
    if arguments.set_aside:
        write_table(imported.set_aside, arguments.set_aside)
    print(json.dumps(imported.summary(), indent=2))
