"""The comparison page and the quality page."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any
from urllib.parse import urlencode

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.http import require_GET

from tewa.core.analysis.measures import MEASURES, Measure, Quality
from tewa.core.levels import level_of
from tewa.core.results.comparison import (
    Agreement,
    agreement_over_time,
    agreements,
    differences,
    side_by_side,
)
from tewa.core.results.judging import judgement
from tewa.evaluations.comparison.queries import Asked, asked
from tewa.site.pagination import page_of

_TARGETS_A_PAGE = 25


def frame(query: Asked) -> dict[str, Any]:
    """What the heading, the tabs and the choice of methods need."""
    methods = query.selection.methods
    return {
        "evaluation": query.evaluation,
        "data": query.evaluation.data,
        "sources": query.sources,
        "methods": methods,
        "time_fault": query.time_fault,
        "chosen": urlencode([("method", method.key) for method in methods]),
        "unlike": [
            source
            for source in query.sources
            if source.differs_in and not set(methods).isdisjoint(source.methods)
        ],
    }


@require_GET
def compare(request: HttpRequest, pk: int) -> HttpResponse:
    query = asked(request, pk, forgiving=True)
    selection, lenses = query.selection, query.selection.lenses
    page = page_of(request, range(selection.count(query.at)), _TARGETS_A_PAGE)
    start = (page.number - 1) * _TARGETS_A_PAGE
    ranks = side_by_side(lenses, query.at, slice(start, start + _TARGETS_A_PAGE))
    widest, (times, taus) = selection.once(differences), selection.once(agreement_over_time)
    tracks = lenses[selection.methods[0].name].results.tracks
    shown = [request.GET.get("track"), *(each.track for each in widest[:1] or ranks), tracks[0]]
    charts = {
        "dated": query.evaluation.data.dated,
        "at": query.at,
        "track": next(track for track in shown if track in tracks),
        "methods": [
            {**asdict(method), "url": reverse("api:evaluation-curve", args=[method.evaluation])}
            for method in query.selection.methods
        ],
        "times": times,
        "taus": taus,
    }
    context = {
        "at": query.at,
        "top": query.top,
        "page": page,
        "ranks": [(r, [(s, level_of(s.threat)) for s in r.by_method]) for r in ranks],
        "matrix": _matrix(list(lenses), agreements(lenses, query.at, query.top)),
        "differences": [
            (each, list(zip(query.selection.methods, each.threats, strict=True))) for each in widest
        ],
        "charts": charts,
    }
    return render(request, "comparison/compare.html", frame(query) | context)


def _matrix(names: list[str], agreement: list[Agreement]) -> list[tuple[str, list[Any]]]:
    """A row for each method, with its agreement with every method; None with itself."""
    pairs = {frozenset((each.first, each.second)): each for each in agreement}
    return [(a, [pairs.get(frozenset((a, b))) for b in names]) for a in names]


@require_GET
def quality(request: HttpRequest, pk: int) -> HttpResponse:
    query = asked(request, pk, forgiving=True)
    context: dict[str, Any] = {"measures": MEASURES}
    if found := query.selection.once(judgement):
        context["census"] = found.census
        qualities, curves = zip(*found.methods, strict=True)
        columns = [_cells(measure, qualities) for measure in MEASURES]
        names = [each.name for each in qualities]
        context["rows"] = list(zip(names, zip(*columns, strict=True), strict=True))
        pairs = zip(names, curves, strict=True)
        context["curves"] = [{"name": name, **asdict(each)} for name, each in pairs if each]
    return render(request, "comparison/quality.html", frame(query) | context)


def _cells(measure: Measure, qualities: Sequence[Quality]) -> list[dict[str, Any]]:
    values = [measure.of(each).value for each in qualities]
    merits = [None if value is None else value * measure.better for value in values]
    known = {merit for merit in merits if merit is not None}
    best = {max(known)} if len(known) > 1 else set()
    return [
        {"value": measure.value(each), "interval": measure.interval(each), "best": merit in best}
        for each, merit in zip(qualities, merits, strict=True)
    ]
