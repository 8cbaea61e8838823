"""Publishing, restoring and retiring."""

from hashlib import sha256
from typing import Any

from django.conf import settings
from django.db import transaction

from tewa.accounts.roles import Actor, Refused, Right, require
from tewa.audit.services import record
from tewa.core.engines import DEFAULT_SLUG
from tewa.core.engines.base import Json
from tewa.core.errors import InputError
from tewa.knowledge.differences import differences
from tewa.knowledge.models import KnowledgeBase, Version
from tewa.knowledge.validation import as_typed, check_results, complete, validated
from tewa.site.database import storable
from tewa.site.errors import Conflict

MAX_AUDITED_CELLS = 5_000


@transaction.atomic
def publish(
    actor: Actor,
    slug: str,
    document: object,
    *,
    base_version: int | None,
    reason: str,
    override_checks: bool = False,
    author: str | None = None,
    action: str = "knowledge.publish",
) -> Version:
    """Adds a version on top of `base_version`, which is None for a new knowledge base."""
    knowledge_base = KnowledgeBase.objects.select_related("current").filter(slug=slug).first()
    require(actor, Right.PUBLISH, knowledge_base)
    author = author or actor.username
    if needs_another_admin(actor, author):
        why = "The author of a change may not publish it here. Propose it to another admin."
        raise Refused(actor, why, knowledge_base)
    base = knowledge_base.current if knowledge_base else None
    _refuse_stale(base, base_version)
    if knowledge_base and knowledge_base.retired:
        raise Conflict(f"{slug} is retired. Reinstate it first.")
    engine = validated(as_typed(document, slug))
    if not engine.inputs:
        raise InputError(
            "It reads no feature, so all targets would score the same. Bind one first."
        )
    failed = [result.name for result in check_results(engine, base) if not result.passed]
    if failed and not override_checks:
        raise InputError(
            f"Saved checks fail: {'; '.join(failed)}. Publishing over them takes an explicit "
            "override (override_checks), which is audited."
        )
    version = Version(
        author=author, reason=stated(reason), overridden_checks=[*map(storable, failed)]
    )
    return append(actor, version, complete(engine), action)


def restore(
    actor: Actor, old: Version, *, base_version: int, reason: str, override_checks: bool = False
) -> Version:
    return publish(
        actor,
        old.slug,
        old.document,
        base_version=base_version,
        reason=f"Restored version {old.number}: {stated(reason)}",
        override_checks=override_checks,
        action="knowledge.restore",
    )


def append(actor: Actor, version: Version, document: Json, action: str) -> Version:
    """Makes `version` the current one, in a transaction that has taken its turn."""
    knowledge_base, _ = KnowledgeBase.objects.get_or_create(slug=document["slug"])
    base = knowledge_base.current
    version.knowledge_base = knowledge_base
    version.number = base.number + 1 if base else 1
    version.publisher = actor.username
    version.document = document
    version.save()
    knowledge_base.current = version
    knowledge_base.save(update_fields=["current"])
    before, after = changed_cells(base.document, document) if base else ({}, {})
    facts = {"version": version.number, "author": version.author}
    record(
        actor,
        action,
        knowledge_base,
        before={"version": base.number, **before} if base else None,
        after={**facts, **after, "sha256": sha256(version.text.encode()).hexdigest()},
        reason=version.reason,
    )
    if version.overridden_checks:
        overridden = {"version": version.number, "failed checks": version.overridden_checks}
        record(actor, "knowledge.override", knowledge_base, after=overridden, reason=version.reason)
    return version


@transaction.atomic
def set_retired(actor: Actor, knowledge_base: KnowledgeBase, retired: bool, reason: str) -> None:
    require(actor, Right.PUBLISH, knowledge_base)
    knowledge_base.refresh_from_db()
    if retired and knowledge_base.slug == DEFAULT_SLUG:
        raise InputError(
            f"{DEFAULT_SLUG} is what evaluations use by default, and cannot be retired"
        )
    if knowledge_base.retired == retired:
        raise Conflict(f"{knowledge_base} is {'already' if retired else 'not'} retired.")
    knowledge_base.retired = retired
    knowledge_base.save(update_fields=["retired"])
    record(
        actor,
        "knowledge.retire" if retired else "knowledge.reinstate",
        knowledge_base,
        before={"retired": not retired},
        after={"retired": retired},
        reason=stated(reason),
    )


def needs_another_admin(actor: Actor, author: str) -> bool:
    return bool(settings.TEWA_FOUR_EYES) and actor.username == author


def changed_cells(old: Json, new: Json) -> tuple[dict[str, Any], dict[str, Any]]:
    """For an audit event: cell name → its value before, and cell name → its value after."""
    found = differences(old, new)
    before: dict[str, Any] = {}
    after: dict[str, Any] = {}
    for difference in found[:MAX_AUDITED_CELLS]:
        name = difference.cell
        while name in before:
            name += "′"
        before[name], after[name] = difference.before, difference.after
    if len(found) > MAX_AUDITED_CELLS:
        after["further changed cells"] = len(found) - MAX_AUDITED_CELLS
    return before, after


def stated(reason: str) -> str:
    if not reason.strip():
        raise InputError("Give a reason.")
    return storable(reason.strip())


def _refuse_stale(current: Version | None, base_version: int | None) -> None:
    if (current.number if current else None) == base_version:
        return
    if current is None or base_version is None:
        raise Conflict("That slug has been taken in the meantime. Copy the draft under another.")
    raise Conflict(
        f"This change starts from version {base_version}, but the current one is {current}, "
        f"published by {current.publisher}. Nothing was published."
    )
