from datetime import UTC, date, datetime, time

import django_filters
from django import forms
from django.db.models import Q, QuerySet

from tewa.audit.models import Event

Events = QuerySet[Event]


class EventFilter(django_filters.FilterSet):  # type: ignore[misc]
    actor = django_filters.CharFilter(label="Person", lookup_expr="iexact")
    action = django_filters.CharFilter(
        label="Kind", method="of_kind", help_text="Such as scenario.upload, or scenario for all."
    )
    object_type = django_filters.CharFilter(help_text="Such as scenarios.scenario.")
    object_id = django_filters.CharFilter()
    since = django_filters.DateFilter(
        label="From", method="from_day", widget=forms.DateInput({"type": "date"})
    )
    until = django_filters.DateFilter(
        label="To", method="to_day", widget=forms.DateInput({"type": "date"})
    )
    text = django_filters.CharFilter(
        label="Text", method="containing", help_text="In the object's name, reason or values."
    )

    class Meta:
        model = Event
        fields: list[str] = []

    def of_kind(self, events: Events, _: str, kind: str) -> Events:
        return events.filter(Q(action=kind) | Q(action__startswith=f"{kind}."))

    def from_day(self, events: Events, _: str, day: date) -> Events:
        return events.filter(time__gte=datetime.combine(day, time.min, UTC))

    def to_day(self, events: Events, _: str, day: date) -> Events:
        return events.filter(time__lte=datetime.combine(day, time.max, UTC))

    def containing(self, events: Events, _: str, text: str) -> Events:
        columns = ("object_name", "reason", "before_json", "after_json")
        return events.filter(Q(*((f"{c}__icontains", text) for c in columns), _connector=Q.OR))
