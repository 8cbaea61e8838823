import io
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.contrib.sessions.backends.db import SessionStore
from django.core.management import call_command
from django.db import OperationalError, connection, transaction
from django.db.models.functions import Now

from tewa.jobs import recovery
from tewa.jobs.models import Job, Worker

pytestmark = pytest.mark.django_db


def test_the_configuration_passes_its_checks():
    call_command("check", fail_level="WARNING")


def test_the_schema_is_valid_and_made_without_warnings():
    schema = io.StringIO()
    call_command("spectacular", validate=True, fail_on_warn=True, stdout=schema)
    assert "/api/evaluations/{id}/ranking/" in schema.getvalue()


def test_scripts_may_come_only_from_this_server(client):
    policy = client.get("/login/")["Content-Security-Policy"]
    rules = dict(rule.split(" ", 1) for rule in policy.split("; "))
    assert rules.get("script-src", rules["default-src"]) == "'self'"


def test_health_reports_each_part_and_nothing_more(client, monkeypatch):
    sound = {"status": "ok", "database": "ok", "broker": "ok", "workers": "ok"}
    assert client.get("/health/").json() == sound | {"status": "degraded", "workers": "down"}
    Worker.objects.create(name="somewhere:1", heartbeat=Now())
    assert client.get("/health/").json() == sound

    def unreachable():
        raise OperationalError("password refused for db.internal")

    monkeypatch.setattr(recovery, "live_workers", unreachable)
    response = client.get("/health/")
    assert response.status_code == 503
    assert response.json() == dict.fromkeys(sound, "down") | {"broker": "ok"}


def test_unknown_addresses_and_hosts_are_answered_in_kind(pages):
    client = pages("viewer")
    assert "Not found" in client.get("/nowhere/").text
    assert "nothing at this address" in client.get("/api/nowhere/").json()["detail"]
    assert client.get("/login/", headers={"Host": "elsewhere.test"}).status_code == 400


@pytest.mark.parametrize(
    "path", ["/audit/?actor=%00", "/api/jobs/?kind=%00", "/api/knowledge-bases/a%00/"]
)
def test_a_nul_in_an_address_is_refused(pages, path):
    assert pages("admin").get(path).status_code == 400


def test_the_kind_of_answer_can_be_named_in_the_query_or_the_header(api):
    assert "paths" in api("viewer").get("/api/schema/?format=json").json()
    export = api("auditor").get("/api/audit/export/", headers={"Accept": "text/csv"})
    assert export.getvalue().startswith(b"id,time,")


def test_deeply_nested_json_is_refused(api):
    answer = api("admin").post("/api/users/", "[" * 100_000, content_type="application/json")
    assert (answer.status_code, answer.json()["detail"]) == (400, "The JSON is nested too deeply.")


def test_pages_say_when_the_database_is_out_of_reach(pages, monkeypatch):
    def unreachable(_):
        raise OperationalError("password refused for db.internal")

    client = pages("viewer")
    client.raise_request_exception = False
    monkeypatch.setattr(SessionStore, "load", unreachable)
    page = client.get("/scenarios/")
    assert page.status_code == 503
    assert "out of reach" in page.text and "db.internal" not in page.text


@pytest.mark.django_db(transaction=True)
def test_what_a_transaction_has_read_stays_true_until_it_commits():
    job = Job.objects.create()

    def count_up(_):
        try:
            for _ in range(20):
                with transaction.atomic():
                    Job.objects.update(attempts=Job.objects.get().attempts + 1)
        finally:
            connection.close()

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(count_up, range(4)))
    job.refresh_from_db()
    assert job.attempts == 80
