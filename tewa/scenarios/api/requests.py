"""What the scenario calls take."""

from dataclasses import fields
from typing import Any

from rest_framework import serializers

from tewa.core.tracks.options import ANSWERS, ReadOptions
from tewa.core.tracks.simulator.exercise import Settings
from tewa.scenarios.api.answers import ScenarioSerializer
from tewa.scenarios.api.fields import AnyField, Finite, ObjectField, answer_fields
from tewa.scenarios.models import NAME_LENGTH, Asset, Mapping
from tewa.site.requests import Strict

DESCRIPTION_LENGTH = 4000
SETTING_LABELS = {
    "spread_s": "Spread (s)",
    "interval_s": "Report interval (s)",
    "missing": "Missing cues",
    "wrong": "Wrong cues",
    "dropped": "Dropped reports",
}


def _name(**options: Any) -> serializers.CharField:
    return serializers.CharField(max_length=NAME_LENGTH, **options)


def _description() -> serializers.CharField:
    return serializers.CharField(max_length=DESCRIPTION_LENGTH, required=False, allow_blank=True)


def _library_assets() -> "serializers.PrimaryKeyRelatedField[Asset]":
    return serializers.PrimaryKeyRelatedField(
        queryset=Asset.objects.all(), many=True, required=False, help_text="From the library."
    )


class ReadingOptions(Strict):
    mapping = serializers.PrimaryKeyRelatedField(
        queryset=Mapping.objects.all(), required=False, allow_null=True, help_text="Saved answers."
    )
    start = serializers.CharField(
        required=False, allow_null=True, help_text="An ISO time, or seconds from the start."
    )
    end = serializers.CharField(required=False, allow_null=True, help_text="Like `start`.")
    area = serializers.ListField(
        child=Finite(),
        min_length=4,
        max_length=4,
        required=False,
        allow_null=True,
        help_text="South, west, north and east, in degrees or local metres.",
    )
    skip_ground = serializers.BooleanField(required=False, help_text="Leave out ground traffic.")
    gap_s = Finite(required=False, help_text="Nothing is derived or held across a longer gap.")

    def get_fields(self) -> dict[str, AnyField]:
        return super().get_fields() | answer_fields(ANSWERS)


def option_changes(given: dict[str, Any]) -> dict[str, Any]:
    """The options among what a `ReadingOptions` gave, laid over those of its saved mapping."""
    names = {*ANSWERS, *(field.name for field in fields(ReadOptions))}
    saved = given["mapping"].answers if given.get("mapping") else {}
    return {**saved, **{name: given[name] for name in given if name in names}}


class ScenarioUploadSerializer(ReadingOptions):
    name = _name(required=False, allow_blank=True, help_text="Else the first file's.")
    description = _description()
    file = serializers.ListField(
        child=serializers.FileField(allow_empty_file=True),
        min_length=1,
        help_text="One or more track files.",
    )
    assets = serializers.FileField(required=False, help_text="An asset table.")
    asset_ids = _library_assets()


class ScenarioReadSerializer(ReadingOptions):
    for_file = serializers.CharField(
        required=False, allow_null=True, help_text="The one file that the answers are for."
    )
    save_as = _name(required=False, allow_null=True, help_text="Saves the answers as a mapping.")


class ScenarioChangeSerializer(Strict):
    # A script may send back all that it got.
    ignored = tuple(ScenarioSerializer.Meta.fields)
    name = _name(required=False)
    description = _description()
    archived = serializers.BooleanField(required=False)
    assets = _library_assets()


class ScenarioBuildSerializer(Strict):
    name = _name()
    description = _description()
    plan = ObjectField(help_text="`flights` and `interval_s`, as in the manual.")
    asset_ids = _library_assets()


def exercise_fields() -> dict[str, AnyField]:
    """The generator's own settings, with their defaults and ranges."""
    return {
        name: (serializers.IntegerField if setting["type"] == "integer" else Finite)(
            label=SETTING_LABELS.get(name, name.capitalize()),
            help_text=setting["description"],
            default=setting["default"],
            min_value=setting.get("minimum"),
            max_value=setting.get("maximum"),
        )
        for name, setting in Settings.model_json_schema()["properties"].items()
    }


class ScenarioExerciseSerializer(Strict):
    name = _name(required=False, allow_blank=True)

    def get_fields(self) -> dict[str, AnyField]:
        return super().get_fields() | exercise_fields()
