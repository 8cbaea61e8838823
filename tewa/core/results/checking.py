"""Compare stored scores with fresh ones from the same inputs."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from tewa.core.errors import InputError
from tewa.core.results.listing import shown
from tewa.core.results.store import Results
from tewa.core.scoring import Scored
from tewa.core.tracks.base import Tracks

# Scores are stored in single precision, and processors differ in the last place.
TOLERANCE = 1e-6
_OTHER_REPORTS = "the stored scores are not those of the pinned reports and assets"


@dataclass(frozen=True)
class Verdict:
    """A score that is there on one side only differs by 1. `example` is the largest difference."""

    compared: int
    different: int
    largest_difference: float
    example: dict[str, Any] | None

    @classmethod
    def merged(cls, parts: Sequence["Verdict"]) -> "Verdict":
        worst = max(parts, key=lambda part: part.largest_difference)
        compared, different = sum(p.compared for p in parts), sum(p.different for p in parts)
        return cls(compared, different, worst.largest_difference, worst.example)


def check(stored: Results, fresh: Iterable[Scored], progress: Callable[[float], None]) -> Verdict:
    """`stored` is one file, and `fresh` is its tracks scored again."""
    verdicts, done = [], 0
    for piece in fresh:
        rows = slice(done, done + piece.reports.height)
        if not _are_stored(stored, rows, piece):
            raise InputError(_OTHER_REPORTS)
        verdicts += [_compare(stored, rows, piece, name) for name in piece.columns]
        done = rows.stop
        progress(done / stored.size)
    if done != stored.size:
        raise InputError(_OTHER_REPORTS)
    return Verdict.merged(verdicts)


def _are_stored(stored: Results, rows: slice, piece: Scored) -> bool:
    """Whether those rows are the piece's tracks, at its times and against as many assets."""
    starts = stored.starts[(rows.start <= stored.starts) & (stored.starts <= rows.stop)]
    return (
        np.array_equal(starts - rows.start, Tracks(piece.reports).track_bounds())
        and np.array_equal(stored.times(rows), piece.reports["time"].to_numpy())
        and all(len(column) == len(stored.assets) for column in piece.columns.values())
    )


def _compare(stored: Results, rows: slice, piece: Scored, name: str) -> Verdict:
    fresh = piece.columns[name].astype(np.float32)
    old = stored.scores(name, rows) if name in stored.score_names else np.full_like(fresh, np.nan)
    difference = np.where(np.isnan(old) != np.isnan(fresh), 1, np.nan_to_num(np.abs(old - fresh)))
    different = int((difference > TOLERANCE).sum())
    asset, row = map(int, np.unravel_index(difference.argmax(), difference.shape))
    was, now = shown(np.array([old[asset, row], fresh[asset, row]]))
    example = {
        "column": name,
        "track": piece.reports["track"][row],
        "time": piece.reports["time"][row],
        "asset": stored.assets[asset].name,
        "stored": was,
        "recomputed": now,
    }
    return Verdict(fresh.size, different, float(difference.max()), example if different else None)
