"""Join files' recordings, clean and crop them, and count what was left out."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
import polars as pl

from tewa.core.errors import InputError
from tewa.core.tracks import cleaning, ids
from tewa.core.tracks.base import Tracks, place_columns
from tewa.core.tracks.crop import outside
from tewa.core.tracks.options import ReadOptions
from tewa.core.tracks.report import (
    FILE,
    HEARD,
    LINE,
    REASONS,
    FileReport,
    Imported,
    Recording,
    stack,
)

VERDICTS = {
    cleaning.DUPLICATE: "duplicate",
    cleaning.CONFLICT: "duplicate",
    cleaning.STALE: "stale",
    cleaning.JUMP: "jump",
}
CONFLICT_DETAIL = "at another position"
# More conflicts and jumps than this, and one id is likely to cover several targets.
MIXED_SHARE = 0.2


def assemble(read: Sequence[tuple[FileReport, Recording | None]], options: ReadOptions) -> Imported:
    files = [report for report, _ in read]
    recordings = {index: recording for index, (_, recording) in enumerate(read) if recording}
    dated = next(iter(recordings.values())).dated
    for index, recording in recordings.items():
        files[index].rows = recording.frame.height + recording.rejected.height + recording.merged
    cleaned = cleaning.clean(_joined(recordings, files), options.gap_s)
    frame, verdicts = cleaned.frame, cleaned.verdicts
    place = place_columns(frame)
    listed = [FILE, LINE, "track", "time", *place]
    aside = [each.rejected.with_columns(_index(index)) for index, each in recordings.items()]
    for index, count in Counter(frame[FILE].gather(cleaned.blanked).to_list()).items():
        files[index].altitudes_blanked = count
    del cleaned
    if verdicts.any():
        codes = pl.Series(verdicts[verdicts != cleaning.KEPT])
        reasons = codes.replace_strict(VERDICTS, return_dtype=pl.String)
        details = codes.replace_strict({cleaning.CONFLICT: CONFLICT_DETAIL}, default=None)
        frame, dropped = _take_out(frame, pl.Series(verdicts != cleaning.KEPT), listed)
        aside.append(dropped.with_columns(reason=reasons, detail=details))
    for reason, cut in outside(Tracks(frame, dated), options).items():
        frame, dropped = _take_out(frame, frame.select(cut).to_series(), listed)
        aside.append(dropped.with_columns(reason=pl.lit(reason)))
    set_aside = pl.concat([frame.select(listed).clear(), *aside], how="diagonal_relaxed")
    _account(files, recordings, set_aside)
    if frame.is_empty():
        raise InputError("no report is left in the chosen time and area")
    leading = ["track", "time", *place, *cleaning.MOTION]
    rest = [name for name in frame.columns if name not in (*leading, FILE, LINE, HEARD)]
    tracks = Tracks(frame[leading + rest], dated, float(options.gap_s))
    _note_missing_velocity(tracks, files)
    names = pl.Series([file.name for file in files])
    set_aside = set_aside.sort(FILE, LINE)
    table = set_aside.select(
        pl.lit(names.gather(set_aside[FILE])).alias("file"),
        pl.col(LINE).alias("line"),
        *("reason", "detail", "track", "time", *place),
    )
    return Imported(tracks, files, table)


def _note_missing_velocity(tracks: Tracks, files: list[FileReport]) -> None:
    reports = tracks.reports
    if reports["speed_mps"].null_count() * 2 > reports.height:
        breaks = len(tracks.leg_bounds()) - len(tracks.track_bounds())
        if breaks * 2 > reports.height:
            next(file for file in files if not file.error).notices.append(
                f"most reports are over {tracks.gap_s:g} s apart, so no velocity is derived. "
                "Raise the gap or, if the times are not in seconds, give their unit."
            )


def _index(index: int) -> pl.Expr:
    return pl.lit(index, pl.UInt16).alias(FILE)


def _joined(recordings: dict[int, Recording], files: list[FileReport]) -> pl.DataFrame:
    """Takes the recordings' frames away from them, so that memory is freed as it is sorted."""
    frames = {index: recording.frame for index, recording in recordings.items()}
    if len(frames) > 1:
        owners = Counter(name for frame in frames.values() for name in frame["track"].unique())
        shared = [name for name, count in owners.items() if count > 1]
        for index, frame in frames.items():
            if recordings[index].local_ids and shared:
                suffix = f" ({files[index].name})"
                text = pl.col("track").cast(pl.String).replace(shared, [n + suffix for n in shared])
                frames[index] = frame.with_columns(text.cast(pl.Categorical))
    joined = stack(list(frames.values()))
    if heard := [frames[index]["track"] for index in frames if recordings[index].surveillance]:
        joined = ids.one_spelling(joined, pl.concat(heard))
    heights = [frame.height for frame in frames.values()]
    # `with_columns` would first copy every column into one piece.
    joined.insert_column(0, pl.Series(FILE, np.repeat(np.array(list(frames), np.uint16), heights)))
    for recording in recordings.values():
        recording.frame = recording.frame.clear()
    if HEARD in joined.columns:
        joined = joined.with_columns(pl.col(HEARD).fill_null(pl.col("time")))
    return joined


def _take_out(
    frame: pl.DataFrame, mask: pl.Series, listed: list[str]
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The other rows, and those rows' listed columns. Empties `frame`, to save memory."""
    dropped, keep = frame[listed].filter(mask), ~mask
    return pl.DataFrame([frame.drop_in_place(name).filter(keep) for name in frame.columns]), dropped


def _account(
    files: list[FileReport], recordings: dict[int, Recording], set_aside: pl.DataFrame
) -> None:
    conflict = (pl.col("detail") == CONFLICT_DETAIL).sum()
    groups = set_aside.group_by(FILE, "reason").agg(pl.len(), conflict).rows()
    counts = {(index, reason): count for index, reason, count, _ in groups}
    conflicts = {index: count for index, reason, _, count in groups if reason == "duplicate"}
    for index, recording in recordings.items():
        file = files[index]
        counts[index, "merged"] = recording.merged
        file.format, file.units, file.columns = recording.format, recording.units, recording.columns
        file.set_aside = {why: counts[index, why] for why in REASONS if counts.get((index, why))}
        file.reports = file.rows - sum(file.set_aside.values())
        file.notices = list(recording.notices)
        if "unreadable" in file.set_aside:
            bad = recording.rejected.filter(pl.col("reason") == "unreadable").sort(LINE)
            first = f"{recording.line_word} {bad[LINE][0]}: {bad['detail'][0]}"
            more = f", with {bad.height - 1:,} more" if bad.height > 1 else ""
            file.notices.append(f"{first}; it was set aside{more}.")
        mixed = conflicts.get(index, 0) + file.set_aside.get("jump", 0)
        if mixed > MIXED_SHARE * (mixed + file.reports):
            if recording.doubt:
                raise recording.doubt
            file.notices.append(
                f"{mixed:,} rows put a target where it cannot be. Do targets share an id, or have "
                "the times lost their seconds?"
            )
