"""What workers do: score an evaluation, and check one against fresh scores, part by part."""

from dataclasses import asdict
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np

from tewa import __version__
from tewa.audit.services import record
from tewa.core.engines.base import Engine
from tewa.core.results.checking import Verdict, check
from tewa.core.results.store import Results
from tewa.core.results.summary import merged, summary
from tewa.core.results.writing import write_scores
from tewa.core.scoring import check_columns, score
from tewa.evaluations.models import SHEET_JOB, Evaluation
from tewa.evaluations.reading import close_all, scores_of
from tewa.jobs.handlers import Run, Superseded, handler
from tewa.knowledge.reading import engine_of
from tewa.scenarios.loading import load_tracks, report_counts
from tewa.site import storage

# A part is under a second's work, so that other jobs get their turn, and bounds a worker's memory.
PART_SCORES = 2_500_000
PART_REPORTS = 500_000
# Each part is a file that the web server keeps open.
MAX_PARTS = 64


@handler("evaluations.evaluate")
def evaluate(run: Run) -> None:
    evaluation = _evaluation(run)
    ranges = _ranges(evaluation)
    if len(ranges) == 1:
        _conclude(run, evaluation, [_score(run, evaluation, ranges[0])])
        return
    with run.split(score_part, [{"tracks": tracks} for tracks in ranges], then=gather):
        pass


@handler("evaluations.score_part")
def score_part(run: Run) -> None:
    scored = _score(run, _evaluation(run), run.payload["tracks"])
    with run.finish(scored):
        pass


@handler("evaluations.gather")
def gather(run: Run) -> None:
    _conclude(run, _evaluation(run), run.results)


@handler("evaluations.recompute")
def recompute(run: Run) -> None:
    with run.split(check_part, _evaluation(run).parts, then=give_verdict):
        pass


@handler("evaluations.check_part")
def check_part(run: Run) -> None:
    evaluation = _evaluation(run)
    tracks = load_tracks(evaluation.data, evaluation.annotations, *run.payload["tracks"])
    engines = _engines(evaluation)
    verdict = check(
        Results([storage.path(run.payload["file"])]),
        score(tracks, evaluation.core_assets(), engines, climate=evaluation.climate, threads=1),
        partial(run.progress, stage="Recomputing"),
    )
    with run.finish(asdict(verdict)):
        pass


@handler("evaluations.give_verdict")
def give_verdict(run: Run) -> None:
    evaluation = _evaluation(run)
    verdict = Verdict.merged([Verdict(**part) for part in run.results])
    result = {**asdict(verdict), "matches": not verdict.different, "program_version": __version__}
    with run.finish(result):
        record(run.actor, "evaluation.recomputed", evaluation, after=result)


@handler(SHEET_JOB)
def write_sheet(run: Run) -> None:
    evaluation = Evaluation.objects.get(pk=run.payload["evaluation"])
    scores = scores_of(evaluation, **run.payload["choices"])
    close_all()  # A purge could not free files that this worker kept mapped.
    write = partial(scores.write, progress=partial(run.progress, stage="Writing"))
    with run.finish(storage.save(evaluation.folder, ".xlsx", write)):
        pass


def _evaluation(run: Run) -> Evaluation:
    job = run.job.parent_id or run.job.pk
    by = "recomputations__job" if run.payload.get("recompute") else "job"
    evaluation = Evaluation.objects.select_related("data").filter(**{by: job}).first()
    if evaluation is None:
        raise Superseded
    return evaluation


def _engines(evaluation: Evaluation) -> dict[str, Engine[Any]]:
    return {version.slug: engine_of(version) for version in evaluation.versions}


def _ranges(evaluation: Evaluation) -> list[list[int]]:
    """Ranges of track positions with about as many reports each."""
    data = evaluation.data
    scores = data.report_count * len(evaluation.assets) * evaluation.pins.count()
    parts = min(max(-(-scores // PART_SCORES), -(-data.report_count // PART_REPORTS)), MAX_PARTS)
    if parts == 1:
        return [[0, data.track_count]]
    ends = np.cumsum(report_counts(data))
    cuts = ends.searchsorted(np.arange(1, parts + 1) * data.report_count // parts) + 1
    return [list(pair) for pair in pairwise(sorted({0, *cuts.tolist()}))]


def _score(run: Run, evaluation: Evaluation, positions: list[int]) -> dict[str, Any]:
    tracks = load_tracks(evaluation.data, evaluation.annotations, *positions)
    engines = _engines(evaluation)
    files = evaluation.data.report["files"]
    mapped = (column for file in files for column in file["columns"].values())
    check_columns(engines, tracks.reports.columns, mapped)

    def write(path: Path) -> None:
        with path.open("wb") as file:
            write_scores(
                file,
                tracks,
                evaluation.core_assets(),
                engines,
                climate=evaluation.climate,
                progress=partial(run.progress, stage="Scoring"),
            )

    file = storage.save(evaluation.folder, ".scores", write)
    return {"tracks": positions, "file": file, "summary": summary(Results([storage.path(file)]))}


def _conclude(run: Run, evaluation: Evaluation, parts: list[dict[str, Any]]) -> None:
    whole = merged([part.pop("summary") for part in parts])
    kept = {storage.root() / part["file"]["name"] for part in parts}
    with run.finish():
        Evaluation.objects.filter(pk=evaluation.pk).update(
            parts=parts, summary=whole, program_version=__version__
        )
        # Left by a worker that was killed, or by a run that failed before it was tried again.
        for stray in set((storage.root() / evaluation.folder).iterdir()) - kept:
            storage.remove(f"{evaluation.folder}/{stray.name}")
