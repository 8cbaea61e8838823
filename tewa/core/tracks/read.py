"""From files to cleaned tracks, with an account of every row."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

import polars as pl

from tewa.core import limits
from tewa.core.errors import InputError
from tewa.core.tables import NeedsInput, Table
from tewa.core.tables.files import File, identified, naming, unpacked
from tewa.core.tracks.assembly import assemble
from tewa.core.tracks.formats import read_recording
from tewa.core.tracks.formats.table import from_parts
from tewa.core.tracks.options import ReadOptions
from tewa.core.tracks.report import LINE, REASONS, FileReport, Imported, Recording

__all__ = ["Imported", "ReadOptions", "read_tracks", "tracks_from_frame"]

DEFAULTS = ReadOptions()
READING_SHARE = 0.8


def read_tracks(
    paths: str | Path | Sequence[str | Path],
    options: ReadOptions = DEFAULTS,
    *,
    names: Sequence[str] | None = None,
    progress: Callable[[float], None] | None = None,
) -> Imported:
    """Reads the files as one scenario. `names` are what users call them, if not their own.

    A bad file among good ones is reported and left out. An open question, a limit, or having no
    good file raises.
    """
    paths = [paths] if isinstance(paths, str | Path) else paths
    limits.check("files", len(paths))
    report = progress or (lambda fraction: None)
    read: list[tuple[FileReport, Recording | None]] = []
    errors = []
    rows = 0
    for index, (path, name) in enumerate(zip(paths, names or _names(paths), strict=True)):
        advance = _share(_share(report, 0, 1 / READING_SHARE), index, len(paths))
        for source, outcome in _recordings(Path(path), name, options, advance):
            first = next((recording for _, recording in read if recording), None)
            if isinstance(outcome, Recording) and first and (cause := _mismatch(first, outcome)):
                outcome = InputError(cause, source=source)
            if isinstance(outcome, InputError):
                errors.append(outcome)
                read.append((FileReport(source, error=str(outcome)), None))
            else:
                rows += outcome.frame.height
                limits.check("reports", rows, source=source)
                read.append((FileReport(source), outcome))
    if len(errors) == len(read):
        causes = "; ".join(map(str, errors[:5])) or "no file was given"
        raise errors[0] if len(errors) == 1 else InputError(causes)
    imported = assemble(read, options)
    report(1.0)
    return imported


def tracks_from_frame(frame: pl.DataFrame, options: ReadOptions = DEFAULTS) -> Imported:
    """The same for a table in memory."""
    limits.check_table(frame.height, frame.width)
    recording = _checked(from_parts([Table.of(frame, options.answers_for(""))]))
    return assemble([(FileReport("table"), recording)], options)


def _share(report: Callable[[float], None], index: int, count: float) -> Callable[[float], None]:
    """Reports progress in one of `count` equal steps."""
    return lambda fraction: report((index + fraction) / count)


def _names(paths: Sequence[str | Path]) -> list[str]:
    counts = Counter(Path(path).name for path in paths)
    return [Path(path).name if counts[Path(path).name] == 1 else str(path) for path in paths]


def _recordings(
    path: Path, name: str, options: ReadOptions, advance: Callable[[float], None]
) -> Iterator[tuple[str, Recording | InputError]]:
    """Each file in it, or the reason why that file cannot be read."""
    with ExitStack() as stack:
        files: list[File] = []
        try:
            files = stack.enter_context(unpacked(path, name))
        except InputError as error:
            yield name, _unless_fatal(error)
        for index, file in enumerate(files):
            answers = options.answers_for(file.name)
            file = replace(file, progress=_share(advance, index, len(files)))
            outcome: Recording | InputError
            try:
                with naming(file.name):
                    file = identified(file, answers.get("encoding"))
                    outcome = _checked(read_recording(file, answers))
            except InputError as error:
                outcome = _unless_fatal(error, among_others=len(files) > 1)
            yield file.name, outcome


def _unless_fatal(error: InputError, among_others: bool = False) -> InputError:
    """A question stops the import, unless it shows that an archive's file holds no tracks."""
    if isinstance(error, NeedsInput):
        asked = {question.option for question in error.questions}
        if among_others and asked >= {"time_column", "lat_column", "lon_column"}:
            return InputError("not a track file: it has no time or position", source=error.source)
        raise error
    if isinstance(error, limits.LimitError):
        raise error
    return error


def _checked(recording: Recording) -> Recording:
    """Refuses a file that is mostly bad, by its first bad row."""
    bad, good = recording.rejected, recording.frame.height
    if recording.surveillance and good:
        bad = bad.filter(pl.col("reason") != "no_position")
    if bad.height > good + recording.merged or (bad.height and not good):
        commonest = bad["reason"].mode().max()
        row = bad.filter(pl.col("reason") == commonest).sort(LINE).row(0, named=True)
        cause = row["detail"] or REASONS[row["reason"]].lower()
        total = recording.rejected.height + good + recording.merged
        raise InputError(
            f"{cause} ({bad.height:,} of {total:,} rows cannot be used)",
            place=f"{recording.line_word} {row[LINE]}",
        )
    if not good:
        raise InputError("the file has no report of an aircraft's position")
    return recording


def _mismatch(first: Recording, other: Recording) -> str | None:
    if ("lat" in first.frame.columns) != ("lat" in other.frame.columns):
        return "local coordinates cannot be mixed with another file's latitudes and longitudes"
    if first.dated != other.dated:
        return "times counted from the start cannot be mixed with another file's dates"
    return None
