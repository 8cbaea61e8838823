"""A real installation in a folder of its own: commands, servers and workers as processes."""

import os
import re
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import requests

CHECKOUT = Path(__file__).resolve().parents[2]
PATIENCE_SECONDS = 120


def wait_until(condition, what, seconds=PATIENCE_SECONDS):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"waited {seconds} s for {what}")
        time.sleep(0.05)
    return found


class Session(requests.Session):
    """Takes paths such as "/api/scenarios/"."""

    def __init__(self, url):
        super().__init__()
        self.url = url
        self.trust_env = False

    def request(self, method, url, **options):
        options.setdefault("timeout", PATIENCE_SECONDS)
        return super().request(method, self.url + url, **options)


class Installation:
    def __init__(self, folder, program=(sys.executable, "-m", "tewa"), **variables):
        self.program = program
        self.folder = Path(folder)
        self.data = self.folder / "data"
        self.folder.mkdir(parents=True, exist_ok=True)
        self.environment = {
            name: value
            for name, value in os.environ.items()
            if not name.startswith(("TEWA_", "DJANGO_"))
        } | {"TEWA_DATA_DIR": str(self.data), "PYTHONPATH": str(CHECKOUT), **variables}
        self.processes = []
        self.tokens = {}
        self.url = None

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for process in self.processes:
            # Each leads its own group, which holds the workers that it has started.
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()

    def run(self, *arguments, check=True, input=None):
        done = subprocess.run(
            [*self.program, *map(str, arguments)],
            env=self.environment,
            cwd=self.folder,
            input=input,
            capture_output=True,
            text=True,
        )
        assert not (check and done.returncode), done.stderr
        return done

    def python(self, code):
        """Runs it on the migrated database, and returns what it prints."""
        prelude = "from tewa.site.installation import prepare; prepare()\n"
        return self.run("shell", "--no-imports", "--command", prelude + code).stdout

    def add_users(self, roles, password=None):
        """Takes name → role, and makes each a token."""
        tokens = self.python(
            "from tewa.accounts import roles, services\n"
            f"for name, role in {roles!r}.items():\n"
            f"    user = services.add_user(roles.system(), name, role, {password!r})\n"
            "    print(services.create_token(user, user)[1])"
        )
        self.tokens |= dict(zip(roles, tokens.split(), strict=True))

    def start(self, *arguments, **variables):
        log = self.folder / f"{len(self.processes)}-{arguments[0]}.log"
        with log.open("w") as stream:
            process = subprocess.Popen(
                [*self.program, *map(str, arguments)],
                env=self.environment | variables,
                cwd=self.folder,
                stdin=subprocess.DEVNULL,
                stdout=stream,
                stderr=stream,
                start_new_session=True,
            )
        process.log = log
        self.processes.append(process)
        return process

    def serve(self, workers=1, port=0, **variables):
        process = self.start("serve", "--port", port, "--workers", workers, **variables)

        def address():
            assert process.poll() is None, process.log.read_text()
            return re.search(r"TEWA is at (\S+)/ ", process.log.read_text())

        self.url = wait_until(address, "the server to start")[1]
        return process

    def api(self, name, url=None):
        api = Session(url or self.url)
        api.headers["Authorization"] = f"Token {self.tokens[name]}"
        return api

    def wait(self, path, seconds=PATIENCE_SECONDS):
        """Follows a scenario, evaluation, study or job, and returns its final JSON."""
        with self.api(next(iter(self.tokens))) as api:

            def at_rest():
                response = api.get(path)
                response.raise_for_status()
                return response.json()["status"] not in ("queued", "running") and response.json()

            return wait_until(at_rest, path, seconds)

    def wait_until_idle(self):
        with self.api("admin") as api:

            def idle():
                jobs = api.get("/api/jobs/", params={"page_size": 1000}).json()["results"]
                return all(job["status"] not in ("queued", "running") for job in jobs)

            wait_until(idle, "all jobs to end")

    def signed_in(self, name, password):
        """A session with a browser's cookies. It takes paths, as `api` does."""
        browser = Session(self.url)
        csrf = browser.get("/login/").cookies["csrftoken"]
        form = {"username": name, "password": password, "csrfmiddlewaretoken": csrf}
        assert browser.post("/login/", form, allow_redirects=False).status_code == 302
        return browser

    def logs(self):
        return "\n".join(process.log.read_text() for process in self.processes)
