"""An ACMI log gives only what changes. Replaying it gives each target's whole state."""

from typing import Any

import polars as pl

from tewa.core.tracks.formats.acmi.log import PLACE, PROPERTIES, REFERENCES, Log
from tewa.core.tracks.report import LINE

TARGET = r"(?i)\b(Air|FixedWing|Rotorcraft|Missile)\b"
NOT_A_TARGET = r"(?i)\b(Parachutist|Human|Flare|Chaff|Shrapnel|Explosion|Ground|Sea|Static)\b"
# A fixed-wing aircraft's tags do not say which kind it is.
TYPES = {"helicopter": r"(?i)\bRotorcraft\b", "missile": r"(?i)\bMissile\b"}


def replayed(log: Log) -> pl.DataFrame:
    """A row for each change of a target's position, with all that was true of it then."""
    frame = pl.concat(log.updates)
    log.updates.clear()
    frame = frame.with_columns(pl.col(axis) + log.origin(axis) for axis in REFERENCES)
    frame = frame if frame["time"].is_sorted() else frame.sort("time", maintain_order=True)
    frame = frame.sort(pl.col("id").to_physical(), maintain_order=True)
    # An id that is used again after its removal is another object.
    new_id = pl.col("id").ne_missing(pl.col("id").shift())
    born = new_id | (pl.col("removed").shift() & ~pl.col("removed")).fill_null(False)
    frame = frame.with_columns(life=born.cum_sum()).with_columns(
        first_life=pl.when(new_id).then("life").forward_fill()
    )
    frame = frame.with_columns(_carried(name, "life") for name in (*PLACE, *PROPERTIES.values()))
    frame = _as_frames_end(frame, [*PLACE, *PROPERTIES.values()])
    tags = frame["tags"].unique().drop_nulls().cast(pl.String)
    targets = tags.filter(tags.str.contains(TARGET) & ~tags.str.contains(NOT_A_TARGET))
    # A ship is no target even before its Type is given. That changes no aircraft's report.
    wanted = _carried("tags", "life", "backward").is_in(targets.to_list()).fill_null(True)
    frame = frame.filter(wanted & pl.col("damaged").is_not_null())
    kinds = (
        pl.when(pl.col("tags").is_in(targets.filter(targets.str.contains(tag)).to_list())).then(
            pl.lit(kind, pl.Categorical)
        )
        for kind, tag in TYPES.items()
    )
    again = pl.col("life") - pl.col("first_life")
    renamed = pl.format("{} ({})", pl.col("id").cast(pl.String), again + 1).cast(pl.Categorical)
    reused = frame.select(again.max()).item()
    lon = pl.col("lon")
    return frame.select(
        LINE,
        (pl.when(again > 0).then(renamed).otherwise("id") if reused else pl.col("id")).alias(
            "track"
        ),
        pl.col("time") + (log.epoch or 0),
        "lat",
        pl.when(lon.abs().is_between(180, 540, "none"))
        .then((lon + 180) % 360 - 180)
        .otherwise(lon),
        pl.col("altitude_m").fill_nan(None),
        "damaged",
        *(pl.when(pl.col(n) != "").then(n).alias(n) for n in PROPERTIES.values() if n != "side"),
        side=pl.when(pl.col("side") != "").then("side").otherwise("color"),
        type=pl.coalesce(kinds),
    )


def _as_frames_end(frame: pl.DataFrame, names: list[str]) -> pl.DataFrame:
    """Where several lines of one time change an object, each takes what they leave it as."""
    followed = (pl.col("life", "time") == pl.col("life", "time").shift(-1)).fill_null(False)
    again = frame.select(pl.all_horizontal(followed)).to_series()
    if not again.any():
        return frame
    last = pl.int_range(frame.height, eager=True).set(again, None).backward_fill()
    return frame.with_columns(pl.col(names).gather(last))


def _carried(name: str, within: str, direction: Any = "forward") -> pl.Expr:
    """The column with its blanks filled from the neighbouring rows of the same run."""
    given_in = pl.when(pl.col(name).is_not_null()).then(within).fill_null(strategy=direction)
    return pl.when(given_in == pl.col(within)).then(pl.col(name).fill_null(strategy=direction))
