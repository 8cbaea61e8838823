from contextlib import suppress

from django.apps import apps
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse, QueryDict, StreamingHttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_GET

from tewa.accounts.roles import Right, user_of
from tewa.audit import chain
from tewa.audit.changes import changes
from tewa.audit.export import export
from tewa.audit.filters import EventFilter
from tewa.audit.models import Event
from tewa.core.errors import InputError
from tewa.site.database import distinct
from tewa.site.pagination import page_of

CHANGES_LISTED = 3


@require_GET
def event_list(request: HttpRequest) -> HttpResponse:
    user_of(request, Right.AUDIT)
    chosen = EventFilter(request.GET)
    events = chosen.qs if chosen.is_valid() else Event.objects.none()
    page = page_of(request, events)
    changed = ((event, changes(event)) for event in page)
    context = {
        "form": chosen.form,
        "page": page,
        "rows": [(e, cells[:CHANGES_LISTED], len(cells[CHANGES_LISTED:])) for e, cells in changed],
        "options": _options(request.GET),
    }
    return render(request, "audit/list.html", context)


@require_GET
def event_detail(request: HttpRequest, pk: int) -> HttpResponse:
    user_of(request, Right.AUDIT)
    event = get_object_or_404(Event, pk=pk)
    context = {"event": event, "changes": changes(event), "target": _target(event)}
    return render(request, "audit/detail.html", context)


@require_GET
def export_csv(request: HttpRequest) -> StreamingHttpResponse:
    return export(user_of(request, Right.AUDIT), request.GET)


@require_GET
def verify(request: HttpRequest) -> HttpResponse:
    user_of(request, Right.AUDIT)
    head = request.GET.get("head", "")
    try:
        return render(request, "audit/verify.html", {"head": head, "verdict": chain.verify(head)})
    except InputError as error:
        return render(request, "audit/verify.html", {"head": head, "error": error})


def _options(query: QueryDict) -> dict[str, list[tuple[str, str]]]:
    """Each filter's values and their labels, with the one in force even if no event has it."""
    actors, actions, types = (
        {*distinct(Event, name), query.get(name, "")} - {""}
        for name in ("actor", "action", "object_type")
    )
    actions |= {action.partition(".")[0] for action in actions}
    return {
        "actor": [(name, name) for name in sorted(actors)],
        "action": [(name, name if "." in name else f"{name} (all)") for name in sorted(actions)],
        "object_type": [(name, name.rpartition(".")[2]) for name in sorted(types)],
    }


def _target(event: Event) -> object:
    """The object that the event names, if it still exists."""
    with suppress(LookupError, ValueError, ValidationError):
        return apps.get_model(event.object_type)._default_manager.filter(pk=event.object_id).first()
    return None
