from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import status, viewsets
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from tewa.accounts.roles import Right, user_of
from tewa.core.tracks.options import ReadOptions
from tewa.scenarios.api import requests
from tewa.scenarios.api.answers import OutlineSerializer, ScenarioSerializer
from tewa.scenarios.api.assets import assets_in
from tewa.scenarios.filters import ScenarioFilter
from tewa.scenarios.models import Scenario
from tewa.scenarios.preview import outline
from tewa.scenarios.services import assets, creating, keeping, reading
from tewa.site.requests import validated

CREATED = {201: ScenarioSerializer}


class Scenarios(viewsets.ReadOnlyModelViewSet[Scenario]):
    """Tracks to evaluate. A new one is imported in the background: follow its `status`."""

    queryset = Scenario.objects.select_related("job", "data", "owner").prefetch_related(
        "assets", "originals"
    )
    serializer_class = ScenarioSerializer
    filterset_class = ScenarioFilter
    lookup_value_converter = "int"

    def filter_queryset(self, queryset: QuerySet[Scenario, Any]) -> QuerySet[Scenario, Any]:
        return queryset if self.detail else super().filter_queryset(queryset)

    @extend_schema(
        request={"multipart/form-data": requests.ScenarioUploadSerializer}, responses=CREATED
    )
    def create(self, request: Request) -> Response:
        """Uploads track files. The other fields answer a reader's questions in advance, or crop."""
        user = user_of(request, Right.ANALYSE)
        given = validated(requests.ScenarioUploadSerializer, request.data)
        scenario = creating.upload(
            user,
            [creating.Upload(file.name, file.chunks()) for file in given["file"]],
            name=given.get("name", ""),
            description=given.get("description", ""),
            options=reading.revised(ReadOptions(), requests.option_changes(given)),
            library_assets=given.get("asset_ids", []),
            new_assets=assets_in(given["assets"], given) if "assets" in given else [],
        )
        return self._answer(scenario, status.HTTP_201_CREATED)

    @extend_schema(
        request={"application/json": requests.ScenarioBuildSerializer}, responses=CREATED
    )
    @action(methods=["post"], detail=False)
    def build(self, request: Request) -> Response:
        """Makes a scenario from waypoints, speeds and timed cues."""
        user = user_of(request, Right.ANALYSE)
        given = validated(requests.ScenarioBuildSerializer, request.data)
        scenario = creating.build(user, library_assets=given.pop("asset_ids", []), **given)
        return self._answer(scenario, status.HTTP_201_CREATED)

    @extend_schema(request=requests.ScenarioExerciseSerializer, responses=CREATED)
    @action(methods=["post"], detail=False)
    def generate(self, request: Request) -> Response:
        """Makes a seeded exercise with a known truth, and its assets."""
        user = user_of(request, Right.ANALYSE)
        settings = validated(requests.ScenarioExerciseSerializer, request.data)
        name = settings.pop("name", "")
        return self._answer(creating.generate(user, settings, name), status.HTTP_201_CREATED)

    @extend_schema(request=requests.ScenarioChangeSerializer)
    def partial_update(self, request: Request, pk: int) -> Response:
        """Renames it, chooses its assets, or archives it (its owner or an admin)."""
        user = user_of(request, Right.ANALYSE)
        scenario = self.get_object()
        given = validated(requests.ScenarioChangeSerializer, request.data, partial=True)
        with transaction.atomic():
            if "archived" in given:
                keeping.set_archived(user, scenario, given.pop("archived"))
            if "assets" in given:
                assets.choose(user, scenario, given.pop("assets"))
            keeping.describe(user, scenario, given)
        return self._answer(scenario)

    def destroy(self, request: Request, pk: int) -> Response:
        """Purges it for good, with its files and evaluations. For admins."""
        keeping.purge(user_of(request, Right.PURGE), self.get_object())
        return Response(status=status.HTTP_204_NO_CONTENT)

    @extend_schema(request=requests.ScenarioReadSerializer, responses={202: ScenarioSerializer})
    @action(methods=["post"], detail=True)
    def read(self, request: Request, pk: int) -> Response:
        """Imports its files again: to answer a question, to crop, or after a failure.

        An option that is left out stays as it was, and null takes it back.
        """
        user = user_of(request, Right.ANALYSE)
        scenario = self.get_object()
        given = validated(requests.ScenarioReadSerializer, request.data, partial=True)
        reading.read_again(
            user,
            scenario,
            requests.option_changes(given),
            file=given.get("for_file"),
            save_as=given.get("save_as") or "",
        )
        return self._answer(scenario, status.HTTP_202_ACCEPTED)

    @extend_schema(responses=OutlineSerializer)
    @action(detail=True)
    def preview(self, request: Request, pk: int) -> Response:
        """Its tracks, thinned for a plan view."""
        return Response(outline(self.get_object().imported()))

    @extend_schema(operation_id="scenarios_assets_destroy")
    @action(methods=["delete"], detail=True, url_path="assets/<int:asset>", url_name="asset")
    def leave_out(self, request: Request, pk: int, asset: int) -> Response:
        """Takes an asset out of the scenario. It stays in the library."""
        user = user_of(request, Right.ANALYSE)
        scenario = self.get_object()
        assets.leave_out(user, scenario, get_object_or_404(scenario.assets, pk=asset))
        return Response(status=status.HTTP_204_NO_CONTENT)

    def _answer(self, scenario: Scenario, code: int = status.HTTP_200_OK) -> Response:
        fresh = get_object_or_404(self.get_queryset(), pk=scenario.pk)
        return Response(ScenarioSerializer(fresh).data, code)
