"""Throw-away PostgreSQL and Redis servers on loopback."""

import os
import secrets
import shutil
import signal
import socket
import subprocess
import tempfile
from pathlib import Path

import psycopg
import pytest
import redis

from tests.support.installation import wait_until


def missing(what):
    if os.environ.get("CI", "").lower() in ("true", "1"):
        pytest.fail(f"{what} is not installed, and CI may not skip its tests")
    pytest.skip(f"{what} is not installed")


def program(name, *more_folders):
    search = os.pathsep.join([os.environ["PATH"], *map(str, more_folders)])
    return shutil.which(name, path=search) or missing(name)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


class Service:
    stop_signal = signal.SIGKILL
    run_as = {}

    def __enter__(self):
        self.folder = Path(tempfile.mkdtemp(prefix="tewa-service-"))
        self.port = free_port()
        self.process = None
        try:
            self.initialise()
            self.start()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        self.stop()
        shutil.rmtree(self.folder)

    def initialise(self):
        pass

    def start(self):
        log = self.folder / "log"
        with log.open("w") as stream:
            self.process = subprocess.Popen(
                self.command(), cwd=self.folder, stdout=stream, stderr=stream, **self.run_as
            )

        def ready():
            assert self.process.poll() is None, log.read_text()
            return self.answers()

        wait_until(ready, f"{type(self).__name__} to start")

    def stop(self):
        if self.process:
            self.process.send_signal(self.stop_signal)
            self.process.wait()


class Postgres(Service):
    stop_signal = signal.SIGQUIT

    def initialise(self):
        debian = sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True)
        self.programs = Path(program("initdb", *debian)).resolve().parent
        if os.geteuid() == 0:  # PostgreSQL refuses to run as root.
            self.run_as = {"user": "nobody"}
            shutil.chown(self.folder, "nobody")
        options = ["--username=tewa", "--auth=trust", "--encoding=UTF8", "--no-locale", "--no-sync"]
        subprocess.run(
            [self.programs / "initdb", "data", *options],
            cwd=self.folder,
            check=True,
            capture_output=True,
            **self.run_as,
        )

    def command(self):
        # -F: no fsync. -k "": no Unix socket.
        address = ["-h", "127.0.0.1", "-p", str(self.port), "-k", ""]
        return [self.programs / "postgres", "-D", "data", "-F", *address]

    def answers(self):
        try:
            psycopg.connect(self.url("postgres")).close()
        except psycopg.OperationalError:
            return False
        return True

    def url(self, database):
        return f"postgresql://tewa@127.0.0.1:{self.port}/{database}"

    def new_database(self):
        name = f"tewa_{secrets.token_hex(4)}"
        with psycopg.connect(self.url("postgres"), autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return self.url(name)


class Redis(Service):
    @property
    def url(self):
        return f"redis://127.0.0.1:{self.port}/0"

    def command(self):
        address = ["--bind", "127.0.0.1", "--port", str(self.port)]
        return [program("redis-server"), *address, "--save", ""]

    def answers(self):
        try:
            with redis.Redis.from_url(self.url) as client:
                return client.ping()
        except redis.ConnectionError:
            return False
