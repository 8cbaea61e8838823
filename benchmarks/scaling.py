"""One large evaluation on one worker and on two, with one thread each."""

import signal
import statistics
import time
from collections.abc import Iterator

from benchmarks.harness import Ratio
from benchmarks.inputs import exercise_files
from benchmarks.setups import SETUPS, installation
from tests.support import traffic
from tests.support.installation import Installation, wait_until

ONE_THREAD = {"POLARS_MAX_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}
REPORTS = 2_000_000
REPEATS = 3


def run() -> Iterator[Ratio]:
    tracks, assets = exercise_files(REPORTS)
    for setup in SETUPS:
        with installation(setup, **ONE_THREAD) as site:
            site.add_users({"admin": "admin"})
            site.serve(workers=1)
            admin = site.api("admin")
            scenario = traffic.upload(admin, table=tracks.read_bytes(), assets=assets.read_bytes())
            site.wait_until_idle()
            runs = {1: [], 2: []}
            for _ in range(REPEATS):
                runs[1].append(evaluate(site, scenario))
                second = site.start("worker", "--workers", 1)
                wait_until(lambda site=site: workers(site) == 2, "the second worker")
                evaluate(site, scenario)  # The first worker is warm too.
                runs[2].append(evaluate(site, scenario))
                second.send_signal(signal.SIGTERM)
                second.wait()
        rankings = [ranking for each in runs.values() for _, ranking in each]
        assert all(ranking == rankings[0] for ranking in rankings), "the results differ"
        one, two = (statistics.median(seconds for seconds, _ in runs[n]) for n in (1, 2))
        work = f"{REPORTS:,} reports × 10 assets on two workers, {setup}"
        yield Ratio(work, "one worker", two, one, at_least=1.6)


def workers(site: Installation) -> int:
    return int(site.python("from tewa.jobs.recovery import *; print(live_workers().count())"))


def evaluate(site: Installation, scenario: str) -> tuple[float, list[dict]]:
    admin = site.api("admin")
    start = time.perf_counter()
    evaluation = traffic.evaluate(admin, scenario)
    job = f"/api/jobs/{admin.get(evaluation).json()['job']}/"
    # On two cores, asking more often would take time from the second worker.
    while not admin.get(job).json()["finished"]:
        time.sleep(0.1)
    seconds = time.perf_counter() - start
    ranking = admin.get(f"{evaluation}ranking/").json()["results"]
    admin.delete(evaluation)
    return seconds, ranking
