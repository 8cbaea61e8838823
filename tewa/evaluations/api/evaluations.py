"""Starting evaluations, listing them and looking after them."""

from typing import Any

from django.db.models import QuerySet
from django_filters import rest_framework as filters
from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import serializers, viewsets
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from tewa.accounts.roles import Right, user_of
from tewa.core.features.catalogue import CLIMATES, DEFAULT_CLIMATE
from tewa.core.limits import limit
from tewa.evaluations import services
from tewa.evaluations.models import Evaluation, Pin, Recomputation
from tewa.evaluations.reading import listed
from tewa.jobs.models import Status
from tewa.scenarios.models import Asset, Scenario
from tewa.site.requests import Choice, Strict, validated

_ID: dict[str, Any] = {"min_value": 1, "max_value": 2**63 - 1}


class PinSerializer(serializers.ModelSerializer[Pin]):
    slug = serializers.CharField(source="version.slug")
    version = serializers.IntegerField(source="version.number")
    current_version = serializers.IntegerField(source="version.knowledge_base.current.number")

    class Meta:
        model = Pin
        fields = ["slug", "version", "current_version"]


class FollowsJob(serializers.Serializer[Any]):
    status = serializers.ChoiceField(Status.choices, source="job.status")
    progress = serializers.FloatField(source="job.progress")
    stage = serializers.CharField(source="job.stage")
    error = serializers.CharField(source="job.error")


class EvaluationSerializer(FollowsJob, serializers.ModelSerializer[Evaluation]):
    knowledge_bases = serializers.ListField(child=serializers.CharField(), source="slugs")
    versions = PinSerializer(source="pins", many=True)
    owner = serializers.CharField(source="job.actor_name")
    dated = serializers.BooleanField(source="data.dated")
    first_time = serializers.FloatField(source="data.first_time")
    last_time = serializers.FloatField(source="data.last_time")

    class Meta:
        model = Evaluation
        fields = [
            *("id", "status", "progress", "stage", "error", "scenario", "knowledge_bases"),
            *("versions", "assets", "climate", "program_version", "dated", "first_time"),
            *("last_time", "summary", "owner", "created", "archived", "job"),
        ]


class RecomputationSerializer(FollowsJob, serializers.ModelSerializer[Recomputation]):
    requested_by = serializers.CharField(source="job.actor_name")
    created = serializers.DateTimeField(source="job.created")
    result = serializers.JSONField(source="job.result", allow_null=True)
    matches = serializers.SerializerMethodField()

    class Meta:
        model = Recomputation
        fields = [
            *("id", "status", "progress", "stage", "error", "matches", "result"),
            *("requested_by", "created", "job"),
        ]

    @extend_schema_field(serializers.BooleanField(allow_null=True))
    def get_matches(self, recomputation: Recomputation) -> bool | None:
        return (recomputation.job.result or {}).get("matches")


class NewEvaluationSerializer(Strict):
    scenario = serializers.IntegerField(**_ID)
    knowledge_bases = serializers.ListField(
        child=serializers.CharField(), required=False, max_length=100, help_text="Slugs."
    )
    assets = serializers.ListField(
        child=serializers.IntegerField(**_ID), required=False, help_text="Ids; else the scenario's."
    )
    climate = Choice(CLIMATES, default=DEFAULT_CLIMATE)

    def to_internal_value(self, data: Any) -> Any:
        # A script's None for an optional field is no choice.
        if type(data) is dict:
            data = {name: value for name, value in data.items() if value is not None}
        return super().to_internal_value(data)

    def validate_scenario(self, pk: int) -> Scenario:
        if scenario := Scenario.objects.filter(pk=pk).first():
            return scenario
        raise serializers.ValidationError(f"There is no scenario {pk}.")

    def validate_assets(self, ids: list[int]) -> list[Asset]:
        if len(ids) > limit("assets"):
            raise serializers.ValidationError(f"More than the limit of {limit('assets'):,} assets.")
        library = Asset.objects.in_bulk(ids)
        for pk in ids:
            if pk not in library:
                raise serializers.ValidationError(f"There is no asset {pk}.")
        return [library[pk] for pk in ids]


class EvaluationFilter(filters.FilterSet):  # type: ignore[misc]
    class Meta:
        model = Evaluation
        fields = ["scenario", "archived"]


class Evaluations(viewsets.ReadOnlyModelViewSet[Evaluation]):
    serializer_class = EvaluationSerializer
    filterset_class = EvaluationFilter
    lookup_value_converter = "int"

    def get_queryset(self) -> QuerySet[Evaluation]:
        if self.action == "list" and "archived" not in self.request.query_params:
            return listed().filter(archived=False, scenario__archived=False)
        return listed()

    @extend_schema(request=NewEvaluationSerializer, responses={201: EvaluationSerializer})
    def create(self, request: Request) -> Response:
        """Queues an evaluation. Poll it until its status is no longer queued or running."""
        user = user_of(request, Right.ANALYSE)
        choices = validated(NewEvaluationSerializer, request.data)
        evaluation = services.start(
            user,
            choices["scenario"],
            slugs=choices.get("knowledge_bases", ()),
            assets=choices.get("assets", ()),
            climate=choices["climate"],
        )
        return self._answer(evaluation, 201)

    def destroy(self, request: Request, pk: int) -> Response:
        """Purges it for good, with its scores and notes."""
        services.purge(user_of(request, Right.PURGE), self.get_object())
        return Response(status=204)

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def cancel(self, request: Request, pk: int) -> Response:
        user, evaluation = user_of(request, Right.ANALYSE), self.get_object()
        services.cancel(user, evaluation)
        return self._answer(evaluation)

    @extend_schema(request=None, responses={201: EvaluationSerializer})
    @action(detail=True, methods=["post"])
    def rerun(self, request: Request, pk: int) -> Response:
        """A new evaluation with the same choices, on today's data, assets and versions."""
        return self._answer(services.rerun(user_of(request, Right.ANALYSE), self.get_object()), 201)

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def archive(self, request: Request, pk: int) -> Response:
        """Hides it from lists. It stays whole."""
        return self._set_archived(request, True)

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def unarchive(self, request: Request, pk: int) -> Response:
        return self._set_archived(request, False)

    @extend_schema(methods=["GET"], responses=RecomputationSerializer(many=True), filters=False)
    @extend_schema(methods=["POST"], request=None, responses={201: RecomputationSerializer})
    @action(detail=True, methods=["get", "post"])
    def recomputations(self, request: Request, pk: int) -> Response:
        """Scores the pinned inputs again, and says whether the stored scores match."""
        if request.method == "POST":
            started = services.recompute(user_of(request, Right.AUDIT), self.get_object())
            return Response(RecomputationSerializer(started).data, 201)
        checks: Any = self.get_object().recomputations.select_related("job")
        page: Any = self.paginate_queryset(checks)
        return self.get_paginated_response(RecomputationSerializer(page, many=True).data)

    def _set_archived(self, request: Request, archived: bool) -> Response:
        user, evaluation = user_of(request, Right.ANALYSE), self.get_object()
        services.set_archived(user, evaluation, archived)
        return self._answer(evaluation)

    def _answer(self, evaluation: Evaluation, status: int = 200) -> Response:
        return Response(EvaluationSerializer(listed().get(pk=evaluation.pk)).data, status)
