"""What the rest of the program asks of knowledge bases."""

import json
from functools import lru_cache
from typing import Any

from django.db.models import F, Q, QuerySet
from django.shortcuts import get_object_or_404

from tewa.core.engines import DEFAULT_SLUG, compile_document
from tewa.core.engines.base import Engine, Json
from tewa.core.errors import InputError
from tewa.knowledge.models import Draft, Version


def current_versions(*, with_retired: bool = False) -> QuerySet[Version]:
    """The default knowledge base first. Documents are read only when asked for."""
    versions = Version.objects.filter(knowledge_base__current=F("pk"))
    if not with_retired:
        versions = versions.filter(knowledge_base__retired=False)
    return (
        versions.select_related("knowledge_base")
        .defer("text")
        .alias(is_default=Q(knowledge_base__slug=DEFAULT_SLUG))
        .order_by("knowledge_base__retired", "-is_default", "knowledge_base__slug")
    )


def current_version(slug: str) -> Version:
    """The version that a new evaluation gets."""
    versions = {version.slug: version for version in current_versions(with_retired=True)}
    if slug not in versions:
        known = ", ".join(
            name for name, each in versions.items() if not each.knowledge_base.retired
        )
        raise InputError(f"there is no knowledge base {slug!r}; there are {known or 'none'}")
    if versions[slug].knowledge_base.retired:
        raise InputError(f"the knowledge base {slug!r} is retired")
    return versions[slug]


def version_or_404(slug: str, number: int | None = None) -> Version:
    which = Q(knowledge_base__current=F("pk")) if number is None else Q(number=number)
    versions = Version.objects.select_related("knowledge_base")
    return get_object_or_404(versions, which, knowledge_base__slug=slug)


def all_drafts() -> QuerySet[Draft]:
    """Documents are read only when asked for."""
    return Draft.objects.select_related("base__knowledge_base").defer("text", "base__text")


def engine_of(version: Version) -> Engine[Any]:
    return compiled(version.text)


@lru_cache(maxsize=24)
def compiled(text: str) -> Engine[Any]:
    # Keyed by content: a restored backup may give an old id to another version.
    return compile_document(json.loads(text))


def resolve(slug: str, number: int | None) -> tuple[int, Json]:
    """Finds the members of a knowledge base that is made of others."""
    if number is None:
        version = current_version(slug)
        return version.number, version.document
    found = Version.objects.filter(knowledge_base__slug=slug, number=number).first()
    if found is None:
        raise InputError(f"there is no version {number} of {slug!r}")
    return number, found.document
