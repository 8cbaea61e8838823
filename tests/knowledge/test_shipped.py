import json
import shutil

import pytest

from tewa.accounts.roles import system
from tewa.audit.models import Event
from tewa.core.engines import shipped_slugs
from tewa.knowledge import shipped, versions
from tewa.knowledge.reading import current_version, current_versions
from tewa.paths import FIXTURES, STATIC


@pytest.fixture
def upgrade(loaded, tmp_path, monkeypatch):
    """Loads a release in which the named knowledge base has another description."""
    shutil.copytree(FIXTURES / "knowledge", tmp_path / "knowledge")
    monkeypatch.setattr(shipped, "FIXTURES", tmp_path)

    def load(slug):
        path = tmp_path / "knowledge" / f"{slug}.json"
        path.write_text(json.dumps(json.loads(path.read_text()) | {"description": "Upgraded"}))
        shipped.load()

    return load


def rename(slug):
    document = current_version(slug).document | {"name": "Ours"}
    return versions.publish(system(), slug, document, base_version=1, reason="Ours")


def member(slug):
    return next(m for m in current_version("ensemble").document["members"] if m["slug"] == slug)


def test_all_that_ships_is_loaded_with_the_default_first(loaded):
    assert [str(version) for version in current_versions()] == [f"{s} v1" for s in shipped_slugs()]


def test_a_restart_changes_nothing(loaded):
    ours = rename("standard")
    events = Event.objects.count()
    shipped.load()
    assert current_version("standard") == ours
    assert Event.objects.count() == events


def test_an_upgrade_adds_a_version_where_no_admin_has(upgrade):
    upgrade("liang")
    assert current_version("liang").number == 2
    assert current_version("liang").document["description"] == "Upgraded"
    assert (member("liang")["version"], member("liang")["document"]["description"]) == (
        2,
        "Upgraded",
    )
    assert current_version("standard").number == 1


def test_an_upgrade_leaves_an_admins_version_current(upgrade):
    ours = rename("liang")
    upgrade("liang")
    assert current_version("liang") == ours
    assert member("liang")["version"] == 1


def test_an_upgrade_does_not_reinstate_what_was_retired(upgrade):
    versions.set_retired(system(), current_version("liang").knowledge_base, True, "Unused")
    upgrade("liang")
    assert "liang" not in [version.slug for version in current_versions()]


def test_every_engine_has_an_editor():
    from tewa.core.engines import engine_types

    editors = {path.stem for path in (STATIC / "js/knowledge/editors").glob("*.js")}
    assert editors == set(engine_types())
