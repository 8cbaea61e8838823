import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from tests.knowledge.support import NEAR_QUIET, threat_column, with_row
from tewa.audit.models import Event
from tewa.knowledge.models import Draft

EXPORT = "/api/knowledge-bases/gate/versions/1/export/"


@pytest.fixture
def export(api, gate):
    return lambda **query: b"".join(api("viewer").get(EXPORT, query).streaming_content)


@pytest.fixture
def upload(api):
    def send(name, content, url="/api/knowledge-drafts/import/", **more):
        body = {"file": SimpleUploadedFile(name, content), **more}
        return api("analyst").post(url, body, format="multipart")

    return send


def test_our_json_comes_back_whole_and_the_export_is_recorded(gate, export, upload):
    content = export()
    assert (Event.objects.first().action, Event.objects.first().actor) == (
        "knowledge.export",
        "viewer",
    )
    assert "already" in upload("gate.json", content).json()["detail"]
    assert upload("gate.json", content, slug="new").json()["document"] == gate.document | {
        "slug": "new"
    }
    assert upload("gate.json", content, knowledge_base="gate").json()["base_version"] == 1


@pytest.mark.parametrize("kind", ["bif", "xdsl"])
def test_a_network_comes_back_with_its_tables_and_no_binding(gate, export, upload, kind):
    nodes = upload(f"Other one.{kind}", export(format=kind)).json()["document"]["nodes"]
    assert [node["table"] for node in nodes] == [node["table"] for node in gate.document["nodes"]]
    assert not any(node["binding"] for node in nodes)


def test_an_export_says_what_it_renamed(api, gate, draft):
    document = gate.document
    document["nodes"][0]["states"][0] = "(0,20]"
    answer = api("viewer").get(f"{draft(document).url}export/", {"format": "bif"})
    assert "(0,20]" in json.loads(answer["Renamed"])[0]


def test_a_table_goes_out_and_comes_back_as_csv(gate, export, upload, draft):
    mine = draft(with_row(gate.document, NEAR_QUIET, 0.99))
    table = export(format="csv", node="Threat")
    answer = upload("t.csv", table, f"{mine.url}table/", node="Threat", revision=2)
    assert threat_column(answer.json()["document"]) == [0.6, 0.9, 0.1, 0.4]
    assert upload("t.csv", table, f"{mine.url}table/", node="Range", revision=3).status_code == 400


def test_a_file_that_is_no_model_is_refused_by_its_name(cast, upload):
    answer = upload("notes.txt", b"Remember the milk")
    assert (answer.status_code, answer.json()["detail"][:9]) == (400, "notes.txt")
    assert not Draft.objects.exists()


def test_only_a_network_has_other_formats(api, loaded):
    answer = api("viewer").get("/api/knowledge-bases/liang/versions/1/export/", {"format": "bif"})
    assert answer.status_code == 400
