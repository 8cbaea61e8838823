"""Searching and sorting, the same for pages and the API."""

from django.db.models import F, Q, QuerySet
from django_filters import rest_framework as filters

from tewa.scenarios.models import Annotation, Asset, Scenario, Target

TARGET_COLUMNS = {
    "track": "Target",
    "label": "Label",
    "side": "Side",
    "type": "Type",
    "identity": "Identity",
    "truth": "Truth",
    "first_time": "First",
    "last_time": "Last",
    "report_count": "Reports",
    "max_altitude_m": "Highest",
    "max_speed_mps": "Fastest",
}


class ScenarioFilter(filters.FilterSet):  # type: ignore[misc]
    search = filters.CharFilter("name", "icontains", help_text="A part of the name.")
    archived = filters.BooleanFilter(help_text="Archived ones are left out unless this is true.")

    def filter_queryset(self, scenarios: QuerySet[Scenario]) -> QuerySet[Scenario]:
        archived = bool(self.form.cleaned_data.get("archived"))
        found: QuerySet[Scenario] = super().filter_queryset(scenarios.filter(archived=archived))
        return found


class AssetFilter(filters.FilterSet):  # type: ignore[misc]
    search = filters.CharFilter("name", "icontains", help_text="A part of the name.")

    class Meta:
        model = Asset
        fields = ["name"]


class TargetFilter(filters.FilterSet):  # type: ignore[misc]
    search = filters.CharFilter(
        method="by_text", help_text="A part of the id, label, type, identity or side."
    )
    annotated = filters.BooleanFilter(method="by_annotation")
    ordering = filters.ChoiceFilter(
        method="in_order",
        choices=[(sign + name,) * 2 for name in TARGET_COLUMNS for sign in ("", "-")],
    )

    def by_text(self, targets: QuerySet[Target], _: str, text: str) -> QuerySet[Target]:
        columns = ("track", "label", "type", "identity", "side")
        said = Q(*((f"{name}__icontains", text) for name in columns), _connector=Q.OR)
        noted = self._annotations().filter(field__in=columns, value__icontains=text)
        return targets.filter(said | Q(track__in=noted.values("track")))

    def by_annotation(self, targets: QuerySet[Target], _: str, wanted: bool) -> QuerySet[Target]:
        annotated = Q(track__in=self._annotations().values("track"))
        return targets.filter(annotated if wanted else ~annotated)

    def in_order(self, targets: QuerySet[Target], _: str, ordering: str) -> QuerySet[Target]:
        column = F(ordering.removeprefix("-"))
        direction = column.desc if ordering.startswith("-") else column.asc
        return targets.order_by(direction(nulls_last=True), "track")

    def _annotations(self) -> QuerySet[Annotation]:
        return Annotation.objects.filter(scenario=self.request.resolver_match.kwargs["pk"])
