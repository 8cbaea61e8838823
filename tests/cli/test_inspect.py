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
