from argparse import ArgumentParser
from pathlib import Path
from typing import Any
from zipfile import is_zipfile

from tewa.accounts.roles import system
from tewa.audit.services import record
from tewa.core.errors import InputError
from tewa.site.backup.save import save
from tewa.site.installation import InstallationCommand, require_existing


class Command(InstallationCommand):
    help = "Saves the whole installation to a file. It may be running."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)

    def handle(self, *, file: Path, **options: Any) -> None:
        # It does not migrate: a backup is what one takes before an upgrade.
        require_existing()
        if file.is_file() and not is_zipfile(file) and file.stat().st_size:
            raise InputError("this file is not a backup, and would be lost", source=str(file))
        try:
            manifest = save(file)
        except OSError as error:
            raise InputError(error.strerror or str(error), source=str(file)) from error
        record(system(), "installation.backup", after={"file": file.name})
        rows = sum(table.rows for table in manifest.tables.values())
        self.stdout.write(f"Saved {rows:,} rows and {len(manifest.files):,} files to {file}.")
