"""What the calls take."""

from typing import Any

from rest_framework import serializers

from tewa.core.features.catalogue import CLIMATES, DEFAULT_CLIMATE
from tewa.knowledge.files import FORMATS
from tewa.knowledge.models import KnowledgeBase
from tewa.scenarios.api.fields import ObjectField
from tewa.scenarios.models import Scenario

Body = serializers.Serializer[Any]


class CaseField(serializers.JSONField):
    def to_internal_value(self, data: Any) -> Any:
        case = super().to_internal_value(data)
        if not isinstance(case, dict) or not all(map(_is_value, case.values())):
            raise serializers.ValidationError("Give each feature a number, a word or null.")
        return case


def _is_value(value: Any) -> bool:
    if isinstance(value, str):
        return value.isprintable()
    return value is None or (isinstance(value, int | float) and abs(value) < 1e100)


def _knowledge_base() -> serializers.SlugRelatedField[KnowledgeBase]:
    return serializers.SlugRelatedField(
        slug_field="slug",
        queryset=KnowledgeBase.objects.all(),
        default=None,
        allow_null=True,
        help_text="The one to draft the next version of. Without it, the draft is of a new one.",
    )


class KnowledgeReason(Body):
    reason = serializers.CharField(max_length=10_000)


class Restoring(KnowledgeReason):
    base_version = serializers.IntegerField(help_text="The version that you take to be current.")
    override_checks = serializers.BooleanField(default=False)


class Publishing(Restoring):
    document = ObjectField()


class DraftRevision(Body):
    revision = serializers.IntegerField(help_text="The revision of the draft that you have seen.")


class Verdict(DraftRevision, KnowledgeReason):
    pass


class Approval(Verdict):
    override_checks = serializers.BooleanField(default=False)


class Copying(Body):
    slug = serializers.CharField(max_length=64)
    name = serializers.CharField(max_length=200)


class Drafting(Body):
    knowledge_base = _knowledge_base()
    document = ObjectField(default=None)

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if attrs["knowledge_base"] is None and attrs["document"] is None:
            raise serializers.ValidationError("Give a knowledge_base, a document or both.")
        return attrs


class ModelImport(Body):
    file = serializers.FileField()
    knowledge_base = _knowledge_base()
    slug = serializers.CharField(max_length=64, default="", allow_blank=True)
    name = serializers.CharField(max_length=200, default="", allow_blank=True)


class TableImport(DraftRevision):
    node = serializers.CharField(trim_whitespace=False)
    file = serializers.FileField()


class Saving(DraftRevision):
    document = ObjectField()


class Forking(Body):
    document = ObjectField(default=None)


class Merging(DraftRevision):
    onto = serializers.IntegerField(help_text="The version that you take to be current.")
    choices = serializers.DictField(child=serializers.ChoiceField(["mine", "theirs"]), default=dict)


class Converting(Body):
    document = ObjectField()
    to = serializers.CharField()


class Worded(Body):
    units = serializers.ChoiceField(["si", "aviation"], default="si", help_text="Of sentences.")


class Trying(Worded):
    document = ObjectField()
    inputs = CaseField(default=dict)


class TryingOnScenario(Body):
    scenario = serializers.PrimaryKeyRelatedField(queryset=Scenario.objects.all())
    climate = serializers.ChoiceField(CLIMATES, default=DEFAULT_CLIMATE)


class TriedCase(Worded):
    inputs = CaseField(binary=True, default=dict, help_text="A JSON object: feature → value.")


class Exporting(Body):
    format = serializers.ChoiceField(FORMATS, default="json")
    node = serializers.CharField(default="", trim_whitespace=False, help_text="For csv.")


class Comparing(Body):
    before = serializers.IntegerField()
    after = serializers.IntegerField()
