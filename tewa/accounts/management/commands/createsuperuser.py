from typing import Any

from tewa.core.errors import InputError
from tewa.site.installation import InstallationCommand


class Command(InstallationCommand):
    """Hides Django's command of this name, which knows no roles."""

    help = "Use `tewa user add NAME --role admin`."

    def handle(self, **options: Any) -> None:
        raise InputError(self.help)
