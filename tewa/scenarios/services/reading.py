"""How a scenario's files are read: answers to questions, saved mappings, the crop and the gap."""

from collections.abc import Mapping as AnyMapping
from dataclasses import replace
from typing import Any

from django.db import transaction

from tewa.accounts.roles import Actor, Right, require
from tewa.audit.services import record
from tewa.core.tables.questions import Answers, check_answers
from tewa.core.tracks.crop import moment
from tewa.core.tracks.options import ANSWERS, ReadOptions
from tewa.jobs.services import resume
from tewa.scenarios.loading import span_of
from tewa.scenarios.models import Mapping, Scenario
from tewa.scenarios.services.turns import reread


def revised(
    options: ReadOptions, changes: AnyMapping[str, Any], file: str | None = None
) -> ReadOptions:
    """`changes` mixes answers with the other options. A blank answer takes an earlier one back.

    With `file`, the answers are for that file alone.
    """
    answers = {name: changes[name] for name in changes if name in ANSWERS}
    others = {name: changes[name] for name in changes if name not in ANSWERS}
    if file:
        own = _merged(options.file_answers.get(file, {}), answers)
        others["file_answers"] = {**options.file_answers, file: own}
    else:
        others["answers"] = _merged(options.answers, answers)
        others["file_answers"] = {
            name: _merged(own, dict.fromkeys(answers)) for name, own in options.file_answers.items()
        }
    return replace(options, **others)


@transaction.atomic
def read_again(
    actor: Actor,
    scenario: Scenario,
    changes: AnyMapping[str, Any],
    *,
    file: str | None = None,
    save_as: str = "",
) -> None:
    """Imports the originals anew. The present data stays, for the evaluations that rest on it."""
    require(actor, Right.ANALYSE, scenario)
    reread(scenario)
    before = ReadOptions.from_json(scenario.options)
    options = revised(before, changes, file)
    if scenario.data:
        for time in (options.start, options.end):
            if time is not None:
                moment(time, span_of(scenario.data))
    if save_as:
        columns = (scenario.job.question or {}).get("columns", [])
        save_mapping(actor, save_as, options.answers_for(file or ""), columns)
    resume(actor, scenario.job)
    scenario.options = options.to_json()
    scenario.save(update_fields=["options"])
    record(actor, "scenario.read", scenario, before=before.to_json(), after=scenario.options)


@transaction.atomic
def save_mapping(actor: Actor, name: str, answers: Answers, columns: list[str]) -> Mapping:
    """Replaces a mapping of that name."""
    require(actor, Right.ANALYSE)
    check_answers(answers, ANSWERS)
    before = Mapping.objects.filter(name=name).values_list("answers", flat=True).first()
    mapping, _ = Mapping.objects.update_or_create(
        {"answers": answers, "columns": columns}, name=name
    )
    record(actor, "mapping.save", mapping, before=before, after=answers)
    return mapping


@transaction.atomic
def delete_mapping(actor: Actor, mapping: Mapping) -> None:
    require(actor, Right.ANALYSE, mapping)
    reread(mapping)
    record(actor, "mapping.delete", mapping, before=mapping.answers)
    mapping.delete()


def _merged(old: Answers, new: AnyMapping[str, str | None]) -> dict[str, str]:
    return {name: answer for name, answer in {**old, **new}.items() if answer}
