import numpy as np
import polars as pl
import pytest

from tewa.core.series import coded, floats


@pytest.mark.parametrize("count", [0, 3, 255, 256, 70_000])
@pytest.mark.parametrize("dtype", [pl.String, pl.Categorical])
def test_codes_give_the_text_back(count, dtype):
    words = [f"é{number}" for number in np.random.default_rng(0).permutation(count)]
    cells = [None, *words, None, *words[:2]]
    codes, found = coded(pl.Series(cells, dtype=dtype))
    assert found == sorted(words)
    assert np.array([None, *found], object)[codes].tolist() == cells


def test_what_is_not_a_number_is_nan():
    np.testing.assert_array_equal(floats(pl.Series(["1.5", None, "x"])), [1.5, np.nan, np.nan])
    np.testing.assert_array_equal(floats(pl.Series([True, None, False])), [1, np.nan, 0])
