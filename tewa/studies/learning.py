"""The job of a rule-learning study."""

from dataclasses import asdict
from typing import Any

import polars as pl

from tewa.core.engines.rules import RulesDocument
from tewa.core.errors import InputError
from tewa.core.learning.columns import survey
from tewa.core.learning.dataset import Dataset
from tewa.core.learning.document import document_of
from tewa.core.learning.dominance import dominant_attributes, outcome_entropy
from tewa.core.learning.learner import learn
from tewa.core.learning.scenarios import labelled_reports
from tewa.core.learning.tables import Choice, combined, dataset_of, read_labelled
from tewa.core.learning.validation import cross_validate
from tewa.core.learning.wording import attribute_changes, rule_changes, statements
from tewa.core.tables import NeedsInput, Table
from tewa.core.tracks.base import Asset
from tewa.jobs.handlers import Run
from tewa.scenarios.loading import load_tracks
from tewa.scenarios.models import TrackData
from tewa.site import storage
from tewa.studies.models import Revision, Source, Study
from tewa.studies.results import publish, result_of, save_result

CURVES_KEPT = 12
LABEL_QUESTION = {"option": "label", "text": "Which column holds the outcome to learn?"}


def learn_rules(run: Run) -> None:
    revision = Revision.objects.select_related("study__current").get(job=run.job)
    study, settings = revision.study, revision.settings
    run.progress(0.02, "Reading the rows")
    try:
        tables = [_table(source, study) for source in revision.sources]
        columns = survey(tables[0])
        described = Study.objects.filter(pk=study.pk)
        if not (settings.get("label") and settings.get("positive")):
            choices = [column.name for column in columns if column.values]
            if not choices:
                raise tables[0].error("no column has exactly two values, as an outcome must")
            with run.ask({"questions": [LABEL_QUESTION | {"choices": choices}]}):
                described.update(columns=[asdict(column) for column in columns])
                revision.save()
            return
        choice = Choice(
            *(settings[name] for name in ("label", "positive", "leave_out", "keep", "group"))
        )
        table, used, notices = tables[0], columns, list[str]()
        if len(tables) > 1:
            table, choice, notices = combined(tables, columns, choice)
            used = survey(table)
        data, more = dataset_of(table, used, choice)
    except NeedsInput as asking:
        with run.ask(asking.to_json()):
            return
    del tables, table

    result = _analyse(run, data, study, settings) | {"notices": notices + more}
    if study.current:
        result["changes"] = _changes(study.current, result)
    files = {"result": save_result(study, result)}
    with run.finish():
        described.update(columns=[asdict(column) for column in columns])
        publish(run, revision, _headline(result), files)


def _table(source: Source, study: Study) -> Table:
    if "file" not in source:
        source["file"] = storage.save(
            study.folder, ".parquet", _scenario_rows(source).write_parquet
        )
    return read_labelled(
        storage.path(source["file"]), source=source["name"], answers=source["answers"]
    )


def _scenario_rows(source: Source) -> pl.DataFrame:
    pinned = source["scenario"]
    data = TrackData.objects.filter(pk=pinned["data"]).first()
    if data is None:
        raise InputError("the scenario has been purged", source=source["name"])
    assets = [Asset(**asset) for asset in pinned["assets"]]
    rows = labelled_reports(load_tracks(data, pinned["annotations"]), assets, f"{pinned['id']}/")
    if rows.is_empty():
        cause = "no target has a truth; give the file a truth column, or annotate its targets"
        raise InputError(cause, source=source["name"])
    return rows


def _analyse(run: Run, data: Dataset, study: Study, settings: dict[str, Any]) -> dict[str, Any]:
    learned = learn(
        data,
        as_published=settings["as_published"],
        confidence=settings["confidence"],
        progress=lambda done: run.progress(0.15 + 0.2 * done, "Learning the rules"),
    )
    document = document_of(learned, data, name=study.name)
    run.progress(0.35, "Ranking the attributes")
    dominant = dominant_attributes(data)
    for attribute in dominant[CURVES_KEPT:]:
        attribute.update({"x": [], "y": []})
    quality = cross_validate(
        data,
        as_published=settings["as_published"],
        progress=lambda done: run.progress(0.45 + 0.55 * done, "Cross-validating"),
    )
    return {
        "rows": len(data),
        "positives": int(data.outcome.sum()),
        "groups": None if data.groups is None else len(set(data.groups.tolist())),
        "attributes": len(data.attributes),
        "entropy": outcome_entropy(data),
        "document": document,
        "rules": statements(RulesDocument.model_validate(document)),
        "dominant": dominant,
        "quality": quality,
    }


def _changes(previous: Revision, result: dict[str, Any]) -> dict[str, Any]:
    old = result_of(previous)
    before, after = (RulesDocument.model_validate(each["document"]) for each in (old, result))
    return {
        "revision": previous.number,
        "rows": old["rows"],
        "accuracy": old["quality"] and old["quality"]["accuracy"],
        "rules": rule_changes(before, after),
        "attributes": attribute_changes(old["dominant"], result["dominant"]),
    }


def _headline(result: dict[str, Any]) -> str:
    count, quality = len(result["rules"]) - 1, result["quality"]
    found = f"{count} rule{'s' * (count != 1)} from {result['rows']:,} rows"
    return f"{found}, {quality['accuracy']:.1%} right when held out" if quality else found
