"""Tacview ACMI 2.x: a log of changes to objects, replayed into reports of aircraft and missiles."""

import re

import polars as pl

from tewa.core.errors import InputError
from tewa.core.tables.files import File
from tewa.core.tables.questions import Answers
from tewa.core.tracks.formats.acmi.log import Log, logical_lines
from tewa.core.tracks.formats.acmi.replay import replayed
from tewa.core.tracks.report import (
    LINE,
    Recording,
    misplaced,
    sort_out,
    stack,
    unreadable,
)


def read(file: File, answers: Answers) -> Recording:
    version = re.search(r"FileVersion=(\d+)", file.head()[:200])
    if version and version[1] != "2":
        raise InputError(f"ACMI {version[1]}.x is not read; save it again with a newer Tacview")
    log = Log()
    for block in logical_lines(file.blocks()):
        log.add(block)
    objects = replayed(log)
    untyped = objects["track"].n_unique() - objects.drop_nulls("tags")["track"].n_unique()
    if untyped:
        log.notices.append(f"{untyped:,} objects have no Type, and are taken for aircraft.")
    position_lost = pl.col("lat").is_nan() | pl.col("lon").is_nan()
    cut = pl.when(pl.col(LINE) == log.unended).then(pl.lit("the last line is incomplete"))
    cause = cut.otherwise(pl.lit("T= needs 3, 5, 6 or 9 numbers, split by |"))
    checks = [(pl.col("damaged"), "unreadable", cause), (position_lost, "no_position", None)]
    frame, rejected = sort_out(objects, [*checks, *misplaced()])
    frame = frame.drop("damaged")
    return Recording(
        format="acmi",
        frame=frame.drop(c.name for c in frame[:, 5:] if c.null_count() == len(c)),
        dated=log.epoch is not None,
        units={"time": "s", "position": "deg", "altitude": "m"},
        rejected=stack([unreadable(log.broken), rejected]),
        notices=log.notices,
        local_ids=True,
    )
