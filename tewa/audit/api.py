from typing import Any

from django.http import StreamingHttpResponse
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import routers, serializers, viewsets
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from tewa.accounts.roles import Right, user_of
from tewa.audit import chain
from tewa.audit.export import export
from tewa.audit.filters import EventFilter
from tewa.audit.models import Event


class EventSerializer(serializers.ModelSerializer[Event]):
    actor = serializers.CharField(allow_blank=True, help_text="Empty if not signed in.")
    before = serializers.JSONField(allow_null=True)
    after = serializers.JSONField(allow_null=True)

    class Meta:
        model = Event
        exclude = ["before_json", "after_json"]


class VerdictSerializer(serializers.Serializer[Any]):
    intact = serializers.BooleanField()
    fault = serializers.CharField(allow_blank=True)
    events = serializers.IntegerField(help_text="How many are sound, from the first on.")
    head = serializers.CharField()


class Events(viewsets.ReadOnlyModelViewSet[Event]):
    """The audit history, newest first, for auditors and admins."""

    queryset = Event.objects.all()
    serializer_class = EventSerializer
    filterset_class = EventFilter
    lookup_value_converter = "int"

    def check_permissions(self, request: Request) -> None:
        super().check_permissions(request)
        user_of(request, Right.AUDIT)

    @extend_schema(responses={(200, "text/csv"): str}, filters=True)
    @action(detail=False)
    def export(self, request: Request) -> StreamingHttpResponse:
        """The events as CSV, oldest first. Each row, and X-Chain-Head, has the chain's head."""
        return export(user_of(request), request.query_params)

    @extend_schema(
        parameters=[OpenApiParameter("head", description="An earlier head, from an export.")],
        responses=VerdictSerializer,
    )
    @action(detail=False)
    def verify(self, request: Request) -> Response:
        """Checks the hash chain."""
        verdict = chain.verify(request.query_params.get("head", ""))
        return Response({"intact": not verdict.fault, **verdict._asdict()})


router = routers.SimpleRouter(use_regex_path=False)
router.register("audit", Events, basename="audit")
urlpatterns = router.urls
