from collections.abc import Iterator

import polars as pl
from django.http import FileResponse, Http404, StreamingHttpResponse
from django.shortcuts import get_object_or_404
from django.utils.http import content_disposition_header
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request

from tewa.accounts.roles import user_of
from tewa.audit.services import record
from tewa.core.score_table import ISO_TIME
from tewa.core.tables import spreadsheet_safe
from tewa.scenarios.loading import scan
from tewa.scenarios.models import Original, Scenario
from tewa.site import storage
from tewa.site.requests import FileView

ROWS_AT_A_TIME = 100_000


class OriginalFile(FileView):
    @extend_schema(responses={(200, "application/octet-stream"): OpenApiTypes.BINARY})
    def get(self, request: Request, pk: int, file: int) -> FileResponse:
        """A track file, exactly as it was uploaded."""
        original = get_object_or_404(Original, scenario=pk, pk=file)
        path = storage.path(original.file)
        record(
            user_of(request), "scenario.export", original.scenario, after={"file": original.name}
        )
        return FileResponse(
            path.open("rb"),
            as_attachment=True,
            filename=original.name,
            content_type="application/octet-stream",
        )


class SetAside(FileView):
    @extend_schema(responses={(200, "text/csv"): OpenApiTypes.STR})
    def get(self, request: Request, pk: int) -> StreamingHttpResponse:
        """The rows that the import set aside: file, line and reason, then id, time and position."""
        scenario = get_object_or_404(Scenario, pk=pk)
        data = scenario.imported()
        if not data.set_aside_file:
            raise Http404("No row was set aside.")
        rows = scan(data, data.set_aside_file).collect()
        if data.dated:
            time = (pl.col("time") * 1000).round().cast(pl.Int64).cast(pl.Datetime("ms"))
            rows = rows.with_columns(time)
        name = f"scenario-{pk}-set-aside.csv"
        record(user_of(request), "scenario.export", scenario, after={"file": name})
        headers = {"Content-Disposition": content_disposition_header(True, name)}
        return StreamingHttpResponse(_csv(rows), "text/csv; charset=utf-8", headers=headers)


def _csv(rows: pl.DataFrame) -> Iterator[str]:
    for number, part in enumerate(rows.iter_slices(ROWS_AT_A_TIME)):
        yield spreadsheet_safe(part).write_csv(include_header=number == 0, datetime_format=ISO_TIME)
