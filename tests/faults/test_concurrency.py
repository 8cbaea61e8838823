from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest


@pytest.fixture
def at_once(site):
    """Runs `act(api, number)` for each name at the same moment, on two servers in turn."""
    first = site.url
    site.serve(workers=0)
    servers, site.url = (first, site.url), first

    def run(names, act):
        barrier = Barrier(len(names))

        def one(number):
            with site.api(names[number], servers[number % 2]) as api:
                barrier.wait()
                return act(api, number)

        with ThreadPoolExecutor(len(names)) as pool:
            return list(pool.map(one, range(len(names))))

    return run


def test_of_two_admins_who_publish_at_once_one_gets_a_conflict(site, at_once):
    base = "/api/knowledge-bases/johansson-falkman/"
    for round_ in range(5):
        before = site.admin.get(base).json()

        def publish(api, number, before=before, round_=round_):
            document = before["document"] | {"description": f"Edit {round_}.{number}"}
            body = {"document": document, "reason": "Race", "base_version": before["version"]}
            return api.post(f"{base}versions/", json=body).status_code

        answers = at_once(["admin", "deputy"], publish)
        assert sorted(answers) == [201, 409]
        after = site.admin.get(base).json()
        assert after["version"] == before["version"] + 1
        assert after["document"]["description"] == f"Edit {round_}.{answers.index(201)}"


def test_concurrent_writers_keep_the_audit_chain_whole(site, at_once):
    def count():
        return site.admin.get("/api/audit/?action=token.create").json()["count"]

    def make_tokens(api, _):
        return {api.post("/api/tokens/").status_code for _ in range(25)}

    before = count()
    assert at_once(["admin", "deputy"] * 4, make_tokens) == [{201}] * 8
    assert count() == before + 200
    assert "intact" in site.run("audit", "verify").stdout


def test_two_admins_who_step_down_at_once_leave_one(site, at_once):
    names = ["admin", "deputy"]
    accounts = [f"/api/users/{site.api(name).get('/api/me/').json()['id']}/" for name in names]
    answers = at_once(
        names, lambda api, n: api.patch(accounts[n], json={"role": "viewer"}).status_code
    )
    assert sorted(answers) == [200, 409]
    remaining = site.api(names[answers.index(409)])
    assert remaining.patch(accounts[answers.index(200)], json={"role": "admin"}).ok
