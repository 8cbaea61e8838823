import gzip
import io
import json
import zipfile
from datetime import datetime

import polars as pl
import pytest
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st

from tewa.core.errors import InputError
from tewa.core.tables import NeedsInput, delimited, files, read_table

CLEAN = "name,size,ok\nMöwe,1234.5,yes\nlåg,-0.25,no\n"
ROWS = [("Möwe", 1234.5, True), ("låg", -0.25, False)]


@pytest.fixture
def table(tmp_path):
    def read(content, **options):
        path = tmp_path / "table.dat"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_table(path, **options)

    return read


def values(table):
    name, size, ok = map(table.find, ("name", "size", "ok"))
    return list(zip(table.text(name), table.numbers(size), table.flags(ok), strict=True))


def zipped(**members):
    with zipfile.ZipFile(out := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return out.getvalue()


def workbook(**sheets):
    with xlsxwriter.Workbook(out := io.BytesIO(), {"default_date_format": "d/m/yy"}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
    return out.getvalue()


def parquet():
    pl.DataFrame(ROWS, ["name", "size", "ok"], orient="row").write_parquet(out := io.BytesIO())
    return out.getvalue()


RECORDS = [dict(zip(("name", "size", "ok"), row, strict=True)) for row in ROWS]
SAVED = {
    "semicolons and decimal commas": "name;size;ok\nMöwe;1.234,5;ja\nlåg;-0,25;nein\n",
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "aligned with spaces": "name  size    ok\nMöwe  1234.5  yes\n låg   -0.25  no \n",
    "a separator hint": "sep=;\n" + CLEAN.replace(",", ";"),
    "padding": 'name , size , ok\n"Möwe", "1,234.5", Y\nlåg , −0.25 , N\n',
    "other letter case": "NAME,Size,O K\nMöwe,1 234.5,TRUE\nlåg,-2.5e-1,False\n",
    "titles": "Report, north sector\nExported,2024,\n\n" + CLEAN,
    "empty rows": CLEAN.replace("yes\n", "yes\n\n,,\n , ,\n") + ",,\n\n",
    "comments": "# made by hand, today\n" + CLEAN + "# the end\n",
    "a Markdown fence": f"```csv\n{CLEAN}```\n",
    "the header again": CLEAN.replace("yes\n", "yes\nname,size,ok\n"),
    "trailing separators": "name,size,ok\nMöwe,1234.5,1,\nlåg,-0.25,0,,\n",
    "no final newline": CLEAN.rstrip(),
    "Windows lines": CLEAN.replace("\n", "\r\n"),
    "old Mac lines": CLEAN.replace("\n", "\r"),
    "full-width digits": CLEAN.replace("1234.5", "１２３４．５"),
    "a minus in brackets": CLEAN.replace("-0.25", "(0.25)"),
    "a trailing minus": CLEAN.replace("-0.25", "0.25-"),
    "terminal colours": CLEAN.replace("låg", "\x1b[32mlåg\x1b[0m"),
    "a rule of dashes": CLEAN.replace("\n", "\n-,---,\n", 1),
    **{name: CLEAN.encode(name) for name in ("utf-8-sig", "cp1252", "utf-16", "utf-32")},
    "gzip": gzip.compress(CLEAN.encode(), mtime=0),
    "zip from a Mac": zipped(**{"a/t.csv": CLEAN, "__MACOSX/a/._t.csv": "x", "a/.DS_Store": "x"}),
    "JSON records": json.dumps(RECORDS, indent=1),
    "wrapped JSON": json.dumps({"count": 2, "data": RECORDS}),
    "JSON columns": json.dumps({name: [row[name] for row in RECORDS] for name in RECORDS[0]}),
    "pandas' JSON": json.dumps({n: dict(enumerate(r[n] for r in RECORDS)) for n in RECORDS[0]}),
    "split JSON": json.dumps({"columns": list(RECORDS[0]), "data": ROWS}),
    "JSON Lines": "\n".join(map(json.dumps, RECORDS)),
    "JSON Lines from an old Mac": "\r".join(map(json.dumps, RECORDS)),
    "Parquet": parquet(),
    "xlsx": workbook(notes=[["Read me"]], data=[[], ["Title"], ["name", "size", "ok"], *ROWS]),
}


@pytest.mark.parametrize("way", SAVED)
def test_a_table_reads_the_same_however_it_was_saved(table, way):
    assert values(table(SAVED[way])) == ROWS


@given(st.lists(st.text("abc åäöéüñßÅÉ°µ€ø", min_size=1).filter(str.strip), min_size=1, max_size=4))
def test_western_names_survive_in_utf8_and_in_windows_text(tmp_path_factory, names):
    path = tmp_path_factory.getbasetemp() / "names.csv"
    for encoding in ("utf-8", "cp1252"):
        content = ("n,name\n" + "".join(f"1,x{name}x\n" for name in names)).encode(encoding)
        if encoding == "utf-8" or "\ufffd" in content.decode(errors="replace"):
            path.write_bytes(content)
            assert list(read_table(path).text("name")) == [f"x{name}x" for name in names]


def test_another_code_page_is_named(table):
    read = table("name,n\nСокол,1\n".encode("cp1251"), answers={"encoding": "cp1251"})
    assert read.text("name")[0] == "Сокол"


def test_a_bad_cell_is_named_by_file_line_and_column(table):
    read = table('Title\n\nname,size,ok\n"two\nlines",1,yes\n\nb,big,no\n')
    assert read.text("name")[0] == "two\nlines"
    with pytest.raises(InputError, match=r"table\.dat, line 7, column 'size': 'big' is not a num"):
        read.numbers("size")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        ("a,b\n", "no rows"),
        ("a,b\n1,2\n1,2\n3,4,5\n", "line 4: 3 cells, where the table has 2"),
        ('a,b\n1,2\n"3,4\n5,6\n', "line 3: a quotation mark"),
        ("a,b,c\n1,2,3\n4,5", "line 3: the last line is incomplete"),
        ('{"a": 1}\n{"a": 2}\n\n{"a": \n', "line 4: not a JSON object"),
        ('[{"a": 1}, {"a": ', "record 2: not valid JSON"),
        (b"\x80\x04\x95pickled", "pickle"),
        (b"\xd0\xcf\x11\xe0....", "Office"),
        (bytes(range(256)) * 4, "not text"),
        (SAVED["gzip"][:-12], "damaged or cut short"),
        (SAVED["Parquet"][:-20], "damaged or cut short"),
        (SAVED["xlsx"][:-200], "damaged or cut short"),
        (zipped(a=CLEAN, b=CLEAN), "holds 2 files"),
    ],
    ids=range(14),
)
def test_a_bad_file_is_refused_with_its_cause(table, content, message):
    with pytest.raises(InputError, match=rf"table\.dat.*{message}"):
        table(content)


def test_a_mark_before_three_digits_follows_the_rest_of_the_table(table):
    assert table("a;b\n35.000;47,5\n").numbers("a")[0] == 35000
    assert table('a,b\n"35,000",47.5\n').numbers("a")[0] == 35000
    assert table("a;b\n35,000;47,5\n").numbers("a")[0] == 35
    assert table("a,b\n35.000,7\n").numbers("a")[0] == 35


def test_an_unclear_mark_is_asked_about(table):
    with pytest.raises(NeedsInput, match=r"'1,234' \(line 2.*--decimal point\|comma"):
        table("a;b\n1,234;5\n").numbers("a")
    assert table("a;b\n1,234;5\n", answers={"decimal": "comma"}).numbers("a")[0] == 1.234
    assert table("a;b\n1,234;5\n", answers={"decimal": "point"}).numbers("a")[0] == 1234


def test_a_table_without_a_header_keeps_its_first_row(table):
    read = table("s1 s1 x 0.5\ns1 s2 y -1\n", header=None)
    assert read.frame.rows() == [("s1", "s1", "x", "0.5"), ("s1", "s2", "y", "-1")]


def test_a_matrix_with_numbered_columns_keeps_its_header(table):
    read = table(",1,2\n1,0.9,0.1\n2,0.2,0.8\n", header=None)
    assert read.frame.columns == ["column_1", "1", "2"]


def test_a_row_of_units_joins_the_header(table):
    assert table("name,alt,v\n-,ft,[kt]\nA,1,2\n").frame.columns == ["name", "alt (ft)", "v (kt)"]


def test_a_workbook_keeps_every_digit_and_its_row_numbers(table):
    rows = [[], ["a", "b", "c"], [1.25e-12, "None", datetime(2024, 2, 1, 3, 4, 5)], [2, "007"]]
    read = table(workbook(data=rows))
    assert read.numbers("a").to_list() == [1.25e-12, 2]
    assert read.text("b").to_list() == ["None", "007"]
    assert read.text("c")[0] == "2024-02-01 03:04:05"
    assert read.place(1) == "row 4"


def test_a_workbook_with_two_tables_asks_which(table):
    content = workbook(one=[["a", "b"], [1, 2]], two=[["a", "b"], [3, 4]])
    with pytest.raises(NeedsInput, match=r"--sheet one\|two"):
        table(content)
    assert table(content, answers={"sheet": "two"}).numbers("a")[0] == 3


def test_json_keys_come_and_go_and_nest(table):
    read = table('[{"a": 1, "at": {"x": 2}}, {"b": "ground", "a": "n/a"}]')
    assert read.frame.to_dicts() == [
        {"a": "1", "at.x": 2, "b": None},
        {"a": "n/a", "at.x": None, "b": "ground"},
    ]


@pytest.mark.parametrize("block_bytes", [2**24, 9001])
def test_blocks_and_parts_change_nothing(table, monkeypatch, block_bytes):
    monkeypatch.setattr(files, "BLOCK_BYTES", block_bytes)
    monkeypatch.setattr(delimited, "FEW_LINES", 120)
    monkeypatch.setattr(delimited, "MAX_CELLS_AT_ONCE", 3000)
    names = [f'å "{n}",\nand on' if n % 7 == 0 else f"é{n}" for n in range(3000)]
    frame = pl.DataFrame({"n": range(3000), "name": names})
    for content in (frame.write_csv(), frame.write_json(), frame.write_ndjson()):
        read = table(content)
        assert read.text("name").to_list() == names
        assert read.numbers("n").to_list() == list(range(3000))
    assert table(frame.write_csv()).lines[-1] == 3001 + 429


def test_parts_are_condensed_as_they_are_read(table):
    read = table(CLEAN, condense=lambda part: part.numbers("size").to_frame())
    assert read.frame.rows() == [(1234.5,), (-0.25,)]
