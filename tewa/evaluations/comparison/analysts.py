"""The page where analysts record their own ranking, and see how each method agrees with them."""

from statistics import fmean
from typing import Any

import numpy as np
from django.contrib import messages
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_http_methods, require_POST

from tewa.accounts.roles import Right, user_of
from tewa.core.engines.explain import state_of
from tewa.core.errors import InputError
from tewa.core.features.catalogue import CUES, FEATURES
from tewa.core.features.reports import ReportFeatures
from tewa.core.results.comparison import Agreement, agreement_with
from tewa.evaluations.comparison import services
from tewa.evaluations.comparison.queries import asked
from tewa.evaluations.comparison.views import frame
from tewa.evaluations.models import MAX_RANKED, AnalystRanking, Evaluation
from tewa.evaluations.reading import results_of

_SHOWN = ("distance_m", "tbh_s", "altitude_m", "speed_mps")


@require_http_methods(["GET", "POST"])
def rankings(request: HttpRequest, pk: int) -> HttpResponse:
    user = user_of(request, Right.ANALYSE if request.method == "POST" else Right.READ)
    query = asked(request, pk, forgiving=True)
    context = frame(query)
    if request.method == "POST":
        try:
            tracks = _in_order(request.POST)
            services.add_ranking(
                user, query.evaluation, at=request.GET.get("at", ""), tracks=tracks
            )
        except InputError as error:
            context["error"] = error.cause
        else:
            messages.success(request, "Recorded your ranking.")
            return redirect(f"{request.path}?{context['chosen']}")
    recorded = [
        (each, agreement_with(query.selection.lenses, each.tracks, each.time))
        for each in AnalystRanking.objects.filter(data=query.evaluation.data)
    ]
    by_method = zip(*(agreement for _, agreement in recorded), strict=True)
    context |= {"recorded": recorded, "means": [_mean_tau(each) for each in by_method]}
    if query.at is not None:
        typed = dict(
            zip(request.POST.getlist("track"), request.POST.getlist("place"), strict=False)
        )
        targets = _nearest(query.evaluation, query.at)
        context |= {"at": query.at, "targets": [(t, typed.get(t["track"], "")) for t in targets]}
    status = 400 if "error" in context else 200
    return render(request, "comparison/analysts.html", context, status=status)


@require_POST
def remove(request: HttpRequest, pk: int, ranking: int) -> HttpResponse:
    user, evaluation = user_of(request, Right.ANALYSE), get_object_or_404(Evaluation, pk=pk)
    found = get_object_or_404(AnalystRanking, data=evaluation.data_id, pk=ranking)
    services.remove_ranking(user, found)
    messages.success(request, "Removed the ranking.")
    return redirect(f"{reverse('evaluations:analysts', args=[pk])}?{request.GET.urlencode()}")


def _in_order(form: QueryDict) -> list[str]:
    placed: dict[int, str] = {}
    for track, text in zip(form.getlist("track"), form.getlist("place"), strict=False):
        if not text.strip():
            continue
        if not (text.strip().isdecimal() and len(text) < 10):
            raise InputError(f"the place of {track} is not a whole number")
        if placed.setdefault(int(text), track) != track:
            raise InputError(f"{placed[int(text)]} and {track} both have place {int(text)}")
    return [placed[place] for place in sorted(placed)]


def _mean_tau(agreements: tuple[Agreement, ...]) -> float:
    """A method that ties all of an analyst's targets says nothing of their order, so counts 0."""
    return fmean(each.tau or 0 for each in agreements)


def _nearest(evaluation: Evaluation, time: float) -> list[dict[str, Any]]:
    """What is known of each listed target, and no score, so that no method leads the analyst."""
    results = results_of(evaluation)
    reports = results.reports(results.rows_at(time))
    if reports.is_empty():
        return []
    features = ReportFeatures(reports, results.assets)
    distances = features.number("distance_m")
    targets = []
    for row in np.argsort(distances.min(axis=0), kind="stable")[:MAX_RANKED].tolist():
        asset = int(distances[:, row].argmin())
        case = features.case(asset, row, [*_SHOWN, *CUES])
        cues = [
            f"{FEATURES[n].label}: {state_of(n, case, 'si')}" for n in CUES if case[n] is not None
        ]
        facts = {name: None if case[name] == np.inf else case[name] for name in _SHOWN}
        target = reports.row(row, named=True)
        names = {"track": target["track"], "label": target.get("label")}
        targets.append({**names, "asset": results.assets[asset].name, "cues": cues, **facts})
    return targets
