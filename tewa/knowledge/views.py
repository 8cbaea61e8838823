"""The pages. They only read: their forms and editors write through the API."""

from dataclasses import asdict
from typing import Any

from django.conf import settings
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse
from django.views.decorators.http import require_GET

from tewa.accounts.roles import Right, may, user_of
from tewa.core.engines import DEFAULT_SLUG
from tewa.core.errors import InputError
from tewa.core.features.catalogue import CLIMATES, DEFAULT_CLIMATE, FEATURES
from tewa.knowledge import drafts, files
from tewa.knowledge.differences import differences
from tewa.knowledge.models import Draft, Trial, Version
from tewa.knowledge.preview import preview
from tewa.knowledge.reading import all_drafts, current_versions, version_or_404
from tewa.knowledge.versions import needs_another_admin
from tewa.scenarios.models import Scenario
from tewa.site.pagination import page_of

CELLS_A_PAGE = 200
CLOSED = (Draft.State.PUBLISHED, Draft.State.DISCARDED)


@require_GET
def overview(request: HttpRequest) -> HttpResponse:
    context = {
        "versions": current_versions(with_retired=True),
        "default": DEFAULT_SLUG,
        "drafts": _in_hand(request),
    }
    return render(request, "knowledge/list.html", context)


@require_GET
def version(request: HttpRequest, slug: str, number: int | None = None) -> HttpResponse:
    shown = version_or_404(slug, number)
    context = _editor(shown, reverse("api:knowledge-version-detail", args=[slug, shown.number]))
    context |= _heading(shown) | {"drafts": _in_hand(request).filter(slug=slug)}
    return render(request, "knowledge/version.html", context)


@require_GET
def history(request: HttpRequest, slug: str) -> HttpResponse:
    current = version_or_404(slug)
    versions = current.knowledge_base.versions.defer("text")
    context = _heading(current) | {"page": page_of(request, versions)}
    return render(request, "knowledge/history.html", context)


@require_GET
def compare(request: HttpRequest, slug: str) -> HttpResponse:
    current = version_or_404(slug)
    after = version_or_404(slug, _number(request, "after", current.number))
    before = version_or_404(slug, _number(request, "before", max(after.number - 1, 1)))
    context = _heading(current) | {
        "before": before,
        "after": after,
        "numbers": range(current.number, 0, -1),
        "page": page_of(request, differences(before.document, after.document), CELLS_A_PAGE),
    }
    return render(request, "knowledge/compare.html", context)


@require_GET
def draft_list(request: HttpRequest) -> HttpResponse:
    return render(request, "knowledge/drafts.html", {"page": page_of(request, all_drafts())})


@require_GET
def draft(request: HttpRequest, pk: int) -> HttpResponse:
    shown = get_object_or_404(all_drafts(), pk=pk)
    editable = _is_mine(request, shown)
    api = reverse("api:knowledge-draft-detail", args=[pk])
    context = _editor(shown, api, editable=editable, revision=shown.revision)
    return render(request, "knowledge/draft.html", context | {"draft": shown, "mine": editable})


@require_GET
def review(request: HttpRequest, pk: int) -> HttpResponse:
    shown, user = get_object_or_404(all_drafts(), pk=pk), user_of(request)
    document, mine = shown.document, _is_mine(request, shown)
    found = preview(document, shown.base)
    changes = differences(shown.base.document, document) if shown.base else []
    judging = may(user, Right.PUBLISH) and (mine or shown.state == Draft.State.PROPOSED)
    context = {
        "draft": shown,
        "mine": mine,
        "preview": found,
        "failed": [check for check in found.checks if not check.passed],
        "ready": bool(found.inputs) and not shown.is_stale,
        "page": page_of(request, changes, CELLS_A_PAGE),
        "clashes": drafts.clashes(shown) if shown.is_stale else [],
        "may_publish": judging and not needs_another_admin(user, shown.author),
        "may_reject": judging and not mine,
        "trials": shown.trials.select_related("job", "data__scenario").defer("text")[:10],
        "scenarios": Scenario.objects.filter(archived=False, data__isnull=False).only("name"),
        "climates": CLIMATES,
        "default_climate": DEFAULT_CLIMATE,
    }
    return render(request, "knowledge/review.html", context)


@require_GET
def trial(request: HttpRequest, pk: int) -> HttpResponse:
    shown = get_object_or_404(Trial.objects.select_related("job", "data__scenario"), pk=pk)
    charts = {
        "curves": (shown.result or {}).get("curves", []),
        "dated": shown.data.dated,
        "against": str(shown.against),
    }
    return render(request, "knowledge/trial.html", {"trial": shown, "charts": charts})


def _in_hand(request: HttpRequest) -> QuerySet[Draft]:
    """All proposals, and the user's own drafts."""
    own = all_drafts().filter(author=user_of(request).username).exclude(state__in=CLOSED)
    return own | all_drafts().filter(state=Draft.State.PROPOSED)


def _is_mine(request: HttpRequest, draft: Draft) -> bool:
    user = user_of(request)
    return may(user, Right.DRAFT) and draft.author == user.username and not draft.is_closed


def _heading(version: Version) -> dict[str, Any]:
    return {
        "version": version,
        "base": version.knowledge_base,
        "is_default": version.slug == DEFAULT_SLUG,
        "is_network": files.is_network(version.document),
        "four_eyes": settings.TEWA_FOUR_EYES,
    }


def _editor(source: Version | Draft, api: str, **more: Any) -> dict[str, Any]:
    document = source.document
    library = [
        {"slug": each.slug, "name": each.name, "engine": each.engine, "version": each.number}
        for each in current_versions()
    ]
    features = [asdict(feature) | {"probes": None} for feature in FEATURES.values()]
    data = {"document": document, "api": api, "features": features, "library": library, **more}
    return {"editor": data, "is_network": files.is_network(document)}


def _number(request: HttpRequest, name: str, default: int) -> int:
    try:
        return int(request.GET.get(name, default))
    except ValueError:
        raise InputError(f"{name} is the number of a version") from None
