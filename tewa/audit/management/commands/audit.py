from argparse import ArgumentParser
from typing import Any

from django.core.management import CommandError

from tewa.audit.chain import verify
from tewa.site.installation import InstallationCommand, require_existing


class Command(InstallationCommand):
    help = "Verifies the audit history."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("action", choices=["verify"])
        parser.add_argument(
            "--head", default="", help="an earlier head, which the history must still hold"
        )

    def handle(self, *, head: str, **options: Any) -> None:
        require_existing()
        verdict = verify(head)
        if verdict.fault:
            raise CommandError(verdict.fault)
        self.stdout.write(f"All {verdict.events:,} events are intact. The head is {verdict.head}")
