"""Cross-validated quality: the whole method is run without each fold, and scored on it."""

from typing import TypedDict

import numpy as np

from tewa.core.arrays import Bools, Floats
from tewa.core.learning.dataset import Dataset, assign, tally
from tewa.core.learning.learner import FOLDS, Progress, folds_of, learn

_CALIBRATION_BINS = 10


class Quality(TypedDict):
    """`confusion` is [[true negatives, false positives], [false negatives, true positives]]."""

    accuracy: float
    fold_accuracies: list[float]
    baseline: float
    auc: float
    brier: float
    confusion: list[list[int]]
    roc: dict[str, list[float]]
    calibration: dict[str, list[float]]


def cross_validate(
    data: Dataset, *, as_published: bool = False, progress: Progress = lambda _: None
) -> Quality | None:
    """Nothing where an outcome has too few rows, or groups, to be in every fold."""
    folds = folds_of(data)
    if not tally(folds, data.outcome, FOLDS).all():
        return None
    probability = np.empty(len(data))
    for fold in range(FOLDS):
        progress(fold / FOLDS)
        held_out = np.flatnonzero(folds == fold)
        learned = learn(data.take(np.flatnonzero(folds != fold)), as_published=as_published)
        probability[held_out] = learned.probability[assign(data.take(held_out), learned.rules)]
    called = probability >= 0.5
    right = np.bincount(folds, called == data.outcome) / np.bincount(folds)
    false_rate, true_rate = _roc(probability, data.outcome)
    share = float(data.outcome.mean())
    return Quality(
        accuracy=float(right.mean()),
        fold_accuracies=right.tolist(),
        baseline=max(share, 1 - share),
        auc=float(np.trapezoid(true_rate, false_rate)),
        brier=float(np.mean((probability - data.outcome) ** 2)),
        confusion=tally(data.outcome.astype(np.intp), called, 2).tolist(),
        roc={"false_rate": false_rate.tolist(), "true_rate": true_rate.tolist()},
        calibration=_calibration(probability, data.outcome),
    )


def _roc(probability: Floats, outcome: Bools) -> tuple[Floats, Floats]:
    distinct = np.unique(probability)
    counts = tally(np.searchsorted(distinct, probability), outcome, len(distinct))[::-1]
    rates = np.vstack([[0, 0], counts.cumsum(axis=0) / counts.sum(axis=0)])
    return rates[:, 0], rates[:, 1]


def _calibration(probability: Floats, outcome: Bools) -> dict[str, list[float]]:
    bins = np.minimum(probability * _CALIBRATION_BINS, _CALIBRATION_BINS - 1).astype(np.intp)
    rows = np.bincount(bins)
    used = rows > 0
    return {
        "stated": (np.bincount(bins, probability)[used] / rows[used]).tolist(),
        "observed": (np.bincount(bins, outcome)[used] / rows[used]).tolist(),
        "rows": rows[used].tolist(),
    }
