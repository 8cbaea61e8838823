import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from tewa.core.analysis.events import crossings, leaders


def test_crossings_stay_within_a_leg():
    threat = np.array([0.1, 0.7, 0.9, 0.69, 0.8, 0.8, np.nan, 0.2], np.float32)
    entered, left = crossings(threat, np.array([0, 5]))
    assert entered.tolist() == [1, 4, 5]
    assert left.tolist() == [3, 6]


@given(st.integers(0, 10_000))
def test_leaders_agree_with_ranking_every_moment(seed):
    random = np.random.default_rng(seed)
    gap = 6.0
    lengths = random.integers(1, 25, random.integers(1, 7))
    track = np.repeat(np.arange(len(lengths)), lengths)
    times = np.concatenate([np.cumsum(random.integers(1, 9, n)) for n in lengths]).astype(float)
    threat = random.choice([0, 0.2, 0.5, 0.9, np.nan], len(times))
    tie = random.permutation(len(times))
    legs = np.flatnonzero((np.diff(track, prepend=-1) != 0) | (np.diff(times, prepend=0) > gap))

    moments, heads = leaders(
        times, threat, legs, gap, lambda rows: np.lexsort((tie[rows], -threat[rows]))
    )

    for moment in np.arange(0, times.max() + 0.1, 0.5):
        latest = {track[row]: row for row in np.flatnonzero(times <= moment)}
        listed = [r for r in latest.values() if moment - times[r] <= gap and threat[r] >= 0]
        expected = min(listed, key=lambda row: (-threat[row], tie[row]), default=-1)
        assert [-1, *heads[moments <= moment]][-1] == expected
