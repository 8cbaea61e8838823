from argparse import ArgumentParser
from typing import Any

from tewa.audit.chain import verify
from tewa.core.errors import InputError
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
            raise InputError(verdict.fault)
        self.stdout.write(f"All {verdict.events:,} events are intact. The head is {verdict.head}")
