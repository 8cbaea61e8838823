"""What each release stored opens whole: its data folder in place, and its backup on PostgreSQL."""

import json
import shutil

import pytest

from tests.support import PASSWORD, traffic
from tests.support.installation import Installation
from tests.upgrade.answers import RELEASES, answer, losses

pytestmark = pytest.mark.processes


@pytest.mark.parametrize("way", ["folder", "backup"])
@pytest.mark.parametrize("release", sorted(folder.name for folder in RELEASES.iterdir()))
def test_all_that_a_release_stored_is_still_there(release, way, tmp_path, request):
    stored = RELEASES / release
    expected = json.loads((stored / "expected.json").read_text())
    with Installation(tmp_path) as site:
        if way == "folder":
            shutil.unpack_archive(stored / "data.zip", site.data)
        else:
            database = request.getfixturevalue("postgres").new_database()
            site.environment["TEWA_DATABASE_URL"] = database
            site.run("restore", stored / "backup.zip")
        site.tokens["admin"] = expected["token"]
        site.serve()
        api = site.api("admin")

        now = {path: answer(api, path) for path in expected["answers"]}
        assert not list(losses(expected["answers"], now))
        assert api.get("/api/audit/verify/", params={"head": expected["head"]}).json()["intact"]
        every_page_opens(site, now)
        work_goes_on(site, now)


def every_page_opens(site, paths):
    with site.signed_in("analyst", PASSWORD) as browser:
        for path in paths:
            kind, *rest = path.strip("/").split("/")[1:]
            if kind in ("scenarios", "evaluations", "studies") and len(rest) == 1:
                page = browser.get(path.removeprefix("/api"), allow_redirects=False)
                assert page.status_code == 200, path


def work_goes_on(site, answers):
    """The stored tracks are scored again, with every stored knowledge base."""
    api = site.api("admin")
    path, old = next(each for each in answers.items() if each[0].startswith("/api/evaluations/"))
    assert api.get(f"{path}ranking/").json()["results"]
    again = traffic.evaluate(api, str(old["scenario"]), knowledge_bases=old["knowledge_bases"])
    assert site.wait(again)["status"] == "done"
