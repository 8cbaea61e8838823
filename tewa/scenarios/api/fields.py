"""Pieces of requests that several calls share."""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from math import isfinite
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Any

from django.core.files.uploadedfile import UploadedFile
from rest_framework import serializers
from rest_framework.fields import empty

from tewa.core.tables.questions import TABLE_OPTIONS, Option
from tewa.site.requests import Strict

AnyField = serializers.Field[Any, Any, Any, Any]


class ObjectField(serializers.DictField):
    """A JSON object, which a form sends as text."""

    def get_value(self, dictionary: Any) -> Any:
        return dictionary.get(self.field_name, empty)

    def to_internal_value(self, data: Any) -> Any:
        if isinstance(data, str):
            try:
                data = json.loads(data)
            except (ValueError, RecursionError):
                raise serializers.ValidationError("This is not valid JSON.") from None
        return super().to_internal_value(data)


class Finite(serializers.FloatField):
    def to_internal_value(self, data: Any) -> float:
        value = super().to_internal_value(data)
        if not isfinite(value):
            self.fail("invalid")
        return value


def answer_fields(options: Mapping[str, Option]) -> dict[str, AnyField]:
    """A field for each question that a reader may ask, under the name that the question gives."""
    optional: dict[str, Any] = {"required": False, "allow_blank": True, "allow_null": True}
    return {
        name: serializers.ChoiceField(choices, help_text=text, **optional)
        if choices
        else serializers.CharField(help_text=text, max_length=1000, **optional)
        for name, (text, choices) in options.items()
    }


class TableRequest(Strict):
    file = serializers.FileField()

    def get_fields(self) -> dict[str, AnyField]:
        return super().get_fields() | answer_fields(TABLE_OPTIONS)


def table_answers(given: Mapping[str, Any]) -> dict[str, str]:
    return {name: given[name] for name in TABLE_OPTIONS if given.get(name)}


@contextmanager
def on_disk(upload: UploadedFile[bytes]) -> Iterator[Path]:
    """Readers take paths, and Django keeps a small upload in memory."""
    with NamedTemporaryFile() as copy:
        copy.writelines(upload.chunks())
        copy.flush()
        yield Path(copy.name)
