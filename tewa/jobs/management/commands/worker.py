import argparse
import signal
from typing import Any

from django.db import connection

from tewa.core.errors import InputError
from tewa.jobs import supervisor, worker
from tewa.site.installation import InstallationCommand, prepare


class Command(InstallationCommand):
    help = "Runs Celery workers alone."

    def add_arguments(self, parser: argparse.ArgumentParser) -> None:
        parser.add_argument(
            "--workers",
            type=int,
            default=supervisor.DEFAULT_COUNT,
            help="Celery processes (default: %(default)s)",
        )
        parser.add_argument("--supervised", action="store_true", help=argparse.SUPPRESS)

    def handle(self, *, workers: int, supervised: bool, **options: Any) -> None:
        if supervised:
            worker.Process().start()
            return
        if workers < 1:
            raise InputError("--workers must be at least 1.")
        prepare()
        connection.close()
        with supervisor.workers(workers):
            self.stdout.write(f"Workers started: {workers}. Ctrl-C stops them.")
            self.stdout.flush()
            while True:
                signal.pause()
