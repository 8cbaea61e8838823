import pytest

from tests.evaluations.support import evaluated, uploaded


@pytest.fixture
def scenario(cast):
    return uploaded(cast.analyst)


@pytest.fixture
def evaluation(cast, scenario):
    return evaluated(cast.analyst, scenario)


@pytest.fixture
def ask(api, evaluation):
    """`ask("ranking", at=60)` is the answer's JSON, as a viewer gets it."""

    def get(question, status=200, **query):
        response = api("viewer").get(f"/api/evaluations/{evaluation.pk}/{question}/", query)
        assert response.status_code == status, response.content
        return response.json()

    return get


@pytest.fixture
def small_parts(monkeypatch):
    monkeypatch.setattr("tewa.evaluations.jobs.PART_REPORTS", 30)
