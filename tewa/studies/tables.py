"""Stored tables, a page at a time or as a download."""

import json
from collections.abc import Sequence
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import polars as pl
from django.http import FileResponse
from django.utils.text import slugify

from tewa.core.tables import write_table
from tewa.site import storage
from tewa.site.errors import Conflict
from tewa.studies.models import Prediction, Revision


class Rows(Sequence[Any]):
    """For a paginator: only the slice that is asked for is read."""

    def __init__(self, rows: pl.LazyFrame) -> None:
        self._rows = rows

    def __len__(self) -> int:
        return int(self._rows.select(pl.len()).collect().item())

    def __getitem__(self, rows: Any) -> Any:
        return self._rows[rows].collect().to_dicts()


def subjects(revision: Revision, search: str = "", order: str = "subject") -> pl.LazyFrame:
    """By id, or with the likeliest of a category first; "risk" is either but sheep."""
    rows = pl.scan_parquet(storage.path(revision.files["subjects"]), glob=False)
    if search:
        rows = rows.filter(
            pl.col("subject").str.to_lowercase().str.contains(search.lower(), literal=True)
        )
    if order == "subject":
        return rows
    return rows.sort(
        "sheep" if order == "risk" else order, descending=order != "risk", maintain_order=True
    )


def scored(prediction: Prediction) -> pl.LazyFrame:
    if prediction.file is None:
        raise Conflict(f"“{prediction}” is not scored: its status is {prediction.job.status}.")
    return pl.scan_parquet(storage.path(prediction.file), glob=False)


def download(content: pl.LazyFrame | dict[str, Any], name: str, suffix: str) -> FileResponse:
    filename = f"{slugify(name)[:80] or 'study'}.{suffix}"
    if isinstance(content, dict):
        text = json.dumps(content, indent=2, ensure_ascii=False)
        return FileResponse(BytesIO(text.encode()), as_attachment=True, filename=filename)
    with TemporaryDirectory(prefix="tewa-") as folder:
        path = Path(folder) / filename
        write_table(content.collect(), path)
        # The open file outlives its folder.
        return FileResponse(path.open("rb"), as_attachment=True, filename=filename)
