from datetime import UTC, date, datetime, time

import django_filters
from django import forms
from django.db.models import Q, QuerySet

from tewa.audit.models import Event
from tewa.site.database import distinct

Events = QuerySet[Event]


class EventFilter(django_filters.FilterSet):  # type: ignore[misc]
    actor = django_filters.CharFilter(label="Person", method="by_person")
    action = django_filters.CharFilter(
        label="Kind", method="of_kind", help_text="Such as scenario.upload, or scenario for all."
    )
    object_type = django_filters.CharFilter(label="Object", help_text="Such as scenarios.scenario.")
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

    # Both look the exact names up first, since only those can use an index.
    def by_person(self, events: Events, _: str, name: str) -> Events:
        names = [each for each in distinct(Event, "actor") if each.lower() == name.lower()]
        return events.filter(actor__in=names)

    def of_kind(self, events: Events, _: str, kind: str) -> Events:
        kinds = [each for each in distinct(Event, "action") if f"{each}.".startswith(f"{kind}.")]
        return events.filter(action__in=kinds)

    def from_day(self, events: Events, _: str, day: date) -> Events:
        return events.filter(time__gte=datetime.combine(day, time.min, UTC))

    def to_day(self, events: Events, _: str, day: date) -> Events:
        return events.filter(time__lte=datetime.combine(day, time.max, UTC))

    def containing(self, events: Events, _: str, text: str) -> Events:
        columns = ("object_name", "reason", "before_json", "after_json")
        return events.filter(Q(*((f"{c}__icontains", text) for c in columns), _connector=Q.OR))
