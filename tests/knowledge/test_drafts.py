import json

import pytest

from tests.knowledge.support import FAR_JAMMING, FAR_QUIET, NEAR_QUIET, threat_column, with_row
from tewa.audit.models import Event
from tewa.core.engines import shipped
from tewa.knowledge.reading import current_version


def test_from_draft_to_version(gate, draft):
    mine = draft(with_row(gate.document, NEAR_QUIET, 0.65))
    assert mine.do("publish", by="admin").status_code == 409
    assert mine.do("propose").json()["state"] == "proposed"
    version = mine.do("publish", by="admin").json()
    assert (version["version"], version["author"], version["publisher"]) == (2, "analyst", "admin")
    assert threat_column(version["document"])[0] == 0.65
    assert mine.save(gate.document).status_code == 409
    actions = [event.action.removeprefix("knowledge.") for event in Event.objects.reverse()]
    assert actions[1:] == ["draft", "edit", "propose", "publish", "accept"]


def test_a_rejected_draft_can_be_mended_and_proposed_again(gate, draft):
    mine = draft(with_row(gate.document, NEAR_QUIET, 0.65))
    mine.do("propose")
    assert mine.do("reject", by="admin", reason="").status_code == 400
    assert mine.do("reject", by="admin", reason="Too high").json()["verdict"] == "Too high"
    mine.save(with_row(gate.document, NEAR_QUIET, 0.62))
    assert mine.do("propose").json()["state"] == "proposed"
    assert current_version("gate") == gate


def test_an_admin_publishes_only_the_revision_that_was_reviewed(gate, draft):
    mine = draft()
    reviewed = mine.do("propose").json()["revision"]
    assert mine.save(with_row(gate.document, NEAR_QUIET, 0.99)).json()["state"] == "open"
    mine.do("propose")
    assert mine.do("publish", by="admin", revision=reviewed).status_code == 409


@pytest.mark.parametrize("other", ["colleague", "admin"])
def test_only_its_author_changes_a_draft(gate, draft, other):
    assert draft().save(gate.document, by=other).status_code == 403


def test_only_its_author_or_an_admin_discards_a_draft(api, draft):
    mine = draft()
    assert api("colleague").delete(mine.url).status_code == 403
    assert api("admin").delete(mine.url).status_code == 204
    assert mine.get()["state"] == "discarded"


def test_a_save_from_an_older_window_overwrites_nothing_and_can_be_kept(gate, draft):
    mine, late = draft(with_row(gate.document, 0, 0.65)), with_row(gate.document, 0, 0.5)
    assert mine.save(late, revision=1).status_code == 409
    kept = mine.do("fork", document=late).json()
    assert (kept["document"], kept["base_version"]) == (late, 1)
    assert threat_column(mine.get()["document"])[0] == 0.65


def test_an_invalid_draft_keeps_what_was_typed_and_names_the_cell(gate, draft):
    document = gate.document
    document["nodes"][2]["table"][FAR_QUIET][0] = "0.1x"
    mine = draft(document)
    assert mine.get()["document"] == document
    assert mine.get("preview/")["problems"] == [
        {
            "path": ["nodes", 2, "table", 2, 0],
            "cell": "Threat › Range = far, Jamming = no › yes",
            "cause": "this needs a finite number",
        }
    ]
    assert mine.do("propose").status_code == 400


@pytest.mark.parametrize(
    ("text", "status"),
    [("1e999", 200), ('"\\u0000"', 200), ('"\\ud800"', 400), ("[" * 60 + "]" * 60, 400)],
)
def test_odd_values_are_kept_or_refused_but_break_no_page(api, pages, gate, draft, text, status):
    mine = draft()
    body = json.dumps({"revision": 1, "document": gate.document | {"name": "?"}})
    body = body.replace('"?"', text)
    assert api("analyst").put(mine.url, body, content_type="application/json").status_code == status
    assert mine.get()["id"] == mine.id
    for page in ("", "review/"):
        assert pages("viewer").get(f"/knowledge/drafts/{mine.id}/{page}").status_code == 200


def test_a_case_is_tried_before_saving(gate, draft):
    mine = draft()
    document, case = with_row(gate.document, FAR_QUIET, 0.5), {"distance_m": "inf"}
    found = mine.do("preview", document=document, inputs=case).json()
    assert found["explanation"]["threat"] == pytest.approx(0.9 * 0.5 + 0.1 * 0.4)
    assert found["marginals"]["Range"] == [0, 1]
    assert [check["passed"] for check in found["checks"]] == [False]
    assert mine.get()["document"] == gate.document


def test_a_case_that_cannot_be_read_says_so(draft):
    assert "distance_m" in draft().get("preview/", inputs='{"distance_m": "x"}')["case_problem"]


def test_the_second_of_two_from_one_base_loses_nothing(gate, draft):
    first = draft(with_row(with_row(gate.document, NEAR_QUIET, 0.7), FAR_QUIET, 0.2), by="admin")
    second = draft(with_row(with_row(gate.document, NEAR_QUIET, 0.8), FAR_JAMMING, 0.5))
    second.do("propose")
    first.do("publish")
    assert second.do("publish", by="admin").status_code == 409
    assert threat_column(second.get()["document"]) == [0.8, 0.9, 0.1, 0.5]

    [clash] = second.get("changes/")["clashes"]
    assert second.do("merge", onto=2).status_code == 400
    assert second.do("merge", onto=1, choices={clash["name"]: "mine"}).status_code == 409
    assert second.do("merge", onto=2, choices={clash["name"]: "mine"}).json()["base_version"] == 2
    second.do("propose")
    assert threat_column(second.do("publish", by="admin").json()["document"]) == [
        0.8,
        0.9,
        0.2,
        0.5,
    ]


class TestFourEyes:
    @pytest.fixture(autouse=True)
    def _on(self, gate, cast, settings):
        settings.TEWA_FOUR_EYES = True
        cast.colleague.role = "admin"

    def test_the_author_cannot_publish_but_another_admin_can(self, gate, draft, publish):
        assert publish(gate.document).status_code == 403
        own = draft(by="admin")
        own.do("propose")
        assert own.do("publish").status_code == 403
        assert own.do("publish", by="colleague").status_code == 201

    def test_restoring_becomes_a_proposal(self, api, gate):
        body = {"reason": "Back", "base_version": 1}
        answer = api("admin").post("/api/knowledge-bases/gate/versions/1/restore/", body)
        assert (answer.status_code, answer.json()["state"]) == (202, "proposed")
        assert current_version("gate") == gate


def test_a_copy_is_a_new_knowledge_base_once_it_is_published(api, gate, draft):
    def copy(slug):
        body = {"slug": slug, "name": "Second gate"}
        return api("admin").post("/api/knowledge-bases/gate/versions/1/copy/", body)

    assert [copy(slug).status_code for slug in ("gate", "Not a slug", "track")] == [400] * 3
    one, other = (draft(by="admin", answer=copy("gate-2")) for _ in range(2))
    assert one.do("publish").json()["document"]["nodes"] == gate.document["nodes"]
    assert other.do("publish").status_code == 409
    assert current_version("gate-2").number == 1


def test_a_bayesian_table_converts_to_a_fuzzy_one_with_the_same_score(draft):
    mine, case = draft(), {"type": "missile:0.8|fighter:0.2", "distance_m": 18000}
    fuzzy = mine.do("convert", document=shipped("mei-bayes"), to="fuzzy").json()["document"]
    tried = mine.do("preview", document=fuzzy, inputs=case).json()["explanation"]
    assert fuzzy["kind"] == "fuzzy"
    assert tried["outputs"]["high"] == pytest.approx(0.7416, abs=1e-4)
    assert mine.do("convert", document=fuzzy, to="other").status_code == 400


def test_saving_what_is_already_there_leaves_a_proposal_standing(gate, draft):
    mine = draft()
    proposed = mine.do("propose").json()
    assert mine.save(gate.document).json() == proposed
