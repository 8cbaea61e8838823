"""Files to take away. Each is recorded in the audit history."""

import tempfile
from collections.abc import Callable
from pathlib import Path

from django.http import FileResponse, HttpResponse, HttpResponseBase, StreamingHttpResponse
from django.shortcuts import get_object_or_404
from django.utils.http import content_disposition_header
from django.utils.text import slugify
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.serializers import Serializer
from rest_framework.views import APIView

from tewa.accounts.roles import user_of
from tewa.audit.services import record
from tewa.core.results import exports
from tewa.core.tables import write_table
from tewa.evaluations import services
from tewa.evaluations.api import queries
from tewa.evaluations.api.base import ScoresView
from tewa.evaluations.models import Evaluation
from tewa.evaluations.reading import scores_of
from tewa.evaluations.report import report
from tewa.jobs.api import JobSerializer
from tewa.site import storage
from tewa.site.errors import Conflict
from tewa.site.requests import FileView, validated

_TYPES = {
    "csv": "text/csv",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "parquet": "application/vnd.apache.parquet",
}
_FILES = {(200, kind): OpenApiTypes.BINARY for kind in _TYPES.values()}


class Download(FileView, ScoresView):
    def attach(self, response: HttpResponseBase, what: str, suffix: str) -> HttpResponseBase:
        record(self.user, "evaluation.export", self.evaluation, after={"what": what, **self.asked})
        scenario = (
            slugify(self.evaluation.scenario.name.replace(".", " "))[:60].strip("-") or "evaluation"
        )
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
        choices = {name: text for name, text in self.asked.items() if name != "format"}
        scores = scores_of(self.evaluation, **choices)
        if self.asked["format"] != "csv":
            return self.written("scores", scores.write)
        response = StreamingHttpResponse(scores.csv(), content_type=_TYPES["csv"])
        return self.attach(response, "scores", "csv")


class Sheets(APIView):
    @extend_schema(request=queries.NewSheet, responses={202: JobSerializer})
    def post(self, request: Request, pk: int) -> Response:
        """Has a worker write the scores as xlsx, which is slow. Follow the job, then take it."""
        user, evaluation = user_of(request), get_object_or_404(Evaluation, pk=pk)
        job = services.write_sheet(user, evaluation, validated(queries.NewSheet, request.data))
        return Response(JobSerializer(job).data, 202)


class Sheet(Download):
    query = Serializer

    @extend_schema(responses={(200, _TYPES["xlsx"]): OpenApiTypes.BINARY})
    def get(self, request: Request, pk: int, job: int) -> HttpResponseBase:
        """The file that the job wrote."""
        writing = get_object_or_404(self.evaluation.sheets, pk=job)
        if writing.result is None:
            raise Conflict(f"The file is not written: its job is {writing.status}.")
        self.asked = {**writing.payload["choices"], "format": "xlsx"}
        file = storage.path(writing.result).open("rb")
        return self.attach(FileResponse(file, content_type=_TYPES["xlsx"]), "scores", "xlsx")


class Report(Download):
    query = queries.Reporting

    @extend_schema(parameters=[query], responses={(200, "text/html"): OpenApiTypes.STR})
    def get(self, request: Request, pk: int) -> HttpResponseBase:
        """One self-contained page with the charts, notes, pinned inputs and versions."""
        page = report(self.user, self.evaluation, self.lens, self.time(), self.asked["units"])
        return self.attach(HttpResponse(page), "report", "html")
