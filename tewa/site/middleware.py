from collections.abc import Callable

from django.http import HttpRequest, HttpResponse
from django.utils.deprecation import MiddlewareMixin

from tewa.site.responses import Failure, answer, error_response

# Plotly writes inline styles, and draws its image exports through data: and blob: addresses.
POLICY = (
    "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data: blob:; "
    "object-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
)

View = Callable[[HttpRequest], HttpResponse]


def content_security_policy(get_response: View) -> View:
    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        response.headers.setdefault("Content-Security-Policy", POLICY)
        return response

    return middleware


class ErrorPages(MiddlewareMixin):
    """Shows a service's error that the view has left alone."""

    def process_request(self, request: HttpRequest) -> HttpResponse | None:
        # PostgreSQL cannot even compare text that holds one.
        if "\0" in request.path or "%00" in request.META.get("QUERY_STRING", ""):
            detail = "The address holds a NUL character."
            return error_response(request, Failure(400, "The request was refused", detail))
        return None

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        failure = answer(error, request)
        return error_response(request, failure) if failure else None
