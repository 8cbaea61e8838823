import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import ValidationError
from pyproj import Geod

from tewa.core.tracks.simulator.flights import Plan, fly


def flown(*points, interval_s=1, **flight):
    waypoints = [
        dict(zip(("x_m", "y_m", "altitude_m", "speed_mps"), p, strict=True)) for p in points
    ]
    flights = [{"track": "A", "waypoints": waypoints, **flight}]
    return fly(Plan(flights=flights, interval_s=interval_s))


def turn_rates(table):
    return np.abs(np.diff(np.unwrap(table["course_deg"], period=360))) / np.diff(table["time"])


def test_a_straight_leg_is_flown_at_its_speed_and_climbs_evenly():
    table = flown((0, 0, 1000, 200), (20_000, 0, 2000, 200), start_s=30, interval_s=5)
    assert table.row(10, named=True) == {
        **{"time": 80, "track": "A", "x_m": 10_000, "y_m": 0, "altitude_m": 1500},
        **{"speed_mps": 200, "course_deg": 90, "climb_mps": 10},
    }


def test_an_airliner_turns_gently_and_a_fighter_hard():
    corner = [(0, 0, 9000, 225), (40_000, 0, 9000, 225), (40_000, 40_000, 9000, 225)]
    assert turn_rates(flown(*corner, type="airliner")).max() == pytest.approx(1.15, abs=0.1)
    assert turn_rates(flown(*corner, type="fighter")).max() == pytest.approx(11.5, abs=0.1)


def test_a_new_speed_is_gained_gradually_from_its_waypoint_on():
    table = flown((0, 0, 0, 200), (10_000, 0, 0, 400), (40_000, 0, 0, 400), type="fighter")
    assert table.filter(pl.col("x_m") < 9500)["speed_mps"].max() == 200
    assert table["speed_mps"].diff().max() == 10
    assert table["speed_mps"][-1] == 400


places = st.tuples(st.integers(-15, 15), st.integers(-15, 15))


@settings(max_examples=15, deadline=None)
@given(st.lists(places, min_size=2, max_size=4, unique=True), st.sampled_from([0, 60]))
def test_any_route_ends_on_its_last_waypoint_however_tight_its_corners(route, weave_deg):
    table = flown(
        *[(x * 1e3, y * 1e3, 0, 250) for x, y in route], type="airliner", weave_deg=weave_deg
    )
    end = table.row(-1, named=True)
    assert np.hypot(end["x_m"] - route[-1][0] * 1e3, end["y_m"] - route[-1][1] * 1e3) < 400


def test_a_weave_swings_about_the_line():
    table = flown((0, 0, 0, 250), (90_000, 0, 0, 250), type="fighter", weave_deg=40)
    assert table["course_deg"].min() == pytest.approx(50, abs=5)
    assert table["course_deg"].max() == pytest.approx(130, abs=5)


def test_a_cue_holds_from_its_time_until_the_next():
    cues = [
        {"cue": "jamming", "value": None, "at_s": 8},
        {"cue": "jamming", "value": "yes", "at_s": 4},
        {"cue": "type", "value": "Fighter:1|bomber:3", "at_s": 6},
    ]
    table = flown((0, 0, 0, 100), (1100, 0, 0, 100), type="bomber", cues=cues, interval_s=2)
    assert table["jamming"].to_list() == [None, None, True, True, None, None]
    assert table["type"].to_list() == ["bomber"] * 3 + ["fighter:0.25|bomber:0.75"] * 3


@pytest.mark.parametrize(("lat", "lon", "to_lon"), [(47, 8, 10), (70, 179, -177)])
def test_on_the_globe_speed_and_course_agree_with_the_positions(lat, lon, to_lon):
    waypoints = [{"lat": lat, "lon": x, "altitude_m": 0, "speed_mps": 250} for x in (lon, to_lon)]
    table = fly(Plan(flights=[{"track": "A", "waypoints": waypoints}]))
    lons, lats = table["lon"].to_numpy(), table["lat"].to_numpy()
    course, _, step = Geod(ellps="WGS84").inv(lons[:-1], lats[:-1], lons[1:], lats[1:])
    assert step == pytest.approx(250, abs=0.5)
    assert course == pytest.approx(table["course_deg"].to_numpy()[:-1], abs=0.15)
    assert lons[-1] == pytest.approx(to_lon, abs=0.02)


@pytest.mark.parametrize(
    ("flight", "cause"),
    [
        ({"type": "zeppelin"}, "a type is one of"),
        ({"cues": [{"cue": "truth", "value": 1}]}, "a cue is one of"),
        ({"cues": [{"cue": "iff", "value": "maybe"}]}, "not yes or no"),
        ({"cues": [{"cue": "raid_size", "value": -1}]}, "not a count"),
        ({"cues": [{"cue": "identity", "value": "pirate"}]}, "not one of"),
    ],
)
def test_a_faulty_flight_is_refused_with_the_cause(flight, cause):
    with pytest.raises(ValidationError, match=cause):
        flown((0, 0, 0, 100), (1000, 0, 0, 100), **flight)


def test_a_flight_that_goes_nowhere_or_takes_days_is_refused():
    with pytest.raises(ValidationError, match="where the one before it is"):
        flown((0, 0, 0, 100), (0, 0, 500, 100))
    with pytest.raises(ValidationError, match="would last 900,000 s"):
        flown((0, 0, 0, 1), (900_000, 0, 0, 1))
