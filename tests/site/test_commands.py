"""The commands that run an installation, as real processes."""

import re
import socket

import pytest

from tests.support import PASSWORD
from tests.support.installation import Installation, wait_until

pytestmark = pytest.mark.processes


@pytest.fixture
def installation(tmp_path):
    with Installation(tmp_path) as empty:
        yield empty


def refusal(installation, *arguments, **options):
    done = installation.run(*arguments, check=False, **options)
    assert done.returncode
    assert done.stderr.startswith(f"tewa {arguments[0]}: ")
    assert "Traceback" not in done.stderr
    return done.stderr


def test_accounts_can_be_made_before_the_first_start_and_all_state_is_private(installation):
    installation.run("user", "add", "root", "--role", "admin")
    assert "too short" in refusal(installation, "user", "password", "root", input="abc\n")
    assert "no account named" in refusal(installation, "user", "token", "nobody")
    installation.run("user", "password", "root", input=f"{PASSWORD}\n")
    printed = installation.run("user", "token", "root").stdout
    assert re.fullmatch(r"\w+\n", printed)
    installation.tokens["root"] = printed.strip()

    server = installation.serve(workers=1)
    assert "/setup/" not in server.log.read_text()
    api = installation.api("root")
    added = api.get("/api/audit/?action=account.add").json()["results"]
    assert added[0]["actor"].startswith("system:")
    assert installation.signed_in("root", PASSWORD).get("/").url.endswith("/scenarios/")

    wait_until(lambda: api.get("/api/evaluations/").json()["count"], "a demo's evaluation")
    assert installation.wait("/api/evaluations/1/")["status"] == "done"
    server.terminate()
    assert server.wait(30) == 0
    state = [installation.data, *installation.data.rglob("*")]
    assert [path for path in state if path.stat().st_mode & 0o077] == []


def test_a_port_in_use_is_named(installation):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"port {port}" in refusal(installation, "serve", "--port", port)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("TEWA_DATABASE_URL", "mysql://127.0.0.1/tewa"),
        ("TEWA_BROKER_URL", "localhost"),
        ("TEWA_PUBLIC_URL", "tewa.test"),
        ("TEWA_JOB_SILENCE_SECONDS", "soon"),
        ("TEWA_FOUR_EYES", "enabled"),
    ],
)
def test_a_bad_setting_is_named(installation, name, value):
    installation.environment[name] = value
    assert name in refusal(installation, "audit", "verify")


def test_a_mistyped_data_folder_passes_no_check(installation):
    assert "no installation" in refusal(installation, "audit", "verify")
    assert "no installation" in refusal(installation, "backup", "saved.zip")


def test_a_database_from_a_newer_release_is_refused_by_name(installation):
    installation.python(
        "from django.db.migrations.recorder import MigrationRecorder\n"
        "MigrationRecorder.Migration.objects.create(app='jobs', name='9999_later')"
    )
    assert "jobs.9999_later" in refusal(installation, "worker")
