import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from tests.knowledge.support import NEAR_QUIET, with_row

PAGES = ["", "drafts/", "bases/gate/", "bases/gate/versions/"]


@pytest.mark.parametrize(
    "url",
    [
        *(f"/knowledge/{page}" for page in PAGES),
        "/api/knowledge-drafts/",
        "/api/knowledge-bases/gate/versions/",
    ],
)
def test_more_rows_take_no_more_queries(pages, gate, draft, publish, url):
    client = pages("admin")

    def queries():
        with CaptureQueriesContext(connection) as captured:
            assert client.get(url).status_code == 200
        return len(captured)

    draft().do("propose")
    few = queries()
    for version in (1, 2, 3):
        publish(gate.document, version)
        draft().do("propose")
    assert queries() == few


def test_the_comparison_shows_both_values_and_names_as_text(pages, gate, publish):
    publish(with_row(gate.document, NEAR_QUIET, 0.65) | {"name": "<b>Gate</b>"})
    page = pages("auditor").get("/knowledge/bases/gate/compare/").text
    assert "Threat › Range = near, Jamming = no › yes" in page
    assert ">0.6<" in page and ">0.65<" in page
    assert "<b>" not in page
