"""Every change to a study."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from pathlib import PurePath
from typing import Any

from django.core.files.uploadedfile import UploadedFile
from django.db import transaction

from tewa.accounts.roles import Actor, Right, require, require_own
from tewa.audit.services import record
from tewa.core.errors import InputError
from tewa.jobs.models import Job, Status
from tewa.jobs.services import enqueue, resume
from tewa.knowledge.drafts import start_new
from tewa.knowledge.models import Draft
from tewa.scenarios.models import Scenario
from tewa.site import storage
from tewa.site.errors import Conflict
from tewa.studies import jobs
from tewa.studies.models import NAME_LENGTH, Prediction, Revision, Source, Study
from tewa.studies.results import result_of, revision_of
from tewa.studies.uploads import check_answers_for, kept

DEFAULTS: dict[str, dict[str, Any]] = {
    Study.Kind.RULES: {
        "label": "",
        "positive": "",
        "leave_out": [],
        "keep": [],
        "group": "",
        "as_published": False,
        "confidence": 0.95,
    },
    Study.Kind.PROFILE: {"detector": "type-2"},
}
_FROM_SCENARIOS = {"label": "truth", "positive": "threat"}


def create(
    actor: Actor,
    kind: str,
    name: str = "",
    *,
    file: UploadedFile[bytes] | None = None,
    scenarios: Sequence[Scenario] = (),
    answers: Mapping[str, str] | None = None,
    **settings: Any,
) -> Study:
    require(actor, Right.ANALYSE)
    if bool(file) == bool(scenarios) or (scenarios and kind != Study.Kind.RULES):
        either = ", or else scenarios with truth" * (kind == Study.Kind.RULES)
        raise InputError(f"Give one file{either}.")
    check_answers_for(kind, answers)
    settings = _settings(kind, DEFAULTS[kind] | (_FROM_SCENARIOS if scenarios else {}), settings)
    with kept(file, answers) as uploads, transaction.atomic():
        sources = uploads + _pinned(scenarios)
        name = name or (PurePath(sources[0]["name"]).stem if file else f"Rules from {scenarios[0]}")
        study = Study.objects.create(kind=kind, name=name[:NAME_LENGTH], owner=actor.account)
        _start(actor, study, f"Started from {_names(sources)}", sources, settings)
        after = {"kind": kind, "data": _names(sources), **settings}
        record(actor, "study.create", study, after=after)
    return study


def revise(
    actor: Actor,
    study: Study,
    *,
    file: UploadedFile[bytes] | None = None,
    scenarios: Sequence[Scenario] = (),
    answers: Mapping[str, str] | None = None,
    **changes: Any,
) -> None:
    """Analyses again, with added rows, other settings or the answers that a job waits for."""
    require(actor, Right.ANALYSE, study)
    if (file or scenarios) and study.kind != Study.Kind.RULES:
        raise InputError("Rows can be added only to a rule-learning study.")
    check_answers_for(study.kind, answers)
    with kept(file, answers) as uploads, transaction.atomic():
        study.refresh_from_db()
        added = uploads + _pinned(scenarios)
        waiting = study.job.status == Status.NEEDS_INPUT
        if study.job.active or (added and (waiting or not study.current)):
            raise Conflict(f"“{study}” is not finished: its status is {study.job.status}.")
        base = study.latest if waiting or not study.current else study.current
        assert base is not None
        before, settings = base.settings, _settings(study.kind, base.settings, changes)
        sources = [*base.sources, *added]
        _refuse_repeats(sources)
        if not added:
            given = {**sources[-1]["answers"], **(answers or {})}
            sources[-1] = sources[-1] | {"answers": {k: v for k, v in given.items() if v}}
        if waiting:
            base.sources, base.settings = sources, settings
            base.save()
            resume(actor, base.job)
        else:
            change = f"Added {_names(added)}" if added else "Changed the settings"
            _start(actor, study, change if study.current else base.change, sources, settings)
        after = {**settings, **(answers or {})} | ({"added": _names(added)} if added else {})
        record(
            actor, "study.add_rows" if added else "study.revise", study, before=before, after=after
        )


def _settings(kind: str, base: dict[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    if foreign := sorted(set(changes) - set(DEFAULTS[kind])):
        raise InputError(f"A {kind} study has no setting {', '.join(foreign)}.")
    return base | dict(changes)


def _start(
    actor: Actor, study: Study, change: str, sources: list[Source], settings: dict[str, Any]
) -> None:
    work = jobs.learn if study.kind == Study.Kind.RULES else jobs.profile
    job = enqueue(actor, work, f"{study.get_kind_display()}: {study}")
    study.latest = study.revisions.create(
        job=job, change=change, sources=sources, settings=settings
    )
    study.save(update_fields=["latest"])


def _pinned(scenarios: Sequence[Scenario]) -> list[Source]:
    from tewa.scenarios.loading import pinned_annotations

    sources = []
    for scenario in dict.fromkeys(scenarios):
        if scenario.data is None:
            raise Conflict(f"“{scenario}” has no imported tracks yet.")
        assets = [a for a in scenario.assets.all() if a.geographic == scenario.data.geographic]
        if not assets:
            raise InputError(f"“{scenario}” has no assets to measure its targets' approach from.")
        pinned = {
            "id": scenario.pk,
            "data": scenario.data.pk,
            "assets": [asdict(asset.as_core()) for asset in assets],
            "annotations": pinned_annotations(scenario),
        }
        sources.append(Source(name=scenario.name, answers={}, scenario=pinned))
    return sources


def _refuse_repeats(sources: list[Source]) -> None:
    seen = set()
    for source in sources:
        identity = source["scenario"]["id"] if "scenario" in source else source["file"]["sha256"]
        if (key := (identity, source["answers"].get("sheet"))) in seen:
            raise InputError("these rows are in the study already", source=source["name"])
        seen.add(key)


def _names(sources: list[Source]) -> str:
    return ", ".join(source["name"] for source in sources)


def predict(
    actor: Actor,
    study: Study,
    file: UploadedFile[bytes],
    revision: int | None = None,
    answers: Mapping[str, str] | None = None,
) -> Prediction:
    require(actor, Right.ANALYSE, study)
    chosen = revision_of(study, revision, Study.Kind.RULES)
    check_answers_for(study.kind, answers)
    with kept(file, answers) as (source,), transaction.atomic():
        job = enqueue(actor, jobs.predict, f"Scoring {source['name']} with {study}")
        prediction = chosen.predictions.create(job=job, source=source)
        after = {"table": source["name"], "revision": chosen.number}
        record(actor, "study.predict", study, after=after)
    return prediction


@transaction.atomic
def answer(actor: Actor, prediction: Prediction, answers: Mapping[str, str]) -> None:
    study = prediction.revision.study
    require(actor, Right.ANALYSE, study)
    check_answers_for(study.kind, answers)
    prediction.refresh_from_db()
    if prediction.file:
        raise Conflict(f"“{prediction}” has been scored already.")
    prediction.source["answers"] |= answers
    prediction.save()
    resume(actor, prediction.job)
    record(actor, "study.predict", study, after={"table": str(prediction), **answers})


@transaction.atomic
def propose(actor: Actor, study: Study, slug: str, name: str, revision: int | None = None) -> Draft:
    """The rule list as the draft of a new knowledge base."""
    require(actor, Right.DRAFT, study)
    chosen = revision_of(study, revision, Study.Kind.RULES)
    document = result_of(chosen)["document"] | {"slug": slug, "name": name}
    document["provenance"] += f" From the study “{study}”, revision {chosen.number}."
    draft = start_new(actor, document)
    record(actor, "study.propose", study, after={"revision": chosen.number, "slug": slug})
    return draft


@transaction.atomic
def archive(actor: Actor, study: Study, archived: bool) -> None:
    require_own(actor, Right.ANALYSE, study, study.owner)
    study.archived = archived
    study.save(update_fields=["archived"])
    record(actor, "study.archive" if archived else "study.unarchive", study)


@transaction.atomic
def purge(actor: Actor, study: Study) -> None:
    require(actor, Right.PURGE, study)
    revisions: list[Revision] = list(study.revisions.all())
    predictions = list(Prediction.objects.filter(revision__study=study))
    sources = [s for each in revisions for s in each.sources] + [p.source for p in predictions]
    for name in {source["file"]["name"] for source in sources if "file" in source}:
        storage.remove(name)
    storage.remove(study.folder)
    record(actor, "study.purge", study, before={"kind": study.kind, "name": study.name})
    study.delete()
    job_ids = [each.job_id for each in revisions] + [each.job_id for each in predictions]
    Job.objects.filter(pk__in=job_ids).delete()
