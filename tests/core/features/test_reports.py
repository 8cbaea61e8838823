import polars as pl
import pytest

from tewa.core.features.reports import ReportFeatures
from tewa.core.tracks.base import Asset


@pytest.mark.parametrize("dtype", [pl.Int64, pl.Float64])
def test_a_column_of_numbers_is_read_as_levels_with_blanks_unknown(dtype):
    reports = pl.DataFrame([pl.Series("squawk", [7700, None, 1200, 7700, None], dtype)])
    category = ReportFeatures(reports, [Asset("Port", x_m=0, y_m=0)]).category("column:squawk")
    found = [category.distributions[code] for code in category.codes[0]]
    assert found == [{"7700": 1}, {}, {"1200": 1}, {"7700": 1}, {}]
