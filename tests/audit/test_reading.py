import csv
import io
import json

import pytest
from django.utils import timezone

from tewa.audit.chain import verify
from tewa.audit.models import Event
from tewa.audit.services import record


@pytest.fixture(autouse=True)
def history(cast):
    cell = "Threat › Intent = hostile"
    record(cast.admin, "knowledge.publish", before={cell: 0.8}, after={cell: 0.65}, reason="=1+1")
    record(cast.analyst, "knowledge.propose", reason="<b>Zürich</b>")
    record(cast.admin, "account.change", cast.viewer, after={"odd": float("nan")})


@pytest.mark.parametrize(
    ("query", "ids"),
    [
        ("", [3, 2, 1]),
        ("actor=Admin", [3, 1]),
        ("action=knowledge", [2, 1]),
        ("action=knowledge.publish", [1]),
        ("action=know", []),
        ("object_type=accounts.user&object_id={viewer}", [3]),
        ("since={today}&until={today}", [3, 2, 1]),
        ("until=2001-01-01", []),
        ("since=9999-12-31&until=9999-12-31", []),
        ("text=› intent", [1]),
        ("text=zürich", [2]),
    ],
)
def test_filters(api, cast, query, ids):
    query = query.format(viewer=cast.viewer.pk, today=timezone.now().date())
    assert [e["id"] for e in api("auditor").get(f"/api/audit/?{query}").json()["results"]] == ids


def test_a_mistyped_filter_shows_and_exports_nothing(pages):
    client = pages("auditor")
    assert "Enter a valid date" in client.get("/audit/?since=soon").text
    assert not client.get("/audit/?since=soon").context["rows"]
    assert client.get("/audit/export/?since=soon").status_code == 400


def test_the_lists_offer_what_the_history_holds_and_show_the_filter_in_force(pages):
    page = pages("auditor").get("/audit/?object_type=studies.study")
    offered = {name: [*dict(pairs)] for name, pairs in page.context["options"].items()}
    assert offered["actor"] == ["admin", "analyst", "auditor"]
    assert offered["action"][-3:] == ["knowledge", "knowledge.propose", "knowledge.publish"]
    assert 'value="studies.study" selected' in page.text


def test_a_changed_cell_is_shown_with_both_values(pages):
    page = pages("auditor").get("/audit/1/").text
    assert "<td>Threat › Intent = hostile</td><td>0.8</td><td>0.65</td>" in page


def test_the_list_keeps_text_as_text_in_few_queries(pages, cast, django_assert_max_num_queries):
    for _ in range(40):
        record(cast.admin, "account.change", cast.viewer)
    client = pages("auditor")
    with django_assert_max_num_queries(8):
        assert "&lt;b&gt;Zürich" in client.get("/audit/").text


def test_an_export_is_filtered_recorded_and_carries_the_head(api):
    response = api("auditor").get("/api/audit/export/?action=knowledge")
    rows = list(csv.DictReader(io.StringIO(response.getvalue().decode())))
    assert [row["reason"] for row in rows] == ["'=1+1", "<b>Zürich</b>"]
    assert json.loads(rows[0]["after"]) == {"Threat › Intent = hostile": 0.65}
    assert {row["chain_head"] for row in rows} == {response["X-Chain-Head"], verify().head}
    last = Event.objects.first()
    assert (last.actor, last.action, last.after) == (
        "auditor",
        "audit.export",
        {"action": "knowledge"},
    )


def test_refusals_by_page_and_by_api_are_recorded(pages, api):
    assert pages("viewer").get("/audit/").status_code == 403
    assert api("analyst").post("/api/users/").status_code == 403
    refusals = Event.objects.filter(action="access.refuse").order_by("id")
    assert [(event.actor, event.after["attempted"]) for event in refusals] == [
        ("viewer", "GET /audit/"),
        ("analyst", "POST /api/users/"),
    ]
