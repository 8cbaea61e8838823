import socket
from argparse import ArgumentParser
from ipaddress import ip_address
from typing import Any

import waitress
from django.conf import settings
from django.contrib.sessions.backends.db import SessionStore
from django.core.management import CommandError
from django.core.wsgi import get_wsgi_application
from django.db import connection
from django.urls import reverse

from tewa.accounts.services import first_admin_key
from tewa.jobs import broker, supervisor
from tewa.site.installation import InstallationCommand, load_shipped, prepare

THREADS = 8
LARGEST_REQUEST_BYTES = 8 * 2**30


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
            raise CommandError("--workers cannot be negative.")
        listener = _listen(host, port)
        prepare()
        # This also makes the embedded broker's tables, before several processes race to.
        if not broker.reachable():
            self.stderr.write("The broker cannot be reached. Jobs will wait until it is back.")
        with supervisor.workers(workers):
            load_shipped()
            SessionStore.clear_expired()
            server = _server(listener)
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
        raise CommandError(
            f"Cannot listen on {host}, port {port}: {error}. Choose another with --host or --port."
        ) from error
    address = listener.getsockname()[0]
    # Checking the name guards a loopback server against DNS rebinding. One that has been opened
    # to the network answers to any name, unless it has been told its own.
    open_to_all = not ip_address(address).is_loopback and not settings.PUBLIC_URL
    settings.ALLOWED_HOSTS += ["*"] if open_to_all else [host, address]
    return listener


def _server(listener: socket.socket) -> Any:
    proxy = {
        "trusted_proxy": settings.TRUSTED_PROXY,
        "trusted_proxy_headers": {"x-forwarded-for", "x-forwarded-proto"},
    }
    return waitress.create_server(
        get_wsgi_application(),
        sockets=[listener],
        threads=THREADS,
        connection_limit=500,
        asyncore_use_poll=True,
        max_request_body_size=LARGEST_REQUEST_BYTES,
        ident="",
        **(proxy if settings.PUBLIC_URL else {}),
    )
