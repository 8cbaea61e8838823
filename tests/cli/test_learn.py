import json
import re

import polars as pl
import pytest

from tests.command import tewa
from tests.core.learning.making import sightings

LABEL = ("--label", "verdict", "--positive", "hostile")


@pytest.fixture(autouse=True)
def _rows(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    sightings(600).write_csv("rows.csv")


@pytest.mark.parametrize("method", [(), ("--as-published",)])
def test_it_predicts_what_it_prints_even_outside_the_training_range(method):
    printed = tewa("learn", "rows.csv", *LABEL, *method, "--out", "My rules.json")
    assert "'sighting_id' looks like an id" in printed.err
    rules = re.findall(r"(\d+)\. .*: (\w+)\n.*p = ([\d.]+), 95% margin ([\d.]+) to", printed.out)
    far = sightings(200, seed=1).with_columns(pl.col("speed_mps") * 50 - 9000).drop("verdict")
    far.write_csv("new.csv")
    assert tewa("predict", "My rules.json", "new.csv", "--out", "scored.csv").refusal is None
    scored = pl.read_csv("scored.csv")
    assert (scored.columns, len(scored)) == (["probability", "low", "high", "rule"], 200)
    for probability, low, high, rule in scored.rows():
        _, outcome, *stated = rules[rule - 1]
        own = (probability, low) if outcome == "hostile" else (1 - probability, 1 - high)
        assert own == pytest.approx(list(map(float, stated)), abs=1e-4)


def test_a_learned_list_scores_tracks_as_it_scores_tables(tmp_path):
    assert "accuracy 0.9" in tewa("learn", "rows.csv", *LABEL, "--validate", "--out", "kb.json").out
    assert json.loads((tmp_path / "kb.json").read_text())["slug"] == "kb"
    tracks = sightings(50, seed=1).with_columns(track="sighting_id", time=0, x_m=9000, y_m=0)
    tracks.write_csv("tracks.csv")
    (tmp_path / "assets.csv").write_text("name,x_m,y_m\nPort,0,0\n")
    tewa("score", "tracks.csv", "--assets", "assets.csv", "--kb", "kb.json", "--out", "a.csv")
    tewa("predict", "kb.json", "tracks.csv", "--out", "b.parquet")
    expected = pl.read_parquet("b.parquet")["probability"]
    assert expected.n_unique() > 2
    assert pl.read_csv("a.csv").sort("track")["kb"].to_list() == pytest.approx(expected, abs=1e-5)


def test_refusals_leave_the_input_whole(tmp_path):
    before = (tmp_path / "rows.csv").read_bytes()
    assert "overwrite an input" in tewa("learn", "rows.csv", *LABEL, "--out", "rows.csv").refusal
    assert (
        "confidence" in tewa("learn", "rows.csv", *LABEL, "--confidence", 95, "--out", "k").refusal
    )
    assert "not a rule list" in tewa("predict", "standard", "rows.csv", "--out", "b.csv").refusal
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [before]
