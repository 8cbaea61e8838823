"""The query parameters of the calls that read scores."""

from typing import Any

from rest_framework.serializers import BooleanField, CharField, IntegerField, Serializer

from tewa.core.features.catalogue import CLIMATES, CUES, FEATURES, TYPES
from tewa.core.quantities import UNITS
from tewa.core.results.listing import SORT_KEYS
from tewa.core.results.timeline import KINDS
from tewa.site.requests import Choice, Strict

TIME = "An ISO time, seconds from the start, or a Unix time."
FORMATS = ("csv", "xlsx", "parquet")


def _text(help_text: str, *, required: bool = False) -> CharField:
    return CharField(required=required, trim_whitespace=False, help_text=help_text)


class InView(Serializer[Any]):
    kb = _text("A knowledge base's slug; by default the evaluation's first.")
    asset = _text("An asset's name or id; by default each target's most threatened one.")


class Worded(Serializer[Any]):
    units = Choice(UNITS, default="si", help_text="For sentences; numbers are always SI.")


class Listed(InView):
    at = _text(f"{TIME} Without it, each target at its peak.")
    search = _text("Part of a target's id or label.")
    type = Choice([*TYPES, "unknown"], required=False)
    level = Choice(["high", "medium", "low", "none"], required=False)


class Sorted(Listed):
    sort = Choice([sign + key for key in SORT_KEYS for sign in ("", "-")], required=False)


class Ranked(Sorted, Worded):
    detail = BooleanField(default=False, help_text="Adds level, trend, geometry and the reason.")


class OfTarget(InView):
    track = _text("The target's id.", required=True)


class Span(OfTarget):
    start = _text(TIME)
    end = _text(TIME)
    points = IntegerField(default=600, min_value=5, max_value=20_000)


class AtTime(OfTarget, Worded):
    at = _text(f"{TIME} Without it, the target's peak.")


class Between(AtTime):
    since = _text(f"{TIME} Without it, the latest step within 30 s, or else 30 s before.")


class Supposing(AtTime, Strict):
    ignored = ("format",)
    climate = Choice(CLIMATES, required=False)

    def get_fields(self) -> dict[str, Any]:
        cues = {name: _text(f"Suppose this {FEATURES[name].label}, or unknown.") for name in CUES}
        return {**super().get_fields(), **cues}


class Happenings(InView):
    kind = Choice(KINDS, required=False)
    track = _text("Only this target's events.")
    around = _text(f"{TIME} Without `page`, gives the page that holds this time.")


class RankingExport(Sorted):
    format = Choice(FORMATS, default="csv")


class Scores(InView):
    kb = _text("Only this knowledge base's columns.")
    asset = _text("Only this asset's rows: its name or id.")
    track = _text("Only this target's rows.")


class ScoresExport(Scores):
    format = Choice(FORMATS, default="csv")


class NewSheet(Scores, Strict):
    pass


class Reporting(InView):
    at = _text(f"{TIME} Without it, the moment of highest threat.")
    units = Choice(["metric", "aviation"], default="metric")
