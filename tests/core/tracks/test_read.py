import gzip
import io
import json
import zipfile

import polars as pl
import pytest
import xlsxwriter

from tewa.core import limits
from tewa.core.errors import InputError
from tewa.core.tables import NeedsInput
from tewa.core.tracks.read import ReadOptions, read_tracks

HEADER = "time,track,lat,lon,on_ground\n"
LOG = HEADER + "".join(
    f"{1_600_000_000 + 10 * n},A,0,{179.96 + 0.02 * n:.2f},{n == 0}\n" for n in range(5)
)


def test_several_files_make_one_scenario_and_a_bad_one_is_reported(saved):
    later = HEADER + "1600000040,A,0,180.04,no\n1600000050,A,0,180.06,no\n"
    local = "time,track,x_m,y_m\n0,B,0,0\n"
    contents = {"a.csv": LOG, "b.csv": "", "c.csv": later, "d.csv": local}
    fractions = []
    paths = [saved(text, name) for name, text in contents.items()]
    result = read_tracks(paths, progress=fractions.append)
    assert result.tracks.reports["speed_mps"].round().to_list() == [None] + [223] * 5
    assert [(file.rows, file.reports) for file in result.files] == [(5, 5), (0, 0), (2, 1), (0, 0)]
    assert result.set_aside["file", "line", "reason"].rows() == [("c.csv", 2, "duplicate")]
    assert "b.csv: the file is empty" in result.notices[0]
    assert "d.csv: local coordinates cannot be mixed" in result.notices[1]
    assert fractions == sorted(fractions)
    assert fractions[-1] == 1


def test_a_zip_of_files_is_several_files(saved):
    with zipfile.ZipFile(out := io.BytesIO(), "w") as archive:
        archive.writestr("../a.csv.gz", gzip.compress(LOG.encode()))
        archive.writestr("b.csv", LOG.replace(",A,", ",B,"))
        archive.writestr(
            "LICENSE.txt", "Use it, as you like, for free\nbut say, whose it is, too\n"
        )
    summary = read_tracks(saved(out.getvalue(), "day.zip")).summary()
    assert (summary["tracks"], summary["reports"]) == (2, 10)
    assert "day.zip/LICENSE.txt" in summary["notices"][0]


def test_ids_that_are_local_to_their_files_are_kept_apart(saved):
    acmi = "FileType=text/acmi/tacview\n#0\na1,T={}|1|1,Type=Air\n"
    result = read_tracks([saved(acmi.format(n), f"{n}.acmi") for n in (1, 2)])
    assert result.tracks.reports["track"].to_list() == ["a1 (1.acmi)", "a1 (2.acmi)"]


def test_each_file_can_have_its_own_answers(saved):
    paths = [saved(f"time,id,x_m,y_m,alt,code\n0,{n},0,0,1000,{n}\n", n) for n in ("a", "7")]
    answers = {"a": {"altitude_unit": "ft"}}
    with pytest.raises(NeedsInput) as raised:
        read_tracks(paths, ReadOptions(file_answers=answers))
    assert raised.value.source == "7"
    result = read_tracks(paths, ReadOptions({"altitude_unit": "m"}, answers))
    assert result.tracks.reports["altitude_m"].to_list() == [1000, 304.8]


@pytest.mark.parametrize(
    ("options", "kept", "reason"),
    [
        ({"start": 10, "end": "2020-09-13T12:27:10Z"}, [1, 2, 3], "cropped"),
        ({"start": "12:27:00"}, [2, 3, 4], "cropped"),
        ({"area": [-1, 179.97, 1, -179.97]}, [1, 2, 3], "cropped"),
        ({"skip_ground": True}, [1, 2, 3, 4], "on_ground"),
    ],
)
def test_a_crop_leaves_the_remaining_reports_as_they_were(saved, options, kept, reason):
    options = ReadOptions.from_json(options)
    whole, cropped = read_tracks(saved(LOG)).tracks, read_tracks(saved(LOG), options)
    assert cropped.tracks.reports.equals(whole.reports[kept])
    assert cropped.files[0].set_aside == {reason: 5 - len(kept)}
    assert ReadOptions.from_json(json.loads(json.dumps(options.to_json()))) == options


def test_a_crop_that_leaves_nothing_is_an_error(saved):
    with pytest.raises(InputError, match="no report is left"):
        read_tracks(saved(LOG), ReadOptions(start=1000))


@pytest.mark.parametrize(
    "options",
    [
        {"gap_s": 0},
        {"area": [1, 2]},
        {"answers": {"altitude_unit": "yd"}},
        {"answers": []},
        {"x": 1},
    ],
)
def test_bad_options_are_refused(options):
    with pytest.raises(InputError):
        ReadOptions.from_json(options)


def test_the_default_limits_admit_real_work():
    limits.check("reports", 10_000_000)
    limits.check("assets", 100)
    limits.check("scores", 1_000_000_000)
    with pytest.raises(InputError, match="TEWA_MAX_SCORES"):
        limits.check("scores", 10**12)


def as_parquet(frame):
    frame.write_parquet(out := io.BytesIO())
    return out.getvalue()


def test_the_limit_on_rows_is_settable_and_covers_every_file(saved, monkeypatch):
    frame = pl.read_csv(LOG.encode())
    monkeypatch.setenv("TEWA_MAX_REPORTS", "5")
    assert read_tracks(saved(LOG)).tracks.reports.height == 5
    with pytest.raises(InputError, match="limit of 5 rows"):
        read_tracks([saved(LOG, "a"), saved(LOG, "b")])
    monkeypatch.setenv("TEWA_MAX_REPORTS", "4")
    for content in (LOG, frame.write_json(), frame.write_ndjson(), as_parquet(frame)):
        with pytest.raises(InputError, match=r"log\.dat: more than .* 4 rows.*TEWA_MAX_REPORTS"):
            read_tracks(saved(content))


def zip_bomb():
    with zipfile.ZipFile(out := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("a.csv", b"0" * 2**26)
    return out.getvalue()


def far_corner():
    with xlsxwriter.Workbook(out := io.BytesIO()) as book:
        book.add_worksheet().write_row("A1", ["time", "lat", "lon"])
        book.worksheets()[0].write("XFD1048576", 1)
    return out.getvalue()


@pytest.mark.parametrize(
    ("make", "variable"),
    [
        (lambda: gzip.compress(b"0" * 2**20) * 5000, "PACKING_RATIO"),
        (zip_bomb, "PACKING_RATIO"),
        (far_corner, "DOCUMENT_MB"),
        (lambda: as_parquet(pl.select(t=pl.repeat(0, 21_000_000, dtype=pl.Int8))), "REPORTS"),
        (lambda: as_parquet(pl.select(t=pl.repeat("x" * 2**20, 200))), "PACKING_RATIO"),
        (lambda: b"0" * 2**24, "LINE_MB"),
        (lambda: b"a," * 30_000 + b"\n", "COLUMNS"),
    ],
)
def test_a_small_file_that_would_unpack_to_a_huge_one_is_refused(saved, make, variable):
    with pytest.raises(InputError, match=f"TEWA_MAX_{variable}"):
        read_tracks(saved(make()))


def test_one_huge_parquet_page_is_refused_before_it_is_unpacked(saved):
    content = bytearray(as_parquet(pl.DataFrame({"note": ["x" * 2**26], "t": [-1.5]})))
    # With the page itself destroyed, only the footer can tell its size.
    content[4:200] = bytes(196)
    with pytest.raises(InputError, match="TEWA_MAX_PACKING_RATIO"):
        read_tracks(saved(bytes(content)))
