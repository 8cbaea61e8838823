import json
import zipfile
from threading import Event, Thread
from types import SimpleNamespace

import pytest

from tests.support import traffic
from tests.support.installation import Installation

pytestmark = pytest.mark.processes

DUMP = """
import json
from django.apps import apps
from django.conf import settings
print(json.dumps({
    model._meta.label: list(model._base_manager.order_by("pk").values())
    for model in apps.get_models(include_auto_created=True)
    if model._meta.app_label in settings.TEWA_APPS and model._meta.label != "jobs.Worker"
}, default=str))
"""


def contents(installation):
    rows = json.loads(installation.python(DUMP))
    rows["audit.Event"] = [e for e in rows["audit.Event"] if "installation" not in e["action"]]
    root = installation.data / "files"
    return rows, {f.relative_to(root): f.read_bytes() for f in root.rglob("*") if f.is_file()}


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    with Installation(tmp_path_factory.mktemp("original")) as site:
        site.add_users({"admin": "admin"})
        site.serve()
        api = site.api("admin")
        scenario, purged = traffic.upload(api, "Zürich ✈"), traffic.upload(api)
        site.wait(scenario)
        evaluation = traffic.evaluate(api, scenario)
        site.wait_until_idle()
        assert api.delete(purged).ok
        scores = traffic.all_scores(api, evaluation)
        site.run("backup", "saved.zip")
        yield SimpleNamespace(
            site=site,
            backup=site.folder / "saved.zip",
            contents=contents(site),
            evaluation=evaluation,
            scores=scores,
            purged=purged,
        )


def test_all_comes_back_from_sqlite_to_postgresql_and_again_to_sqlite(original, postgres, tmp_path):
    assert not original.backup.stat().st_mode & 0o077
    backup = original.backup
    for name, url in (("postgresql", postgres.new_database()), ("sqlite", "")):
        with Installation(tmp_path / name, TEWA_DATABASE_URL=url) as restored:
            restored.run("restore", backup)
            assert contents(restored) == original.contents
            backup = tmp_path / f"from-{name}.zip"
            restored.run("backup", backup)
            restored.tokens = original.site.tokens
            restored.serve()
            api = restored.api("admin")
            assert traffic.all_scores(api, original.evaluation) == original.scores
            added = traffic.upload(api)
            assert traffic.id_of(added) > traffic.id_of(original.purged)
            assert restored.wait(added)["status"] == "done"
            assert api.get("/api/audit/verify/").json()["intact"]


def test_a_backup_taken_amid_uploads_and_purges_is_whole(original, tmp_path):
    site, stop = original.site, Event()

    def churn():
        api, kept = site.api("admin"), []
        while not stop.is_set():
            kept.append(traffic.upload(api))
            site.wait(kept[-1])
            traffic.evaluate(api, kept[-1])
            if len(kept) > 2:
                api.delete(kept.pop(0))

    busy = Thread(target=churn)
    busy.start()
    try:
        site.run("backup", tmp_path / "busy.zip")
    finally:
        stop.set()
        busy.join()

    with Installation(tmp_path, TEWA_JOB_SILENCE_SECONDS="6") as restored:
        restored.run("restore", "busy.zip")
        restored.tokens = site.tokens
        restored.serve()
        api = restored.api("admin")
        restored.wait_until_idle()
        assert {job["status"] for job in api.get("/api/jobs/").json()["results"]} == {"done"}
        for evaluation in api.get("/api/evaluations/").json()["results"]:
            assert api.get(f"/api/evaluations/{evaluation['id']}/ranking/").json()["results"]
        assert api.get("/api/audit/verify/").json()["intact"]


def test_restore_replaces_what_ships_but_never_what_people_have_stored(original, tmp_path):
    with Installation(tmp_path) as site:
        site.python("from tewa.site.installation import load_shipped; load_shipped()")
        site.run("restore", original.backup)
        assert "not empty" in site.run("restore", original.backup, check=False).stderr
        assert contents(site) == original.contents


def with_manifest(source, target, **changes):
    with zipfile.ZipFile(source) as old, zipfile.ZipFile(target, "w") as new:
        new.writestr("manifest.json", json.dumps(json.loads(old.read("manifest.json")) | changes))


def test_a_damaged_or_newer_backup_is_refused_with_the_cause(original, tmp_path):
    whole = original.backup.read_bytes()
    middle = len(whole) // 2
    (tmp_path / "cut.zip").write_bytes(whole[:middle])
    (tmp_path / "holed.zip").write_bytes(whole[:middle] + b"!" * 64 + whole[middle + 64 :])
    with_manifest(original.backup, tmp_path / "format.zip", format=2, release="9.0")
    with_manifest(original.backup, tmp_path / "later.zip", migrations=[["jobs", "9999_later"]])
    causes = {
        "cut.zip": "damaged",
        "holed.zip": "damaged",
        "format.zip": "backup format 2, from TEWA 9.0",
        "later.zip": "jobs.9999_later",
    }
    with Installation(tmp_path) as site:
        for name, cause in causes.items():
            done = site.run("restore", name, check=False)
            assert done.returncode
            assert name in done.stderr and cause in done.stderr and "Traceback" not in done.stderr
        assert not (site.data / "files").exists()


def test_a_backup_never_replaces_another_kind_of_file(tmp_path):
    with Installation(tmp_path) as site:
        site.add_users({"admin": "admin"})
        refused = site.run("backup", site.data / "tewa.sqlite3", check=False)
        assert "not a backup, and would be lost" in refused.stderr
        assert "intact" in site.run("audit", "verify").stdout
