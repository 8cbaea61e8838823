import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from tests.knowledge.support import ASSETS, TRACKS, network
from tewa.accounts.roles import system
from tewa.knowledge import shipped, versions


@pytest.fixture
def loaded(db):
    shipped.load()


@pytest.fixture
def gate(db):
    """Version 1 of the small network."""
    return versions.publish(system(), "gate", network(), base_version=None, reason="First")


@pytest.fixture
def publish(api, gate):
    def send(document, base_version=1, by="admin", **more):
        body = {"document": document, "reason": "Tuned", "base_version": base_version, **more}
        return api(by).post("/api/knowledge-bases/gate/versions/", body, format="json")

    return send


class DraftClient:
    def __init__(self, api, by, answer):
        assert answer.status_code == 201, answer.json()
        self.api, self.by = api, by
        self.id = answer.json()["id"]
        self.url = f"/api/knowledge-drafts/{self.id}/"

    def get(self, part="", **query):
        return self.api(self.by).get(self.url + part, query).json()

    def save(self, document, by=None, **more):
        body = {"document": document, "revision": self.get()["revision"], **more}
        return self.api(by or self.by).put(self.url, body, format="json")

    def do(self, action, by=None, **more):
        body = {"revision": self.get()["revision"], "reason": "Because", **more}
        return self.api(by or self.by).post(f"{self.url}{action}/", body, format="json")


@pytest.fixture
def draft(api, gate):
    """`draft(document, by=...)` starts a draft of gate, or takes up the one in `answer`."""

    def start(document=None, by="analyst", answer=None):
        body = {"knowledge_base": "gate"}
        answer = answer or api(by).post("/api/knowledge-drafts/", body, format="json")
        client = DraftClient(api, by, answer)
        if document:
            assert client.save(document).status_code == 200
        return client

    return start


@pytest.fixture
def scenario(api, run_jobs):
    files = {"file": ("tracks.csv", TRACKS), "assets": ("assets.csv", ASSETS)}
    body = {key: SimpleUploadedFile(name, text.encode()) for key, (name, text) in files.items()}
    answer = api("analyst").post("/api/scenarios/", {"name": "Two", **body}, format="multipart")
    run_jobs()
    return answer.json()["id"]
