"""What a list of evaluations says of each. Every part gives its own, and they are merged."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

import polars as pl

from tewa.core.analysis.ranking import ranked
from tewa.core.levels import level_of
from tewa.core.results.lens import Lens
from tewa.core.results.store import Results

_LEVELS = ("high", "medium", "low", "none")


def summary(results: Results) -> dict[str, Any]:
    """By the first knowledge base: how many targets peak at each level, and the highest."""
    peaks = Lens(results, results.slugs[0]).listing(None)
    # As text, because JSON has no infinite time before hit.
    top = peaks.drop_nulls("rank").head(1).with_columns(pl.col("tbh_s").cast(pl.String))
    return {"levels": Counter(map(level_of, peaks["threat"])), "top": top.drop("rank").to_dicts()}


def merged(parts: Sequence[Mapping[str, Any]]) -> dict[str, Any]:
    levels = {level: sum(part["levels"].get(level, 0) for part in parts) for level in _LEVELS}
    tops = pl.DataFrame([top for part in parts for top in part["top"]])
    if tops.is_empty():
        return {"levels": levels, "track": None, "threat": None, "level": "none"}
    top = ranked(tops.with_columns(pl.col("tbh_s").cast(pl.Float32))).row(0, named=True)
    threat = round(top["threat"], 6)
    return {"levels": levels, "track": top["track"], "threat": threat, "level": level_of(threat)}
