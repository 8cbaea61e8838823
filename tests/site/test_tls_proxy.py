"""The manual's own nginx configuration and certificate command, on loopback."""

import re
import subprocess

import pytest
import requests

from tests.support import PASSWORD, traffic
from tests.support.installation import CHECKOUT, Installation, wait_until
from tests.support.services import Service, free_port, program

pytestmark = pytest.mark.processes

MANUAL = (CHECKOUT / "docs/deployment.md").read_text()


class Nginx(Service):
    def __init__(self, upstream_port):
        self.upstream_port = upstream_port

    def from_manual(self, beginning):
        return (
            re.search(rf"```\w+\n({beginning}.*?)```", MANUAL, re.DOTALL)[1]
            .replace("tewa.example.org", "localhost")
            .replace("/etc/tewa", str(self.folder))
            .replace("listen 443", f"listen 127.0.0.1:{self.port}")
            .replace(":8000", f":{self.upstream_port}")
        )

    def initialise(self):
        program("openssl")
        subprocess.run(self.from_manual("openssl"), shell=True, check=True, capture_output=True)
        kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        folders = "".join(f"{kind}_temp_path {kind};" for kind in kinds)
        (self.folder / "nginx.conf").write_text(
            "daemon off; master_process off; pid nginx.pid; error_log stderr; events {}"
            f"http {{ access_log off; {folders} {self.from_manual('server')} }}"
        )

    def command(self):
        return [
            program("nginx", "/usr/sbin"),
            "-p",
            self.folder,
            "-c",
            "nginx.conf",
            "-e",
            "stderr",
        ]

    def answers(self):
        return (self.folder / "nginx.pid").exists()


def test_the_manuals_proxy_serves_the_main_job_securely(tmp_path):
    port = free_port()
    with Nginx(port) as nginx:
        public = f"https://localhost:{nginx.port}"
        with Installation(tmp_path, TEWA_PUBLIC_URL=public) as site:
            assert "no issues" in site.run("check", "--deploy", "--fail-level", "WARNING").stdout
            site.add_users({"admin": "admin"}, PASSWORD)
            site.serve(port=port)

            browser = requests.Session()
            browser.trust_env, browser.verify = False, str(nginx.folder / "cert.pem")
            plain = browser.get(f"http://127.0.0.1:{port}/login/", allow_redirects=False)
            assert plain.headers["Location"] == f"{public}/login/"
            assert browser.get(f"http://127.0.0.1:{port}/health/").json()["database"] == "ok"

            csrf = browser.get(f"{public}/login/").cookies["csrftoken"]
            form = {"username": "admin", "password": PASSWORD, "csrfmiddlewaretoken": csrf}
            headers = {"Origin": public, "X-Forwarded-For": "192.0.2.1"}
            home = browser.post(f"{public}/login/", form, headers=headers)
            assert home.url == f"{public}/scenarios/"
            assert "max-age=31536000" in home.headers["Strict-Transport-Security"]
            assert all(cookie.secure for cookie in browser.cookies)

            api = site.api("admin")
            api.verify = browser.verify
            signed_in = api.get("/api/audit/?action=account.sign-in").json()["results"][0]
            assert signed_in["after"] == {"address": "127.0.0.1"}
            scenario = traffic.upload(api, table=traffic.tracks(100, 400))
            wait_until(lambda: api.get(scenario).json()["status"] == "done", "the import")
            assert api.get("/api/audit/?page_size=1").json()["next"].startswith(public)
