"""One evaluation as a page that needs no server, script or other file."""

from typing import Any

import polars as pl
from django.template.loader import render_to_string
from django.utils import timezone

from tewa import __version__
from tewa.accounts.models import User
from tewa.audit.services import head
from tewa.core.levels import level_of
from tewa.core.quantities import Units
from tewa.core.results.insight import why
from tewa.core.results.lens import Lens
from tewa.core.results.listing import described
from tewa.core.results.timeline import described_events
from tewa.evaluations import sketches
from tewa.evaluations.models import Evaluation
from tewa.evaluations.reading import engine_in, listed, opened, outdated
from tewa.evaluations.workspace import highest
from tewa.paths import STATIC

LISTED = 25
CHARTED = 6
EXPLAINED = 3
EVENTS = 40
HEAT_ASSETS = 12
_STYLES = ("tokens", "base", "parts", "evaluations-report")


def report(user: User, evaluation: Evaluation, lens: Lens, at: float | None, units: Units) -> str:
    evaluation = listed().defer(None).get(pk=evaluation.pk)
    engine = engine_in(evaluation, lens.slug)
    time = highest(lens).time if at is None else at
    now, peaks = lens.listing(time), lens.listing(None)
    events = opened(evaluation).timeline(lens)
    leading = now.drop_nulls("rank")

    def table(listing: pl.DataFrame) -> dict[str, Any]:
        # Targets with no score lead the list, and must not crowd out those with one.
        parts = listing.filter(pl.col("rank").is_null()), listing.drop_nulls("rank")
        rows = described(lens, engine, pl.concat(part.head(LISTED) for part in parts), units)
        return {"rows": rows, "more": listing.height - len(rows)}

    by_peak = table(peaks)
    context = {
        "styles": "\n".join(
            (STATIC / "css" / f"{name}.css").read_text("utf-8") for name in _STYLES
        ),
        "evaluation": evaluation,
        "data": evaluation.data,
        "version": next(each for each in evaluation.versions if each.slug == lens.slug),
        "provenance": engine.document.provenance,
        "assets": lens.assets,
        "units": units,
        "time": time,
        "is_highest": at is None,
        "now": table(now),
        "peaks": by_peak,
        "heat_assets": lens.results.assets[:HEAT_ASSETS],
        "heat": [
            (row, [(threat, level_of(threat)) for threat in row.threats[:HEAT_ASSETS]])
            for row in by_peak["rows"]
        ],
        "plan": sketches.plan(lens, now, units),
        "curves": sketches.curves(lens, (leading if leading.height else peaks).head(CHARTED), time),
        "whys": [why(lens, engine, row, units) for row in leading["row"].head(EXPLAINED)],
        "events": described_events(lens, events.head(EVENTS)),
        "more_events": max(events.height - EVENTS, 0),
        "notes": evaluation.notes.all(),
        "outdated": outdated(evaluation),
        "author": user.username,
        "written": timezone.now(),
        "program_version": __version__,
        "audit_head": head(),
    }
    return render_to_string("evaluations/report.html", context)
