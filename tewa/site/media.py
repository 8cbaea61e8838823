"""How the API reads requests and chooses the kind of answer."""

from collections.abc import Iterable
from typing import Any

from rest_framework.exceptions import NotAcceptable, ParseError
from rest_framework.negotiation import DefaultContentNegotiation
from rest_framework.parsers import JSONParser
from rest_framework.renderers import BaseRenderer
from rest_framework.request import Request


class Json(JSONParser):
    def parse(self, *args: Any, **kwargs: Any) -> Any:
        try:
            return super().parse(*args, **kwargs)
        except RecursionError:
            raise ParseError("The JSON is nested too deeply.") from None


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
