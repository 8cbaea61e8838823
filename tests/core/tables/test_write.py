import zipfile

import polars as pl
import pytest

from tewa.core.errors import InputError
from tewa.core.tables import read_table, write_table

TEXTS = ["=1+1", "@cmd", "+x", "-1", "{=A1}", "plain"]
FRAME = pl.DataFrame({"=name": pl.Series(TEXTS, dtype=pl.Categorical), "n": [-0.5] * 6})


def test_csv_defuses_formulas_and_leaves_numbers_alone(tmp_path):
    write_table(FRAME, tmp_path / "out.csv")
    written = pl.read_csv(tmp_path / "out.csv")
    assert written["'=name"].to_list() == ["'=1+1", "'@cmd", "'+x", "-1", "{=A1}", "plain"]
    assert written["n"].to_list() == [-0.5] * 6


@pytest.mark.parametrize("suffix", ["xlsx", "parquet"])
def test_typed_files_keep_text_as_it_is(tmp_path, suffix):
    write_table(FRAME, path := tmp_path / f"out.{suffix}")
    assert read_table(path).text("=name").to_list() == TEXTS
    if suffix == "xlsx":
        assert b"<f" not in zipfile.ZipFile(path).read("xl/worksheets/sheet1.xml")


def test_an_unknown_suffix_writes_nothing(tmp_path):
    with pytest.raises(InputError, match="must end in"):
        write_table(FRAME, tmp_path / "out.doc")
    assert not list(tmp_path.iterdir())
