"""Real recordings and known cases, where they lie beside the checkout."""

import gzip
import json

import polars as pl
import pytest
from pytest import approx

from tests.reference import reference
from tewa.core.tables.times import parse_moment
from tewa.core.tracks.read import read_tracks, tracks_from_frame

NOISY = "traffic_noisy_time_issue.json.gz"


@pytest.mark.parametrize(
    "name",
    [
        "basestation_record_AFR.sbs",
        "dcs_free_flight.txt.acmi",
        "dcs_free_flight.zip.acmi",
        "opensky_edw24.parquet",
        "opensky_uk_stonesoup.csv",
        "stonesoup_uav_rot.csv",
        "trace_full_ac671b.json",
        NOISY,
        "traffic_switzerland_cut.json.gz",
    ],
)
def test_a_real_recording_agrees_with_its_facts(name):
    facts = json.loads(reference("tracks/facts.json").read_text())[name]
    result = read_tracks(reference(f"tracks/{name}"))
    summary, aside = result.summary(), result.files[0].set_aside
    assert (summary["rows"], summary["tracks"]) == (facts["rows"], facts["tracks"])
    assert summary["rows"] == summary["reports"] + sum(aside.values())
    assert aside.get("no_position", 0) + aside.get("merged", 0) == facts["no_position"]
    assert summary["max_altitude_m"] == approx(facts["max_alt_m"], abs=0.1)
    for end in ("first", "last"):
        assert parse_moment(summary[end]) == approx(parse_moment(facts[end]), abs=31)
    for axis in ("lat", "lon"):
        column = result.tracks.reports[axis]
        assert [column.min(), column.max()] == approx(facts[f"{axis}_range"], abs=0.01)


def test_the_noisy_flight_without_its_speed_and_course():
    frame = pl.read_json(gzip.decompress(reference(f"tracks/{NOISY}").read_bytes()))
    reports = tracks_from_frame(frame.drop("groundspeed", "track")).tracks.reports
    assert reports.n_unique(["lat", "lon"]) >= 0.99 * 6406
    assert reports["speed_mps"].max() <= 300
    told = frame.select(time=pl.col("timestamp") / 1000, told=pl.col("groundspeed") * 1852 / 3600)
    both = reports.join(told, on="time")
    assert ((both["speed_mps"] / both["told"] - 1).abs() <= 0.1).sum() >= 0.98 * both.height
    steps = reports.drop_nulls("altitude_m").select(pl.col("time", "altitude_m").diff().abs())
    assert steps.filter(pl.col("time") <= 2)["altitude_m"].max() <= 300


@pytest.mark.parametrize(
    ("name", "set_aside", "last"),
    [
        ("stale.csv", {"stale": 1}, {"track": "4e1234", "altitude_m": None}),
        ("dateline.csv", {}, {"speed_mps": 250, "course_deg": 90}),
        ("jump.csv", {"jump": 1}, {"track": "glitch", "speed_mps": 200}),
        ("one-flight.csv", {}, {"altitude_m": 10668, "speed_mps": 231.5}),
        ("spreadsheet.csv", {}, {"altitude_m": 10668, "speed_mps": 231.5}),
        ("merged.sbs", {"merged": 2}, {"track": "0A001D", "label": "TST100", "speed_mps": 231.5}),
        ("offsets.acmi", {}, {"lat": 47.25, "lon": 8.53, "label": "One, lead"}),
        ("decimal-commas.acmi", {}, {"lat": 47.25, "lon": 8.5}),
        ("cut-short.acmi", {"unreadable": 1}, {"lon": 8.53}),
    ],
)
def test_a_known_case(name, set_aside, last):
    result = read_tracks(reference(f"cases/{name}"))
    assert result.files[0].set_aside == set_aside
    assert result.tracks.reports[list(last)].row(-1, named=True) == approx(
        last, abs=0.5 if name == "dateline.csv" else 1e-6
    )
