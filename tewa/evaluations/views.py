from typing import Any

from django.contrib import messages
from django.db.models import Q
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_GET, require_http_methods, require_POST

from tewa.accounts.roles import Right, may, user_of
from tewa.core.errors import InputError
from tewa.evaluations import services
from tewa.evaluations.forms import EvaluationForm
from tewa.evaluations.models import Evaluation
from tewa.evaluations.reading import listed, outdated
from tewa.evaluations.workspace import opening
from tewa.scenarios.models import Scenario
from tewa.site.errors import Conflict, DamagedFile
from tewa.site.pagination import page_of


@require_GET
def index(request: HttpRequest) -> HttpResponse:
    user_of(request)
    hidden = Q(archived=True) | Q(scenario__archived=True)
    archived, search = "archived" in request.GET, request.GET.get("search", "").replace("\0", "")
    evaluations = listed().filter(hidden if archived else ~hidden, scenario__name__icontains=search)
    if scenario := _named_scenario(request):
        evaluations = listed().filter(scenario=scenario, archived=archived)
    page = page_of(request, evaluations)
    context = {"page": page, "archived": archived, "search": search, "scenario": scenario}
    return render(request, "evaluations/list.html", context)


@require_http_methods(["GET", "POST"])
def new(request: HttpRequest) -> HttpResponse:
    user = user_of(request, Right.ANALYSE)
    scenario = _named_scenario(request)
    if scenario is None:
        ready = Scenario.objects.filter(data__isnull=False, archived=False).select_related("data")
        return render(request, "evaluations/choose.html", {"page": page_of(request, ready)})
    if scenario.data is None:
        return redirect(scenario)
    form = EvaluationForm(
        scenario, scenario.data, request.POST if request.method == "POST" else None
    )
    if form.is_valid():
        chosen = form.cleaned_data
        try:
            evaluation = services.start(
                user,
                scenario,
                slugs=chosen["knowledge_bases"],
                assets=list(chosen["assets"]),
                climate=chosen["climate"],
            )
        except (InputError, Conflict) as error:
            form.add_error(None, str(error))
        else:
            return redirect(evaluation)
    return render(request, "evaluations/new.html", {"scenario": scenario, "form": form})


@require_GET
def detail(request: HttpRequest, pk: int) -> HttpResponse:
    """The workspace, or else what stands in its way."""
    context = _about(request, pk)
    evaluation = context["evaluation"]
    if not evaluation.parts:
        return render(request, "evaluations/inputs.html", context)
    try:
        context["opening"] = opening(user_of(request), evaluation, request.GET)
    except DamagedFile as error:
        return render(request, "evaluations/inputs.html", {**context, "damage": error}, status=410)
    return render(request, "evaluations/workspace.html", context)


@require_GET
def inputs(request: HttpRequest, pk: int) -> HttpResponse:
    return render(request, "evaluations/inputs.html", _about(request, pk))


@require_POST
def cancel(request: HttpRequest, pk: int) -> HttpResponse:
    services.cancel(user_of(request, Right.ANALYSE), get_object_or_404(Evaluation, pk=pk))
    return redirect("evaluations:detail", pk)


@require_POST
def rerun(request: HttpRequest, pk: int) -> HttpResponse:
    user = user_of(request, Right.ANALYSE)
    return redirect(services.rerun(user, get_object_or_404(Evaluation, pk=pk)))


@require_POST
def archive(request: HttpRequest, pk: int, archived: bool) -> HttpResponse:
    user, evaluation = user_of(request, Right.ANALYSE), get_object_or_404(Evaluation, pk=pk)
    services.set_archived(user, evaluation, archived)
    messages.success(request, f"{'Archived' if archived else 'Brought back'} {evaluation}.")
    return redirect("evaluations:list" if archived else evaluation)


@require_POST
def purge(request: HttpRequest, pk: int) -> HttpResponse:
    user, evaluation = user_of(request, Right.PURGE), get_object_or_404(Evaluation, pk=pk)
    name = str(evaluation)
    services.purge(user, evaluation)
    messages.success(request, f"Purged {name}.")
    return redirect("evaluations:list")


@require_POST
def recompute(request: HttpRequest, pk: int) -> HttpResponse:
    services.recompute(user_of(request, Right.AUDIT), get_object_or_404(Evaluation, pk=pk))
    return redirect("evaluations:inputs", pk)


def _named_scenario(request: HttpRequest) -> Scenario | None:
    wanted = request.GET.get("scenario", "")
    if wanted and not (wanted.isdecimal() and len(wanted) < 19):
        raise Http404
    return get_object_or_404(Scenario, pk=wanted) if wanted else None


def _about(request: HttpRequest, pk: int) -> dict[str, Any]:
    user = user_of(request)
    evaluation = get_object_or_404(listed().defer(None), pk=pk)
    owns = may(user, Right.ANALYSE) and evaluation.owner_id == user.pk
    return {
        "evaluation": evaluation,
        "outdated": outdated(evaluation),
        "looks_after": owns or may(user, Right.MANAGE),
        "recomputations": evaluation.recomputations.select_related("job")[:10],
    }
