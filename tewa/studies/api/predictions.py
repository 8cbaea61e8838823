from django.http import FileResponse
from drf_spectacular.utils import extend_schema
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.viewsets import ReadOnlyModelViewSet

from tewa.accounts.roles import Right, user_of
from tewa.audit.services import record
from tewa.site.requests import validated
from tewa.site.responses import FILE
from tewa.studies import services
from tewa.studies.api.serializers import Answered, PredictionSerializer, TableFormat
from tewa.studies.models import Prediction


class Predictions(ReadOnlyModelViewSet[Prediction]):
    """Tables that were scored with a study's rule list."""

    queryset = Prediction.objects.select_related("job", "revision__study")
    serializer_class = PredictionSerializer
    filterset_fields = ["revision__study"]
    lookup_value_regex = r"\d{1,18}"

    @extend_schema(request=Answered, responses={202: PredictionSerializer})
    @action(detail=True, methods=["post"])
    def answers(self, request: Request, pk: str) -> Response:
        """Reads the table again, with answers to the job's question."""
        user, prediction = user_of(request, Right.ANALYSE), self.get_object()
        services.answer(user, prediction, validated(Answered, request.data).get("answers", {}))
        return Response(PredictionSerializer(prediction).data, 202)

    @extend_schema(parameters=[TableFormat], responses=FILE)
    @action(detail=True)
    def export(self, request: Request, pk: str) -> FileResponse:
        """`probability`, `low`, `high` and `rule`, and then the table's own columns."""
        from tewa.studies.tables import download, scored

        prediction, suffix = (
            self.get_object(),
            validated(TableFormat, request.query_params)["format"],
        )
        name = f"{str(prediction).rpartition('.')[0] or prediction} scored"
        response = download(scored(prediction), name, suffix)
        after = {"table": str(prediction)}
        record(user_of(request), "study.export", prediction.revision.study, after=after)
        return response
