import json

import pytest

from tests.knowledge.support import FAR_QUIET, NEAR_QUIET, threat_column, with_row
from tewa.audit.models import Event
from tewa.core.errors import InputError
from tewa.knowledge.models import Version
from tewa.knowledge.reading import current_version

GATE = "/api/knowledge-bases/gate/"


def test_what_is_read_can_be_changed_and_published(api, publish):
    read = api("viewer").get(GATE).json()
    changed = with_row(read["document"], NEAR_QUIET, 0.65)
    assert publish(changed, read["version"]).status_code == 201
    again = api("viewer").get(GATE).json()
    assert (again["version"], again["document"]) == (2, changed)
    assert api("viewer").get(f"{GATE}versions/1/").json()["document"] == read["document"]


def test_the_audit_event_names_the_cell_and_both_values(gate, publish):
    publish(with_row(gate.document, NEAR_QUIET, 0.65))
    event, cell = Event.objects.first(), "Threat › Range = near, Jamming = no › yes"
    assert (event.actor, event.action, event.reason) == ("admin", "knowledge.publish", "Tuned")
    assert (event.before[cell], event.after[cell]) == (0.6, 0.65)


def test_a_stale_base_is_a_conflict(gate, publish):
    publish(with_row(gate.document, NEAR_QUIET, 0.65))
    answer = publish(with_row(gate.document, NEAR_QUIET, 0.5))
    assert answer.status_code == 409
    assert "gate v2" in answer.json()["detail"]
    assert threat_column(current_version("gate").document)[0] == 0.65


@pytest.mark.parametrize(
    ("row", "path", "cause"),
    [
        ([0.6, 0.6], [], "sums to 1.2"),
        ([-0.2, 1.2], [0], "greater than or equal to 0"),
        (["NaN", 0.4], [0], "finite"),
        ([0.6, "much"], [1], "number"),
    ],
)
def test_a_bad_row_is_refused_with_its_path(gate, publish, row, path, cause):
    document = gate.document
    document["nodes"][2]["table"][1] = row
    answer = publish(document)
    problem = answer.json()["problems"][0]
    assert (answer.status_code, problem["path"]) == (400, ["nodes", 2, "table", 1, *path])
    assert cause in problem["cause"]
    assert Version.objects.count() == 1


@pytest.mark.parametrize("reason", ["", "  "])
def test_publishing_takes_a_reason(gate, publish, reason):
    assert publish(gate.document, reason=reason).status_code == 400


def test_a_newer_format_is_refused_by_name(gate, publish):
    assert "format 2" in publish(gate.document | {"format": 2}).json()["detail"]


def test_a_document_that_reads_nothing_is_not_published(gate, publish):
    document = gate.document | {"checks": []}
    for node in document["nodes"]:
        node["binding"] = None
    assert "reads no feature" in publish(document).json()["detail"]


def test_a_failed_check_takes_an_override_which_is_audited(gate, publish):
    document = with_row(gate.document, FAR_QUIET, 0.9)
    refusal = publish(document)
    assert refusal.status_code == 400
    assert "Far and quiet is low" in refusal.json()["detail"]
    assert publish(document, override_checks=True).status_code == 201
    event = Event.objects.get(action="knowledge.override")
    assert event.after["failed checks"] == ["Far and quiet is low"]


def test_deleting_a_check_is_no_way_round_it(gate, publish):
    unchecked = gate.document | {"checks": []}
    assert publish(with_row(unchecked, FAR_QUIET, 0.9)).status_code == 400
    assert publish(unchecked).status_code == 201


def test_an_analyst_is_refused_and_that_is_recorded(gate, publish):
    assert publish(gate.document, by="analyst").status_code == 403
    assert Event.objects.first().action == "access.refuse"


def test_a_version_cannot_be_changed_or_deleted(gate):
    versions = gate.knowledge_base.versions.all()
    for change in (gate.save, gate.delete, versions.delete, lambda: versions.update(text="{}")):
        with pytest.raises(TypeError, match="never changes"):
            change()


def test_a_form_sends_its_document_as_text(api, gate):
    def send(text):
        body = {"document": text, "reason": "By form", "base_version": 1}
        return api("admin").post(f"{GATE}versions/", body, format="multipart")

    assert send("{").json() == {"document": ["This is not valid JSON."]}
    changed = with_row(gate.document, NEAR_QUIET, 0.65)
    assert send(json.dumps(changed)).status_code == 201
    assert current_version("gate").document == changed


def test_an_old_version_is_restored_as_a_new_one(api, gate, publish):
    publish(with_row(gate.document, NEAR_QUIET, 0.65))
    body = {"reason": "It was better", "base_version": 2}
    restored = api("admin").post(f"{GATE}versions/1/restore/", body, format="json").json()
    assert (restored["version"], restored["document"]) == (3, gate.document)
    compared = api("viewer").get(f"{GATE}compare/", {"before": 2, "after": 3}).json()["changes"]
    assert [(each["before"], each["after"]) for each in compared] == [(0.65, 0.6), (0.35, 0.4)]


def test_a_retired_knowledge_base_is_readable_but_not_used(api, gate, publish):
    api("admin").post(f"{GATE}retire/", {"reason": "Superseded"}, format="json")
    assert api("viewer").get(GATE).json()["retired"] is True
    assert publish(gate.document).status_code == 409
    with pytest.raises(InputError, match="retired"):
        current_version("gate")
    api("admin").post(f"{GATE}reinstate/", {"reason": "Needed"}, format="json")
    assert current_version("gate") == gate


def test_the_default_cannot_be_retired(api, loaded):
    answer = api("admin").post("/api/knowledge-bases/standard/retire/", {"reason": "No"})
    assert answer.status_code == 400


def test_an_ensemble_keeps_the_version_that_it_pinned(api, gate, publish, draft):
    document = {"engine": "ensemble", "slug": "both", "name": "Both", "members": [{"slug": "gate"}]}
    answer = api("admin").post("/api/knowledge-drafts/", {"document": document}, format="json")
    draft(by="admin", answer=answer).do("publish")
    publish(with_row(gate.document, NEAR_QUIET, 0.65))
    [member] = current_version("both").document["members"]
    assert (member["version"], member["document"]) == (1, gate.document)
