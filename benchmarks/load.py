"""Twenty users at once for two minutes, while a worker is killed every 20 s.

It stops with an error on a 5xx answer, a lost or doubled job, a wrong result or a broken audit
chain. The ratio has no goal: it says how much slower a ranking is served under that load.
"""

import random
import statistics
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor

import psutil

from benchmarks.harness import Ratio, medians
from benchmarks.setups import SETUPS, installation
from tests.support import traffic
from tests.support.installation import Installation

SECONDS = 120
KILL_EVERY_SECONDS = 20
USERS = {f"analyst{n}": "analyst" for n in range(16)} | {f"admin{n}": "admin" for n in range(4)}
# Admins reword this one, which changes no score.
KNOWLEDGE_BASE = "/api/knowledge-bases/standard/"
TABLE = traffic.tracks(100, 400)


class User:
    def __init__(self, site: Installation, name: str) -> None:
        self.name = name
        self.api = site.api(name)
        self.random = random.Random(name)
        self.answers: Counter[int] = Counter()
        self.made: list[str] = []
        self.published = 0
        self.replay_seconds: list[float] = []
        self.api.hooks["response"].append(lambda r, **_: self.answers.update([r.status_code]))

    def work(self, until: float, expected: list[tuple]) -> None:
        while time.monotonic() < until:
            evaluation = self.upload_and_evaluate()
            assert self.ranking(evaluation) == expected, f"{evaluation} has another result"
            for at in range(0, 2000, 200):
                start = time.perf_counter()
                assert self.ranking(evaluation, at=at)
                self.replay_seconds.append(time.perf_counter() - start)
                time.sleep(self.random.uniform(0.1, 0.3))
            if USERS[self.name] == "admin":
                self.publish()

    def upload_and_evaluate(self) -> str:
        scenario = self.done(traffic.upload(self.api, self.name, TABLE))
        return self.done(traffic.evaluate(self.api, scenario))

    def done(self, path: str) -> str:
        self.made.append(path)
        deadline = time.monotonic() + 120
        while (state := self.api.get(path).json())["status"] in ("queued", "running"):
            assert time.monotonic() < deadline, f"{path} is lost: {state}"
            time.sleep(0.5)
        assert state["status"] == "done", state
        return path

    def ranking(self, evaluation: str, **query: int) -> list[tuple]:
        rows = self.api.get(f"{evaluation}ranking/", params=query).json()["results"]
        return [(row["track"], row["asset"], row["threat"]) for row in rows]

    def publish(self) -> None:
        base = self.api.get(KNOWLEDGE_BASE).json()
        document = base["document"] | {"description": f"Reworded {self.random.random()}"}
        body = {"document": document, "reason": "Load", "base_version": base["version"]}
        answer = self.api.post(f"{KNOWLEDGE_BASE}versions/", json=body)
        assert answer.status_code in (201, 409), answer.text
        self.published += answer.ok


def run() -> Iterator[Ratio]:
    for setup in SETUPS:
        with installation(setup) as site:
            yield under_load(site, setup)


def under_load(site: Installation, setup: str) -> Ratio:
    site.add_users(USERS | {"admin": "admin"})
    server = psutil.Process(site.serve(workers=2).pid)
    alone = User(site, "admin")
    reference = alone.upload_and_evaluate()
    expected = alone.ranking(reference)
    site.wait_until_idle()
    [quiet] = medians(lambda: alone.ranking(reference, at=1000), repeats=21)
    before = counts(alone)

    users = [User(site, name) for name in USERS]
    until, kills = time.monotonic() + SECONDS, 0
    with ThreadPoolExecutor(len(users)) as pool:
        working = [pool.submit(user.work, until, expected) for user in users]
        while time.monotonic() + KILL_EVERY_SECONDS / 2 < until:
            time.sleep(KILL_EVERY_SECONDS / (1 if kills else 2))
            min(server.children(), key=psutil.Process.create_time).kill()
            kills += 1
        for future in working:
            future.result()

    answers = sum((user.answers for user in users), Counter())
    made = Counter(path.split("/")[2] for user in users for path in user.made)
    made |= {"jobs": made.total(), "versions": sum(user.published for user in users)}
    assert max(answers) < 500, answers
    assert counts(alone) - before == +made, (counts(alone) - before, made)
    assert "intact" in site.run("audit", "verify").stdout
    hit = site.logs().count("Its worker was ended by signal 9")
    print(
        f"{setup}: {answers.total():,} requests, none 5xx; {made['jobs']} jobs, each done once; "
        f"{made['versions']} versions; {kills} workers killed, {hit} in mid-job; audit chain intact"
    )
    loaded = statistics.median(seconds for user in users for seconds in user.replay_seconds)
    return Ratio(f"A ranking among 20 busy users, {setup}", "one user alone", loaded, quiet)


def counts(admin: User) -> Counter[str]:
    lists = {
        "scenarios": "/api/scenarios/",
        "evaluations": "/api/evaluations/",
        "jobs": "/api/jobs/",
        "versions": f"{KNOWLEDGE_BASE}versions/",
    }
    return Counter({name: admin.api.get(path).json()["count"] for name, path in lists.items()})
