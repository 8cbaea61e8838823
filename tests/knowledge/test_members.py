import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from tests.knowledge.support import NEAR_QUIET, network, threat_column, with_row

OTHER_NUMBERS = with_row(network(), NEAR_QUIET, 0.01)


def ensemble(version, document):
    member = {"slug": "gate", "version": version, "document": document}
    return {"engine": "ensemble", "slug": "both", "name": "Both", "members": [member]}


@pytest.fixture
def start(api, gate):
    return lambda document: api("admin").post(
        "/api/knowledge-drafts/", {"document": document}, format="json"
    )


@pytest.mark.parametrize(("version", "document"), [(1, OTHER_NUMBERS), (7, network())])
def test_a_member_cannot_pass_for_a_version_that_it_is_not(start, draft, version, document):
    [problem] = start(ensemble(version, document)).json()["problems"]
    assert problem["path"] == ["members", 0, "version"]
    assert f"not the numbers of gate v{version}" in problem["cause"]
    honest = draft(by="admin", answer=start(ensemble(1, network())))
    honest.save(ensemble(version, document))
    assert honest.do("propose").status_code == honest.do("publish").status_code == 400


@pytest.mark.parametrize(("document", "version"), [(OTHER_NUMBERS, None), (network(), 1)])
def test_an_imported_member_keeps_its_numbers_and_only_a_true_version(api, gate, document, version):
    file = SimpleUploadedFile("both.json", json.dumps(ensemble(1, document)).encode())
    answer = api("analyst").post(
        "/api/knowledge-drafts/import/", {"file": file}, format="multipart"
    )
    [member] = answer.json()["document"]["members"]
    assert member["version"] == version
    assert threat_column(member["document"]) == threat_column(document)
