from typing import Any

from django import forms

from tewa.core.engines import DEFAULT_SLUG
from tewa.core.features.catalogue import CLIMATES, DEFAULT_CLIMATE
from tewa.knowledge.reading import current_versions
from tewa.scenarios.models import Asset, Scenario, TrackData


class EvaluationForm(forms.Form):
    """Offers the scenario's assets first, and then the library's others of the same kind."""

    knowledge_bases = forms.MultipleChoiceField(
        error_messages={"required": "Choose at least one knowledge base."}
    )
    assets = forms.ModelMultipleChoiceField(
        Asset.objects.none(), error_messages={"required": "Choose at least one defended asset."}
    )
    climate = forms.ChoiceField(
        label="Political climate",
        choices=[(climate, climate.capitalize()) for climate in CLIMATES],
        initial=DEFAULT_CLIMATE,
        widget=forms.RadioSelect,
        help_text="How readily a knowledge base assumes hostile intent.",
    )

    def __init__(self, scenario: Scenario, data: TrackData, posted: Any = None) -> None:
        own = set(scenario.assets.values_list("pk", flat=True))
        super().__init__(posted, initial={"knowledge_bases": [DEFAULT_SLUG], "assets": own})
        library = Asset.objects.filter(lat__isnull=not data.geographic)
        versions = list(current_versions())
        fields: dict[str, Any] = self.fields
        fields["knowledge_bases"].choices = [(each.slug, each.name) for each in versions]
        fields["assets"].queryset = library

        slugs, ids = self["knowledge_bases"].value(), set(map(str, self["assets"].value()))
        self.versions = [(version, version.slug in slugs) for version in versions]
        offered = sorted(library, key=lambda asset: asset.pk not in own)
        self.offered_assets = [(asset, str(asset.pk) in ids) for asset in offered]
