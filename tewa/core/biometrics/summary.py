"""A profile's figures, in the file's own scores, ready for printing and as JSON."""

from typing import Any

import numpy as np

from tewa.core.arrays import Floats
from tewa.core.biometrics.detectors import DETECTORS
from tewa.core.biometrics.profile import SIGNIFICANCE, Profile
from tewa.core.biometrics.rates import equal_error
from tewa.core.biometrics.scores import CATEGORIES, KINDS, Scores

_QUESTIONS = {
    "goats": "Genuine scores, by subject (goats)",
    "lambs": "Impostor scores, by reference (lambs)",
    "wolves": "Impostor scores, by probe (wolves)",
}


def sorted_scores(scores: Scores) -> tuple[Floats, Floats]:
    genuine = scores.genuine
    return np.sort(scores.similarity[genuine]), np.sort(scores.similarity[~genuine])


def summary_of(profile: Profile) -> dict[str, Any]:
    scores = profile.scores
    scored = sorted_scores(scores)
    rate, threshold = equal_error(*scored)
    with_failures = rate
    if any(scores.failed):
        genuine, impostor = (
            np.concatenate([np.full(failed, -np.inf), each])
            for failed, each in zip(scores.failed, scored, strict=True)
        )
        with_failures = equal_error(genuine, impostor)[0]
    labelled = np.bincount(profile.detection.labels, minlength=3).tolist()
    return {
        "layout": scores.layout,
        "polarity": "distance" if scores.is_distance else "similarity",
        "subjects": len(scores.subjects),
        **{
            kind: {"comparisons": len(each) + failed, "failed": failed}
            for kind, each, failed in zip(KINDS, scored, scores.failed, strict=True)
        },
        "qualities": [name for name in scores.qualities if name],
        "equal_error_rate": rate,
        "equal_error_threshold": scores.sign * threshold,
        "equal_error_rate_with_failures": with_failures,
        "detector": DETECTORS[profile.detector],
        "goat_cut": scores.sign * profile.detection.goat_cut,
        "wolf_lamb_cut": scores.sign * profile.detection.wolf_cut,
        "labelled": dict(zip(CATEGORIES, labelled, strict=True)),
        "prior": dict(zip(CATEGORIES, profile.priors[0].tolist(), strict=True)),
        "differences": [
            {
                "of": name,
                "scores": _QUESTIONS[name],
                "statistic": test and test["statistic"],
                "p": test and test["p"],
                "verdict": "too few scores to tell"
                if test is None
                else "subjects differ"
                if test["p"] < SIGNIFICANCE
                else "no more different than chance",
            }
            for name, test in profile.differences.items()
        ],
        "notices": profile.notices,
    }
