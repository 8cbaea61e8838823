"""Renaming, archiving and purging scenarios."""

from collections.abc import Mapping

from django.db import transaction

from tewa.accounts.roles import Actor, Right, require, require_own
from tewa.audit.services import record
from tewa.scenarios.models import Scenario
from tewa.scenarios.services.turns import reread
from tewa.site import storage


@transaction.atomic
def describe(actor: Actor, scenario: Scenario, texts: Mapping[str, str]) -> None:
    """Sets its `name`, its `description` or both."""
    require(actor, Right.ANALYSE, scenario)
    reread(scenario)
    after = {name: text for name, text in texts.items() if text != getattr(scenario, name)}
    if after:
        before = {name: getattr(scenario, name) for name in after}
        Scenario.objects.filter(pk=scenario.pk).update(**after)
        scenario.refresh_from_db()
        record(actor, "scenario.describe", scenario, before=before, after=after)


@transaction.atomic
def set_archived(actor: Actor, scenario: Scenario, archived: bool) -> None:
    require_own(actor, Right.ANALYSE, scenario, scenario.owner)
    reread(scenario)
    if scenario.archived != archived:
        scenario.archived = archived
        scenario.save(update_fields=["archived"])
        record(actor, "scenario.archive" if archived else "scenario.unarchive", scenario)


@transaction.atomic
def purge(actor: Actor, scenario: Scenario) -> None:
    """Removes it for good, with its files and its evaluations. Work on it stops."""
    require(actor, Right.PURGE, scenario)
    reread(scenario)
    before = {
        "name": scenario.name,
        "files": list(scenario.originals.values_list("name", flat=True)),
        "evaluations": list(scenario.evaluations.values_list("pk", flat=True)),
    }
    record(actor, "scenario.purge", scenario, before=before)
    job = scenario.job
    scenario.delete()
    job.delete()
    storage.remove(scenario.folder)
