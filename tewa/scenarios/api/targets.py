"""A scenario's targets, and annotations on them."""

from collections.abc import Sequence
from typing import Any

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import generics, serializers, status
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from tewa.accounts.roles import Right, user_of
from tewa.core.tracks.annotations import FIELDS
from tewa.scenarios.api.fields import TableRequest, on_disk, table_answers
from tewa.scenarios.filters import TargetFilter
from tewa.scenarios.models import Annotation, Scenario, Target
from tewa.scenarios.services import annotating
from tewa.site.requests import Choice, Strict, validated


@extend_schema_field({"oneOf": [{"type": kind} for kind in ("string", "number", "boolean")]})
class CueValue(serializers.CharField):
    def to_internal_value(self, data: Any) -> str:
        return super().to_internal_value(str(data) if isinstance(data, bool) else data)

    def to_representation(self, value: Any) -> Any:
        return value


class ScenarioTargetSerializer(serializers.ModelSerializer[Target]):
    class Meta:
        model = Target
        fields = [
            "track",
            "label",
            "side",
            "type",
            "identity",
            "truth",
            "first_time",
            "last_time",
            "report_count",
            "max_altitude_m",
            "max_speed_mps",
        ]


class AnnotationSerializer(serializers.ModelSerializer[Annotation]):
    value = CueValue(allow_null=True)

    class Meta:
        model = Annotation
        fields = ["id", "track", "field", "value", "start", "author", "created"]


class AnnotationScopeSerializer(Strict):
    tracks = serializers.ListField(child=serializers.CharField(trim_whitespace=False), min_length=1)
    field = Choice(FIELDS)


class NewAnnotationSerializer(AnnotationScopeSerializer):
    value = CueValue(allow_null=True, help_text="As in a track table. Null makes it unknown.")
    start = serializers.CharField(
        required=False, allow_null=True, help_text="An ISO time, or seconds from the start."
    )


class SidesSerializer(serializers.Serializer[Any]):
    identities = serializers.DictField(child=serializers.CharField(), help_text="Side → identity.")


class AnnotatedSerializer(serializers.Serializer[Any]):
    results = AnnotationSerializer(many=True)


CREATED = {201: AnnotatedSerializer}


class Targets(generics.ListAPIView[Target]):
    """The targets, with the last that the files say of each. Annotations override that."""

    queryset = Target.objects.none()
    serializer_class = ScenarioTargetSerializer
    filterset_class = TargetFilter

    def get_queryset(self) -> QuerySet[Target]:
        if getattr(self, "swagger_fake_view", False):
            return super().get_queryset()
        return _scenario(self.kwargs["pk"]).imported().targets.order_by("track")


class Annotations(generics.ListAPIView[Annotation]):
    """What analysts have said of the targets. Times are Unix times if the scenario is dated."""

    queryset = Annotation.objects.none()
    serializer_class = AnnotationSerializer
    filterset_fields = ["track", "field"]

    def get_queryset(self) -> QuerySet[Annotation]:
        if getattr(self, "swagger_fake_view", False):
            return super().get_queryset()
        return _scenario(self.kwargs["pk"]).annotations.all()

    @extend_schema(request=NewAnnotationSerializer, responses=CREATED)
    def post(self, request: Request, pk: int) -> Response:
        """Sets a cue or the truth for one or many targets, throughout or from `start` on."""
        user = user_of(request, Right.ANALYSE)
        scenario = _scenario(pk)
        given = validated(NewAnnotationSerializer, request.data)
        return _created(annotating.annotate(user, scenario, **given))


class AnnotationTable(APIView):
    parser_classes = [MultiPartParser]

    @extend_schema(request=TableRequest, responses=CREATED)
    def post(self, request: Request, pk: int) -> Response:
        """Applies a whole table, or nothing: `track`, maybe `start`, and a column for each cue."""
        user = user_of(request, Right.ANALYSE)
        scenario = _scenario(pk)
        given = validated(TableRequest, request.data)
        with on_disk(given["file"]) as path:
            source, answers = given["file"].name, table_answers(given)
            return _created(annotating.annotate_from_table(user, scenario, path, source, answers))


class Sides(APIView):
    @extend_schema(request={"application/json": SidesSerializer}, responses=CREATED)
    def post(self, request: Request, pk: int) -> Response:
        """Gives each target on a side of an ACMI recording that side's identity."""
        user = user_of(request, Right.ANALYSE)
        scenario = _scenario(pk)
        given = validated(SidesSerializer, request.data)
        return _created(annotating.identify_sides(user, scenario, given["identities"]))


class ClearAnnotations(APIView):
    @extend_schema(request=AnnotationScopeSerializer, responses={204: None})
    def post(self, request: Request, pk: int) -> Response:
        """Removes these targets' annotations of one field, so that the files' values hold again."""
        user = user_of(request, Right.ANALYSE)
        scenario = _scenario(pk)
        annotating.clear(user, scenario, **validated(AnnotationScopeSerializer, request.data))
        return Response(status=status.HTTP_204_NO_CONTENT)


class OneAnnotation(APIView):
    @extend_schema(responses={204: None})
    def delete(self, request: Request, pk: int, annotation: int) -> Response:
        """What the files say holds again."""
        user = user_of(request, Right.ANALYSE)
        annotating.remove(user, get_object_or_404(Annotation, scenario=pk, pk=annotation))
        return Response(status=status.HTTP_204_NO_CONTENT)


def _scenario(pk: int) -> Scenario:
    return get_object_or_404(Scenario, pk=pk)


def _created(annotations: Sequence[Annotation]) -> Response:
    return Response(AnnotatedSerializer({"results": annotations}).data, status.HTTP_201_CREATED)
