"""What the studies' API takes and gives."""

from typing import Any

from rest_framework import serializers

from tewa.jobs.models import Status
from tewa.scenarios.api.fields import Finite
from tewa.scenarios.models import Scenario
from tewa.site.requests import Strict
from tewa.studies.models import NAME_LENGTH, Prediction, Revision, Study

Plain = serializers.Serializer[Any]


class Flag(serializers.BooleanField):
    # In a form, an absent flag would otherwise mean "no", and undo an earlier setting.
    default_empty_html = serializers.empty


def _columns(help_text: str) -> serializers.ListField:
    return serializers.ListField(child=serializers.CharField(), required=False, help_text=help_text)


class Answered(Strict):
    answers = serializers.DictField(
        child=serializers.CharField(allow_blank=True, max_length=500),
        required=False,
        help_text="What the file leaves open, such as decimal. In a form: answers.NAME.",
    )


class StudyChange(Answered):
    file = serializers.FileField(required=False, help_text="A table, or for a profile the scores.")
    scenarios = serializers.ListField(
        child=serializers.PrimaryKeyRelatedField(queryset=Scenario.objects.all()),
        required=False,
        max_length=100,
        help_text="Scenarios with truth, to learn rules from.",
    )
    label = serializers.CharField(required=False, allow_blank=True)  # type: ignore[assignment]
    positive = serializers.CharField(required=False, allow_blank=True)
    leave_out = _columns("Columns not to learn from.")
    keep = _columns("Columns to learn from, though they look like ids.")
    group = serializers.CharField(
        required=False,
        allow_blank=True,
        help_text="Rows that share its value are held out together.",
    )
    as_published = Flag(required=False)
    confidence = Finite(required=False, min_value=0.5, max_value=0.9999)
    detector = serializers.ChoiceField(["type-2", "type-1"], required=False)


class NewStudy(StudyChange):
    kind = serializers.ChoiceField(Study.Kind.choices)
    name = serializers.CharField(required=False, allow_blank=True, max_length=NAME_LENGTH)


class OfRevision(Plain):
    revision = serializers.IntegerField(
        required=False, min_value=1, max_value=10**9, help_text="Else the current one."
    )


class NewPrediction(Answered, OfRevision):
    file = serializers.FileField()


class RuleProposal(OfRevision):
    slug = serializers.CharField(max_length=64)
    name = serializers.CharField(max_length=NAME_LENGTH)


class ProposedDraft(Plain):
    id = serializers.IntegerField()
    url = serializers.CharField(source="get_absolute_url")


class StudyArchiving(Plain):
    archived = serializers.BooleanField()


class TableFormat(Plain):
    format = serializers.ChoiceField(["csv", "xlsx", "parquet"], default="csv")


class ExportQuery(TableFormat, OfRevision):
    pass


class SubjectQuery(OfRevision):
    search = serializers.CharField(default="", allow_blank=True)
    order = serializers.ChoiceField(["risk", "goat", "wolf_lamb", "subject"], default="risk")


class RateQuery(OfRevision):
    threshold = Finite(required=False, help_text="Else that of the equal error rate.")


class CategoryErrors(Plain):
    category = serializers.CharField(help_text="all, sheep, goat or wolf_lamb")
    genuine = serializers.IntegerField()
    impostor = serializers.IntegerField()
    false_non_matches = serializers.IntegerField()
    false_matches = serializers.IntegerField()
    false_non_match_rate = serializers.FloatField(allow_null=True)
    false_match_rate = serializers.FloatField(allow_null=True)


class ErrorRates(Plain):
    threshold = serializers.FloatField()
    results = CategoryErrors(many=True)


class ScorePair(Plain):
    genuine = Finite(required=False, allow_null=True)
    impostor = Finite(required=False, allow_null=True)
    quality = serializers.CharField(required=False, allow_blank=True)

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if attrs.get("genuine") is None and attrs.get("impostor") is None:
            raise serializers.ValidationError("Give a genuine score, an impostor score or both.")
        return attrs


class ScorePairs(OfRevision):
    checks = serializers.ListField(child=ScorePair(), min_length=1, max_length=10)


class Posterior(Plain):
    def get_fields(self) -> dict[str, Any]:
        return {
            category + suffix: serializers.FloatField()
            for category in ("sheep", "goat", "wolf_lamb")
            for suffix in ("", "_low", "_high")
        }


class Posteriors(Plain):
    results = Posterior(many=True)


class SubjectProfile(Posterior):
    def get_fields(self) -> dict[str, Any]:
        fields = {name: serializers.CharField() for name in ("subject", "detected")}
        fields |= super().get_fields()
        return fields | {
            f"{kind}_{name}": field
            for kind in ("genuine", "impostor")
            for name, field in (
                ("mean", serializers.FloatField(allow_null=True)),
                ("scores", serializers.IntegerField()),
            )
        }


class WithJob(Plain):
    job = serializers.IntegerField(source="job.pk")
    status = serializers.ChoiceField(Status.choices, source="job.status")
    progress = serializers.FloatField(source="job.progress")
    error = serializers.CharField(source="job.error")
    question = serializers.JSONField(source="job.question", allow_null=True)
    url = serializers.CharField(source="get_absolute_url", help_text="Its page.")


_JOB_FIELDS = ["job", "status", "progress", "error", "question", "url"]


class StudySerializer(WithJob, serializers.ModelSerializer[Study]):
    owner = serializers.CharField(allow_null=True)
    revision = serializers.IntegerField(source="current.number", allow_null=True)
    headline = serializers.CharField(source="current.headline", allow_null=True)
    settings = serializers.JSONField(source="latest.settings")

    class Meta:
        model = Study
        fields = ["id", "kind", "name", "owner", "created", "archived", *_JOB_FIELDS]
        fields += ["revision", "headline", "settings", "columns"]


class StudyRevisionSerializer(serializers.ModelSerializer[Revision]):
    author = serializers.CharField(source="job.actor_name")
    finished = serializers.DateTimeField(source="job.finished")

    class Meta:
        model = Revision
        fields = ["number", "change", "headline", "settings", "author", "finished"]


class PredictionSerializer(WithJob, serializers.ModelSerializer[Prediction]):
    study = serializers.IntegerField(source="revision.study_id")
    revision = serializers.IntegerField(source="revision.number")
    name = serializers.CharField(source="__str__")

    class Meta:
        model = Prediction
        fields = ["id", "study", "revision", "name", "rows", "positives", *_JOB_FIELDS]
