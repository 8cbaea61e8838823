import pytest
from xlsxwriter import Workbook

from tewa.core.errors import InputError
from tewa.core.tracks.assets import read_assets
from tewa.core.tracks.base import Asset
from tewa.core.tracks.read import read_tracks


@pytest.mark.parametrize(
    "text",
    [
        "name,lat,lon,altitude_m,priority,radius_m\nPort,51.5,-0.25,304.8,0.8,2500\n",
        "Sites\n\nAsset;Latitude;Longitude;Elevation (ft);Prio;Radius (km)\n"
        "Port;51,5;-0,25;1000;0,8;2,5\n;;;;;\n",
        "Name\tPosition\tAltitude\tPriority\tRadius\nPort\t51°30'N 0°15'W\t1000 ft\t80%\t2.5 km\n",
    ],
)
def test_an_asset_however_it_is_written(saved, text):
    altitude = pytest.approx(304.8)
    assert read_assets(saved(text)) == [Asset("Port", 51.5, -0.25, None, None, altitude, 0.8, 2500)]


def test_blanks_take_the_defaults(saved):
    assert read_assets(saved("name,x_m,y_m,priority\n007,1,2,\n")) == [Asset("007", x_m=1, y_m=2)]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("name,lat,lon\nA,95,0\n", "line 2, column 'lat': '95' is not a latitude"),
        ("name,lat,lon\nA,1,\n", "line 2: the asset has no lon"),
        ("name,lat,lon\nA,1,1\na,2,2\n", "line 3: there is already an asset named 'a'"),
        ("name,lat,lon,priority\nA,1,1,3\n", "line 2, column 'priority'.*from 0 to 1"),
        ("name,lat,lon,radius\nA,1,1,5\n", "column 'radius': it names no unit"),
        ("name,lat,lon,Priority level\nA,1,1,0.5\n", "if this is the priority"),
        ("name,lat,lon,Diameter (km)\nA,1,1,5\n", "if this is the radius"),
        ("name,lat,lon,Field elevation (ft)\nA,1,1,5\n", "if this is the altitude"),
        ("name,lat,lon,altitude_ft\nA,1,1,-999\n", "line 2, column 'altitude_ft': '-999' is not"),
        ("name,lat,lon,priority\nA,1,1,High\n", "'High' is not a priority from 0 to 1"),
        ("name,lat\nA,1\n", "one column for 'lon'"),
        ("name,lat,lon\n" + "A,1,1\n" * 1001, "TEWA_MAX_ASSETS"),
    ],
    ids=range(12),
)
def test_a_bad_table_is_refused_whole(saved, text, message):
    with pytest.raises(InputError, match=rf"log\.dat.*{message}"):
        read_assets(saved(text))


@pytest.mark.parametrize(
    ("last", "names"),
    [("Total,30,3,1.5", "AB"), ("Total:,,,", "AB"), ("Total,31,3,1", ["A", "B", "Total"])],
)
def test_a_row_of_totals_is_no_asset_but_a_site_of_that_name_is(saved, last, names):
    assets = read_assets(saved(f"name,lat,lon,priority\nA,10,1,0.5\nB,20,2,1\n{last}\n"))
    assert [asset.name for asset in assets] == list(names)


@pytest.mark.parametrize("priority", ["80", "0.8", "80%"])
def test_a_priority_under_a_percent_sign(saved, priority):
    assert read_assets(saved(f"name,lat,lon,Priority (%)\nA,1,1,{priority}\n"))[0].priority == 0.8


def test_one_workbook_holds_the_tracks_and_the_assets(tmp_path):
    with Workbook(tmp_path / "both.xlsx") as book:
        for header in (["time", "name", "lat", "lon"], ["radius_m", "name", "lat", "lon"]):
            sheet = book.add_worksheet()
            sheet.write_row(0, 0, header)
            sheet.write_row(1, 0, [900, header[0], 1, 2])
    assert read_assets(tmp_path / "both.xlsx") == [Asset("radius_m", 1, 2, radius_m=900)]
    assert read_tracks(tmp_path / "both.xlsx").tracks.reports["track"].to_list() == ["time"]
