"""Comparison, quality and analysts' rankings in the REST API."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from django.shortcuts import get_object_or_404
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from tewa.accounts.roles import Right, user_of
from tewa.core.analysis.measures import Curves, Quality
from tewa.core.errors import InputError
from tewa.core.results.comparison import (
    Agreement,
    Difference,
    Lenses,
    Ranks,
    agreement_with,
    agreements,
    differences,
    side_by_side,
)
from tewa.core.results.judging import judgement
from tewa.evaluations.api.base import DataclassRenderer, schema_of
from tewa.evaluations.api.paging import PAGING, Page, Slices
from tewa.evaluations.api.queries import TIME
from tewa.evaluations.comparison import services
from tewa.evaluations.comparison.methods import Method
from tewa.evaluations.comparison.queries import Chosen, Compared, asked
from tewa.evaluations.models import MAX_RANKED, AnalystRanking, Evaluation
from tewa.site.requests import validated


@dataclass(frozen=True)
class ComparisonPage(Page):
    methods: list[Method]
    agreement: list[Agreement]
    differences: list[Difference]
    results: list[Ranks]


@dataclass(frozen=True)
class Judged:
    method: Method
    measures: Quality
    curves: Curves | None


@dataclass(frozen=True)
class QualityReport:
    targets: dict[str, int]
    results: list[Judged]


@dataclass(frozen=True)
class Recorded:
    id: int
    time: float
    tracks: list[str]
    author: str
    created: datetime
    agreement: list[Agreement]


@dataclass(frozen=True)
class RecordedPage(Page):
    results: list[Recorded]


class NewRankingSerializer(serializers.Serializer[Any]):
    at = serializers.CharField(help_text=TIME)
    tracks = serializers.ListField(
        child=serializers.CharField(trim_whitespace=False),
        max_length=MAX_RANKED,
        help_text="Targets' ids, the most threatening first.",
    )


class _Dataclasses(APIView):
    renderer_classes = [DataclassRenderer]


class Compare(_Dataclasses):
    @extend_schema(parameters=[Compared, *PAGING], responses={200: schema_of(ComparisonPage)})
    def get(self, request: Request, pk: int) -> Response:
        """Ranks side by side, in the order of `methods`; how they agree, and where they differ."""
        query = asked(request, pk)
        selection, at = query.selection, query.at
        places, links = Slices().cut(selection.count(at), request)
        return Response(
            ComparisonPage(
                **links,
                methods=list(selection.methods),
                agreement=agreements(selection.lenses, at, query.top),
                differences=selection.once(differences),
                results=side_by_side(selection.lenses, at, places),
            )
        )


class Judge(_Dataclasses):
    @extend_schema(parameters=[Chosen], responses={200: schema_of(QualityReport)})
    def get(self, request: Request, pk: int) -> Response:
        """Each method against the truth. 400 if no target has one."""
        selection = asked(request, pk).selection
        found = selection.once(judgement)
        if found is None:
            raise InputError("no target has a truth, so there is nothing to judge by")
        pairs = zip(selection.methods, found.methods, strict=True)
        results = [Judged(method, *judged) for method, judged in pairs]
        return Response(QualityReport(found.census, results))


class Rankings(_Dataclasses):
    @extend_schema(parameters=[Chosen, *PAGING], responses={200: schema_of(RecordedPage)})
    def get(self, request: Request, pk: int) -> Response:
        """Analysts' own rankings of these tracks, each with every method's agreement."""
        query = asked(request, pk)
        rankings = AnalystRanking.objects.filter(data=query.evaluation.data)
        places, links = Slices().cut(rankings.count(), request)
        results = [_recorded(each, query.selection.lenses) for each in rankings[places]]
        return Response(RecordedPage(**links, results=results))

    @extend_schema(request=NewRankingSerializer, responses={201: schema_of(Recorded)})
    def post(self, request: Request, pk: int) -> Response:
        user, query = user_of(request, Right.ANALYSE), asked(request, pk)
        given = validated(NewRankingSerializer, request.data)
        new = services.add_ranking(user, query.evaluation, **given)
        return Response(_recorded(new, query.selection.lenses), 201)


class OneRanking(APIView):
    @extend_schema(responses={204: None})
    def delete(self, request: Request, pk: int, ranking: int) -> Response:
        """Analysts remove their own rankings, and admins anybody's."""
        user, evaluation = user_of(request, Right.ANALYSE), get_object_or_404(Evaluation, pk=pk)
        found = get_object_or_404(AnalystRanking, data=evaluation.data_id, pk=ranking)
        services.remove_ranking(user, found)
        return Response(status=204)


def _recorded(each: AnalystRanking, lenses: Lenses) -> Recorded:
    agreement = agreement_with(lenses, each.tracks, each.time)
    return Recorded(each.pk, each.time, each.tracks, each.author_name, each.created, agreement)


urlpatterns = [
    path(f"evaluations/<int:pk>/{end}/", view.as_view(), name=f"evaluation-{name}")
    for end, view, name in (
        ("comparison", Compare, "comparison"),
        ("quality", Judge, "quality"),
        ("analyst-rankings", Rankings, "analyst-rankings"),
        ("analyst-rankings/<int:ranking>", OneRanking, "analyst-ranking"),
    )
]
