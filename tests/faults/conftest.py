"""Each test runs on the embedded set-up and on PostgreSQL with Redis, with real processes."""

import os
import signal
from contextlib import ExitStack, suppress

import psutil
import pytest
import redis

from tests.support import traffic
from tests.support.installation import Installation, wait_until
from tests.support.services import Redis


def pytest_itemcollected(item):
    item.add_marker(pytest.mark.processes)


class Site(Installation):
    """A web server with no workers of its own, and the results of an undisturbed run."""

    redis = None

    def open(self):
        self.rig.mkdir()
        self.folders = {}
        self.add_users({"admin": "admin", "deputy": "admin"})
        self.serve(workers=0)
        self.admin = self.api("admin")
        self.workers(1)
        self.scenario = traffic.upload(self.admin)
        assert self.wait(self.scenario)["status"] == "done"
        self.undisturbed = self.scores(self.evaluated(self.scenario))
        # The demos' jobs must not take a fault that is meant for a test's.
        self.wait_until_idle()
        self.stop_all_but_the_server()

    @property
    def rig(self):
        return self.folder / "rig"

    def workers(self, count, **variables):
        return self.start("worker", "--workers", count, **variables)

    def stop_all_but_the_server(self):
        for process in self.processes[1:]:
            if process.poll() is None:
                process.terminate()
                process.wait()
                with suppress(ProcessLookupError):
                    os.killpg(process.pid, signal.SIGKILL)
        for fault in self.rig.iterdir():
            fault.unlink()

    def arm(self, fault):
        (self.rig / fault).touch()

    def struck(self, fault):
        """The worker process that has taken the fault."""
        taken = wait_until(lambda: list(self.rig.glob(f"{fault}-*")), f"a worker to {fault}")
        return psutil.Process(int(taken[0].name.partition("-")[2]))

    def release(self):
        for held in self.rig.glob("hold-*"):
            held.unlink()

    def begin(self, work):
        if work == "import":
            before = set(self.data.glob("files/scenarios/*"))
            path = traffic.upload(self.admin)
            [self.folders[path]] = set(self.data.glob("files/scenarios/*")) - before
            return path
        return traffic.evaluate(self.admin, self.scenario)

    def evaluated(self, scenario):
        evaluation = traffic.evaluate(self.admin, scenario)
        assert self.wait(evaluation)["status"] == "done"
        return evaluation

    def scores(self, evaluation):
        return traffic.all_scores(self.admin, evaluation)

    def ends_as_if_undisturbed(self, path):
        ended = self.wait(path, seconds=60)
        assert (ended["status"], ended["error"]) == ("done", "")
        evaluation = self.evaluated(path) if "scenarios" in path else path
        assert self.scores(evaluation) == self.undisturbed

    def files(self, path):
        folder = self.folders.get(path, self.data / "files" / path.removeprefix("/api/"))
        return [file for file in folder.rglob("*") if file.is_file()]

    def health(self):
        return self.admin.get("/health/").json()

    def stop_broker(self):
        if self.redis:
            self.redis.stop()
        else:
            # In one step, or a worker would make a new file in between.
            (self.data / "no-database").symlink_to(self.rig)
            (self.data / "no-database").replace(self.data / "broker.sqlite3")

    def start_broker(self):
        if self.redis:
            self.redis.start()
        else:
            (self.data / "broker.sqlite3").unlink()

    def lose_queue(self):
        if self.redis:
            with redis.Redis.from_url(self.redis.url) as client:
                client.flushall()
        else:
            (self.data / "broker.sqlite3").write_bytes(b"not a database" * 100)


@pytest.fixture(scope="session", params=["embedded", "postgresql-redis"])
def running_site(request, tmp_path_factory):
    with ExitStack() as stack:
        site = Site(
            tmp_path_factory.mktemp(request.param),
            DJANGO_SETTINGS_MODULE="tests.faults.rig.settings",
            TEWA_JOB_HEARTBEAT_SECONDS="0.25",
            TEWA_JOB_SILENCE_SECONDS="4",
        )
        if request.param != "embedded":
            site.redis = stack.enter_context(Redis())
            site.environment["TEWA_BROKER_URL"] = site.redis.url
            site.environment["TEWA_DATABASE_URL"] = request.getfixturevalue(
                "postgres"
            ).new_database()
        stack.enter_context(site).open()
        yield site


@pytest.fixture
def site(running_site):
    earlier = len(running_site.processes)
    yield running_site
    running_site.stop_all_but_the_server()
    for process in running_site.processes[earlier:]:
        print(process.log.read_text())
    assert running_site.admin.get("/api/audit/verify/").json()["intact"]
