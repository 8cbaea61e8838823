"""Read a score file: set failures aside, tell similarity from distance, and check it suffices."""

import re
from pathlib import Path

import numpy as np
import polars as pl

from tewa.core.arrays import Bools, Floats, Ints
from tewa.core.biometrics.layouts import Comparisons, comparisons_in, is_column_name
from tewa.core.biometrics.scores import Scores
from tewa.core.errors import InputError
from tewa.core.tables import read_table
from tewa.core.tables.files import naming
from tewa.core.tables.questions import TABLE_OPTIONS, Answers, Option, check_answers

MIN_SUBJECTS = 8
MAX_SUBJECTS = 100_000
MAX_QUALITIES = 10
_MARKERS = (-1, -99, -999, -9999, -99999)
_LARGEST = 1e100

SCORE_OPTIONS = TABLE_OPTIONS | {
    "polarity": Option("whether a higher score is more alike", ("similarity", "distance")),
    "failure": Option("the number that marks a failed comparison, or none"),
    "reference_column": Option("the column with the enrolled subject's id"),
    "probe_column": Option("the column with the id of the probe's subject"),
    "score_column": Option("the column with the score"),
    "quality_column": Option("the column with the sample-quality group, or none"),
}


def read_scores(
    path: str | Path, *, source: str | None = None, answers: Answers | None = None
) -> Scores:
    source, answers = source or Path(path).name, answers or {}
    check_answers(answers, SCORE_OPTIONS)
    table = read_table(path, source=source, header=None, expects=is_column_name, answers=answers)
    with naming(source):
        return scores_of(comparisons_in(table), answers)


def scores_of(found: Comparisons, answers: Answers) -> Scores:
    notices = []
    genuine = found.reference == found.probe
    failed, marker = _failures(found.score, genuine, answers.get("failure"))
    failures = int(np.count_nonzero(failed & genuine)), int(np.count_nonzero(failed & ~genuine))
    if any(failures):
        mark = "have no score" if marker is None else f"are marked as failed (by {marker:g})"
        notices.append(
            f"{sum(failures):,} comparisons {mark} and were not scored: "
            f"{failures[0]:,} genuine and {failures[1]:,} impostor."
        )
    if found.layout == "matrix without ids":
        notices.append("The matrix has no ids, so subjects are numbered by their rows.")

    enrolled = np.flatnonzero(np.bincount(found.reference))
    enrolled = np.array(sorted(enrolled, key=lambda at: _natural(found.ids[at])), np.intp)
    index = np.arange(len(found.ids)) + len(enrolled)
    index[enrolled] = np.arange(len(enrolled))
    reference, probe = index[found.reference[~failed]], index[found.probe[~failed]]
    score, genuine = found.score[~failed], genuine[~failed]
    _check_enough(reference, genuine, len(enrolled))
    if np.abs(score).max() > _LARGEST or score.min() == score.max():
        cause = "every score is the same" if score.min() == score.max() else "a score is too large"
        raise InputError(f"{cause} ({np.abs(score).max():g}); if it marks a failure, say so")

    is_distance = _is_distance(score, genuine, answers.get("polarity"), notices)
    quality, qualities = _qualities(found.quality, failed, genuine)
    return Scores(
        subjects=[found.ids[at] for at in enrolled],
        reference=reference,
        probe=probe,
        similarity=-score if is_distance else score,
        quality=quality,
        qualities=qualities,
        is_distance=is_distance,
        failed=failures,
        layout=found.layout,
        notices=notices,
    )


def _natural(text: str) -> list[str | tuple[int, str]]:
    """Puts s2 before s10."""
    parts = re.split(r"([0-9]+)", text)
    return [(len(part), part) if at % 2 else part for at, part in enumerate(parts)]


def _failures(score: Floats, genuine: Bools, answer: str | None) -> tuple[Bools, float | None]:
    blank = np.isnan(score)
    marker = None
    if answer is None:
        marker = _low_marker(score[~blank]) or _high_marker(score[~blank], genuine[~blank])
    elif answer != "none":
        try:
            marker = float(answer.replace("−", "-"))
        except ValueError:
            raise InputError(f"the failure marker is a number or none, not {answer!r}") from None
    return (blank if marker is None else blank | (score == marker)), marker


def _low_marker(scores: Floats) -> float | None:
    """The lowest score, if it is a customary marker and lies apart from every other score."""
    if not len(scores) or (lowest := scores.min()) not in _MARKERS:
        return None
    others = scores[scores > lowest]
    if not len(others):
        return None
    step = others.min() - lowest
    # Whole numbers that run on into −1 are one scale with it, unless −1 is far too common.
    repeats = len(scores) - len(others)
    piled = repeats > 2 and repeats > 3 * np.count_nonzero(others == others.min()) + 10
    return float(lowest) if others.min() >= 0 or piled or step > 5 * others.std() else None


def _high_marker(scores: Floats, genuine: Bools) -> float | None:
    """The same among distances. A top similarity, which only genuine pairs reach, is none."""
    highest = scores.max(initial=0)
    if -highest not in _MARKERS[1:] or genuine[scores == highest].all():
        return None
    return float(highest) if 0 < 10 * scores[scores < highest].max(initial=0) < highest else None


def _check_enough(reference: Ints, genuine: Bools, subjects: int) -> None:
    if subjects > MAX_SUBJECTS:
        raise InputError(f"more than the limit of {MAX_SUBJECTS:,} enrolled subjects")
    for kind, rows, ids in (("genuine", genuine, "are equal"), ("impostor", ~genuine, "differ")):
        count = np.count_nonzero(np.bincount(reference[rows]))
        if count == 0:
            raise InputError(f"there are no {kind} scores: those whose two subject ids {ids}")
        if count < MIN_SUBJECTS:
            raise InputError(
                f"too few scores: a profile needs {kind} scores for at least {MIN_SUBJECTS} "
                f"subjects, and there are some for {count}"
            )


def _is_distance(score: Floats, genuine: Bools, answer: str | None, notices: list[str]) -> bool:
    impostor_middle = np.median(score[~genuine])
    lower = np.sign(score[genuine] - impostor_middle).sum() < 0
    if answer is None and lower:
        notices.append("Genuine scores are the lower ones, so the scores were read as distances.")
    if answer is not None and lower != (answer == "distance"):
        notices.append(f"Read as a {answer}, impostors match better than genuine subjects do.")
    return bool(lower) if answer is None else answer == "distance"


def _qualities(texts: pl.Series | None, failed: Bools, genuine: Bools) -> tuple[Ints, list[str]]:
    if texts is None:
        return np.zeros(len(genuine), np.intp), [""]
    texts = texts.filter(~failed).str.to_lowercase().fill_null("not given")
    names = texts.unique().sort().to_list()
    place = f"column {texts.name!r}"
    remedy = "merge some, or ignore the column with --quality-column none (API: quality_column)"
    if len(names) > MAX_QUALITIES:
        cause = f"{len(names):,} quality groups, where {MAX_QUALITIES} is the most; {remedy}"
        raise InputError(cause, place=place)
    quality = texts.cast(pl.Enum(names)).to_physical().to_numpy().astype(np.intp)
    return quality, names
