import polars as pl
import pytest

from tewa.core.errors import InputError
from tewa.core.tables import NeedsInput, Table
from tewa.core.tables.times import iso, parse_moment, parse_times


def read(*cells, **answers):
    parsed = parse_times(Table.of(pl.DataFrame({"t": cells}), answers), "t")
    return [seconds and iso(seconds) for seconds in parsed.values]


@pytest.mark.parametrize(
    "text",
    [
        "2023-11-14T22:13:20Z",
        "2023-11-14 22:13:20.000000+00:00",
        "2023-11-14T23:43:20+01:30",
        "2023-11-14 17:13:20 -0500",
        "2023-11-14 23:13:20 CET",
        "2023-11-14 22:13:20 UTC",
        "2023/11/14 22:13:20,0",
        "20231114T221320Z",
        "20231114221320",
        "14.11.2023 22:13:20",
        "14.11.23, 22.13.20",
        "14/11/2023 22:13:20",
        "11/14/2023 10:13:20 PM",
        "11/14/23 22:13:20",
        "14-Nov-23 22:13:20",
        "November 14th, 2023 at 10:13:20 p.m.",
        "Tue, 14 Nov 2023 22:13:20 GMT",
        "Tue Nov 14 22:13:20 UTC 2023",
        "Tue Nov 14 2023 23:13:20 GMT+0100 (Central European Standard Time)",
    ],
)
def test_spellings_of_one_moment(text):
    assert parse_moment(text) == 1_700_000_000


@pytest.mark.parametrize(
    "text", ["noon", "2023-02-30 10:00", "2023-11-14 25:00", "2023-11-14 10:00 IST", "0001-01-01"]
)
def test_what_is_no_time_is_refused(text):
    with pytest.raises(InputError, match="is not a time"):
        parse_moment(text)


def test_twelve_is_the_start_of_its_half_of_the_day():
    assert read("2024-01-01 12:05 AM", "2024-01-01 12:05 PM") == [
        "2024-01-01T00:05:00Z",
        "2024-01-01T12:05:00Z",
    ]


def test_day_or_month_first_is_asked_unless_another_date_settles_it():
    with pytest.raises(NeedsInput, match=r"'01/02/2024'.*--date-order dmy\|mdy"):
        read("01/02/2024 10:00")
    assert read("01/02/2024 10:00", date_order="mdy") == ["2024-01-02T10:00:00Z"]
    assert read("01/02/2024 10:00", "31/01/2024 10:00")[0] == "2024-02-01T10:00:00Z"
    assert read("01.02.2024 10:00") == ["2024-02-01T10:00:00Z"]


def test_a_year_of_two_digits_may_come_first():
    with pytest.raises(NeedsInput, match=r"day or the year first.*--date-order dmy\|ymd"):
        read("23-11-14 10:00")
    with pytest.raises(NeedsInput, match=r"--date-order dmy\|mdy\|ymd"):
        read("01/02/03 10:00")
    assert read("23-11-14 10:00", date_order="ymd") == ["2023-11-14T10:00:00Z"]
    assert read("23-11-14 10:00", date_order="dmy") == ["2014-11-23T10:00:00Z"]
    assert read("98/11/14 10:00") == read("14/11/98 10:00") == ["1998-11-14T10:00:00Z"]
    assert read("01/02/2024 10:00", date_order="ymd") == [None]


def test_a_typed_date_is_refused_where_a_file_would_be_asked_about():
    with pytest.raises(InputError, match=r"could be several dates; write it as 2024-05-01$"):
        parse_moment("01/02/2024 10:00")


def test_a_zone_applies_only_to_times_that_name_none():
    assert read("2024-07-01 12:00:00", "2024-07-01 12:00:00Z", timezone="Europe/Oslo") == [
        "2024-07-01T10:00:00Z",
        "2024-07-01T12:00:00Z",
    ]
    with pytest.raises(InputError, match="not a time zone"):
        read("2024-07-01 12:00:00", timezone="Mars/Olympus")
