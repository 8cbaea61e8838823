"""Trying a draft on a scenario."""

from django.db import transaction

from tewa.accounts.roles import Actor, Right, require
from tewa.audit.services import record
from tewa.core.engines import DEFAULT_SLUG
from tewa.core.errors import InputError
from tewa.jobs.services import enqueue
from tewa.knowledge.jobs import try_draft
from tewa.knowledge.models import Draft, Trial
from tewa.knowledge.reading import current_version
from tewa.knowledge.validation import complete, validated
from tewa.scenarios.models import ASSET_FIELDS, Scenario
from tewa.site.errors import Conflict


@transaction.atomic
def start(actor: Actor, draft: Draft, scenario: Scenario, climate: str) -> Trial:
    """Against the current version; a new knowledge base is set against the default one."""
    from tewa.scenarios.loading import pinned_annotations

    require(actor, Right.DRAFT, draft)
    draft.refresh_from_db()
    data = Scenario.objects.filter(pk=scenario.pk).values_list("data", flat=True).first()
    if data is None:
        raise Conflict(f"“{scenario}” has no imported tracks.")
    assets = list(scenario.assets.values(*ASSET_FIELDS))
    if not assets:
        raise InputError(f"“{scenario}” has no defended asset to score against.")
    trial = Trial(draft=draft, revision=draft.revision, data_id=data, climate=climate)
    trial.document = complete(validated(draft.document))
    trial.against = current_version(draft.slug if draft.base else DEFAULT_SLUG)
    payload = {"assets": assets, "annotations": pinned_annotations(scenario)}
    trial.job = enqueue(actor, try_draft, f"Try {draft} on {scenario}", payload)
    trial.save()
    tried = {"scenario": str(scenario), "against": str(trial.against), "revision": draft.revision}
    record(actor, "knowledge.try", draft, after=tried)
    return trial
