"""The studies' pages. They only read: their forms post to the API."""

from typing import Any

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_GET

from tewa.accounts.roles import Right, user_of
from tewa.scenarios.models import Annotation, Scenario, Target
from tewa.site.pagination import page_of
from tewa.studies.models import Prediction, Study
from tewa.studies.results import result_of, revision_of

PREVIEW_COLUMNS = 16


@require_GET
def study_list(request: HttpRequest) -> HttpResponse:
    studies = Study.objects.filter(archived="archived" in request.GET).defer("columns")
    studies = studies.select_related("owner", "current", "latest__job")
    page = page_of(request, studies)
    return render(request, "studies/list.html", {"page": page})


@require_GET
def new(request: HttpRequest, kind: str) -> HttpResponse:
    user_of(request, Right.ANALYSE)
    return render(request, f"studies/new_{kind}.html", {"scenarios": _scenarios_with_truth()})


def _scenarios_with_truth() -> QuerySet[Scenario]:
    in_file = Target.objects.filter(data=OuterRef("data"), truth__isnull=False)
    annotated = Annotation.objects.filter(scenario=OuterRef("pk"), field="truth")
    scenarios = Scenario.objects.filter(archived=False, data__isnull=False).select_related("data")
    return scenarios.filter(Q(Exists(in_file)) | Q(Exists(annotated)))


@require_GET
def detail(request: HttpRequest, pk: int) -> HttpResponse:
    studies = Study.objects.select_related("owner", "current", "latest__job")
    study = get_object_or_404(studies, pk=pk)
    assert study.latest is not None
    context: dict[str, Any] = {"study": study, "job": study.job}
    questions = (study.job.question or {}).get("questions", [])
    context["needs_label"] = any(question["option"] == "label" for question in questions)
    context["basis"] = basis = study.latest if questions or not study.current else study.current
    if study.current:
        number = request.GET.get("revision", "")
        revision = revision_of(study, int(number[:9]) if number.isdecimal() else None)
        context |= {
            "revision": revision,
            "result": result_of(revision),
            "revisions": study.revisions.exclude(number=None).select_related("job"),
        }
    if study.kind == Study.Kind.RULES:
        used = [source["scenario"]["id"] for source in basis.sources if "scenario" in source]
        predictions = Prediction.objects.filter(revision__study=study)
        context |= {
            "from_scenarios": bool(used),
            "scenarios": _scenarios_with_truth().exclude(pk__in=used),
            "predictions": predictions.select_related("job", "revision"),
        }
    return render(request, f"studies/{study.kind}.html", context)


@require_GET
def prediction(request: HttpRequest, pk: int) -> HttpResponse:
    from tewa.studies.tables import Rows, scored

    found = get_object_or_404(Prediction.objects.select_related("job", "revision__study"), pk=pk)
    context = {"prediction": found, "job": found.job, "result": result_of(found.revision)}
    if found.file:
        rows = scored(found)
        columns = rows.collect_schema().names()[:PREVIEW_COLUMNS]
        page = page_of(request, Rows(rows.select(columns)))
        own = columns[columns.index("rule") + 1 :]
        shown = [(row, [row[name] for name in own]) for row in page]
        context |= {"page": page, "columns": own, "rows": shown}
    return render(request, "studies/prediction.html", context)
