"""A draft's way from its author to an admin's verdict."""

import re
from collections.abc import Mapping

from django.db import transaction

from tewa.accounts.roles import Actor, Refused, Right, require
from tewa.audit.services import record
from tewa.core.engines.base import Json
from tewa.core.engines.document import SLUG_PATTERN
from tewa.core.errors import InputError
from tewa.knowledge import versions
from tewa.knowledge.merging import Clash, Merge, Side
from tewa.knowledge.models import Draft, KnowledgeBase, Version
from tewa.knowledge.validation import as_typed, complete, tidied, validated
from tewa.site.errors import Conflict

State = Draft.State


@transaction.atomic
def start(actor: Actor, knowledge_base: KnowledgeBase, document: object = None) -> Draft:
    """A draft of the next version: the current document, unless another is given."""
    require(actor, Right.DRAFT, knowledge_base)
    knowledge_base.refresh_from_db()
    base = knowledge_base.current
    assert base is not None
    if knowledge_base.retired:
        raise Conflict(f"{knowledge_base} is retired. Copy it, or have it reinstated.")
    return _create(actor, base.slug, base.document if document is None else document, base)


@transaction.atomic
def start_new(actor: Actor, document: Json) -> Draft:
    """A draft of a new knowledge base, with the document's slug."""
    require(actor, Right.DRAFT)
    slug = document.get("slug")
    if not isinstance(slug, str) or not re.fullmatch(SLUG_PATTERN, slug):
        raise InputError("A slug is up to 64 lower-case letters, digits, hyphens and underscores.")
    if KnowledgeBase.objects.filter(slug=slug).exists():
        raise InputError(f"There is already a knowledge base {slug!r}. Choose another slug.")
    return _create(actor, slug, document, None)


def copy(actor: Actor, source: Version | Draft, slug: str, name: str) -> Draft:
    return start_new(actor, {**source.document, "slug": slug, "name": name})


@transaction.atomic
def fork(actor: Actor, source: Draft, document: object = None) -> Draft:
    """The actor's own draft from the same base, for work that cannot be saved into `source`."""
    require(actor, Right.DRAFT, source)
    typed = as_typed(source.document if document is None else document, source.slug)
    return _keep(actor, tidied(typed), source.base)


@transaction.atomic
def save(actor: Actor, draft: Draft, document: object, revision: int) -> None:
    """Keeps the document even if it is invalid. Changing a proposal takes it back."""
    _open_as_author(actor, draft, revision)
    typed = as_typed(document, draft.slug)
    if tidied(typed) != draft.document:
        _replace(actor, draft, typed, "knowledge.edit")


def clashes(draft: Draft) -> list[Clash]:
    """What both the draft and the versions since its base have changed."""
    merge = Merge({})
    _merged(draft, merge)
    return merge.clashes


@transaction.atomic
def bring_up_to_date(
    actor: Actor, draft: Draft, revision: int, onto: int, choices: Mapping[str, Side]
) -> None:
    """Moves the draft onto the current version, `onto`, with a choice for each clash."""
    _open_as_author(actor, draft, revision)
    merge = Merge(choices)
    current, document = _merged(draft, merge)
    if current.number != onto:
        raise Conflict(f"The current version is now {current}. Look at the draft again.")
    if undecided := [clash.name for clash in merge.clashes if clash.name not in choices]:
        raise InputError(f"Choose mine or theirs for: {'; '.join(undecided)}")
    draft.base = current
    _replace(actor, draft, document, "knowledge.merge", f"Brought up to date with {current}")


@transaction.atomic
def propose(actor: Actor, draft: Draft, revision: int, reason: str) -> None:
    _open_as_author(actor, draft, revision)
    if draft.is_stale:
        raise Conflict(f"{draft.slug} has a newer version. Bring the draft up to date first.")
    validated(draft.document)
    draft.reason = versions.stated(reason)
    _move(actor, draft, State.PROPOSED, "knowledge.propose", draft.reason)


@transaction.atomic
def propose_restoring(actor: Actor, old: Version, reason: str) -> Draft:
    """How a version is restored where a second admin has to agree."""
    require(actor, Right.PUBLISH, old.knowledge_base)
    draft = start(actor, old.knowledge_base, old.document)
    propose(
        actor, draft, draft.revision, f"Restore version {old.number}: {versions.stated(reason)}"
    )
    return draft


@transaction.atomic
def publish(
    actor: Actor, draft: Draft, revision: int, reason: str, override_checks: bool = False
) -> Version:
    require(actor, Right.PUBLISH, draft)
    _open(draft, revision)
    if draft.state != State.PROPOSED and draft.author != actor.username:
        raise Conflict(f"{draft.author} has not proposed this draft.")
    draft.published_as = versions.publish(
        actor,
        draft.slug,
        draft.document,
        base_version=draft.base.number if draft.base else None,
        reason=reason,
        override_checks=override_checks,
        author=draft.author,
    )
    draft.reviewer, draft.verdict = actor.username, draft.published_as.reason
    _move(actor, draft, State.PUBLISHED, "knowledge.accept", draft.verdict)
    return draft.published_as


@transaction.atomic
def reject(actor: Actor, draft: Draft, revision: int, reason: str) -> None:
    require(actor, Right.PUBLISH, draft)
    _open(draft, revision)
    if draft.state != State.PROPOSED:
        raise Conflict(f"Only a proposal can be rejected, and this draft is {draft.state}.")
    draft.reviewer, draft.verdict = actor.username, versions.stated(reason)
    _move(actor, draft, State.REJECTED, "knowledge.reject", draft.verdict)


@transaction.atomic
def discard(actor: Actor, draft: Draft) -> None:
    """The draft stays readable."""
    require(actor, Right.DRAFT if draft.author == actor.username else Right.MANAGE, draft)
    _open(draft, None)
    _move(actor, draft, State.DISCARDED, "knowledge.discard")


def _create(actor: Actor, slug: str, document: object, base: Version | None) -> Draft:
    return _keep(actor, complete(validated(as_typed(document, slug))), base)


def _keep(actor: Actor, document: Json, base: Version | None) -> Draft:
    draft = Draft(slug=document["slug"], base=base, author=actor.username)
    draft.document = document
    draft.save()
    record(actor, "knowledge.draft", draft, after={"name": draft.name, "base": base and str(base)})
    return draft


def _open(draft: Draft, revision: int | None) -> None:
    draft.refresh_from_db()
    if draft.is_closed:
        raise Conflict(f"This draft has been {draft.state}.")
    if revision not in (None, draft.revision):
        raise Conflict("This draft has been changed since you opened it. Nothing was overwritten.")


def _open_as_author(actor: Actor, draft: Draft, revision: int) -> None:
    require(actor, Right.DRAFT, draft)
    # Not even an admin: the four-eyes rule rests on there being one author.
    if draft.author != actor.username:
        raise Refused(actor, f"Only its author, {draft.author}, may change this draft.", draft)
    _open(draft, revision)


def _merged(draft: Draft, merge: Merge) -> tuple[Version, Json]:
    if draft.base is None or not draft.is_stale:
        raise Conflict("This draft is up to date.")
    current = draft.base.knowledge_base.current
    assert current is not None
    return current, merge.of(draft.base.document, draft.document, current.document)


def _replace(actor: Actor, draft: Draft, document: Json, action: str, reason: str = "") -> None:
    old, new = draft.document, tidied(document)
    before, after = versions.changed_cells(old, new)
    if draft.state != State.OPEN:
        before["state"], after["state"] = draft.state, State.OPEN
    draft.document, draft.state = new, State.OPEN
    draft.revision += 1
    draft.save()
    record(actor, action, draft, before=before, after=after, reason=reason)


def _move(actor: Actor, draft: Draft, state: State, action: str, reason: str = "") -> None:
    before, draft.state = draft.state, state
    draft.save()
    record(actor, action, draft, before={"state": before}, after={"state": state}, reason=reason)
