"""How much input is accepted. Each limit is set by the environment variable TEWA_MAX_<NAME>."""

import os

from tewa.core.errors import InputError

MEGABYTE = 2**20

# Name → default, and what it counts.
LIMITS = {
    "reports": (20_000_000, "rows"),
    "assets": (1_000, "assets"),
    "scores": (2_000_000_000, "scores (reports × assets × knowledge bases)"),
    # A track is scored whole, at up to 25 bytes a score.
    "track_scores": (100_000_000, "scores for one track (its reports × assets × knowledge bases)"),
    "columns": (20_000, "columns"),
    "cells": (400_000_000, "cells"),
    "files": (2_000, "files"),
    "unpacked_mb": (8_192, "MB once unpacked"),
    "packing_ratio": (250, "bytes unpacked for each packed byte"),
    "document_mb": (256, "MB in one workbook or JSON object"),
    "line_mb": (8, "MB in one line"),
}


def limit(name: str) -> int:
    variable = f"TEWA_MAX_{name.upper()}"
    setting = os.environ.get(variable) or str(LIMITS[name][0])
    if not setting.replace("_", "").isdecimal():
        raise InputError(f"{variable} must be a whole number, not {setting!r}")
    return int(setting.replace("_", ""))


class LimitError(InputError):
    """Input past a limit."""


def check(name: str, amount: float, *, source: str | None = None) -> None:
    if amount > limit(name):
        raise LimitError(
            f"more than the limit of {limit(name):,} {LIMITS[name][1]}; "
            f"use less at a time, or raise TEWA_MAX_{name.upper()}",
            source=source,
        )


def check_scores(reports: int, longest_track: int, for_each_report: int) -> None:
    check("scores", reports * for_each_report)
    check("track_scores", longest_track * for_each_report)


def check_table(rows: int, columns: int) -> None:
    check("reports", rows)
    check("columns", columns)
    check("cells", rows * columns)
