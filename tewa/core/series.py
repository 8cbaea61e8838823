"""polars columns of features, and columns as numpy arrays."""

import numpy as np
import polars as pl
from numpy.typing import NDArray

from tewa.core.arrays import Floats

# The type of a column of each kind of feature.
DTYPES = {"number": pl.Float64, "flag": pl.Boolean, "category": pl.String}


def floats(column: pl.Series) -> Floats:
    """NaN where it is null, or is not a number."""
    numbers = column.cast(pl.Float64, strict=False)
    # Filling first is five times as quick as leaving the nulls to `to_numpy`.
    return (numbers.fill_null(np.nan) if numbers.has_nulls() else numbers).to_numpy()


def coded(column: pl.Series) -> tuple[NDArray[np.unsignedinteger], list[str]]:
    """The column as text: its distinct words in order, and the narrowest codes that index them.

    Code i stands for word i - 1, and 0 for null.
    """
    if column.dtype != pl.Categorical:
        column = column.cast(pl.String)
        column = column.cast(pl.Enum(column.unique().drop_nulls().sort()))
    words = column.unique(maintain_order=True).drop_nulls().sort()
    held = words.to_physical().to_numpy()
    null = int(held.max(initial=0)) + 1
    codes = np.zeros(null + 1, np.min_scalar_type(len(words)))
    codes[held] = np.arange(1, len(words) + 1)
    return codes.take(column.to_physical().fill_null(null).to_numpy()), words.to_list()
