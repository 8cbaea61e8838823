from argparse import ArgumentParser
from typing import Any

from django.core.management import call_command

from tewa.site.installation import InstallationCommand


class Command(InstallationCommand):
    """Hides Django's command of this name, which would leave no audit event."""

    help = "The same as `tewa user password`."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name")

    def handle(self, *, name: str, **options: Any) -> None:
        call_command("user", "password", name)
