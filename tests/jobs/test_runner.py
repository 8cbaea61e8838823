from datetime import timedelta

import pytest
from django.utils import timezone

from tewa.accounts.models import User
from tewa.accounts.roles import Right, require, system
from tewa.audit.models import Event
from tewa.core.errors import InputError
from tewa.jobs import handlers, recovery, runner, services
from tewa.jobs.handlers import handler
from tewa.jobs.models import Job
from tewa.site import storage
from tewa.site.errors import Conflict

pytestmark = pytest.mark.django_db


@handler("test.write")
def write(run):
    stored = storage.save_chunks("things/1", ".txt", [run.job.attempt.encode()])
    with run.finish(stored):
        User.objects.create(username=f"by-{run.job.attempt}", role="viewer")


@handler("test.square")
def square(run):
    if run.payload["n"] < 0:
        raise InputError("it is negative", source="numbers.csv", place="line 2")
    with run.finish(run.payload["n"] ** 2):
        pass


@handler("test.collect")
def collect(run):
    with run.finish(run.results):
        pass


@handler("test.squares")
def squares(run):
    with run.split(square, [{"n": n} for n in run.payload["all"]], then=collect):
        pass


@handler("test.ask")
def ask(run):
    with run.finish(run.payload) if "unit" in run.payload else run.ask("Which unit?"):
        pass


@handler("test.crash")
def crash(run):
    storage.save_chunks("things/1", ".txt", [b"half"])
    with run.finish():
        User.objects.create(username="never", role="viewer")
        raise ZeroDivisionError("no")


def start(what, actor=None, **payload):
    return services.enqueue(actor or system(), what, "A job", payload)


def fresh(job):
    return Job.objects.get(pk=job.pk)


def stored_files():
    return [file for file in storage.root().rglob("*") if file.is_file()]


def go_silent():
    Job.objects.exclude(heartbeat=None).update(heartbeat=timezone.now() - timedelta(hours=1))
    recovery.requeue_silent()


def test_results_reach_the_last_step_in_order_however_the_parts_finish(run_jobs):
    job = start(squares, all=[3, 1, 2])
    runner.execute(runner.claim())
    first, *others = [runner.claim() for _ in range(3)]
    for run in reversed(others):
        runner.execute(run)
    assert runner.claim() is None
    assert (fresh(job).status, fresh(job).progress) == ("running", 0.5)
    runner.execute(first)
    run_jobs()
    assert (fresh(job).status, fresh(job).progress, fresh(job).result) == ("done", 1, [9, 1, 4])


def test_a_split_into_no_parts_still_finishes(run_jobs):
    job = start(squares, all=[])
    run_jobs()
    assert (fresh(job).status, fresh(job).result) == ("done", [])


def test_a_small_job_does_not_wait_for_the_whole_of_a_large_one():
    large = start(squares, all=list(range(50)))
    for _ in range(3):
        runner.execute(runner.claim())
    small = start(squares, all=[1, 2])
    while fresh(small).active:
        runner.execute(runner.claim())
    assert fresh(small).result == [1, 4]
    assert 2 < large.parts.filter(status="done").count() < 15


def test_bad_input_in_one_part_fails_the_whole_at_once_with_its_cause(run_jobs):
    job = start(squares, all=[1, -1, 2])
    run_jobs()
    assert (fresh(job).status, fresh(job).error) == (
        "failed",
        "numbers.csv, line 2: it is negative",
    )
    assert list(job.parts.order_by("pk").values_list("attempts", flat=True)) == [1, 1, 0]
    assert Event.objects.get(action="job.fail").object_id == str(job.pk)


def test_a_crash_is_tried_a_few_times_and_leaves_nothing(settings):
    job = start(crash)
    while run := runner.claim():
        runner.execute(run)
    assert (fresh(job).status, fresh(job).attempts) == ("failed", settings.JOB_ATTEMPTS)
    assert fresh(job).error == "ZeroDivisionError: no. Gave up after 4 attempts."
    assert not User.objects.exists()
    assert not stored_files()


def test_a_handler_that_forgets_to_end_is_not_done():
    job = start(handler("test.forget")(lambda run: None))
    assert "without finish" in str(runner.execute(runner.claim()))
    assert fresh(job).status == "queued"


@pytest.mark.parametrize("stale_first", [True, False])
def test_only_the_attempt_that_owns_a_job_writes(stale_first):
    job = start(write)
    stale = runner.claim()
    go_silent()
    owner = runner.claim()
    for run in (stale, owner) if stale_first else (owner, stale):
        runner.execute(run)
    assert [user.username for user in User.objects.all()] == [f"by-{owner.job.attempt}"]
    assert stored_files() == [storage.path(fresh(job).result)]


def test_a_job_that_waits_for_its_parts_is_not_taken_for_silent():
    job = start(squares, all=[1])
    runner.execute(runner.claim())
    go_silent()
    assert (fresh(job).status, fresh(job).attempts) == ("running", 1)


def test_an_orderly_stop_uses_up_no_attempt(run_jobs, settings):
    job = start(square, n=2)
    for _ in range(settings.JOB_ATTEMPTS + 1):
        recovery.requeue_from(runner.claim().job.worker, "Stopped.", blameless=True)
    run_jobs()
    assert (fresh(job).status, fresh(job).error) == ("done", "")


@pytest.mark.parametrize("end", [lambda job: services.cancel(system(), job), Job.delete])
def test_a_cancelled_or_purged_job_writes_nothing(end):
    job = start(write)
    run = runner.claim()
    end(job)
    assert runner.execute(run) is None
    assert not User.objects.exists()
    assert not stored_files()


def test_reporting_progress_stops_a_cancelled_job(monkeypatch):
    monkeypatch.setattr(handlers, "PROGRESS_INTERVAL_SECONDS", 0)
    job = start(write)
    run = runner.claim()
    run.progress(0.4, "Reading")
    assert (fresh(job).progress, fresh(job).stage) == (0.4, "Reading")
    services.cancel(system(), job)
    with pytest.raises(handlers.Superseded):
        run.progress(0.5)


def test_files_outlast_an_error_that_comes_after_the_commit(monkeypatch):
    monkeypatch.setattr(handlers, "PROGRESS_INTERVAL_SECONDS", 0)

    @handler("test.late")
    def late(run):
        write.function(run)
        run.progress(1)

    job = start(late)
    runner.execute(runner.claim())
    assert fresh(job).status == "done"
    assert storage.path(fresh(job).result).exists()


def test_a_question_waits_for_its_answer(cast, run_jobs):
    job = start(ask, cast.analyst, file="a.csv")
    with pytest.raises(Conflict, match="already queued"):
        services.resume(system(), job)
    run_jobs()
    assert (fresh(job).status, fresh(job).question) == ("needs_input", "Which unit?")
    services.resume(cast.colleague, job, {"unit": "ft"})
    run_jobs()
    assert fresh(job).result == {"file": "a.csv", "unit": "ft"}
    assert fresh(job).actor == cast.colleague


def test_a_task_acts_as_whoever_started_it(cast, run_jobs):
    job = start(handler("test.purge")(lambda run: require(run.actor, Right.PURGE)), cast.analyst)
    run_jobs()
    assert "may not purge" in fresh(job).error
    assert Event.objects.get(action="access.refuse").actor == "analyst"


def test_cancelling_through_the_api_stops_the_parts_and_is_recorded(cast, api):
    job = start(squares, cast.analyst, all=[1, 2])
    runner.execute(runner.claim())
    assert api("analyst").post(f"/api/jobs/{job.pk}/cancel/").json()["status"] == "cancelled"
    assert runner.claim() is None
    assert Event.objects.get(action="job.cancel").before == {"status": "running"}
    assert api("analyst").post(f"/api/jobs/{job.pk}/cancel/").status_code == 409


@pytest.mark.parametrize(("back", "to"), [("/jobs/", "/jobs/"), ("//example.test/", "/")])
def test_the_cancel_form_leads_back_only_to_this_site(cast, pages, back, to):
    job = start(square, cast.analyst, n=1)
    assert pages("analyst").post(f"/jobs/{job.pk}/cancel/", {"next": back}).url == to


def test_the_jobs_page_shows_why_a_job_failed_in_few_queries(
    pages, run_jobs, django_assert_max_num_queries
):
    for _ in range(20):
        start(squares, all=[-1])
    run_jobs()
    client = pages("admin")
    with django_assert_max_num_queries(7):
        page = client.get("/jobs/?status=failed").text
    assert page.count("it is negative") == 20
    assert "No worker is running" in page
