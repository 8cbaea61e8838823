from typing import Any

from django.db import models
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, status, viewsets
from rest_framework.decorators import action
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from tewa.accounts.roles import Right, user_of
from tewa.core.tracks import base
from tewa.core.tracks.assets import read_assets
from tewa.scenarios.api.fields import Finite, TableRequest, on_disk, table_answers
from tewa.scenarios.filters import AssetFilter
from tewa.scenarios.models import ASSET_FIELDS, Asset, Scenario
from tewa.scenarios.services import assets
from tewa.site.requests import Strict, validated


def _scenario_field() -> "serializers.PrimaryKeyRelatedField[Scenario]":
    return serializers.PrimaryKeyRelatedField(
        queryset=Scenario.objects.all(), required=False, help_text="A scenario that is to use it."
    )


class AssetSerializer(Strict, serializers.ModelSerializer[Asset]):
    serializer_field_mapping = {
        **serializers.ModelSerializer.serializer_field_mapping,
        models.FloatField: Finite,
    }

    class Meta:
        model = Asset
        fields = ["id", *ASSET_FIELDS]


class NewAssetSerializer(AssetSerializer):
    ignored = ("id",)
    scenario = _scenario_field()

    class Meta:
        model = Asset
        fields = [*ASSET_FIELDS, "scenario"]


class AssetTableSerializer(TableRequest):
    scenario = _scenario_field()


class Assets(viewsets.ReadOnlyModelViewSet[Asset]):
    """The team's library of defended assets."""

    queryset = Asset.objects.all()
    serializer_class = AssetSerializer
    filterset_class = AssetFilter
    lookup_value_converter = "int"

    @extend_schema(request=NewAssetSerializer, responses={201: AssetSerializer})
    def create(self, request: Request) -> Response:
        """Give `lat` and `lon`, or `x_m` and `y_m`. An identical asset is used again."""
        user = user_of(request, Right.ANALYSE)
        given = validated(NewAssetSerializer, request.data)
        scenario = given.pop("scenario", None)
        [asset] = assets.add(user, [base.Asset(**given)], scenario)
        return Response(AssetSerializer(asset).data, status.HTTP_201_CREATED)

    def partial_update(self, request: Request, pk: int) -> Response:
        """Earlier evaluations keep their own copy."""
        user = user_of(request, Right.ANALYSE)
        asset = self.get_object()
        assets.change(user, asset, validated(AssetSerializer, request.data, partial=True))
        return Response(AssetSerializer(asset).data)

    def destroy(self, request: Request, pk: int) -> Response:
        """Also takes it out of the scenarios that use it."""
        assets.delete(user_of(request, Right.ANALYSE), self.get_object())
        return Response(status=status.HTTP_204_NO_CONTENT)

    @extend_schema(request=AssetTableSerializer, responses={201: AssetSerializer(many=True)})
    @action(
        methods=["post"],
        detail=False,
        parser_classes=[MultiPartParser],
        pagination_class=None,
        filter_backends=[],
    )
    def table(self, request: Request) -> Response:
        """Adds all the assets of a table, or none."""
        user = user_of(request, Right.ANALYSE)
        given = validated(AssetTableSerializer, request.data)
        added = assets.add(user, assets_in(given["file"], given), given.get("scenario"))
        return Response(AssetSerializer(added, many=True).data, status.HTTP_201_CREATED)


def assets_in(upload: Any, given: dict[str, Any]) -> list[base.Asset]:
    with on_disk(upload) as path:
        return read_assets(path, source=upload.name, answers=table_answers(given))
