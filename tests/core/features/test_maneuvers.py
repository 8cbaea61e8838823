import numpy as np
import polars as pl

from tewa.core.features.maneuvers import with_maneuvers
from tewa.core.tracks.base import Tracks


def counts(course, time=None, speed=200.0, track="A", **columns):
    time = np.arange(len(course), dtype=float) if time is None else time
    reports = pl.DataFrame({"time": time, "course_deg": np.asarray(course, float) % 360, **columns})
    reports = reports.with_columns(
        track=track if isinstance(track, pl.Series) else pl.lit(track), speed_mps=speed
    )
    return with_maneuvers(Tracks(reports)).reports["maneuvers"].to_list()


def turning(*stretches):
    """Courses a second apart, from (seconds, degrees a second)."""
    return np.cumsum([rate for seconds, rate in stretches for _ in range(seconds)])


def test_unknown_until_there_is_a_history_and_then_none_in_straight_flight():
    assert counts([359, 1] * 10) == [None] * 8 + [0] * 12


def test_each_turn_counts_once_and_is_forgotten():
    found = counts(turning((20, 0), (30, 6), (20, 0), (15, -6), (150, 0)))
    assert (found[19], found[49], found[69], found[84], found[160], found[-1]) == (0, 1, 1, 2, 1, 0)


def test_a_turn_that_wavers_about_the_threshold_is_one_turn():
    assert max(counts(turning((10, 0), *[(10, 2.5), (10, 1.5)] * 4))[8:]) == 1


def test_taxiing_is_not_manoeuvring():
    assert counts(turning((20, 0), (20, 9)), speed=8.0)[-1] == 0


def test_nothing_is_counted_across_a_gap_or_another_track():
    assert counts([0, 0, 90, 90], time=[0.0, 10, 400, 410]) == [None, 0, None, 0]
    assert counts([0, 90, 0, 0], time=[0.0, 10, 20, 30], track=pl.Series(list("AABB"))) == [
        None,
        1,
        None,
        0,
    ]


def test_a_given_count_is_kept():
    assert counts([0, 0, 0], time=[0.0, 10, 20], maneuvers=[None, 4, None]) == [None, 4, 0]
