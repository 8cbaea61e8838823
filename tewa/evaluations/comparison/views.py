"""The comparison page and the quality page."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any
from urllib.parse import urlencode

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.http import require_GET

from tewa.core.analysis.comparison import Comparison, agreement_over_time, compare_threats
from tewa.core.analysis.measures import MEASURES, Measure, Quality
from tewa.core.levels import level_of
from tewa.evaluations.comparison.queries import Asked, asked

_TARGETS_A_PAGE = 25


def frame(query: Asked) -> dict[str, Any]:
    """What the heading, the tabs and the choice of methods need."""
    methods = query.selection.methods
    return {
        "evaluation": query.evaluation,
        "data": query.evaluation.data,
        "sources": query.sources,
        "methods": methods,
        "chosen": urlencode([("method", method.key) for method in methods]),
        "unlike": [
            source
            for source in query.sources
            if source.differs_in and source.evaluation.pk in query.selection.results
        ],
    }


@require_GET
def compare(request: HttpRequest, pk: int) -> HttpResponse:
    query = asked(request, pk)
    threats = query.selection.threats
    found = compare_threats(threats, query.at, query.top)
    page = Paginator(found.targets, _TARGETS_A_PAGE).get_page(request.GET.get("page"))
    times, taus = agreement_over_time(threats)
    shown = [request.GET.get("track"), *(each.track for each in found.differences[:1])]
    shown += [*(each.track for each in found.targets[:1]), threats.targets["track"][0]]
    charts = {
        "dated": query.evaluation.data.dated,
        "at": query.at,
        "track": next(track for track in shown if track and track in threats.targets["track"]),
        "methods": [
            {**asdict(method), "url": reverse("api:evaluation-curve", args=[method.evaluation])}
            for method in query.selection.methods
        ],
        "times": times,
        "taus": list(taus.values()),
    }
    context = {
        "at": query.at,
        "top": query.top,
        "page": page,
        "ranks": [(r.track, [(s, level_of(s.threat)) for s in r.by_method]) for r in page],
        "matrix": _matrix(found),
        "differences": [
            (each, list(zip(query.selection.methods, each.threats, strict=True)))
            for each in found.differences
        ],
        "charts": charts,
    }
    return render(request, "comparison/compare.html", frame(query) | context)


def _matrix(found: Comparison) -> list[tuple[str, list[Any]]]:
    """A row for each method, with its agreement with every method; None with itself."""
    pairs = {frozenset((each.first, each.second)): each for each in found.agreement}
    return [(a, [pairs.get(frozenset((a, b))) for b in found.names]) for a in found.names]


@require_GET
def quality(request: HttpRequest, pk: int) -> HttpResponse:
    query = asked(request, pk)
    census = query.selection.threats.census()
    context: dict[str, Any] = {"census": census, "measures": MEASURES}
    if census["attackers"] or census["harmless"]:
        qualities, curves = zip(*query.selection.judged, strict=True)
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
