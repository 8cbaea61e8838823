"""Fixtures that all tests share."""

import signal
from types import SimpleNamespace

import hypothesis
import pytest
from django.conf import settings as django_settings
from django.test import Client
from rest_framework.test import APIClient

from tests.support import CAST, PASSWORD
from tests.support.services import Postgres
from tewa.accounts.models import User
from tewa.jobs import runner

hypothesis.settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis.settings.load_profile("seeded")
hypothesis.configuration.set_hypothesis_home_dir(django_settings.DATA_DIR / "hypothesis")
# A run that is cut off still tears down its fixtures, and so leaves no server behind.
signal.signal(signal.SIGTERM, signal.default_int_handler)


@pytest.fixture(scope="session")
def postgres():
    with Postgres() as server:
        yield server


@pytest.fixture(scope="session")
def django_db_modify_db_settings(request):
    """Each pytest process has a database server, or a SQLite file, of its own."""
    database = django_settings.DATABASES["default"]
    if "postgresql" in database["ENGINE"]:
        database["PORT"] = request.getfixturevalue("postgres").port


@pytest.fixture(autouse=True)
def _own_data_folder(request):
    """Each database test has its own stored files, as ids are used again after a rollback."""
    uses_database = {"db", "transactional_db"} & set(request.fixturenames)
    if uses_database or request.node.get_closest_marker("django_db"):
        folder = request.getfixturevalue("tmp_path_factory").mktemp("data")
        request.getfixturevalue("settings").DATA_DIR = folder


@pytest.fixture
def cast(db):
    """One user of each role, named after it, and `colleague`, a second analyst."""
    users = {name: User(username=name, role=role) for name, role in CAST.items()}
    for user in users.values():
        user.set_password(PASSWORD)
        user.save()
    return SimpleNamespace(**users)


@pytest.fixture
def pages(cast):
    """`pages("analyst")` is a Django test client, signed in."""

    def signed_in(name):
        client = Client()
        client.force_login(getattr(cast, name), "django.contrib.auth.backends.ModelBackend")
        return client

    return signed_in


@pytest.fixture
def api(cast):
    """`api("analyst")` is a REST client. Pass format="json" or format="multipart"."""

    def authenticated(name):
        client = APIClient()
        client.force_authenticate(getattr(cast, name))
        return client

    return authenticated


@pytest.fixture
def run_jobs(db):
    """Runs all queued jobs in this process. A handler's crash is raised in the test."""
    runner.load_handlers()

    def run_all():
        while run := runner.claim():
            if crash := runner.execute(run):
                raise crash

    return run_all


def pytest_collection_modifyitems(items):
    """The longest test starts first, so that no core waits for it at the end."""
    items.sort(key=lambda item: item.path.name != "test_schema_fuzz.py")
