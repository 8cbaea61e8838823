from math import inf, nan

import numpy as np
import polars as pl

from tewa.core.analysis.ranking import most_threatened, peaks, ranked
from tewa.core.scoring import Scored
from tewa.core.tracks.base import Asset

ASSETS = [
    Asset("Minor", x_m=0, y_m=0, priority=0.5),
    Asset("Major", x_m=9, y_m=0),
    Asset("Other", x_m=5, y_m=0),
]


def test_unscored_first_then_threat_priority_time_and_id():
    expected = [
        (None, "unscored", None, 1.0, None),
        (1, "highest", 0.9, 0.1, inf),
        (2, "sooner", 0.5, 1.0, 10.0),
        (3, "a", 0.5, 1.0, 20.0),
        (4, "b", 0.5 + 1e-15, 1.0, 20.0),
        (5, "unknown time", 0.5, 1.0, None),
        (6, "minor asset", 0.5, 0.5, 1.0),
        (7, "zero", 0.0, 1.0, 1.0),
    ]
    frame = pl.DataFrame(
        expected[::-1], ["rank", "track", "threat", "priority", "tbh_s"], orient="row"
    )
    assert ranked(frame.drop("rank")).rows() == expected


def test_the_most_threatened_asset():
    threat = np.array(
        [[0.9, 0.5, 0.5, 0.0, nan], [0.1, 0.5, 0.5, nan, nan], [0.1, 0.1, 0.5, nan, nan]]
    )
    tbh = np.array([[1.0] * 5, [9.0] * 5, [5.0] * 5])
    assert most_threatened(threat, tbh, ASSETS).tolist() == [0, 1, 2, 0, 2]


def test_a_peak_is_the_first_highest_report():
    reports = pl.DataFrame(
        {"track": list("AAABB"), "time": [0.0, 1, 2, 0, 1], "x_m": 0.0, "y_m": 0.0}
    )
    threat = np.array([[nan, 0.2, 0.8, nan, nan], [0.1, 0.8, 0.3, nan, nan]])
    found = peaks(Scored(reports, {"kb": threat}), "kb", ASSETS[:2])
    assert found.select("track", "time", "asset", "threat").rows() == [
        ("A", 1, 1, 0.8),
        ("B", 0, 1, None),
    ]
