import pytest


@pytest.fixture
def run(api, run_jobs):
    """Posts as the analyst, lets the job run, and gives the object as it then is."""
    client = api("analyst")

    def post(path, of="studies", **body):
        response = client.post(path, body, format="multipart")
        assert response.status_code in (201, 202), response.json()
        run_jobs()
        return client.get(f"/api/{of}/{response.json()['id']}/").json()

    return post
