"""The pages. They only read: their forms go to the REST API."""

from collections.abc import Iterable
from typing import Any

from django.db.models import Count, Max, Q
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_GET

from tewa.accounts.roles import Right, may, user_of
from tewa.core.features.catalogue import CUES, FEATURES, IDENTITIES
from tewa.core.tracks.options import ReadOptions
from tewa.core.tracks.report import REASONS
from tewa.jobs.models import ACTIVE, Status
from tewa.scenarios import mapping_page, target_table
from tewa.scenarios.api.requests import exercise_fields
from tewa.scenarios.filters import AssetFilter, ScenarioFilter, TargetFilter
from tewa.scenarios.models import ASSET_FIELDS, Asset, Mapping, Scenario
from tewa.site.pagination import page_of

TARGETS_PER_PAGE = 100
RECENT_EVALUATIONS = 5
CUE_CHOICES = [
    {"name": name, "label": FEATURES[name].label, "levels": FEATURES[name].levels} for name in CUES
]
TRUTH_CHOICE = {"name": "truth", "label": "truth", "levels": ("1", "0")}


@require_GET
def scenarios(request: HttpRequest) -> HttpResponse:
    usable = Q(evaluations__job__status__in=(Status.DONE, *ACTIVE), evaluations__archived=False)
    listed = (
        ScenarioFilter(request.GET, Scenario.objects.defer("recipe", "data__report"))
        .qs.select_related("job", "data", "owner")
        .annotate(
            asset_count=Count("assets", distinct=True),
            latest_evaluation=Max("evaluations", filter=usable),
        )
        .order_by("-id")
    )
    page = page_of(request, listed)
    # The oldest import under way is likely to end first, and the list is renewed when it does.
    followed = next((each for each in reversed(list(page)) if each.job.active), None)
    return render(request, "scenarios/list.html", {"page": page, "followed": followed})


@require_GET
def assets(request: HttpRequest) -> HttpResponse:
    found = AssetFilter(request.GET, Asset.objects.all()).qs
    page = page_of(
        request, found.annotate(scenario_count=Count("scenarios")).order_by("name", "id")
    )
    context = {"page": page, "assets_json": _as_json(page), "blank_asset": Asset()}
    return render(request, "scenarios/assets.html", context)


@require_GET
def upload(request: HttpRequest) -> HttpResponse:
    user_of(request, Right.ANALYSE)
    return render(request, "scenarios/upload.html", {"mappings": Mapping.objects.all()})


@require_GET
def generate(request: HttpRequest) -> HttpResponse:
    user_of(request, Right.ANALYSE)
    return render(request, "scenarios/generate.html", {"settings": exercise_fields()})


@require_GET
def build(request: HttpRequest) -> HttpResponse:
    user_of(request, Right.ANALYSE)
    original, start = None, None
    if copy := request.GET.get("copy"):
        if not copy.isdecimal():
            raise Http404
        original = get_object_or_404(Scenario, pk=copy, source=Scenario.Source.BUILDER)
        start = {"plan": original.recipe, "assets": [each.pk for each in original.assets.all()]}
    builder = {"assets": _as_json(Asset.objects.all()), "cues": CUE_CHOICES, "start": start}
    return render(request, "scenarios/build.html", {"builder": builder, "original": original})


@require_GET
def detail(request: HttpRequest, pk: int) -> HttpResponse:
    scenario = _scenario(pk)
    if scenario.status == Status.NEEDS_INPUT and may(user_of(request), Right.ANALYSE):
        return mapping(request, pk)
    data = scenario.data
    if data is None:
        return render(request, "scenarios/waiting.html", {"scenario": scenario})
    chosen = list(scenario.assets.all())
    fitting = all(asset.geographic == data.geographic for asset in chosen)
    evaluations = scenario.evaluations.filter(archived=False).select_related("job")
    return _tab(
        request,
        scenario,
        "overview",
        assets=chosen,
        assets_json=_as_json(chosen),
        blank_asset=Asset(),
        library=Asset.objects.filter(lat__isnull=not data.geographic),
        sides_unmapped=data.targets.exclude(side="").filter(identity="").exists()
        and not scenario.annotations.filter(field="identity").exists(),
        ready=bool(chosen) and fitting and not scenario.job.active,
        evaluations=evaluations.prefetch_related("pins__version__knowledge_base")[
            :RECENT_EVALUATIONS
        ],
    )


@require_GET
def targets(request: HttpRequest, pk: int) -> HttpResponse:
    scenario = _scenario(pk)
    if scenario.data is None:
        return redirect(scenario)
    everyone = scenario.data.targets.order_by("track")
    found = TargetFilter(request.GET, everyone, request=request).qs
    page = page_of(request, found, TARGETS_PER_PAGE)
    shown = target_table.filled_columns(scenario.data)
    return _tab(
        request,
        scenario,
        "targets",
        page=page,
        rows=target_table.with_annotations(scenario, list(page)),
        shown=shown,
        columns=target_table.headings(shown, request.GET.get("ordering", "track")),
        sides=everyone.exclude(side="").values("side").annotate(count=Count("pk")).order_by("side"),
        identities=IDENTITIES,
        cues=[*CUE_CHOICES, TRUTH_CHOICE],
    )


@require_GET
def report(request: HttpRequest, pk: int) -> HttpResponse:
    scenario = _scenario(pk)
    counts = scenario.data.report["set_aside"] if scenario.data else {}
    reasons = [(name, text, counts[name]) for name, text in REASONS.items() if name in counts]
    return _tab(request, scenario, "report", reasons=reasons, set_aside=sum(counts.values()))


@require_GET
def crop(request: HttpRequest, pk: int) -> HttpResponse:
    user_of(request, Right.ANALYSE)
    scenario = _scenario(pk)
    options = ReadOptions.from_json(scenario.options)
    edges = zip(("South", "West", "North", "East"), options.area or [None] * 4, strict=True)
    return _tab(
        request,
        scenario,
        "crop",
        options=options,
        edges=edges,
        assets=_as_json(scenario.assets.all()),
    )


@require_GET
def mapping(request: HttpRequest, pk: int) -> HttpResponse:
    user_of(request, Right.ANALYSE)
    scenario = _scenario(pk)
    if scenario.job.active:
        return redirect(scenario)
    context = mapping_page.context(scenario, request.GET.get("file"))
    return render(request, "scenarios/mapping.html", {"scenario": scenario, **context})


def _scenario(pk: int) -> Scenario:
    return get_object_or_404(Scenario.objects.select_related("job", "data", "owner"), pk=pk)


def _tab(request: HttpRequest, scenario: Scenario, name: str, **context: object) -> HttpResponse:
    if scenario.data is None:
        return redirect(scenario)
    context |= {"scenario": scenario, "data": scenario.data}
    return render(request, f"scenarios/{name}.html", context)


def _as_json(assets: Iterable[Asset]) -> list[dict[str, Any]]:
    return [{name: getattr(asset, name) for name in ("id", *ASSET_FIELDS)} for asset in assets]
