"""The job of a Doddington study, and the questions that its stored result answers."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from tewa.core.biometrics.densities import Check, Densities, densities_of
from tewa.core.biometrics.plots import plots_of
from tewa.core.biometrics.profile import profile
from tewa.core.biometrics.rates import Errors, by_category, errors_at
from tewa.core.biometrics.read import read_scores
from tewa.core.biometrics.scores import CATEGORIES, KINDS
from tewa.core.biometrics.summary import summary_of
from tewa.core.errors import InputError
from tewa.core.tables import NeedsInput
from tewa.jobs.handlers import Run
from tewa.site import storage
from tewa.studies.models import Revision
from tewa.studies.results import publish, result_of, save_result


def make_profile(run: Run) -> None:
    revision = Revision.objects.select_related("study").get(job=run.job)
    (source,), folder = revision.sources, revision.study.folder
    run.progress(0.05, "Reading the scores")
    try:
        path = storage.path(source["file"])
        scores = read_scores(path, source=source["name"], answers=source["answers"])
    except NeedsInput as asking:
        with run.ask(asking.to_json()):
            return
    run.progress(0.35, "Profiling the subjects")
    found = profile(scores, revision.settings["detector"])
    run.progress(0.7, "Estimating the densities")
    densities, summary = densities_of(found), summary_of(found)
    grouped: dict[str, Any] = by_category(scores, found.detection.labels)
    files = {
        "result": save_result(revision.study, summary | {"plots": plots_of(found, densities)}),
        "subjects": storage.save(folder, ".parquet", found.details().write_parquet),
        "densities": storage.save(folder, ".npz", densities.save),
        "scores": storage.save(folder, ".npz", lambda path: np.savez(path, **grouped)),
    }
    headline = (
        f"{summary['subjects']:,} subjects, equal error rate {summary['equal_error_rate']:.2%}"
    )
    with run.finish():
        publish(run, revision, headline, files)


def _sign(result: Mapping[str, Any]) -> int:
    return -1 if result["polarity"] == "distance" else 1


def rates_at(revision: Revision, threshold: float | None) -> tuple[float, list[Errors]]:
    """Without a threshold, at that of the equal error rate."""
    result = result_of(revision)
    chosen: float = result["equal_error_threshold"] if threshold is None else threshold
    with np.load(storage.path(revision.files["scores"])) as grouped:
        return chosen, errors_at(grouped, _sign(result) * chosen)


def assess(revision: Revision, checks: Sequence[Mapping[str, Any]]) -> list[dict[str, float]]:
    """The profile after each check, each of which starts from the one before."""
    result = result_of(revision)
    given = []
    for check in checks:
        genuine, impostor = (
            None if check.get(kind) is None else _sign(result) * check[kind] for kind in KINDS
        )
        given.append(
            Check(genuine, impostor, _quality(check.get("quality", ""), result["qualities"]))
        )
    beliefs = Densities.load(storage.path(revision.files["densities"])).assess(given)
    return [
        {
            category + suffix: float(values[index])
            for index, category in enumerate(CATEGORIES)
            for suffix, values in zip(("", "_low", "_high"), belief, strict=True)
        }
        for belief in beliefs
    ]


def _quality(name: str, groups: list[str]) -> int:
    if name.lower() in groups:
        return groups.index(name.lower())
    if name or len(groups) > 1:
        known = f"is one of {', '.join(groups)}" if groups else "was not given with these scores"
        raise InputError(f"A check's quality group {known}.")
    return 0
