"""The health check, and the pages for requests that reach no app."""

import sys

from django.contrib.auth.decorators import login_not_required
from django.db import Error as DatabaseError
from django.db import OperationalError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET, require_safe

from tewa.jobs import broker, recovery
from tewa.site.responses import NO_DATABASE, Failure, error_response


@require_GET
def home(request: HttpRequest) -> HttpResponse:
    return redirect("scenarios:list")


@require_GET
def api_docs(request: HttpRequest) -> HttpResponse:
    return render(request, "site/api_docs.html")


@login_not_required
@never_cache
@require_safe
def health(request: HttpRequest) -> HttpResponse:
    """Open to anybody, so it gives no name, address, number or error text.

    Without broker or workers, pages still work and jobs wait, so the server stays in service.
    """
    try:
        database, workers = True, recovery.live_workers().exists()
    except DatabaseError:
        database = workers = False
    parts = {"database": database, "broker": broker.reachable(), "workers": workers}
    status = "ok" if all(parts.values()) else "degraded" if database else "down"
    body = {"status": status} | {part: "ok" if up else "down" for part, up in parts.items()}
    return JsonResponse(body, status=200 if database else 503)


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    detail = "It is malformed or too large, or names a host that this server does not answer to."
    return error_response(request, Failure(400, "The request was refused", detail))


def forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    return error_response(request, Failure(403, "Not allowed", "You may not do that."))


def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    detail = "The form was out of date, or came from another site. Reload its page and try again."
    return error_response(request, Failure(403, "Nothing was changed", detail))


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    detail = "There is nothing at this address. It may have been purged."
    return error_response(request, Failure(404, "Not found", detail))


def server_error(request: HttpRequest) -> HttpResponse:
    # Middleware, such as the one that reads the session, fails before any view is reached.
    if isinstance(sys.exception(), OperationalError):
        return error_response(request, NO_DATABASE)
    detail = "The fault is ours. The server's log has the details."
    return error_response(request, Failure(500, "Something went wrong", detail))
