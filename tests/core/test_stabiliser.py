from itertools import pairwise

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from tewa.core.engines.stabiliser import held_since, stabilise


@given(st.integers(0, 2**32), st.floats(1, 600))
def test_agrees_with_the_definition(seed, release_s):
    rng = np.random.default_rng(seed)
    raw = np.where(rng.random((2, 30)) < 0.2, np.nan, rng.random((2, 30)))
    time = 1.7e9 + np.cumsum(rng.random(30) * 20)
    bounds = np.unique([0, *rng.integers(30, size=4), 30])
    expected = raw.copy()
    for start, stop in pairwise(bounds):
        for now in range(start, stop):
            earlier = raw[:, start : now + 1] - (time[now] - time[start : now + 1]) / release_s
            expected[:, now] = np.maximum(raw[:, now], np.fmax.reduce(earlier, axis=1))
    np.testing.assert_allclose(stabilise(raw, time, bounds, release_s), expected, atol=1e-8)


def test_a_rise_shows_at_once_and_a_fall_is_held():
    raw, time = np.array([0.2, 0.9, 0.1, 0.1, 0.75]), np.arange(5) * 10.0
    (value,) = stabilise(raw[np.newaxis], time, np.array([0, 5]), 100)
    np.testing.assert_allclose(value, [0.2, 0.9, 0.8, 0.7, 0.75], atol=1e-8)
    assert (value[1], value[4]) == (0.9, 0.75)
    assert held_since(raw[:4], value[:4], time[:4]) == 10
    assert held_since(raw, value, time) is None
