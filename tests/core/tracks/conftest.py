import pytest

from tewa.core.tracks.read import ReadOptions, read_tracks


@pytest.fixture
def saved(tmp_path):
    """Writes text or bytes to a file, and gives its path."""

    def save(content, name="log.dat"):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save


@pytest.fixture
def imported(saved):
    """Reads text or bytes as a track file, with these answers, and checks the account."""

    def read(content, **answers):
        result = read_tracks(saved(content), ReadOptions(answers))
        summary = result.summary()
        assert summary["rows"] == summary["reports"] + sum(summary["set_aside"].values())
        return result

    return read
