import pytest

from tewa.core.tables import NeedsInput
from tewa.core.tracks.crop import moment

NOON = 1_599_998_400  # 2020-09-13T12:00:00Z


def flight(times, step_m=2000, header="time", speed=""):
    rows = (f"{time},{step_m * n},0,{speed}\n" for n, time in enumerate(times))
    return f"{header},x_m,y_m,speed_mps\n" + "".join(rows)


def seconds(result):
    return result.tracks.reports["time"].to_list()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (flight(["0959Z", "1000Z"]), [35_940, 36_000]),
        (flight(["09:59", "10:00"]), [35_940, 36_000]),
        (flight(["13:59.5", "14:09.5"]), [839.5, 849.5]),
        (flight(["00:50", "01:00"], header="Time (mm:ss)"), [50, 60]),
        (flight(["0 days 00:00:50", "0 days 00:01:00"]), [50, 60]),
        (flight(["2020-09-13,120000Z"], header="date,time"), [NOON]),
        (flight(["2020-09-13 14:00:00,Europe/Oslo"], header="time,Time zone"), [NOON]),
        (flight(["2020-09-13 14:00:00"], header="Time (Europe/Oslo)"), [NOON]),
        (flight(["2020-09-13,14:00:00,+02:00"], header="Lcl Date,Lcl Time,UTCOfst"), [NOON]),
        (flight(["131200ZSEP20", "131201Z Sep 2020"], header="DTG"), [NOON, NOON + 60]),
        (flight(["59:50.0", "00:00.0", "00:10.0"]), [3590, 3600, 3610]),
        (flight(["00:00.0", "00:10.0", "59:50.0"]), [0, 10, 3590]),
        (flight(["1899-12-31 23:59:50", "1900-01-01 00:00:00"]), [86_390, 86_400]),
        (flight(["20:00:00", "23:59:50", "0:00:00", "4:00:00"]), [72_000, 86_390, 86_400, 100_800]),
        (flight(["06:00:00", "18:00:00"]), [21_600, 64_800]),
        (flight([0, 10, 20, 30, 100, 110], speed=200), [0, 10, 20, 30, 100, 110]),
    ],
)
def test_times_that_need_no_question(imported, text, expected):
    assert seconds(imported(text)) == expected


@pytest.mark.parametrize(
    ("text", "answer", "expected"),
    [
        (flight(["0959", "1000", "1001"]), "hhmm", [35_940, 36_000, 36_060]),
        (flight(["00:50", "01:00", "01:10"]), "s", [50, 60, 70]),
        (flight(["00:50", "00:51", "00:52"]), "min", [3000, 3060, 3120]),
        (flight([0, 10_000, 20_000], speed=200), "ms", [0, 10, 20]),
        (flight([0, 1, 2], step_m=12_000, speed=200), "min", [0, 60, 120]),
        (flight([0, 1, 2], step_m=12_000), "min", [0, 60, 120]),
    ],
)
def test_times_that_may_not_be_seconds_are_asked_about(imported, text, answer, expected):
    with pytest.raises(NeedsInput, match=f"--time-unit .*{answer}"):
        imported(text)
    assert seconds(imported(text, time_unit=answer)) == expected


def test_a_column_of_several_zones_is_asked_about(imported):
    times = ["2020-09-13 14:00:00,CEST", "2020-09-13 12:00:10,UTC"]
    with pytest.raises(NeedsInput, match="--timezone"):
        imported(flight(times, header="time,tz"))


@pytest.mark.parametrize("header", ["Time (SGT)", "Time (Eastern)", "time_local", "Local time"])
def test_a_header_that_names_some_other_zone_is_asked_about(imported, header):
    text = flight(["2020-09-13 20:00:00"], header=header)
    with pytest.raises(NeedsInput, match="--timezone"):
        imported(text)
    assert seconds(imported(text, timezone="Asia/Singapore")) == [NOON]


@pytest.mark.parametrize(("usual", "stray"), [("2020-09-13 ", ""), ("", "2020-09-13 ")])
def test_a_time_of_day_among_dates_is_unreadable_and_the_reverse(imported, usual, stray):
    result = imported(flight([f"{usual}12:00:00", f"{usual}12:00:10", f"{stray}12:00:20"]))
    assert result.set_aside["line", "reason"].rows() == [(4, "unreadable")]


@pytest.mark.parametrize(
    ("times", "typed", "expected"),
    [([0, 7000], "1:40", 100), ([0, 200], "2:49.6", 169.6), ([36_000, 37_000], "10:05", 36_300)],
)
def test_typed_minutes_and_seconds_on_tracks_with_no_dates(imported, times, typed, expected):
    assert moment(typed, imported(flight(times)).tracks) == pytest.approx(expected)


def test_reports_too_far_apart_for_a_velocity_get_a_notice(imported):
    assert "over 120 s apart" in imported(flight([0, 300, 600, 900])).notices[0]
    assert not imported(flight([0, 100, 200, 300])).notices


def test_dates_and_altitudes_are_asked_about_in_one_round(imported):
    with pytest.raises(NeedsInput) as asking:
        imported("time,lat,lon,altitude\n01/02/2024 10:00,1,2,3000\n")
    assert [each.option for each in asking.value.questions] == ["date_order", "altitude_unit"]
