"""What the scenario calls give."""

from typing import Any

from rest_framework import serializers

from tewa.jobs.models import Status
from tewa.scenarios.models import Original, Scenario, TrackData


class OriginalSerializer(serializers.ModelSerializer[Original]):
    size = serializers.IntegerField(source="file.size")
    sha256 = serializers.CharField(source="file.sha256")

    class Meta:
        model = Original
        fields = ["id", "name", "size", "sha256"]


class TrackDataSerializer(serializers.ModelSerializer[TrackData]):
    report = serializers.DictField(help_text="The import report, as `tewa inspect` prints it.")
    options = serializers.DictField()

    class Meta:
        model = TrackData
        fields = [
            "number",
            "dated",
            "geographic",
            "gap_s",
            "first_time",
            "last_time",
            "report_count",
            "track_count",
            "options",
            "report",
        ]


class ScenarioSerializer(serializers.ModelSerializer[Scenario]):
    owner = serializers.CharField(source="owner.username", allow_null=True)
    status = serializers.ChoiceField(Status.choices, source="job.status")
    progress = serializers.FloatField(source="job.progress")
    stage = serializers.CharField(source="job.stage")
    error = serializers.CharField(source="job.error", allow_blank=True)
    question = serializers.DictField(
        source="job.question",
        allow_null=True,
        help_text="With `needs_input`: `questions`, each naming its option, and `guesses`.",
    )
    files = OriginalSerializer(source="originals", many=True)
    options = serializers.DictField(help_text="Those of its latest import.")
    tracks = TrackDataSerializer(source="data", allow_null=True, help_text="Its last good import.")

    class Meta:
        model = Scenario
        fields = [
            "id",
            "name",
            "description",
            "source",
            "owner",
            "created",
            "archived",
            "status",
            "progress",
            "stage",
            "error",
            "question",
            "job",
            "assets",
            "files",
            "options",
            "recipe",
            "tracks",
        ]


class LegSerializer(serializers.Serializer[Any]):
    name = serializers.CharField()
    east = serializers.ListField(child=serializers.FloatField(), help_text="Longitudes or x_m.")
    north = serializers.ListField(child=serializers.FloatField(), help_text="Latitudes or y_m.")


class OutlineSerializer(serializers.Serializer[Any]):
    geographic = serializers.BooleanField()
    tracks = serializers.IntegerField()
    tracks_shown = serializers.IntegerField()
    legs = LegSerializer(many=True)
