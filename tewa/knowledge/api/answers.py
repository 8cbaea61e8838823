"""What the calls give."""

import json
from io import BytesIO
from typing import Any

from django.http import FileResponse
from rest_framework import serializers

from tewa.knowledge.files import Export
from tewa.knowledge.models import Draft, Trial, Version

Answer = serializers.Serializer[Any]


def download(export: Export) -> FileResponse:
    response = FileResponse(
        BytesIO(export.content),
        as_attachment=True,
        filename=export.filename,
        content_type="application/octet-stream",
    )
    if export.renamed:
        response["Renamed"] = json.dumps([each[:100] for each in export.renamed[:6]])
    return response


class WithPage(Answer):
    page = serializers.CharField(source="get_absolute_url")


class VersionSummary(WithPage, serializers.ModelSerializer[Version]):
    slug = serializers.CharField()
    version = serializers.IntegerField(source="number")
    retired = serializers.BooleanField(source="knowledge_base.retired")
    overridden_checks = serializers.ListField(child=serializers.CharField())

    class Meta:
        model = Version
        fields = [
            *("slug", "version", "name", "engine", "retired", "reason", "author", "publisher"),
            *("published_at", "overridden_checks", "page"),
        ]


class VersionDetail(VersionSummary):
    document = serializers.DictField()

    class Meta(VersionSummary.Meta):
        fields = [*VersionSummary.Meta.fields, "document"]


class DraftSummary(WithPage, serializers.ModelSerializer[Draft]):
    base_version = serializers.IntegerField(source="base.number", allow_null=True)
    stale = serializers.BooleanField(source="is_stale")

    class Meta:
        model = Draft
        fields = [
            *("id", "slug", "name", "engine", "state", "revision", "base_version", "stale"),
            *("author", "reason", "reviewer", "verdict", "changed_at", "page"),
        ]


class DraftDetail(DraftSummary):
    document = serializers.DictField()

    class Meta(DraftSummary.Meta):
        fields = [*DraftSummary.Meta.fields, "document"]


class TrialDetail(WithPage, serializers.ModelSerializer[Trial]):
    against = serializers.CharField()
    scenario = serializers.IntegerField(source="data.scenario_id")
    status = serializers.CharField(source="job.status")
    error = serializers.CharField(source="job.error")

    class Meta:
        model = Trial
        fields = [
            *("id", "draft", "revision", "against", "scenario", "climate"),
            *("status", "error", "result", "page"),
        ]


class ChangedCell(Answer):
    cell = serializers.CharField()
    before = serializers.JSONField(allow_null=True)
    after = serializers.JSONField(allow_null=True)
    path = serializers.ListField(allow_null=True)


class ChangedCells(Answer):
    changes = ChangedCell(many=True)


class MergeClash(Answer):
    name = serializers.CharField()
    differences = ChangedCell(many=True, help_text="Theirs is `before`, and yours `after`.")


class DraftChanges(ChangedCells):
    clashes = MergeClash(many=True)


class DocumentFault(Answer):
    path = serializers.ListField()
    cell = serializers.CharField()
    cause = serializers.CharField()


class CheckOutcome(Answer):
    name = serializers.CharField()
    expect = serializers.ListField(child=serializers.CharField())
    threat = serializers.FloatField(allow_null=True)
    level = serializers.CharField()
    passed = serializers.BooleanField()


class DocumentPreview(ChangedCells):
    problems = DocumentFault(many=True)
    change_count = serializers.IntegerField()
    inputs = serializers.ListField(child=serializers.CharField())
    checks = CheckOutcome(many=True)
    case_problem = serializers.CharField()
    explanation = serializers.DictField(allow_null=True)
    marginals = serializers.DictField()


class Converted(Answer):
    document = serializers.DictField()
