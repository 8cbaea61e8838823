import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from tewa.core.analysis.thinning import thin


def test_a_short_curve_is_kept_whole():
    assert thin(np.arange(5.0), np.zeros(5), 10).tolist() == [0, 1, 2, 3, 4]


@given(st.integers(0, 10_000), st.integers(5, 200), st.booleans())
def test_thinning_keeps_the_ends_the_extremes_and_the_budget(seed, points, holes):
    random = np.random.default_rng(seed)
    times = np.cumsum(random.exponential(1, 3000) ** 3 + 1e-3)
    values = random.random(3000).astype(np.float32)
    if holes:
        values[random.integers(0, 3000, 5)] = np.nan
    rows = thin(times, values, points)
    assert len(rows) <= points
    assert (np.diff(rows) > 0).all()
    assert {0, 2999, np.nanargmax(values), np.nanargmin(values)} <= set(rows)
    assert np.isnan(values[rows]).any() == holes


def test_every_lone_spike_survives():
    values = np.full(100_000, 0.1)
    spikes = np.arange(500, 100_000, 1000)
    values[spikes] = np.linspace(0.2, 0.9, len(spikes))
    assert set(spikes) <= set(thin(np.arange(100_000.0), values, 400))
