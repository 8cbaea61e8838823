import pytest

from tests.support import traffic
from tests.support.installation import wait_until


@pytest.mark.parametrize(
    ("kind", "reason"),
    [
        ("raise", "RuntimeError: always."),
        ("die", "Its worker was ended by signal 9."),
        ("overrun", "It ran past the time limit of 3 s."),
    ],
)
def test_a_job_that_can_never_finish_fails_with_its_reason_and_blocks_nothing(site, kind, reason):
    job = site.python(
        "from tewa.accounts.roles import system\n"
        "from tewa.jobs import handlers, services\n"
        f"print(services.enqueue(system(), handlers.Handler('rig.{kind}', None), 'Doomed').pk)"
    )
    behind = site.begin("evaluation")
    limit = {"TEWA_JOB_TIME_LIMIT_SECONDS": "3"} if kind == "overrun" else {}
    site.workers(1, TEWA_JOB_ATTEMPTS="2", **limit)
    ended = site.wait(f"/api/jobs/{int(job)}/")
    assert (ended["status"], ended["error"]) == ("failed", f"{reason} Gave up after 2 attempts.")
    site.ends_as_if_undisturbed(behind)


def test_a_write_that_fails_gives_a_clear_error_and_no_partial_result(site):
    site.workers(1)
    for work in ("import", "evaluation"):
        site.arm("full")
        path = site.begin(work)
        ended = site.wait(path)
        assert (ended["status"], ended["error"]) == ("failed", "A write failed: File too large.")
        if work == "import":
            answer = site.admin.post("/api/evaluations/", json={"scenario": ended["id"]})
        else:
            answer = site.admin.get(f"{path}ranking/")
        assert answer.status_code == 409
    site.ends_as_if_undisturbed(site.begin("evaluation"))


def flip_a_bit(file):
    with file.open("r+b") as stream:
        stream.seek(file.stat().st_size // 2)
        byte = stream.read(1)[0]
        stream.seek(-1, 1)
        stream.write(bytes([byte ^ 1]))


def test_a_missing_or_damaged_file_is_named_and_nothing_is_shown(site):
    site.workers(1)
    for harm, word in ((flip_a_bit, "damaged"), (lambda file: file.unlink(), "missing")):
        scenario = site.begin("import")
        site.wait(scenario)
        evaluation = site.evaluated(scenario)
        assert site.admin.get(f"{evaluation}ranking/").ok
        part = site.files(evaluation)[-1]
        harm(part)
        answer = site.admin.get(f"{evaluation}ranking/")
        assert answer.status_code == 410
        assert f"{part.name} is {word}" in answer.json()["detail"]

        for file in site.files(scenario):
            harm(file)
        ended = site.wait(traffic.evaluate(site.admin, scenario))
        assert ended["status"] == "failed"
        assert f"is {word}" in ended["error"]


def test_cancelling_or_purging_during_a_run_leaves_nothing(site):
    workers = site.workers(1)

    def interrupted(start, interrupt):
        stops = workers.log.read_text().count("cancelled or taken over")
        site.arm("hold")
        path = start()
        site.struck("hold")
        assert interrupt(path).ok
        site.release()
        wait_until(
            lambda: workers.log.read_text().count("cancelled or taken over") > stops, "it to stop"
        )
        return path

    def cancel(path):
        return site.admin.post(f"/api/jobs/{site.admin.get(path).json()['job']}/cancel/")

    for work in ("import", "evaluation"):
        path = interrupted(lambda work=work: site.begin(work), cancel)
        assert site.admin.get(path).json()["status"] == "cancelled"
        path = interrupted(lambda work=work: site.begin(work), site.admin.delete)
        assert site.admin.get(path).status_code == 404
        wait_until(lambda path=path: not site.files(path), "its files to go")

    scenario = site.begin("import")
    site.wait(scenario)
    evaluation = interrupted(
        lambda: traffic.evaluate(site.admin, scenario), lambda _: site.admin.delete(scenario)
    )
    assert site.admin.get(evaluation).status_code == 404
    wait_until(lambda: not site.files(scenario) + site.files(evaluation), "their files to go")
    site.ends_as_if_undisturbed(site.begin("evaluation"))
