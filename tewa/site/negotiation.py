from collections.abc import Iterable

from rest_framework.exceptions import NotAcceptable
from rest_framework.negotiation import DefaultContentNegotiation
from rest_framework.renderers import BaseRenderer
from rest_framework.request import Request


class Lenient(DefaultContentNegotiation):
    """An export's ?format= or Accept header names a kind of file, which no renderer makes."""

    def select_renderer(
        self, request: Request, renderers: Iterable[BaseRenderer], format_suffix: str | None = None
    ) -> tuple[BaseRenderer, str]:
        offered = list(renderers)
        named = [each for each in offered if each.format == request.query_params.get("format")]
        offered = named or offered
        try:
            return super().select_renderer(request, offered)
        except NotAcceptable:
            return offered[0], offered[0].media_type
