"""From scores to a profile of every enrolled subject."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from tewa.core.arrays import Floats
from tewa.core.biometrics.crossfit import held_out_shares
from tewa.core.biometrics.detectors import Detection, Detector, detect
from tewa.core.biometrics.samples import Difference, Sample, joined, samples_of, subjects_differ
from tewa.core.biometrics.scores import CATEGORIES, GOAT, KINDS, WOLF_LAMB, Scores
from tewa.core.biometrics.subjects import (
    ASSUMED_SHARE,
    HIGHEST_SHARE,
    Evidence,
    evidence_of,
    posteriors,
)

RESAMPLES = 200
SIGNIFICANCE = 0.05
_CLEARLY = 0.001


@dataclass(frozen=True)
class Kind:
    """The genuine or the impostor side of a profile. `means` are subjects' mean similarities."""

    sample: Sample
    means: Floats
    shares: Floats
    evidence: Evidence


@dataclass(frozen=True)
class Profile:
    """Row 0 of `weights` and `priors` is the gallery itself, and the others are its resamples."""

    scores: Scores
    detector: Detector
    detection: Detection
    kinds: tuple[Kind, Kind]
    weights: Floats
    priors: Floats
    posteriors: Floats
    differences: dict[str, Difference | None]
    notices: list[str]

    def table(self) -> pl.DataFrame:
        columns: dict[str, object] = {"subject": self.scores.subjects}
        for index, category in enumerate(CATEGORIES):
            for suffix, values in zip(("", "_low", "_high"), self.posteriors, strict=True):
                columns[category + suffix] = values[:, index]
        return pl.DataFrame(columns)

    def details(self) -> pl.DataFrame:
        """`table`, with the detector's label and what it went by."""
        columns = [pl.Series("detected", CATEGORIES).gather(self.detection.labels)]
        for name, kind in zip(KINDS, self.kinds, strict=True):
            columns.append(pl.Series(f"{name}_mean", self.scores.sign * kind.means).fill_nan(None))
            columns.append(pl.Series(f"{name}_scores", kind.evidence.counts))
        return self.table().with_columns(columns)


def profile(scores: Scores, detector: Detector = "type-2") -> Profile:
    size = len(scores.subjects)
    genuine, as_reference, as_probe = samples_of(scores)
    goats, lambs, wolves = map(subjects_differ, (genuine, as_reference, as_probe))
    notices = list(scores.notices)
    samples = (genuine, _impostors(as_reference, lambs, as_probe, wolves, notices))
    means = [sample.means(sample.similarity, size) for sample in samples]
    detection = detect(means[0], means[1], detector)

    draws = np.random.default_rng(0).integers(size, size=(RESAMPLES + 1, size))
    draws[0] = np.arange(size)
    weights = np.array([np.bincount(draw, minlength=size) for draw in draws], np.float64)
    # Half a subject in each category, so that none is ruled out for not having been seen.
    priors = (weights @ np.eye(3)[detection.labels] + 0.5) / (size + 1.5)
    shares = held_out_shares(*samples, size, detector)
    first, second = (
        Kind(sample, mean, share, evidence_of(sample, share, detection.labels, draws, weights, own))
        for sample, mean, share, own in zip(samples, means, shares, (GOAT, WOLF_LAMB), strict=True)
    )
    for name, kind, animal in zip(KINDS, (first, second), ("goat", "wolf or lamb"), strict=True):
        if not kind.evidence.measured:
            notices.append(
                f"Most subjects have one {name} score, which cannot tell a {animal} from an odd "
                f"sample. {ASSUMED_SHARE:.0%} of the spread is assumed to be the subjects' own, "
                f"and the intervals allow from none to {HIGHEST_SHARE:.0%}."
            )
        if without := np.count_nonzero(kind.evidence.counts == 0):
            notices.append(f"Subjects with no {name} score, judged on the other kind: {without:,}.")
    return Profile(
        scores=scores,
        detector=detector,
        detection=detection,
        kinds=(first, second),
        weights=weights,
        priors=priors,
        posteriors=posteriors(priors, first.evidence, second.evidence),
        differences={"goats": goats, "lambs": lambs, "wolves": wolves},
        notices=notices,
    )


def _impostors(
    as_reference: Sample,
    lambs: Difference | None,
    as_probe: Sample,
    wolves: Difference | None,
    notices: list[str],
) -> Sample:
    """A score counts for both its subjects, unless subjects differ in one of the roles only."""
    if lambs and wolves:
        for sample, own, other, role in (
            (as_reference, lambs, wolves, "the reference"),
            (as_probe, wolves, lambs, "the probe"),
        ):
            if own["p"] < _CLEARLY and other["p"] > SIGNIFICANCE:
                notices.append(
                    f"Subjects' impostor scores differ only when they are {role}, so only those "
                    "count towards their profile."
                )
                return sample
    return joined(as_reference, as_probe)
