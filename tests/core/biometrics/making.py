import numpy as np
import polars as pl

from tewa.core.biometrics.layouts import comparisons_in
from tewa.core.biometrics.read import scores_of
from tewa.core.tables import Table


def gallery(seed=0, subjects=200, planted=0, genuine=10, impostor=30, spread=0, roles=(1, 1)):
    """The first `planted` subjects are goats, and the next as many are wolves and lambs."""
    random = np.random.default_rng(seed)
    everyone = np.arange(subjects)
    own, reference = np.repeat(everyone, genuine), np.repeat(everyone, impostor)
    probe = (reference + random.integers(1, subjects, len(reference))) % subjects
    low = random.normal(0, spread, subjects) - 2 * (everyone < planted)
    high = random.normal(0, spread, subjects) + 1.5 * (everyone // max(planted, 1) == 1) * bool(
        planted
    )
    means = np.r_[4 + low[own], roles[0] * high[reference] + roles[1] * high[probe]]
    ids = pl.Series([f"s{number}" for number in everyone])
    return pl.DataFrame(
        {
            "reference": ids.gather(np.r_[own, reference]),
            "probe": ids.gather(np.r_[own, probe]),
            "score": random.normal(means).round(4),
        }
    )


def scores(frame, **answers):
    return scores_of(comparisons_in(Table.of(frame, answers)), answers)
