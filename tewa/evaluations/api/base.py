"""What the calls that read one evaluation's scores have in common."""

from dataclasses import is_dataclass
from types import NoneType, UnionType
from typing import Any, ClassVar, Union, get_args, get_origin, get_type_hints

import polars as pl
from django.shortcuts import get_object_or_404
from drf_spectacular.plumbing import resolve_type_hint
from pydantic_core import to_json
from rest_framework import serializers
from rest_framework.renderers import JSONRenderer
from rest_framework.request import Request
from rest_framework.views import APIView

from tewa.accounts.roles import user_of
from tewa.core.engines.base import Engine
from tewa.core.results.lens import Lens
from tewa.core.results.listing import narrowed, sorted_by
from tewa.evaluations.models import Evaluation
from tewa.evaluations.reading import engine_in, lens_of, moment
from tewa.site.requests import validated


class DataclassRenderer(JSONRenderer):
    """Writes the core's answers as they are: a serializer would take longer than the answer."""

    def render(self, data: Any, *_: Any, **__: Any) -> bytes:
        return to_json(data, inf_nan_mode="null")


def schema_of(hint: Any) -> dict[str, Any]:
    """The OpenAPI schema of a dataclass, or of a type made of them."""
    origin, arguments = get_origin(hint), get_args(hint)
    if is_dataclass(hint):
        fields = {name: schema_of(each) for name, each in get_type_hints(hint).items()}
        return {"type": "object", "properties": fields, "required": list(fields)}
    if origin is list:
        return {"type": "array", "items": schema_of(arguments[0])}
    if origin is dict:
        return {"type": "object", "additionalProperties": schema_of(arguments[1])}
    if origin in (Union, UnionType):
        kinds = [schema_of(each) for each in arguments if each is not NoneType]
        if NoneType in arguments:
            kinds[0]["nullable"] = True
        return kinds[0] if len(kinds) == 1 else {"anyOf": kinds}
    return dict(resolve_type_hint(hint))  # type: ignore[no-untyped-call]


class ScoresView(APIView):
    """Sets `evaluation`, `asked` (the valid query) and `lens` before `get` is called."""

    query: ClassVar[type[serializers.Serializer[Any]]]
    renderer_classes = [DataclassRenderer]

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        if request.method != "GET":
            return
        self.user = user_of(request)
        self.evaluation = get_object_or_404(
            Evaluation.objects.defer("annotations"), pk=kwargs["pk"]
        )
        # A blank is no choice, as in ?at=&kb=&asset=.
        given = {key: text for key, text in request.query_params.items() if text}
        self.asked = validated(self.query, given)
        self.lens: Lens = lens_of(
            self.evaluation, self.asked.get("kb", ""), self.asked.get("asset", "")
        )

    @property
    def engine(self) -> Engine[Any]:
        return engine_in(self.evaluation, self.lens.slug)

    def time(self, name: str = "at") -> float | None:
        text = self.asked.get(name)
        return None if text is None else moment(self.lens.results, text, place=name)

    def listing(self) -> pl.DataFrame:
        filters = {name: self.asked.get(name, "") for name in ("search", "type", "level")}
        listing = narrowed(self.lens, self.lens.listing(self.time()), **filters)
        sort = self.asked.get("sort", "rank")
        return sorted_by(self.lens, listing, sort.lstrip("-"), descending=sort.startswith("-"))
