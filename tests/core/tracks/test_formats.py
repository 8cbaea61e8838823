import gzip
import json
import shutil

import pytest
from pytest import approx

from tewa.core.errors import InputError
from tewa.core.tables import files
from tewa.core.tracks.read import read_tracks

ACMI = "FileType=text/acmi/tacview\nFileVersion=2.2\n0,ReferenceTime=2020-09-13T12:26:40Z\n"
SORTIE = ACMI + (
    "0,ReferenceLongitude=20,ReferenceLatitude=60\n"
    "0,Briefing=Fly north\\\nf9,T=0|0|0,Type=Air\\\nthen home\n"
    "// a comment\n"
    "#0\n"
    "b1,T=0.5|0.25|900,Type=Air+Rotorcraft,Name=Two\\, wing,Coalition=Enemies,Color=Blue\n"
    "c1,T=0|0|0|1|2,Type=Sea+Watercraft\n"
    "c2,T=0|0|0,Type=Ground+AntiAircraft\n"
    "c3,T=0|0|500,Type=Ground+Light+Human+Air+Parachutist\n"
    "c4,T=0|0|500,Type=Misc+Decoy+Flare\n"
    "#10.5\n"
    "b1,T=0.51|||0|0|90\n"
    "b1,Coalition=Allies\n"
    "d1,T=1|1|5000|0|0|0|1|2|3,Type=Weapon+Missile,Color=Red\n"
    "#20\n"
    "b1,T=|0.255|950\n"
    "-d1\n"
    "#30\n"
    "d1,T=2|2|100,Type=Air+FixedWing+Light\n"
)


@pytest.mark.parametrize("block_bytes", [2**24, 40])
def test_acmi_is_replayed_into_aircraft_and_missiles(imported, monkeypatch, block_bytes):
    monkeypatch.setattr(files, "BLOCK_BYTES", block_bytes)
    reports = imported(SORTIE).tracks.reports
    assert (reports["time"] - 1_600_000_000).to_list() == [0, 10.5, 20, 10.5, 30]
    assert reports["track", "lat", "lon", "altitude_m", "label", "type", "side"].rows() == [
        ("b1", 60.25, 20.5, 900, "Two, wing", "helicopter", "Enemies"),
        ("b1", 60.25, 20.51, 900, "Two, wing", "helicopter", "Allies"),
        ("b1", 60.255, 20.51, 950, "Two, wing", "helicopter", "Allies"),
        ("d1", 61, 21, 5000, None, "missile", "Red"),
        ("d1 (2)", 62, 22, 100, None, None, None),
    ]
    assert not {"identity", "iff"} & set(reports.columns)


def test_acmi_in_a_zip(saved, tmp_path):
    saved(SORTIE.encode("utf-8-sig"), "sortie.txt.acmi")
    archive = shutil.make_archive(tmp_path / "sortie", "zip", tmp_path, "sortie.txt.acmi")
    assert read_tracks(archive).summary()["reports"] == 5


def test_acmi_with_decimal_commas_is_never_at_zero(imported):
    escaped = imported(ACMI + "#0\na,T=3\\,5|50\\,25|100,Type=Air\n").tracks.reports
    assert escaped["lat", "lon"].rows() == [(50.25, 3.5)]
    with pytest.raises(InputError, match="line 5: T= needs"):
        imported(ACMI + "#0\na,T=3,5|50,25|100,Type=Air\n")


def test_acmi_does_not_carry_a_position_past_a_damaged_line(imported):
    lines = [
        "T=1|1|9,Type=Air",
        "T=1.001||",
        "T=1.002|1|9",
        "T=1.003|x|",
        "T=1.004||",
        "T=1.005|1|",
    ]
    result = imported(ACMI + "".join(f"#{t}\na,{line}\n" for t, line in enumerate(lines)))
    assert result.set_aside["line", "reason"].rows() == [(11, "unreadable"), (13, "no_position")]


@pytest.mark.parametrize("end", ["a,T=1.0", "a,T", "a"])
def test_acmi_cut_short_says_so(imported, end):
    result = imported(ACMI + f"#0\na,T=1|1|9,Type=Air\n#1\na,T=1.001|1|9\n#2\n{end}")
    assert result.tracks.reports.height == 2
    assert "line 9: the last line is incomplete" in result.notices[0]


def test_acmi_without_aircraft_is_no_success(imported):
    with pytest.raises(InputError, match="no report of an aircraft"):
        imported(ACMI + "#0\na,T=1|1|0,Type=Sea+Watercraft\n")


def message(subtype, clock, rest, icao="00E123"):
    return f"MSG,{subtype},1,1,{icao},1,2020/09/13,{clock},2020/09/13,23:00:00.000,{rest}\r\n"


SBS = (
    "STA,,1,1,00E123,1,2020/09/13,12:26:30.000,2020/09/13,12:26:30.000,OK\r\n"
    + message(1, "12:26:38.000", "ABC12   ,,,,,,,,,,,")
    + message(4, "12:26:39.000", ",,100,45,,,,,,,,", icao="FFFFFF")
    + message(3, "12:26:40.000", ",20000H,,,0.5,10.5,,,0,0,0,0")
    + message(4, "12:26:40.000", ",,400,90,,,-600,,,,,")
    + message(3, "12:26:41.000", ",20000,0,0,0,0,,,0,0,0,0")
    + message(3, "12:27:40.000", ",20000,,,0.5,10.56,,,0,0,0,0")
    + message(2, "12:46:40.000", ",,5,10,0.6,11,,,,,,-1")
)


def test_sbs_lines_are_merged_by_id_until_they_expire(imported):
    result = imported(SBS + "\r\n  \r\n")
    reports = result.tracks.reports
    assert result.files[0].set_aside == {"merged": 4}
    assert (reports["time"] - 1_600_000_000).to_list() == [0, 60, 1200]
    assert reports[
        "track", "label", "altitude_m", "speed_mps", "climb_mps", "on_ground"
    ].rows() == [
        approx(("00E123", "ABC12", 6096, 205.78, -3.048, False), abs=0.01),
        approx(("00E123", "ABC12", 6096, 111.32, 0, False), abs=0.01),
        approx(("00E123", None, None, 2.57, 0, True), abs=0.01),
    ]


def test_sbs_cut_within_a_longitude_is_not_read_as_one(imported):
    result = imported(SBS + message(3, "12:46:41.000", ",,,,0.6,1").rstrip())
    assert result.set_aside["line", "detail"].rows() == [(9, "the last line is incomplete")]


TRACE = {
    "icao": "00e123",
    "ownOp": "A. Private Owner",
    "timestamp": 1_600_000_000,
    "trace": [
        [0, 1.0, 2.0, "ground", 10, 90, 0],
        [10, 1.0, 2.001, 1000, 100, 90, 0, 600, {"flight": "ABC12 "}, "adsb_icao", 1100],
        [20, 1.0, 2.005, None, None, None, 0, None, None],
        [30, "north"],
        [9000, 5.0, 5.0, 3000, 100, 90, 2, 0, None],
    ],
}


def test_a_readsb_trace_even_when_packed(imported):
    result = imported(gzip.compress(json.dumps(TRACE).encode()))
    reports = result.tracks.reports
    assert reports["on_ground", "altitude_m", "label"].rows() == [
        (True, None, None),
        (False, 304.8, "ABC12"),
        (None, None, "ABC12"),
        (False, approx(914.4), None),
    ]
    assert reports["speed_mps", "climb_mps"].row(1) == approx((51.444, 3.048), abs=1e-3)
    assert result.set_aside["line", "reason"].rows() == [(4, "unreadable")]
    assert "Owner" not in reports.write_csv()


def test_acmi_gives_a_type_only_from_when_it_is_told(imported):
    lines = "#0\na,T=1|1|9\nb,T=2|2|0\n#1\na,T=1.001||,Type=Air+Rotorcraft\nb,Type=Sea\n"
    reports = imported(ACMI + lines).tracks.reports
    assert reports["track", "type"].rows() == [("a", None), ("a", "helicopter")]


def test_acmi_lines_of_one_time_add_up(imported):
    lines = "#0\na,T=1|1|9,Type=Air\n#1\na,T=1.001||\na,T=|1.001|\n"
    assert imported(ACMI + lines).tracks.reports["lat", "lon"].row(-1) == (1.001, 1.001)


STATES = {
    "time": 1_600_000_001,
    "states": [
        ["00e123", "AB1  ", "X", 1_600_000_000, 1_600_000_001, 10.5, 0.5, 6096, False, 200, 90, -3]
    ],
}


def test_an_answer_of_openskys_api(imported):
    reports = imported(json.dumps(STATES)).tracks.reports
    assert reports[:, :8].rows() == [("00e123", 1_600_000_000, 0.5, 10.5, 6096, 200, 90, -3)]


def test_one_address_in_two_letter_cases_is_one_target(saved):
    later = message(3, "12:26:42.000", ",20000,,,0.5,10.502,,,0,0,0,0").replace("MSG", "MLAT")
    result = read_tracks([saved(json.dumps(STATES), "a"), saved(later, "b")])
    assert result.tracks.reports["track"].to_list() == ["00e123"] * 2


def test_a_tar_of_packed_files(saved, tmp_path):
    saved(gzip.compress(SORTIE.encode()), "sortie.gz")
    archive = shutil.make_archive(tmp_path / "all", "gztar", tmp_path, "sortie.gz")
    assert read_tracks(archive).summary()["reports"] == 5
    with pytest.raises(InputError, match="damaged or cut short"):
        read_tracks(saved(gzip.decompress((tmp_path / "all.tar.gz").read_bytes())[:600]))
