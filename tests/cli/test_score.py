import json
import re
import subprocess
import sys
from math import inf

import polars as pl
import pytest
from polars.testing import assert_frame_equal

import tewa as library
from tests.command import tewa
from tests.reference import reference
from tewa.core import scoring
from tewa.core.engines import shipped
from tewa.core.features.catalogue import FEATURES
from tewa.paths import RESOURCES

TRACKS = """time,track,x_m,y_m,altitude_m,speed_mps,course_deg,type,identity
2024-05-01T10:00:00Z,007,40000,0,9000,230,90,airliner,neutral
2024-05-01T10:00:00Z,=raider,-20000,0,300,300,90,fighter,hostile
2024-05-01T10:00:10Z,=raider,-17000,0,300,300,90,fighter,hostile
"""


@pytest.fixture
def files(tmp_path):
    (tmp_path / "tracks.csv").write_text(TRACKS)
    (tmp_path / "assets.csv").write_text("name,x_m,y_m\nPlant,0,0\nDepot,0,90000\n")
    return tmp_path / "tracks.csv", tmp_path / "assets.csv"


def score(files, *options):
    return tewa("score", files[0], "--assets", files[1], *options)


def test_prints_the_knowledge_base_and_the_ranked_targets(files):
    used, header, first, second = score(files).out.splitlines()
    assert used.startswith("Knowledge bases: standard")
    assert header.split()[:4] == ["rank", "track", "asset", "standard"]
    assert first.split()[:3] == ["1", "=raider", "Plant"]
    assert " high " in first
    assert second.split()[:2] == ["2", "007"]


def test_a_target_with_no_score_comes_first(files):
    first = score(files, "--kb", "mei-bayes").out.splitlines()[2]
    assert first.split()[:2] == ["-", "007"]
    assert "no score" in first


def test_the_file_and_the_python_function_agree(files, tmp_path, monkeypatch):
    monkeypatch.setattr(scoring, "PIECE_PAIRS", 1)
    options = ["--kb", "standard", "--kb", "benavoli", "--climate", "calm", "--features"]
    for name in ("scores.csv", "scores.parquet"):
        assert score(files, *options, "--out", tmp_path / name).refusal is None
    table = pl.read_parquet(tmp_path / "scores.parquet")
    assert table.columns[:6] == ["time", "track", "asset", "standard", "standard.raw", "benavoli"]
    assert table.columns[9:] == list(FEATURES)
    assert table.filter(asset="Plant", track="=raider")["tbh_s"].to_list() == pytest.approx(
        [67.67, 57.67], abs=0.01
    )
    assert_frame_equal(
        library.score(*files, ["standard", "benavoli"], climate="calm", features=True), table
    )

    text = pl.read_csv(tmp_path / "scores.csv")
    assert text["benavoli"].to_list() == table["benavoli"].to_list()
    assert set(text["track"]) == {"007", "'=raider"}
    assert set(text["time"]) == {"2024-05-01T10:00:00Z", "2024-05-01T10:00:10Z"}


def test_frames_give_what_files_give(files):
    import pandas as pd

    expected = library.score(*files)
    by_pandas = pd.read_csv(files[0], dtype={"track": str}, parse_dates=["time"]).set_index("time")
    assert_frame_equal(library.score(by_pandas, pd.read_csv(files[1])), expected)
    by_pandas.index = by_pandas.index.tz_localize(None).as_unit("s").rename(None)
    assert_frame_equal(library.score(by_pandas, files[1]), expected)
    assert_frame_equal(library.score(pl.read_csv(files[0]), pl.scan_csv(files[1])), expected)


def test_pandas_zones_categories_and_blanks_keep_their_meaning(files):
    import pandas as pd

    files[0].write_text(TRACKS.replace("9000,230,90,airliner", ",230,90,"))
    frame = pd.read_csv(files[0], dtype={"track": str}, parse_dates=["time"])
    frame["time"] = frame["time"].dt.tz_convert("Asia/Kolkata")
    for each in (frame, frame.convert_dtypes(), frame.astype({"type": "category"})):
        assert_frame_equal(library.score(each, files[1]), library.score(*files))


def test_an_exported_version_beside_the_shipped_one(files, tmp_path):
    edited = shipped("johansson-falkman")
    edited["nodes"][-1]["table"] = [[0.5, 0.5]] * 6
    (tmp_path / "edited.json").write_text(json.dumps(edited))
    table = library.score(*files, ["johansson-falkman", tmp_path / "edited.json"])
    assert table["johansson-falkman-2"].to_list() == pytest.approx([0.5] * 6)
    assert table["johansson-falkman"].max() > 0.7


def test_bad_input_is_one_message_and_leaves_no_file(files, tmp_path):
    tracks, assets = files
    assert "neither a file nor a shipped knowledge base" in score(files, "--kb", "best").refusal
    assert "would overwrite an input" in score(files, "--out", tracks).refusal
    assert "must end in .csv or .parquet" in score(files, "--out", tmp_path / "scores.doc").refusal
    assert "absent.csv" in score((tmp_path / "absent.csv", assets)).refusal
    assets.write_text("name,lat,lon\nPlant,47,8\n")
    assert "'Plant' has geographic" in score(files, "--out", tmp_path / "scores.parquet").refusal
    assert sorted(tmp_path.iterdir()) == [assets, tracks]


def test_the_longest_track_has_a_limit_of_its_own(files, monkeypatch):
    monkeypatch.setenv("TEWA_MAX_TRACK_SCORES", "4")
    assert library.score(*files).height == 6
    with pytest.raises(library.InputError, match="4 scores for one track"):
        library.score(*files, ["standard", "liang"])


def test_scoring_starts_none_of_the_heavy_libraries(files):
    heavy = "{'django', 'pgmpy', 'pandas', 'scipy', 'sklearn'}"
    program = f"import sys, tewa; tewa.score(*sys.argv[1:]); print({heavy} & set(sys.modules))"
    done = subprocess.run([sys.executable, "-c", program, *files], capture_output=True, text=True)
    assert done.stdout == "set()\n", done.stderr


def test_the_reference_geometry():
    table = library.score(
        reference("cases/geometry.csv"), reference("cases/origin.csv"), features=True
    )
    rows = {row["track"]: row for row in table.iter_rows(named=True)}
    expected = {
        "inbound": {
            "distance_m": 30413.8,
            "range_at_cpa_m": 5000,
            "tcpa_s": 120,
            "cpa_iuot_s": 20,
            "tbh_s": 140,
        },
        "outbound": {"range_at_cpa_m": 30413.8, "tbh_s": inf},
        "hovering": {"distance_m": 5000, "tbh_s": inf},
        "no-velocity": {"distance_m": 10000, "tbh_s": None},
    }
    for track, values in expected.items():
        assert {name: rows[track][name] for name in values} == pytest.approx(values, abs=0.05)
        assert 0 < rows[track]["standard"] < 1


def test_the_manuals_example():
    manual = (RESOURCES / "docs" / "commands.md").read_text(encoding="utf-8")
    (example,) = re.findall(r"```python\n(.*?)```", manual, re.S)
    exec(example, {})


def test_a_question_about_the_asset_table_takes_its_answer(files):
    files[0].write_text("time,x_m,y_m\n0,0,0\n")
    files[1].write_text("name;x_m;y_m\nPlant;1,500;0\n")
    assert "--decimal" in score(files).refusal
    assert " 1.5 " in score(files, "--decimal", "point").out
    assert library.score(*files, features=True, decimal="comma")["distance_m"].item() == 1.5


def rules_on(column):
    outcome = {"probability": 0.9, "low": 0.8, "high": 0.95, "n": 80, "positives": 74}
    when = [{"feature": f"column:{column}", "test": ">", "value": 250}]
    names = {"engine": "rules", "slug": "fast", "name": "Fast"}
    return names | {"rules": [{"when": when, **outcome}], "default": outcome}


def test_a_bound_column_that_the_tracks_lack_is_not_passed_over(files):
    with pytest.warns(UserWarning, match="fast: the tracks have no column 'rcs'"):
        library.score(*files, kb=rules_on("rcs"))
    files[0].write_text(TRACKS.replace("speed_mps", "Speed (kt)"))
    with pytest.raises(library.InputError, match=r"'Speed \(kt\)', which in tracks is a feature"):
        library.score(*files, kb=rules_on("Speed (kt)"))


def test_python_warns_of_what_the_command_would_print(files):
    files[0].write_text(TRACKS.replace("hostile", "hostle"))
    with pytest.warns(UserWarning, match="'hostle' is not one of"):
        library.score(*files)


def test_a_name_that_the_terminal_cannot_show_is_escaped(files, monkeypatch):
    files[0].write_text(TRACKS.replace("007", "Bär"), "utf-8")
    monkeypatch.setenv("PYTHONIOENCODING", "ascii")
    command = [sys.executable, "-m", "tewa", "score", files[0], "--assets", files[1]]
    assert rb"B\xe4r" in subprocess.run(command, capture_output=True, check=True).stdout
