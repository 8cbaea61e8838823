import json

import polars as pl
import pytest

from tests.command import tewa


@pytest.fixture
def tracks(tmp_path):
    path = tmp_path / "tracks.csv"
    path.write_text("time,track,x_m,y_m\n0,A,0,0\n1,A,100,0\n")
    return path


def test_the_rows_set_aside_cannot_replace_the_cleaned_reports(tracks, tmp_path):
    out = tmp_path / "out.csv"
    assert "a file each" in tewa("inspect", tracks, "--out", out, "--set-aside", out).refusal
    assert not out.exists()


@pytest.mark.parametrize("text", ["[" * 100_000, "9" * 5000], ids=["nested", "long number"])
def test_saved_options_that_cannot_be_parsed_are_named(tracks, tmp_path, text):
    saved = tmp_path / "saved.json"
    saved.write_text(text)
    assert "saved.json: not valid JSON" in tewa("inspect", tracks, "--read-options", saved).refusal


def test_a_question_names_the_option_and_then_takes_it(tracks, tmp_path):
    tracks.write_text("time,id,lat,lon,height\n1600000000,A,1,2,1000\n1600000001,A,,,\n")
    assert "--altitude-unit m|ft" in tewa("inspect", tracks).refusal
    answered = tewa("inspect", tracks, "--altitude-unit", "FT", "--set-aside", tmp_path / "a.csv")
    expected = {"format": "csv", "rows": 2, "reports": 1, "tracks": 1, "max_altitude_m": 304.8}
    expected |= {"set_aside": {"no_position": 1}, "first": "2020-09-13T12:26:40Z"}
    assert json.loads(answered.out).items() >= expected.items()
    assert pl.read_csv(tmp_path / "a.csv")["line"].to_list() == [3]
    (saved := tmp_path / "saved.json").write_text('{"answers": {"altitude_unit": "ft"}}')
    assert tewa("inspect", tracks, "--read-options", saved).out == answered.out
