"""An evaluation's events, as a table in order of time."""

from dataclasses import dataclass
from typing import Literal, get_args

import numpy as np
import polars as pl

from tewa.core.analysis.events import crossings, leaders
from tewa.core.arrays import Ints
from tewa.core.results.lens import Lens
from tewa.core.results.listing import labels, shown

Kind = Literal["enters_high", "leaves_high", "takes_lead"]
KINDS = get_args(Kind)


@dataclass(frozen=True)
class Event:
    time: float
    kind: Kind
    track: str
    label: str | None
    asset: str
    threat: float | None


def timeline(lens: Lens) -> pl.DataFrame:
    """`time`, `kind` (its place in `KINDS`), `track` (its number) and `row`."""
    results = lens.results
    threat = lens.all_highest()
    times = np.concatenate([results.times(rows) for rows in results.slices()])

    def order(rows: Ints) -> Ints:
        return rows.searchsorted(lens.rank(rows)["row"].to_numpy())

    moments, heads = leaders(times, threat, results.legs, results.gap_s, order)
    tracks = results.tracks_of(heads)
    new = (np.diff(tracks, prepend=-1) != 0) & (heads >= 0)
    found = [(times[rows], rows) for rows in crossings(threat, results.legs)]
    found.append((moments[new], heads[new]))
    rows = np.concatenate([rows for _, rows in found])
    events = {
        "time": np.concatenate([when for when, _ in found]),
        "kind": np.repeat(np.arange(len(KINDS), dtype=np.int8), [len(rows) for _, rows in found]),
        "track": results.tracks_of(rows),
        "row": rows,
    }
    return pl.DataFrame(events).sort("time", maintain_order=True)


def described_events(lens: Lens, events: pl.DataFrame) -> list[Event]:
    results, rows = lens.results, events["row"].to_numpy()
    return [
        Event(*fields)
        for fields in zip(
            events["time"].to_list(),
            [KINDS[kind] for kind in events["kind"]],
            results.tracks[events["track"].to_numpy()].tolist(),
            labels(lens, rows),
            [results.assets[asset].name for asset in lens.threatened(rows)],
            shown(lens.highest(rows)),
            strict=True,
        )
    ]
