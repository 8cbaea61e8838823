import os
import re
import signal

import psutil
import pytest

from tests.support.installation import wait_until
from tests.support.services import free_port

each_kind_of_work = pytest.mark.parametrize("work", ["import", "evaluation"])


def gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@each_kind_of_work
def test_a_killed_worker_is_replaced_and_its_job_finishes(site, work):
    site.arm("hold")
    workers = site.workers(1)
    path = site.begin(work)
    worker = site.struck("hold")
    before = set(site.files(path))
    worker.kill()
    site.ends_as_if_undisturbed(path)
    assert before - set(site.files(path)), "the dead attempt's file is still there"
    assert re.search(r"job \d+.*: Its worker was ended by signal 9", workers.log.read_text())


@pytest.mark.parametrize(
    ("work", "kill"), [("import", os.kill), ("evaluation", os.kill), ("evaluation", os.killpg)]
)
def test_a_killed_server_leaves_no_process_and_the_next_finishes_its_job(site, work, kill):
    site.arm("hold")
    command = ("serve", "--port", free_port(), "--workers", 2)
    server = site.start(*command)
    path = site.begin(work)
    site.struck("hold")
    children = psutil.Process(server.pid).children(recursive=True)
    assert len(children) == 2
    kill(server.pid, signal.SIGKILL)
    wait_until(lambda: all(map(gone, children)), "the workers to end", seconds=30)
    site.start(*command)
    site.ends_as_if_undisturbed(path)


def test_ctrl_c_stops_everything_and_hands_the_job_back(site):
    site.arm("hold")
    server = site.start("serve", "--port", 0, "--workers", 1)
    path = site.begin("import")
    worker = site.struck("hold")
    os.killpg(server.pid, signal.SIGINT)
    assert server.wait(30) == 0
    assert gone(worker)
    assert site.admin.get(path).json()["status"] == "queued"
    assert "Traceback" not in server.log.read_text()
    site.workers(1)
    site.ends_as_if_undisturbed(path)


@each_kind_of_work
def test_a_worker_given_up_for_dead_comes_back_to_one_result(site, work):
    site.arm("freeze")
    workers = site.workers(2)
    path = site.begin(work)
    frozen = site.struck("freeze")
    site.ends_as_if_undisturbed(path)
    before = sorted(site.files(path)), site.admin.get(path).json()
    frozen.resume()
    said = re.compile(rf"\[{frozen.pid}\] job .*(taken over|no longer wanted)")
    wait_until(lambda: said.search(workers.log.read_text()), "it to give up")
    assert (sorted(site.files(path)), site.admin.get(path).json()) == before
    site.ends_as_if_undisturbed(path)
