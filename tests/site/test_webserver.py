"""Large request bodies, sent to a real server."""

import re
import sys

import psutil
import pytest

from tests.support import PASSWORD
from tests.support.installation import Installation, Session

pytestmark = [
    pytest.mark.processes,
    pytest.mark.skipif(sys.platform != "linux", reason="only Linux counts written bytes"),
]

MEGABYTE = b"x" * 2**20


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Installation(tmp_path_factory.mktemp("server")) as installation:
        installation.add_users({"analyst": "analyst"}, PASSWORD)
        installation.process = psutil.Process(installation.serve(workers=0).pid)
        yield installation


@pytest.mark.parametrize("chunked", [False, True])
@pytest.mark.parametrize(
    "headers", [{}, {"Authorization": "Token 0123"}, {"Cookie": "sessionid=0123456789abcdef"}]
)
def test_a_strangers_body_is_not_kept(server, headers, chunked):
    body = iter([MEGABYTE] * 8) if chunked else MEGABYTE * 8
    answer, written = send(server, Session(server.url), "/login/", data=body, headers=headers)
    assert answer.status_code == 401
    assert re.search("not signed in|token is unknown", answer.json()["detail"])
    assert written < len(MEGABYTE)


def test_an_upload_arrives_whole_with_a_token_or_a_session(server):
    browser = server.signed_in("analyst", PASSWORD)
    browser.headers["X-CSRFToken"] = browser.cookies["csrftoken"]
    for client in (server.api("analyst"), browser):
        upload = {"data": {"kind": "rules"}, "files": {"file": MEGABYTE * 8}}
        answer, written = send(server, client, "/api/studies/", **upload)
        assert answer.status_code == 201
        assert written > 8 * len(MEGABYTE)
    kept = [file.read_bytes() for file in server.data.glob("files/studies/uploads/*")]
    assert kept == [MEGABYTE * 8] * 2


def send(server, client, path, **options):
    """Also gives how many bytes the server wrote to files meanwhile."""
    before = server.process.io_counters().write_chars
    answer = client.post(path, **options)
    return answer, server.process.io_counters().write_chars - before
