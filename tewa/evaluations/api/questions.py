"""The workspace's questions. Times in answers are Unix times, or else seconds from the start."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from tewa.core.errors import InputError
from tewa.core.features.catalogue import CUES
from tewa.core.results import drawing, insight
from tewa.core.results.listing import Described, Entry, described, entries
from tewa.core.results.timeline import KINDS, Event, described_events
from tewa.core.tracks.annotations import parse_value
from tewa.evaluations.api import queries
from tewa.evaluations.api.base import ScoresView, schema_of
from tewa.evaluations.api.paging import PAGING, Page, Slices
from tewa.evaluations.reading import opened

# Reasons are worked out row by row, so a detailed page is kept short.
MAX_DETAILED = 500
MARKS = 250
F = TypeVar("F", bound=Callable[..., Any])


@dataclass(frozen=True)
class RankingPage(Page):
    unscored: int
    results: list[Described | Entry]


@dataclass(frozen=True)
class EventPage(Page):
    """`marks` are enough of all pages' times to mark them on a time line."""

    page: int
    marks: list[float]
    results: list[Event]


@dataclass(frozen=True)
class Explained:
    why: insight.Why | None


@dataclass(frozen=True)
class Changed:
    change: insight.Moved | None


def _documented(query: Any, answer: type, *more: OpenApiParameter) -> Callable[[F], F]:
    return extend_schema(parameters=[query, *more], responses={200: schema_of(answer)})


class Ranking(ScoresView):
    query = queries.Ranked

    @_documented(query, RankingPage, *PAGING)
    def get(self, request: Request, pk: int) -> Response:
        """The ranked list at a time, or by peak. Targets with no score come first."""
        listing, pages = self.listing(), Slices()
        if self.asked["detail"]:
            pages.max_page_size = MAX_DETAILED
        places, page = pages.cut(listing.height, request)
        rows = listing[places]
        found = (
            described(self.lens, self.engine, rows, self.asked["units"])
            if self.asked["detail"]
            else entries(self.lens, rows)
        )
        return Response(
            RankingPage(**page, unscored=listing["rank"].null_count(), results=list(found))
        )


class AirPicture(ScoresView):
    query = queries.Listed

    @_documented(query, drawing.Picture)
    def get(self, request: Request, pk: int) -> Response:
        """Where the listed targets are, with their recent trails."""
        return Response(drawing.picture(self.lens, self.listing()))


class ThreatCurve(ScoresView):
    query = queries.Span

    @_documented(query, drawing.Curve)
    def get(self, request: Request, pk: int) -> Response:
        """One target's threat over time, thinned to about `points` with no peak lost."""
        span = {name: time for name in ("start", "end") if (time := self.time(name)) is not None}
        track, points = self.asked["track"], self.asked["points"]
        return Response(
            drawing.curve(self.lens, track, band=self.engine.band, points=points, **span)
        )


class FlightPath(ScoresView):
    query = queries.OfTarget

    @_documented(query, drawing.Line)
    def get(self, request: Request, pk: int) -> Response:
        """One target's whole path over the ground."""
        return Response(drawing.path(self.lens.results, self.asked["track"]))


class Explain(ScoresView):
    query = queries.AtTime

    @_documented(query, Explained)
    def get(self, request: Request, pk: int) -> Response:
        """Why a target scores what it does. `why` is null while it is not in the list."""
        row = self.lens.row_of(self.asked["track"], self.time())
        return Response(
            Explained(
                None
                if row is None
                else insight.why(self.lens, self.engine, row, self.asked["units"])
            )
        )


class WhatChanged(ScoresView):
    query = queries.Between

    @_documented(query, Changed)
    def get(self, request: Request, pk: int) -> Response:
        """Which inputs moved a target's score. `change` is null without two reports to compare."""
        track, since = self.asked["track"], self.time("since")
        row = self.lens.row_of(track, self.time())
        earlier = None if since is None else self.lens.row_of(track, since)
        if row is None or (since is not None and earlier is None):
            return Response(Changed(None))
        moved = insight.moved(self.lens, self.engine, row, earlier, self.asked["units"])
        return Response(Changed(moved))


class WhatIf(ScoresView):
    query = queries.Supposing

    @_documented(query, insight.Supposed)
    def get(self, request: Request, pk: int) -> Response:
        """A target's score and rank with other cues or another climate. Nothing is stored."""
        results, at = self.lens.results, self.time()
        row = self.lens.row_of(self.asked["track"], at)
        if row is None:
            raise InputError("the target is not in the list at that time", place="at")
        if at is None:
            at = float(results.times(np.array([row]))[0])
        cues = {name: parse_value(name, self.asked[name]) for name in CUES if name in self.asked}
        climate, units = self.asked.get("climate", results.climate), self.asked["units"]
        return Response(insight.suppose(self.lens, self.engine, row, at, cues, climate, units))


class Events(ScoresView):
    query = queries.Happenings

    @_documented(query, EventPage, *PAGING)
    def get(self, request: Request, pk: int) -> Response:
        """Each crossing into or out of the high level, and each change at the top of the list."""
        events, around = opened(self.evaluation).timeline(self.lens), self.time("around")
        if "kind" in self.asked:
            events = events.filter(kind=KINDS.index(self.asked["kind"]))
        if "track" in self.asked:
            events = events.filter(track=self.lens.results.track_number(self.asked["track"]))
        times = events["time"].to_numpy()
        pages = Slices(
            0 if around is None else max(int(times.searchsorted(around, "right")) - 1, 0)
        )
        places, page = pages.cut(events.height, request)
        results = self.lens.results
        first_in_bin = np.unique(
            times.searchsorted(np.linspace(results.first, results.last, MARKS))
        )
        marks = times[first_in_bin[first_in_bin < len(times)]].tolist()
        assert pages.page is not None
        found = described_events(self.lens, events[places])
        return Response(EventPage(**page, page=pages.page.number, marks=marks, results=found))
