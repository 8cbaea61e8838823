import socket
from argparse import ArgumentParser
from ipaddress import ip_address
from typing import Any

from django.conf import settings
from django.contrib.sessions.backends.db import SessionStore
from django.db import connection
from django.urls import reverse

from tewa.accounts.services import first_admin_key
from tewa.core.errors import InputError
from tewa.jobs import broker, supervisor
from tewa.site import webserver
from tewa.site.installation import InstallationCommand, load_shipped, prepare


class Command(InstallationCommand):
    help = "Migrates, loads what ships, and runs the web server and its workers."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--host", default="127.0.0.1", help="default: %(default)s")
        parser.add_argument("--port", type=int, default=8000, help="default: %(default)s")
        parser.add_argument(
            "--workers",
            type=int,
            default=supervisor.DEFAULT_COUNT,
            help="Celery processes, or 0 for none (default: %(default)s)",
        )

    def handle(self, *, host: str, port: int, workers: int, **options: Any) -> None:
        if workers < 0:
            raise InputError("--workers cannot be negative.")
        listener = _listen(host, port)
        prepare()
        # This also makes the embedded broker's tables, before several processes race to.
        if not broker.reachable():
            self.stderr.write("The broker cannot be reached. Jobs will wait until it is back.")
        with supervisor.workers(workers):
            load_shipped()
            SessionStore.clear_expired()
            server = webserver.create(listener)
            self._greet(listener)
            connection.close()
            server.run()

    def _greet(self, listener: socket.socket) -> None:
        host, port = listener.getsockname()[:2]
        name = socket.gethostname() if ip_address(host).is_unspecified else host
        address = settings.PUBLIC_URL or f"http://{f'[{name}]' if ':' in name else name}:{port}"
        home = reverse("home")  # Imports every view now, not during the first request.
        greeting = f"TEWA is at {address}{home} and keeps its data in {settings.DATA_DIR}"
        if key := first_admin_key():
            link = address + reverse("accounts:first-admin", args=[key])
            greeting += f"\nCreate the first admin with this one-time link:\n  {link}"
        self.stdout.write(greeting)
        self.stdout.flush()


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family, backlog=1024)
    except (OSError, OverflowError) as error:
        raise InputError(
            f"Cannot listen on {host}, port {port}: {error}. Choose another with --host or --port."
        ) from error
    address = listener.getsockname()[0]
    # Checking the name guards a loopback server against DNS rebinding. One that has been opened
    # to the network answers to any name, unless it has been told its own.
    open_to_all = not ip_address(address).is_loopback and not settings.PUBLIC_URL
    settings.ALLOWED_HOSTS += ["*"] if open_to_all else [host, address]
    return listener
