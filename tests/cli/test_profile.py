import polars as pl

from tests.command import tewa
from tests.core.biometrics.making import gallery


def test_it_writes_a_row_per_subject_and_prints_the_figures(tmp_path):
    gallery(subjects=40, planted=3).write_csv(tmp_path / "scores.csv")
    printed = tewa("profile", tmp_path / "scores.csv", "--out", tmp_path / "out.csv")
    assert "40 subjects; 400 genuine and 1200 impostor comparisons" in printed.out
    assert "sheep 34, goats 3, wolves and lambs 3" in printed.out
    table = pl.read_csv(tmp_path / "out.csv")
    ends = ("", "_low", "_high")
    assert table.columns == [
        "subject",
        *(c + e for c in ("sheep", "goat", "wolf_lamb") for e in ends),
    ]
    assert table.filter(pl.col("goat") > 0.5)["subject"].to_list() == ["s0", "s1", "s2"]


def test_a_file_without_ids_is_refused_in_one_line(tmp_path):
    gallery().select("score").write_csv(tmp_path / "bare.csv")
    refusal = tewa("profile", tmp_path / "bare.csv", "--out", tmp_path / "out.csv").refusal
    assert refusal.startswith("tewa profile: bare.csv: the scores have no subject ids")
