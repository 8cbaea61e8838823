import polars as pl
import pytest

from tests.command import tewa

SMALL = ("--seed", 4, "--targets", 30, "--interval", 10, "--asset-count", 2)


def test_an_exercise_is_judged_the_same_from_its_files_as_when_generated(tmp_path):
    tracks, assets = tmp_path / "drill.csv", tmp_path / "drill-assets.csv"
    assert "30 targets" in tewa("simulate", *SMALL, "--out", tracks).out
    assert pl.read_csv(assets)["name"].to_list() == ["Airport", "Harbour"]
    generated = tewa("quality", *SMALL, "--kb", "standard", "--kb", "liang").out
    read = tewa("quality", tracks, "--assets", assets, "--kb", "standard", "--kb", "liang").out
    assert generated == read
    rows = [line.split("|")[1].strip() for line in read.splitlines() if line.startswith("|")]
    assert rows[2:5] == ["standard", "standard.raw", "liang"]


def test_a_demo_can_be_written_and_scored(tmp_path):
    tracks, assets = tmp_path / "paper.parquet", tmp_path / "asset.csv"
    tewa("simulate", "--demo", "johansson-falkman", "--out", tracks, "--assets-out", assets)
    assert "Fighter" in tewa("score", tracks, "--assets", assets).out


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--targets", 0], "--targets: Input should be greater than or equal to 1"),
        (["--interval", "nan"], "--interval"),
        (["--missing", 0.9, "--wrong", 0.2], "add up to more than 1"),
        (["--demo", "mei", "--seed", 1], "takes none of an exercise's options"),
    ],
)
def test_faulty_options_are_refused_and_nothing_is_written(tmp_path, options, cause):
    assert cause in tewa("simulate", *options, "--out", tmp_path / "drill.csv").refusal
    assert not list(tmp_path.iterdir())


def test_quality_needs_assets_and_a_truth(tmp_path):
    tracks, assets = tmp_path / "plain.csv", tmp_path / "assets.csv"
    tracks.write_text("time,x_m,y_m\n0,100,0\n1,90,0\n")
    assets.write_text("name,x_m,y_m\nOrigin,0,0\n")
    assert "--assets" in tewa("quality", tracks).refusal
    assert (
        "plain.csv: there is no truth column" in tewa("quality", tracks, "--assets", assets).refusal
    )
