import gzip
import json

import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.core.tracks.test_formats import SBS, SORTIE, STATES, TRACE
from tests.core.tracks.test_table_format import SAME_FLIGHT
from tewa.core.errors import InputError
from tewa.core.tracks.assets import read_assets
from tewa.core.tracks.read import read_tracks

SAMPLES = {
    "acmi": SORTIE,
    "sbs": SBS,
    "readsb": json.dumps(TRACE),
    "states": json.dumps(STATES),
    "clock": "date,time,lat,NS,lon,EW\n" + "".join(f"20200913,120{n}Z,1,S,2,W\n" for n in range(3)),
    "stopwatch": "time,x_m,y_m\n" + "".join(f"00:0{n}.5,{n},0\n" for n in range(3)),
    "json": json.dumps([{"time": t, "id": "a", "lat": 1, "lon": 2, "iff": True} for t in range(3)]),
    **{way: SAME_FLIGHT[way] for way in ("a spreadsheet", "units in the cells", "nested JSON")},
    "OpenSky": SAME_FLIGHT["OpenSky"],
}
JUNK = [
    b"",
    b"\n",
    b",",
    b";",
    b'"',
    b"|",
    b"\\",
    b"#",
    b"-",
    b"\0",
    b"\xff",
    b"\r",
    b" ",
    b"[",
    b"{",
]
JUNK += [b"nan", b"inf", b"1e999", b"1e30", b"9" * 30, b"null", b"true", b"\\ud800", "٣²é".encode()]
EDITS = st.lists(
    st.tuples(st.integers(0, 999), st.sampled_from([0, 1, 2, 5, 30, 999]), st.sampled_from(JUNK)),
    min_size=1,
    max_size=4,
)


def damaged(content, edits):
    for place, length, junk in edits:
        at = place * len(content) // 1000
        content = content[:at] + junk + content[at + length :]
    return content


def check(path):
    """Either our error, which names the file, or sound tracks with every row accounted for."""
    try:
        result = read_tracks(path)
    except InputError as error:
        assert path.name in str(error)
        return
    summary = json.loads(json.dumps(result.summary(), allow_nan=False))
    assert summary["rows"] == summary["reports"] + sum(summary["set_aside"].values())
    reports = result.tracks.reports
    assert reports["track"].null_count() == reports["time"].null_count() == 0
    assert all(column.is_finite().all() for column in reports[:, 1:8])


@pytest.mark.parametrize("sample", SAMPLES)
@settings(max_examples=60)
@given(edits=EDITS)
def test_a_damaged_track_file_raises_only_our_error(tmp_path_factory, sample, edits):
    path = tmp_path_factory.getbasetemp() / "damaged.dat"
    path.write_bytes(damaged(SAMPLES[sample].encode(), edits))
    check(path)


@given(edits=EDITS)
def test_a_damaged_archive_raises_only_our_error(tmp_path_factory, edits):
    path = tmp_path_factory.getbasetemp() / "damaged.gz"
    path.write_bytes(damaged(gzip.compress(SBS.encode(), mtime=0), edits))
    check(path)


@given(edits=EDITS)
def test_a_damaged_parquet_file_raises_only_our_error(tmp_path_factory, edits):
    path = tmp_path_factory.getbasetemp() / "damaged.parquet"
    pl.read_csv(SAME_FLIGHT["OpenSky"].encode()).write_parquet(path)
    content = path.read_bytes()
    # Its length is kept, so that the footer is still found.
    path.write_bytes(damaged(content, [(at, len(junk), junk) for at, _, junk in edits]))
    check(path)


@given(edits=EDITS)
def test_a_damaged_asset_table_raises_only_our_error(tmp_path_factory, edits):
    path = tmp_path_factory.getbasetemp() / "assets.csv"
    path.write_bytes(damaged(b"name,lat,lon,priority,radius_m\nA,1,2,0.5,10\nB,3,4,1,20\n", edits))
    try:
        assets = read_assets(path)
    except InputError as error:
        assert path.name in str(error)
    else:
        assert assets
        assert all(abs(asset.lat) <= 90 and 0 <= asset.priority <= 1 for asset in assets)
