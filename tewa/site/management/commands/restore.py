from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from tewa.accounts.roles import system
from tewa.audit.services import record
from tewa.site.backup.restore import restore
from tewa.site.installation import InstallationCommand, prepare


class Command(InstallationCommand):
    help = "Loads a backup into an installation that has no accounts and is not running."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)

    def handle(self, *, file: Path, **options: Any) -> None:
        manifest = restore(file)
        prepare()
        record(system(), "installation.restore", after={"file": file.name})
        rows = sum(table.rows for table in manifest.tables.values())
        self.stdout.write(f"Restored {rows:,} rows and {len(manifest.files):,} files from {file}.")
