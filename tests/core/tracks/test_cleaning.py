import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pyproj import Geod
from pytest import approx

from tewa.core.tracks import cleaning
from tewa.core.tracks.read import tracks_from_frame


def cleaned(x, step_s=5, **columns):
    """One track along the x axis: its reports, and the index and reason of each row set aside."""
    columns.setdefault("time", [step_s * n for n in range(len(x))])
    frame = pl.DataFrame({"track": "A", "x_m": x, "y_m": 0, **columns}, strict=False)
    result = tracks_from_frame(frame)
    aside = {line - 1: reason for line, reason in result.set_aside["line", "reason"].rows()}
    return result.tracks.reports, aside


def line(speed, count=12, step_s=5):
    return [float(speed * step_s * n) for n in range(count)]


@pytest.mark.parametrize("speed", [0, 3, 200, 1600, 6000])
def test_a_jump_is_judged_by_the_tracks_own_motion(speed):
    x = line(speed)
    assert cleaned(x)[1] == {}
    x[5] += 5000 + 30 * speed
    reports, aside = cleaned(x)
    assert aside == {5: "jump"}
    assert reports["speed_mps"][1:].to_list() == approx([speed] * 10)


def test_a_burst_of_jumps_that_agree_is_still_set_aside():
    x = [at + 80_000 * (n in (4, 5, 6)) for n, at in enumerate(line(200))]
    assert cleaned(x)[1] == {4: "jump", 5: "jump", 6: "jump"}


def test_a_track_that_stays_elsewhere_restarts_with_nothing_derived_across():
    reports, aside = cleaned([at + 80_000 * (n >= 4) for n, at in enumerate(line(200))])
    assert list(aside) == [4, 5, 6]
    assert reports["speed_mps"].to_list() == [None, 200, 200, 200, None, 200, 200, 200, 200]


@pytest.mark.parametrize("bad", [0, 1])
@pytest.mark.parametrize("given_speed", [None, 200.0])
def test_a_track_recovers_from_a_bad_start(bad, given_speed):
    x = line(200)
    x[bad] = 300_000
    reports, aside = cleaned(x, speed_mps=given_speed)
    assert set(aside) <= {1}
    assert reports.filter(pl.col("time") >= 10)["speed_mps"].to_list() == [200] * 10


def test_hard_manoeuvres_are_real():
    launch = [0.0] * 4 + [150.0 * n * n for n in range(1, 9)]
    reversal = line(300, 6) + line(300, 5)[::-1]
    stop = line(40, 5) + [800.0] * 10
    assert cleaned(launch, 1)[1] == cleaned(reversal)[1] == cleaned(stop)[1] == {}


def test_a_repeated_position_is_stale_only_for_a_moving_target():
    x = [0, 1000, 2000, 3000, 3000, 3000, 6000]
    assert cleaned(x, speed_mps=200)[1] == cleaned(x)[1] == {4: "stale", 5: "stale"}
    reports, aside = cleaned([7.0] * 5)
    assert aside == {}
    assert reports["speed_mps", "course_deg"].row(-1) == (0, None)


def test_a_position_time_that_has_not_advanced_is_stale():
    reports, aside = cleaned(line(1, 4), lastposupdate=[0, 4, 4, 14])
    assert (aside, reports["time"].to_list()) == ({2: "stale"}, [0, 4, 14])


def test_of_rows_at_one_time_the_fullest_that_fits_the_track_is_kept():
    _, aside = cleaned(
        [0, 1000, -70_000, 2000, 2000, 3000],
        time=[0, 5, 10, 10, 10, 15],
        altitude_m=[9, 9, 9, None, 9, 9],
    )
    assert aside == {2: "duplicate", 3: "duplicate"}


def test_an_altitude_spike_is_blanked_and_a_dive_is_not():
    reports, aside = cleaned(line(200, 6, 1), 1, altitude_m=[900, 910, 920, 11000, 940, 950])
    assert aside == {}
    assert reports["altitude_m"].to_list() == [900, 910, 920, None, 940, 950]
    assert reports["climb_mps"].to_list() == [0, 10, 10, 0, 10, 10]
    dive = [20_000 - 40 * n * n for n in range(12)]
    assert cleaned(line(200, 12, 1), 1, altitude_m=dive)[0]["altitude_m"].to_list() == dive


def test_nothing_is_derived_or_judged_across_a_gap():
    reports, aside = cleaned(
        [0, 1000, 2000, 9e6, 9e6 + 500], time=[0, 5, 10, 200, 205], altitude_m=[0, 0, 0, 9e3, 9e3]
    )
    assert aside == {}
    assert reports["speed_mps", "climb_mps"].rows()[3:] == [(None, 0), (100, 0)]


def test_a_smooth_track_shows_a_change_of_speed_at_once():
    x = np.cumsum([0] + [100] * 20 + [300] * 5)
    assert cleaned(x, 1)[0]["speed_mps"][19:].to_list() == [100, 100] + [300] * 5


def test_clock_jitter_is_smoothed_out_of_the_speed():
    true_time = np.arange(600) + np.random.default_rng(1).uniform(-0.45, 0.45, 600)
    reports, aside = cleaned(230 * true_time, 1)
    assert aside == {}
    assert ((reports["speed_mps"][20:] / 230 - 1).abs() < 0.1).all()


@given(st.floats(-89, 89), st.sampled_from([179.99, -179.99, 8.0]), st.floats(1, 359))
def test_derived_velocity_agrees_with_a_geodesic(lat, lon, course):
    to_lon, to_lat, back = Geod(ellps="WGS84").fwd(lon, lat, course, 2500)
    frame = pl.DataFrame({"time": [0, 10], "lat": [lat, to_lat], "lon": [lon, to_lon]})
    speed, derived = tracks_from_frame(frame).tracks.reports["speed_mps", "course_deg"].row(1)
    assert speed == approx(250, rel=1e-4)
    assert (derived - back) % 360 == approx(180, abs=0.01)


def messy(seed):
    """Four tracks with gaps, repeats, tied times, jumps, spikes and missing values."""
    random = np.random.default_rng(seed)
    size = (4, 60)

    def sometimes(share):
        return random.random(size) < share

    time = np.cumsum(random.choice([0, 1, 2, 10, 200], size, p=[0.1, 0.5, 0.2, 0.18, 0.02]), 1)
    flown = np.maximum.accumulate(np.where(sometimes(0.15), 0, time + random.random(size)), 1)
    columns = {
        "time": time,
        "track": np.indices(size)[0],
        "lat": 60 + sometimes(0.08) * 0.7,
        "lon": (flown * np.array([[0], [0.0005], [0.004], [0.02]])).round(5),
        "altitude_m": np.where(sometimes(0.1), np.nan, 3000 + time + sometimes(0.1) * 5000),
        "speed_mps": np.where(sometimes(0.7), np.nan, 100),
        "type": random.choice(["fighter", "bomber"], size),
    }
    return pl.DataFrame({name: values.ravel() for name, values in columns.items()})


@settings(max_examples=40)
@given(st.integers(0, 10**6), st.floats(0.02, 0.98))
def test_cutting_a_file_short_changes_no_earlier_report(seed, share):
    frame = messy(seed)
    earlier = pl.col("time") <= frame["time"].quantile(share)
    whole = tracks_from_frame(frame).tracks.reports
    assert tracks_from_frame(frame.filter(earlier)).tracks.reports.equals(whole.filter(earlier))


@settings(max_examples=40)
@given(st.integers(0, 10**6))
def test_row_order_and_the_size_of_pieces_change_nothing(seed):
    frame = messy(seed)
    expected = tracks_from_frame(frame)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(cleaning, "PIECE_ROWS", 50)
        shuffled = tracks_from_frame(frame.sample(fraction=1, shuffle=True, seed=seed))
    assert shuffled.tracks.reports.equals(expected.tracks.reports)
    assert shuffled.files[0].set_aside == expected.files[0].set_aside


@pytest.mark.parametrize("bad", [0, 1])
def test_a_bad_altitude_at_the_start_gives_no_wild_climb(bad):
    altitudes = [11_000 if n == bad else 3000 for n in range(6)]
    reports, _ = cleaned(line(200, 6, 1), 1, altitude_m=altitudes)
    assert reports["altitude_m"][1:].to_list() == [None] + [3000] * 4
    assert reports["climb_mps"].to_list() == [0] * 6


def test_a_steep_ballistic_climb_is_real():
    altitudes = line(3000, 6)
    assert cleaned(line(1000, 6), altitude_m=altitudes)[0]["altitude_m"].to_list() == altitudes


def test_a_noisy_turn_is_followed():
    time, rate = np.arange(200) * 5.0, np.radians(6)
    east, north = np.random.default_rng(1).normal(0, 50, (2, 200))
    x, y = 250 / rate * np.sin(rate * time) + east, 250 / rate * np.cos(rate * time) + north
    reports = tracks_from_frame(pl.DataFrame({"time": time, "x_m": x, "y_m": y})).tracks.reports
    lag = (90 + 6 * time - reports["course_deg"].to_numpy() + 180) % 360 - 180
    # Half of one step's 30° is the least that positions alone allow.
    assert np.nanmedian(lag) == approx(15, abs=2)
    assert reports["speed_mps"].median() == approx(250, rel=0.02)
