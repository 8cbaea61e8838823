from math import inf, nan

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pyproj import Geod

from tewa.core.features.catalogue import GEOMETRY
from tewa.core.features.geometry import east_north
from tewa.core.features.reports import ReportFeatures
from tewa.core.tracks.base import Asset

WGS84 = Geod(ellps="WGS84")
ORIGIN = Asset("Origin", x_m=0, y_m=0, radius_m=2000)


def features_of(asset=ORIGIN, **report):
    frame = pl.DataFrame([report], schema=dict.fromkeys(report, pl.Float64))
    features = ReportFeatures(frame, [asset])
    return {name: features.number(name).item() for name in GEOMETRY}


def assert_has(features, **expected):
    assert {name: features[name] for name in expected} == pytest.approx(
        expected, nan_ok=True, abs=1e-3
    )


def test_an_approaching_target():
    assert_has(
        features_of(x_m=-12_000, y_m=3000, altitude_m=4000, speed_mps=200, course_deg=90),
        distance_m=13_000,
        range_rate_mps=-200 * 12 / 13,
        off_angle_deg=np.degrees(np.arctan(5 / 12)),
        range_to_cpa_m=12_000,
        range_at_cpa_m=5000,
        tcpa_s=60,
        cpa_iuot_s=25,
        tbh_s=85,
        time_to_area_s=(np.hypot(12_000, 3000) - 2000) / 200,
    )


@pytest.mark.parametrize(("course", "rate"), [(270, 200), (0, 0), (180, 0), (360, 0)])
def test_a_target_that_leaves_or_is_exactly_abeam_never_hits(course, rate):
    assert_has(
        features_of(x_m=-12_000, y_m=0, speed_mps=200, course_deg=course),
        range_rate_mps=rate,
        range_to_cpa_m=0,
        range_at_cpa_m=12_000,
        tcpa_s=inf,
        cpa_iuot_s=inf,
        tbh_s=inf,
        time_to_area_s=50,
    )


def test_a_dive_counts_as_approach():
    diving = features_of(x_m=0, y_m=0, altitude_m=3000, speed_mps=0, climb_mps=-100)
    assert_has(diving, tbh_s=30, off_angle_deg=0, range_rate_mps=-100, time_to_area_s=0)


def test_a_still_target_has_no_off_angle_and_needs_no_course():
    still = features_of(x_m=3000, y_m=4000, speed_mps=0)
    assert_has(still, off_angle_deg=nan, range_rate_mps=0, tbh_s=inf, time_to_area_s=inf)


def test_without_velocity_all_but_the_distance_is_unknown():
    features = features_of(x_m=3000, y_m=4000)
    assert features.pop("distance_m") == 5000
    assert np.isnan(list(features.values())).all()


def test_an_unknown_altitude_is_the_assets_own():
    assert_has(
        features_of(Asset("Peak", x_m=0, y_m=0, altitude_m=3000), x_m=4000, y_m=0), distance_m=4000
    )


def test_a_target_on_top_of_the_asset():
    asset = Asset("Field", lat=51.47, lon=-0.4543)
    on_top = features_of(asset, lat=51.47, lon=-0.4543, speed_mps=80, course_deg=270)
    assert_has(on_top, distance_m=0, range_rate_mps=0, tbh_s=inf, time_to_area_s=0)


@given(
    lat=st.floats(-89.999, 89.999),
    lon=st.floats(-180, 180),
    bearing=st.floats(0, 360),
    distance=st.floats(1, 500_000),
    turn=st.floats(0, 180),
)
def test_distance_and_bearing_agree_with_the_geodesic(lat, lon, bearing, distance, turn):
    to_lon, to_lat, _ = WGS84.fwd(lon, lat, bearing, distance)
    asset = Asset("A", lat=to_lat, lon=to_lon)
    found = features_of(asset, lat=lat, lon=lon, speed_mps=100, course_deg=bearing + turn)
    assert found["distance_m"] == pytest.approx(distance, rel=1e-5)
    assert found["off_angle_deg"] == pytest.approx(turn, abs=0.01)

    east, north = east_north(lat, lon, to_lat, to_lon)
    expected = distance * np.sin(np.radians(bearing)), distance * np.cos(np.radians(bearing))
    assert (east, north) == pytest.approx(expected, abs=distance * 1e-4)


def test_the_far_side_of_the_earth_is_far():
    far = features_of(Asset("A", lat=-40, lon=170), lat=50, lon=0)["distance_m"]
    assert far == pytest.approx(WGS84.inv(0, 50, 170, -40)[2], rel=0.02)
