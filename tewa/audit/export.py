"""The history as CSV."""

from collections.abc import Iterator
from itertools import islice

import polars as pl
from django.db.models import QuerySet
from django.http import QueryDict, StreamingHttpResponse

from tewa.accounts.roles import Actor, Right, require
from tewa.audit.filters import EventFilter
from tewa.audit.models import Event
from tewa.audit.services import record
from tewa.core.errors import InputError
from tewa.core.tables.write import spreadsheet_safe

FIELDS = (
    *("id", "time", "actor", "action", "object_type", "object_id", "object_name"),
    *("before_json", "after_json", "reason", "hash"),
)
BATCH_ROWS = 500


def export(actor: Actor, query: QueryDict) -> StreamingHttpResponse:
    require(actor, Right.AUDIT)
    chosen = EventFilter(query)
    if not chosen.is_valid():
        raise InputError("; ".join(f"{name}: {why[0]}" for name, why in chosen.errors.items()))
    used = {name: value for name, value in chosen.form.cleaned_data.items() if value}
    last = record(actor, "audit.export", after=used)
    head = f"{last.id}:{last.hash}"
    headers = {
        "Content-Disposition": f'attachment; filename="audit-to-{last.id}.csv"',
        "X-Chain-Head": head,
    }
    events = chosen.qs.filter(id__lte=last.id).order_by("id")
    return StreamingHttpResponse(_lines(events, head), "text/csv; charset=utf-8", headers=headers)


def _lines(events: QuerySet[Event], head: str) -> Iterator[str]:
    columns = [*(field.removesuffix("_json") for field in FIELDS), "chain_head"]
    yield ",".join(columns) + "\n"
    rows = events.values_list(*FIELDS).iterator(BATCH_ROWS)
    while batch := list(islice(rows, BATCH_ROWS)):
        frame = pl.DataFrame([(*row, head) for row in batch], schema=columns, orient="row")
        yield spreadsheet_safe(frame).write_csv(
            include_header=False, datetime_format="%Y-%m-%dT%H:%M:%S%.6fZ"
        )
