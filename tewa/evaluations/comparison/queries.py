"""What the pages and the API both take in a query string."""

from dataclasses import dataclass
from typing import Any

from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from rest_framework import serializers

from tewa.accounts.roles import user_of
from tewa.core.errors import InputError
from tewa.core.results.comparison import DEFAULT_TOP
from tewa.evaluations.api.queries import TIME
from tewa.evaluations.comparison.methods import Selection, Source, select, sources
from tewa.evaluations.models import Evaluation
from tewa.evaluations.reading import moment, results_of


class Chosen(serializers.Serializer[Any]):
    method = serializers.ListField(
        child=serializers.CharField(),
        default=list,
        help_text="SLUG or SLUG.raw, after `ID:` for another evaluation of the same tracks. "
        "By default, this evaluation's knowledge bases.",
    )


class Compared(Chosen):
    at = serializers.CharField(default="", help_text=f"{TIME} Without it, by peak.")
    top = serializers.IntegerField(
        default=DEFAULT_TOP, min_value=1, max_value=1000, help_text="The k of top-k overlap."
    )


@dataclass(frozen=True)
class Asked:
    evaluation: Evaluation
    sources: list[Source]
    selection: Selection
    at: float | None
    top: int
    time_fault: str = ""


def asked(request: HttpRequest, pk: int, *, forgiving: bool = False) -> Asked:
    """A page is `forgiving` of a mistyped time, and shows the fault at its field."""
    user_of(request)
    evaluation = get_object_or_404(Evaluation.objects.select_related("scenario", "data"), pk=pk)
    given = {name: text for name in ("at", "top") if (text := request.GET.get(name, "").strip())}
    query = Compared(data=given)
    if not query.is_valid():
        name, causes = next(iter(query.errors.items()))
        raise InputError(str(causes[0]), place=name)
    offered = sources(evaluation)
    selection = select(offered, request.GET.getlist("method"))
    top = query.validated_data["top"]
    try:
        at = moment(results_of(evaluation), given["at"]) if "at" in given else None
    except InputError as error:
        if not forgiving:
            raise
        return Asked(evaluation, offered, selection, None, top, error.cause)
    return Asked(evaluation, offered, selection, at, top)
