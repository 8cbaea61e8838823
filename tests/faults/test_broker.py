import re

from tests.support.installation import wait_until


def test_a_job_submitted_while_the_broker_is_down_runs_when_it_returns(site):
    workers = site.workers(1)
    site.evaluated(site.scenario)
    site.stop_broker()
    try:
        # Until then it may still be looking for more work, which it would find without the broker.
        wait_until(lambda: "broker lost" in workers.log.read_text(), "the worker to lose it")
        path = site.begin("evaluation")
        assert site.health()["broker"] == "down"
        wait_until(lambda: "cannot be reached" in workers.log.read_text(), "the worker to notice")
        assert site.admin.get(path).json()["status"] == "queued"
    finally:
        site.start_broker()
    site.ends_as_if_undisturbed(path)
    assert site.health()["status"] == "ok"


def test_a_job_outlives_the_loss_of_the_queue(site):
    path = site.begin("evaluation")
    site.lose_queue()
    site.workers(1)
    site.ends_as_if_undisturbed(path)
    site.lose_queue()
    site.ends_as_if_undisturbed(site.begin("evaluation"))


def test_messages_that_come_many_times_give_one_result_from_all_workers(site):
    site.arm("hold")
    path = site.begin("evaluation")
    site.python("from tewa.jobs import broker; broker.wake(20)")
    logs = [site.workers(1).log for _ in range(2)]
    site.struck("hold")
    wait_until(lambda: site.admin.get(path).json()["progress"] > 0, "the other worker")
    site.release()
    site.ends_as_if_undisturbed(path)
    ran = re.compile(rf"job {site.admin.get(path).json()['job']} part (\d+) .* took")
    site.stop_all_but_the_server()
    one, other = (ran.findall(log.read_text()) for log in logs)
    assert one and other
    assert len(one + other) == len({*one, *other})
