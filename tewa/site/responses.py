"""One reading of the services' errors, for pages and for the API."""

import errno
import logging
from typing import Any, NamedTuple

from django.core.exceptions import ValidationError
from django.db import OperationalError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from rest_framework.response import Response

from tewa.accounts.roles import Refused
from tewa.audit.services import record_refusal
from tewa.core.errors import DocumentError, InputError
from tewa.site.errors import Conflict, DamagedFile

log = logging.getLogger(__name__)

# A download, for a schema's `responses`.
FILE = {(200, "application/octet-stream"): bytes}


class Failure(NamedTuple):
    status: int
    title: str
    detail: str


NO_DATABASE = Failure(
    503,
    "Try again later",
    "The database is out of reach, busy or full. The server's log has the details.",
)


def explain(error: Exception) -> Failure | None:
    """None for an error that is our own fault."""
    match error:
        case InputError():
            return Failure(400, "That did not work", str(error))
        case ValidationError():
            return Failure(400, "That did not work", " ".join(error.messages))
        case Refused():
            return Failure(403, "Not allowed", str(error))
        case Conflict():
            return Failure(409, "That is not possible now", str(error))
        case DamagedFile():
            return Failure(410, "Stored data is damaged", str(error))
        case OSError(errno=errno.ENOSPC | errno.EDQUOT | errno.EFBIG):
            return Failure(507, "Nothing was saved", f"A write failed: {error.strerror}.")
    return None


def answer(error: Exception, request: HttpRequest) -> Failure | None:
    # Recorded here, where the transaction that the refusal broke off has been rolled back.
    if isinstance(error, Refused):
        record_refusal(error, f"{request.method} {request.path}")
    if isinstance(error, OperationalError):
        log.error("The database failed", exc_info=error)
        return NO_DATABASE
    return explain(error)


def error_response(request: HttpRequest, failure: Failure) -> HttpResponse:
    if request.path.startswith("/api/"):
        return JsonResponse({"detail": failure.detail}, status=failure.status)
    # Naming the user needs the database, which may be what has failed.
    known = None if failure.status in (500, 503) else request
    page = render_to_string("site/error.html", failure._asdict(), known)
    return HttpResponse(page, status=failure.status)


def api_error(error: Exception, context: dict[str, Any]) -> Response | None:
    # That module reads the setting that names this function.
    from rest_framework.views import exception_handler

    failure = answer(error, context["request"])
    if failure is None:
        return exception_handler(error, context)
    body: dict[str, Any] = {"detail": failure.detail}
    if isinstance(error, DocumentError):
        body["problems"] = [problem._asdict() for problem in error.problems]
    return Response(body, status=failure.status)
