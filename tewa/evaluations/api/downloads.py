"""Files to take away. Each is recorded in the audit history."""

import tempfile
from collections.abc import Callable
from pathlib import Path

from django.http import FileResponse, HttpResponse, HttpResponseBase, StreamingHttpResponse
from django.utils.http import content_disposition_header
from django.utils.text import slugify
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework.negotiation import DefaultContentNegotiation
from rest_framework.request import Request

from tewa.audit.services import record
from tewa.core.results import exports
from tewa.core.tables import write_table
from tewa.evaluations.api import queries
from tewa.evaluations.api.base import DataclassRenderer, ScoresView
from tewa.evaluations.report import report

_TYPES = {
    "csv": "text/csv",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "parquet": "application/vnd.apache.parquet",
}
_FILES = {(200, kind): OpenApiTypes.BINARY for kind in _TYPES.values()}


class _AnyType(DefaultContentNegotiation):
    """The query chooses the kind of file, and errors are JSON."""

    def select_renderer(self, *_: object, **__: object) -> tuple[DataclassRenderer, str]:
        return DataclassRenderer(), DataclassRenderer.media_type


class Download(ScoresView):
    content_negotiation_class = _AnyType

    def attach(self, response: HttpResponseBase, what: str, suffix: str) -> HttpResponseBase:
        record(self.user, "evaluation.export", self.evaluation, after={"what": what, **self.asked})
        scenario = slugify(self.evaluation.scenario.name)[:60].strip("-") or "evaluation"
        name = f"{scenario}-{self.evaluation.pk}-{what}.{suffix}"
        response["Content-Disposition"] = content_disposition_header(True, name) or ""
        return response

    def written(self, what: str, write: Callable[[Path], None]) -> HttpResponseBase:
        suffix = self.asked["format"]
        # The open file outlives its folder, and is freed when the response has been sent.
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder) / f"{what}.{suffix}"
            write(path)
            response = FileResponse(path.open("rb"), content_type=_TYPES[suffix])
        return self.attach(response, what, suffix)


class RankingFile(Download):
    query = queries.RankingExport

    @extend_schema(parameters=[query], responses=_FILES)
    def get(self, request: Request, pk: int) -> HttpResponseBase:
        """The whole ranked list, with its details."""
        table = exports.ranking_table(self.lens, self.engine, self.listing())
        return self.written("ranking", lambda path: write_table(table, path))


class ScoresFile(Download):
    query = queries.ScoresExport

    @extend_schema(parameters=[query], responses=_FILES)
    def get(self, request: Request, pk: int) -> HttpResponseBase:
        """A row per report and asset, with the columns of `tewa score --out`."""
        slugs = [self.lens.slug] if "kb" in self.asked else self.lens.results.slugs
        scores = exports.ScoreTables(self.lens, slugs, self.asked.get("track"))
        if self.asked["format"] != "csv":
            return self.written("scores", scores.write)
        response = StreamingHttpResponse(scores.csv(), content_type=_TYPES["csv"])
        return self.attach(response, "scores", "csv")


class Report(Download):
    query = queries.Reporting

    @extend_schema(parameters=[query], responses={(200, "text/html"): OpenApiTypes.STR})
    def get(self, request: Request, pk: int) -> HttpResponseBase:
        """One self-contained page with the charts, notes, pinned inputs and versions."""
        page = report(self.user, self.evaluation, self.lens, self.time(), self.asked["units"])
        return self.attach(HttpResponse(page), "report", "html")
