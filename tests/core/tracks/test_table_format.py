import json
from datetime import time as clock
from math import pi

import polars as pl
import pytest
from pytest import approx

from tests.core.tables.test_read import workbook
from tewa.core.errors import InputError
from tewa.core.tables import NeedsInput, files
from tewa.core.tracks.read import tracks_from_frame

CORE = ["track", "time", "lat", "lon", "altitude_m", "speed_mps", "course_deg"]
# Due east along the equator at 20,000 ft and 400 kt.
FLIGHT = [
    ("007", 1_600_000_000, 0, 10.5, 6096, 205.778, 90),
    ("007", 1_600_000_030, 0, 10.55546, 6096, 205.778, 90),
]
SAME_FLIGHT = {
    "our own": "time,track,lat,lon,altitude_m,speed_mps,course_deg\n"
    "2020-09-13T12:26:40Z,007,0,10.5,6096,205.778,90\n"
    "2020-09-13T12:27:10Z,007,0,10.55546,6096,205.778,90\n",
    "a spreadsheet": "Log\n\nZeit (CEST);Track ID;Latitude [°];Long.;ALT FT;GS (kts);Hdg\n"
    "13.09.2020 14:26:40;007;0;10,5;20.000;400;450\n"
    "13.09.2020 14:27:10;007;0;10,55546;20.000;400;-270\n;;;;;;\n",
    "date and time apart": "Date,Time,Callsign,Lat,Lon,Flight level,Speed km/h,Course\n"
    "9/13/2020,12:26:40 PM,007,0,10.5,200,740.8,90\n"
    "9/13/2020,12:27:10 PM,007,0,10.55546,200,740.8,90\n",
    "units in the cells": "timestamp,target,lat,lon,alt,speed,heading\n"
    "1600000000000,007,0°N,10°30'E,FL200,400 kt,90°\n"
    "1600000030000,007,0 N,E 10 33 19.656,20000 ft,740.8 km/h,090°\n",
    "a speed that the positions settle": "time,id,position,height (m),speed,course\n"
    '1600000000,007,"0, 10.5",6096,400,90\n1600000030,007,"(0, 10.55546)",6096,400,90\n',
    "no velocity": "time,track,lat,lon,altitude_m,speed_mps,course_deg\n"
    "1600000000,007,0,10.5,6096,205.778,90\n1600000030,007,0,10.55546,6096,,\n",
    "OpenSky": "time,icao24,lat,lon,velocity,heading,geoaltitude,baroaltitude,lastposupdate\n"
    "1600000002,007,0,10.5,205.778,90,6200,6096,1600000000\n"
    "1600000030,007,0,10.55546,205.778,90,6200,6096,\n",
    "traffic": ",timestamp,icao24,latitude,longitude,altitude,groundspeed,track,heading\n"
    "0,2020-09-13 12:26:40+00:00,007,0,10.5,20000,400,90,85\n"
    "1,2020-09-13 12:27:10+00:00,007,0,10.55546,20000,400,90,85\n",
    "Flightradar24": "Timestamp,UTC,Callsign,Position,Altitude,Speed,Direction\n"
    '1600000000,2020-09-13T12:26:40Z,,"0,10.5",20000,400,90\n'
    '1600000030,2020-09-13T12:27:10Z,007,"0,10.55546",20000,400,90\n',
    "nested JSON": "\n".join(
        json.dumps({"id": "007", "t": t, "pos": {"lat": 0, "lon": lon, "altFt": 20000}, "gs": 400})[
            :-1
        ]
        + ', "trackDeg": 90}'
        for t, lon in ((1_600_000_000, 10.5), (1_600_000_030, 10.55546))
    ),
}


@pytest.mark.parametrize("way", SAME_FLIGHT)
def test_one_flight_however_it_is_written(imported, way):
    tracks = imported(SAME_FLIGHT[way]).tracks
    assert tracks.dated
    assert tracks.reports["time"].to_list() == [row[1] for row in FLIGHT]
    assert tracks.reports[CORE].rows() == [approx(row, abs=0.02) for row in FLIGHT]


def test_ids_stay_text_and_transponder_sources_answer_iff(imported):
    reports = imported(
        "time,icao24,lat,lon,callsign,onground,baroaltitude,squawk\n"
        "1600000000,3e3078,1,1,AB1   ,False,100,0123\n1600000000,020066,2,2,,True,,7000\n"
    ).tracks.reports
    assert reports["track", "label", "on_ground", "altitude_m", "iff", "squawk"].rows() == [
        ("020066", None, True, None, True, "7000"),
        ("3e3078", "AB1", False, 100, True, "0123"),
    ]


def test_flightradar24_says_on_the_ground_with_altitude_zero(imported):
    text = SAME_FLIGHT["Flightradar24"].replace("20000", "0", 1)
    assert imported(text).tracks.reports["on_ground", "altitude_m"].rows() == [
        (True, None),
        (False, 6096),
    ]


def test_a_late_callsign_changes_only_the_name_of_earlier_reports(imported):
    whole = SAME_FLIGHT["Flightradar24"]
    early, late = (imported(t).tracks.reports.head(1) for t in (whole.rsplit("\n", 2)[0], whole))
    assert (early["track"][0], late["track"][0]) == ("log", "007")
    assert early.drop("track").rows() == late.drop("track").rows()


@pytest.mark.parametrize("header", ["altitude_m", "alt (ft)", "flight level"])
@pytest.mark.parametrize("marker", ["-999", "-999.9", "-9999", "-8888", "99999"])
def test_a_marker_for_a_missing_altitude_is_unknown_in_any_unit(imported, header, marker):
    rows = "".join(f"{t},{t * 200},0,{marker}\n" for t in range(5))
    result = imported(f"time,x_m,y_m,{header}\n{rows}")
    assert result.tracks.reports["altitude_m"].to_list() == [None] * 5
    assert result.notices or result.files[0].altitudes_blanked == 5


def test_flight_below_sea_level_is_real_and_a_marker_for_a_rate_is_not(imported):
    text = (
        "time,x_m,y_m,alt_ft,speed_kt,climb_fpm\n0,0,0,-1200,9999,-999\n10,900,0,-1200,9999,-999\n"
    )
    reports = imported(text).tracks.reports
    assert reports["altitude_m", "speed_mps", "climb_mps"].row(1) == approx((-365.76, 90, 0))


def test_cues_in_any_spelling_and_other_columns(imported):
    result = imported(
        "time,x_m,y_m,Type,Identity,Fire-control radar,Armament,Raid size,Truth,rcs,note\n"
        "0,0,0,Fighter:70%|UAV:30%,Enemy,Y,None,2,TRUE,1.5,a\n"
        "1,0,0,unknown,hostle,,,,0,,b\n"
    )
    rest = result.tracks.reports.drop("time", "x_m", "y_m", *CORE[4:], "climb_mps")
    assert rest.row(0, named=True) == {
        **{"track": "log", "type": "fighter:0.7|drone:0.3", "identity": "hostile"},
        **{"identity_in_file": None, "armament": "none", "fire_control_radar": True},
        **{"raid_size": 2, "truth": 1, "rcs": 1.5, "note": "a"},
    }
    assert rest["type", "identity", "identity_in_file"].row(1) == (None, None, "hostle")
    assert "line 3, column 'Identity': 'hostle' is not one of friend" in result.notices[0]


MOVING = "".join(f"{t},A,{t * 100},0,{{}}\n" for t in range(0, 50, 10))
TWO = "".join(f"{t * 5},{'AB'[t % 2]},{t * 500 + t % 2 * 90000},0\n" for t in range(10))


@pytest.mark.parametrize(
    ("text", "option", "answer", "column", "first"),
    [
        ("time,id,lat,lon,height\n0,A,1,1,1000\n", "altitude_unit", "ft", "altitude_m", 304.8),
        ("time,id,x,y\n0,A,2,1\n", "position_unit", "nm", "x_m", 3704),
        ("time,id,x_m,y_m,speed\n0,A,1,1,360\n", "speed_unit", "km/h", "speed_mps", 100),
        (
            "t,id,x_m,y_m,speed\n" + MOVING.replace("{}", "150"),
            "speed_unit",
            "m/s",
            "speed_mps",
            150,
        ),
        ("t,id,x_m,y_m,vs\n0,A,1,1,600\n", "climb_unit", "ft/min", "climb_mps", 3.048),
        (
            "t,id,x_m,y_m,hdg\n" + MOVING.replace("{}", str(pi / 2)),
            "course_unit",
            "rad",
            "course_deg",
            90,
        ),
        ("time,x_m,y_m\n01/02/1970 00:00,1,1\n", "date_order", "mdy", "time", 86400),
        ("time (local),x_m,y_m\n1970-01-02 01:00,1,1\n", "timezone", "+01:00", "time", 86400),
        ("time,x_m,y_m\n44087.5,1,1\n44087.5001,1,1\n", "time_unit", "excel", "time", 1599998400),
        (
            "time,x_m,y_m\n" + "".join(f"100{m}{s}0,1,1\n" for m in "01" for s in "024"),
            "time_unit",
            "hhmmss",
            "time",
            36000,
        ),
        ("when,x_m,y_m\n7,1,1\n", "time_column", "When", "time", 7),
        ("time,lat,lat,lon\n0,1,2,3\n", "lat_column", "lat #2", "lat", 2),
        (
            "time,x_m,y_m,Radar alt (ft)\n0,1,1,10\n",
            "altitude_column",
            "Radar alt (ft)",
            "altitude_m",
            3.048,
        ),
        (
            "time,callsign,track,lat,lon\n0,AB,90,1,1\n",
            "track_column",
            "callsign",
            "course_deg",
            90,
        ),
        (
            "id,time,callsign,x_m,y_m\n1,0,A,0,0\n2,1,A,0,0\n",
            "track_column",
            "callsign",
            "track",
            "A",
        ),
        (
            "t,x_m,y_m,track\n0,0,0,89\n1,90,0,90\n2,180,0,91\n",
            "track_column",
            "none",
            "course_deg",
            89,
        ),
        ("time,bogey,x_m,y_m\n" + TWO, "track_column", "bogey", "track", "A"),
        ("time,bogey,x_m,y_m\n0,A,0,0\n0,B,9000,0\n", "track_column", "bogey", "track", "A"),
    ],
    ids=lambda value: value if str(value).isidentifier() else "",
)
def test_what_is_open_is_asked_and_the_answer_taken(imported, text, option, answer, column, first):
    with pytest.raises(NeedsInput) as raised:
        imported(text)
    assert [question.option for question in raised.value.questions] == [option]
    assert f"--{option.replace('_', '-')}" in str(raised.value)
    assert str(raised.value).startswith("log.dat: ")
    assert imported(text, **{option: answer}).tracks.reports[column][0] == approx(first)


def test_a_question_comes_with_guesses_and_the_first_rows(imported):
    with pytest.raises(NeedsInput) as raised:
        imported("time,id,lat,lon,height,speed\n0,A,1,2,1000,80\n")
    asked = json.loads(json.dumps(raised.value.to_json()))
    assert [question["option"] for question in asked["questions"]] == [
        "altitude_unit",
        "speed_unit",
    ]
    assert asked["guesses"].items() >= {"track_column": "id", "altitude_column": "height"}.items()
    assert asked["rows"] == [["0", "A", "1", "2", "1000", "80"]]


def test_an_answer_does_not_override_what_the_file_states(imported):
    result = imported(SAME_FLIGHT["OpenSky"], altitude_unit="ft")
    assert result.tracks.reports["altitude_m"][0] == 6096
    assert result.notices == ["log.dat: the file gives altitude in m, not in ft."]


def test_a_known_layout_is_doubted_when_the_positions_contradict_it(imported):
    rows = "".join(f"{1600000000 + t},abc,0,{t * 0.0018},6000,200\n" for t in range(0, 300, 10))
    with pytest.raises(NeedsInput, match="--altitude-unit"):
        imported("timestamp,icao24,latitude,longitude,altitude,groundspeed\n" + rows)


def test_times_are_the_same_numbers_in_every_spelling(imported):
    for time in ("1700000000.719", "1700000000719", "2023-11-14T23:13:20.719+01:00"):
        assert imported(f"time,x_m,y_m\n{time},0,0\n").tracks.reports["time"][0] == 1700000000.719


def test_a_comma_in_a_latitude_is_the_tables_decimal_mark(imported):
    reports = imported("time;lat;lon;altitude_m\n0;47,123;8,500;1.240\n").tracks.reports
    assert reports["lat", "lon", "altitude_m"].row(0) == (47.123, 8.5, 1240)


def test_a_file_without_a_header_loses_no_row_once_its_columns_are_named(imported):
    columns = {"time_column": "column_1", "lat_column": "column_2", "lon_column": "column_3"}
    assert imported("0,47,8\n10,47,8.01\n", **columns).tracks.reports.height == 2


def test_a_workbooks_bare_times_of_day(imported):
    rows = [["time", "lat", "lon"], [clock(22, 13, 20), 1, 2]]
    assert imported(workbook(log=rows)).tracks.reports["time"][0] == 80_000


def test_times_of_day_run_past_midnight(imported):
    tracks = imported("time,x_m,y_m\n00:00:05,1,0\n23:59:55,0,0\n").tracks
    assert (tracks.dated, tracks.reports["time"].to_list()) == (False, [86395, 86405])


def test_longitudes_west_and_beyond_180(imported):
    assert imported("time,lat,Longitude (W)\n0,1,70\n").tracks.reports["lon"][0] == -70
    assert imported("time,lat,lon\n0,1,290\n").tracks.reports["lon"][0] == -70


def test_a_few_bad_rows_are_set_aside_by_line_and_cause(imported):
    good = "".join(f"{t},A,1,1\n" for t in range(8))
    bad = '9,A,91,1\nsoon,A,1,1\n10,A,,\n11,,1,1\n12,A,1,1,5\n"13,A,1,1\n14,A,1,1\n15,A,1'
    result = imported("time,track,lat,lon\n" + good + bad)
    assert result.tracks.reports.height == 9
    assert result.set_aside["line", "reason", "detail"].rows() == [
        (10, "unreadable", "column 'lat': '91' is not a latitude from -90 to 90"),
        (11, "unreadable", "column 'time': 'soon' is not a time"),
        (12, "no_position", None),
        (13, "incomplete", "no id"),
        (14, "unreadable", "5 cells, where the table has 4"),
        (15, "unreadable", "a quotation mark is never closed"),
        (17, "unreadable", "the last line is incomplete"),
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("time,lat,lon\n0,1,1\n1,x,1\n2,y,1\n", r"line 3: column 'lat': 'x'.*2 of 3 rows"),
        ("time,lat,lon\n0,,\n", "line 2: the row has no position"),
        ("time,lat,lon\n", "no rows"),
        ("Dear reader,\nthis is a letter.\n", "not a track file"),
    ],
)
def test_a_file_that_is_mostly_bad_or_empty_is_refused(imported, text, message):
    with pytest.raises(InputError, match=message):
        imported(text)


def test_parts_of_a_large_file_agree_with_the_whole(imported, monkeypatch):
    rows = [{"time": t, "id": f"T{t % 9}", "x_m": t, "y_m": 0, "code": t} for t in range(3000)]
    rows[-1] |= {"altitude_m": 5, "identity": "friend"}
    whole = imported(json.dumps(rows)).tracks.reports
    monkeypatch.setattr(files, "BLOCK_BYTES", 20_000)
    assert imported(json.dumps(rows)).tracks.reports[whole.columns].equals(whole)
    assert whole["altitude_m"].max() == 5


def test_a_frame_in_memory_is_read_like_a_file():
    time = pl.Series([1_600_000_000_000]).cast(pl.Datetime("ms"))
    frame = pl.DataFrame({"time": time, "track": 7, "lat": 1, "lon": 2.0, "jamming": True})
    reports = tracks_from_frame(frame).tracks.reports
    assert reports["track", "time", "jamming"].rows() == [("7", 1_600_000_000, True)]


def test_a_hemisphere_in_a_column_of_its_own(imported):
    reports = imported("time,lat,NS,lon,EW\n0,33.5,S,70.5,W\n").tracks.reports
    assert reports["lat", "lon"].rows() == [(-33.5, -70.5)]


def test_units_as_headers(imported):
    reports = imported("time,lat,lon,kts,feet\n0,1,2,400,20000\n").tracks.reports
    assert reports["speed_mps", "altitude_m"].row(0) == approx((205.778, 6096), abs=1e-3)


def test_missing_ids_and_footers_are_no_targets(imported):
    rows = "Måke,0,0,0\nMa\u030ake,10,2000,0\nN/A,20,4000,0\nMåke,30,6000,0\nAverage,15,3000,0\n"
    result = imported("track,time,x_m,y_m\n" + rows)
    assert result.tracks.reports["track"].to_list() == ["Måke"] * 3
    assert result.set_aside["line", "reason"].rows() == [(4, "incomplete"), (6, "unreadable")]


def test_a_flight_keeps_its_rows_without_a_callsign(imported):
    callsigns = enumerate(["", "AB1", "", "AB1A", ""])
    rows = "".join(f'{1_600_000_000 + n},{name},"0,{n / 500}",90\n' for n, name in callsigns)
    reports = imported("Timestamp,Callsign,Position,Direction\n" + rows).tracks.reports
    assert reports["track"].to_list() == ["AB1"] * 3 + ["AB1A"] * 2
    assert reports["label"].to_list() == [None, "AB1", None, "AB1A", None]


def test_parquet_with_bytes_for_text_and_a_nested_position(imported, tmp_path):
    frame = pl.DataFrame({"time": 0, "track": [b"007"], "position": [{"lat": 1.5, "lon": 2.5}]})
    frame.write_parquet(tmp_path / "flight.parquet")
    reports = imported((tmp_path / "flight.parquet").read_bytes()).tracks.reports
    assert reports["track", "lat", "lon"].rows() == [("007", 1.5, 2.5)]


def test_an_owner_is_not_kept_from_readsb_records(imported):
    record = {"now": 1.6e9, "hex": "00e123", "alt_baro": 9, "gs": 0, "lat": 1, "lon": 2}
    reports = imported(json.dumps([record | {"ownOp": "A. Private Owner"}])).tracks.reports
    assert "Owner" not in reports.write_csv()


@pytest.mark.parametrize(
    ("header", "cells"),
    [
        ("altitude,altitude_unit", ["304.8,m", "1000,ft", ",ft"]),
        ("altitude", ["304.8 m", "1000'", ""]),
        ("Altitude above sea level (hundreds of feet)", ["10", "10", ""]),
    ],
)
def test_other_places_for_a_unit(imported, header, cells):
    rows = "".join(f"{t},0,0,{cell}\n" for t, cell in enumerate(cells))
    reports = imported(f"t,x_m,y_m,{header}\n{rows}").tracks.reports
    assert reports["altitude_m"].to_list() == [approx(304.8), approx(304.8), None]


def test_a_first_cell_that_starts_as_packed_data_does_is_text(imported):
    assert imported("id,t,x_m,y_m\nx^1,0,0,0\n").tracks.reports["track"][0] == "x^1"


def test_bare_numbers_among_cells_with_a_unit_take_the_answer(imported):
    text = "t,x_m,y_m,altitude\n0,0,0,1000\n1,0,0,FL010\n"
    with pytest.raises(NeedsInput, match="--altitude-unit"):
        imported(text)
    reports = imported(text, altitude_unit="ft").tracks.reports
    assert reports["altitude_m"].to_list() == approx([304.8, 304.8])


def test_ids_that_look_the_same_are_one_track():
    ids = ["Caf\u00e9 1", "Cafe\u0301 1", "Caf\u00e9\u00a01", " Caf\u00e9\u202f1\u200b"]
    frame = pl.DataFrame({"time": range(4), "track": ids, "x_m": [0, 100, 200, 300], "y_m": 0})
    assert tracks_from_frame(frame).tracks.reports["track"].to_list() == ["Caf\u00e9 1"] * 4
