import pytest

from tewa.core.errors import InputError
from tewa.core.tracks.assets import read_assets
from tewa.core.tracks.base import Asset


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
        ("name,lat\nA,1\n", "one column for 'lon'"),
        ("name,lat,lon\n" + "A,1,1\n" * 1001, "TEWA_MAX_ASSETS"),
    ],
    ids=range(8),
)
def test_a_bad_table_is_refused_whole(saved, text, message):
    with pytest.raises(InputError, match=rf"log\.dat.*{message}"):
        read_assets(saved(text))
