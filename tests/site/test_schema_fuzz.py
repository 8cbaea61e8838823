"""schemathesis sends what our own schema describes, and what it forbids, to our own server."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.installation import Installation
from tests.upgrade.make import Maker

pytestmark = pytest.mark.processes

EXAMPLES = os.environ.get("TEWA_TEST_FUZZ_EXAMPLES", "10")
# Most calls name an object that exists, so that they get past the 404. The fuzzer is the second
# account, so changing the first, or revoking its token, does not shut it out.
CONFIGURATION = """
[parameters]
"path.id" = 1
"path.slug" = "johansson-falkman"
"path.number" = 1
"query.track" = "{track}"
"""


def fuzz(site, *options):
    return subprocess.run(
        [
            *(Path(sys.executable).with_name("schemathesis"), "--no-color", "run", "schema.yaml"),
            *("--url", site.url, "--header", f"Authorization: Token {site.tokens['admin']}"),
            *("--checks", "not_a_server_error", "--phases", "coverage,fuzzing", "--mode", "all"),
            *("--max-examples", EXAMPLES, "--seed", "1", "--generation-database", "none"),
            *("--suppress-health-check", "all", "--request-timeout", "120", "--max-redirects", "0"),
            *("--continue-on-failure", "--no-shrink", *options),
        ],
        cwd=site.folder,
        env=site.environment | {"NO_PROXY": "*"},
        capture_output=True,
        text=True,
    )


def test_no_request_gets_a_server_error(tmp_path, request):
    on_postgres = os.environ.get("TEWA_TEST_DATABASE") == "postgresql"
    database = request.getfixturevalue("postgres").new_database() if on_postgres else ""
    with Installation(tmp_path, TEWA_DATABASE_URL=database) as site:
        site.add_users({"subject": "analyst", "admin": "admin"})
        site.tokens.pop("subject")
        site.serve()
        api, maker = site.api("admin"), Maker(site)
        maker.knowledge(maker.scenarios())
        maker.studies()
        track = api.get("/api/evaluations/1/ranking/").json()["results"][0]["track"]
        (tmp_path / "schema.yaml").write_bytes(api.get("/api/schema/").content)
        (tmp_path / "schemathesis.toml").write_text(CONFIGURATION.format(track=track))
        # Deleting comes last, so that the rest has something to work on.
        for choice in ("--exclude-method", "--include-method"):
            done = fuzz(site, choice, "DELETE")
            assert done.returncode == 0, done.stdout + done.stderr
        assert api.get("/api/audit/verify/").json()["intact"]
        assert "Traceback" not in site.logs()
