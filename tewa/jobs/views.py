from django.contrib import messages
from django.db.models import Count, F, Max, Q
from django.db.models.functions import Greatest
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.http import require_GET, require_POST

from tewa.accounts.roles import Right, user_of
from tewa.jobs import broker, recovery, services
from tewa.jobs.models import Job, Status
from tewa.site.errors import Conflict
from tewa.site.pagination import page_of


@require_GET
def job_list(request: HttpRequest) -> HttpResponse:
    user_of(request, Right.MANAGE)
    jobs = Job.objects.filter(parent=None)
    counts = jobs.aggregate(**{s: Count("pk", filter=Q(status=s)) for s in Status.values})
    status = request.GET.get("status")
    if status in Status.values:
        jobs = jobs.filter(status=status)
    rows = jobs.defer("payload", "result", "question").annotate(
        most_attempts=Greatest("attempts", Max("parts__attempts", default=0)),
        took=F("finished") - F("created"),
    )
    context = {
        "page": page_of(request, rows.order_by("-pk")),
        "counts": counts,
        "status": status,
        "statuses": Status.choices,
        "workers": recovery.live_workers(),
        "broker_reachable": broker.reachable(),
    }
    return render(request, "jobs/list.html", context)


@require_POST
def cancel(request: HttpRequest, pk: int) -> HttpResponse:
    user = user_of(request, Right.ANALYSE)
    try:
        services.cancel(user, get_object_or_404(Job, pk=pk, parent=None))
    except Conflict as error:
        messages.warning(request, str(error))
    back = request.POST.get("next", "")
    is_ours = back.startswith("/") and url_has_allowed_host_and_scheme(back, allowed_hosts=None)
    return redirect(back if is_ours else "home")
