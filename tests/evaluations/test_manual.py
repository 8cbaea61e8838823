import re
import subprocess
import sys

import pytest

from tests.evaluations.support import ASSETS, raid
from tests.support.installation import CHECKOUT, Installation


@pytest.mark.processes
def test_the_examples_of_the_api_run(tmp_path):
    examples = re.findall(r"```python\n(.*?)```", (CHECKOUT / "docs/api.md").read_text(), re.DOTALL)
    (tmp_path / "tracks.csv").write_text(raid())
    (tmp_path / "assets.csv").write_text(ASSETS)
    with Installation(tmp_path / "server") as server:
        server.add_users({"analyst": "analyst"})
        server.serve()
        variables = {"TEWA_URL": server.url, "TEWA_TOKEN": server.tokens["analyst"]}
        done = subprocess.run(
            [sys.executable, "-c", "\n".join(examples)],
            env=server.environment | variables | {"no_proxy": "127.0.0.1"},
            cwd=tmp_path,
            capture_output=True,
            text=True,
        )
    assert done.returncode == 0, done.stderr
    assert re.match(r"1 VIPER Port 0\.\d+\n", done.stdout)
    assert "threat (0." in done.stdout and "As a friend: 0." in done.stdout
    assert "Ask for its flight plan." in (tmp_path / "report.html").read_text()
