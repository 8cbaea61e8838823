import json
import os
import shutil
from contextlib import ExitStack, suppress
from datetime import datetime
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import IO, Any
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile

from django.conf import settings
from django.core.serializers.json import DjangoJSONEncoder
from django.db.models import Model

from tewa import __version__
from tewa.site import database, storage
from tewa.site.backup import archive
from tewa.site.installation import migrator
from tewa.site.state import locked


class ExactEncoder(DjangoJSONEncoder):
    def default(self, value: Any) -> Any:
        # Django's drops microseconds, which the audit history's hashes cover.
        return value.isoformat() if isinstance(value, datetime) else super().default(value)


def save(destination: Path) -> archive.Manifest:
    """Replaces `destination` only with a whole backup."""
    with NamedTemporaryFile(dir=destination.parent, prefix=".backup-", delete=False) as draft:
        try:
            with locked(settings.DATA_DIR / "backup.lock"):
                manifest = _write(draft)
            draft.flush()
            os.fsync(draft.fileno())
            Path(draft.name).replace(destination)
        finally:
            Path(draft.name).unlink(missing_ok=True)
    return manifest


def _write(stream: IO[bytes]) -> archive.Manifest:
    held = settings.DATA_DIR / "backing-up"
    with ZipFile(stream, "w", ZIP_DEFLATED) as zipped, ExitStack() as stack:
        stack.callback(shutil.rmtree, held, ignore_errors=True)
        with database.snapshot():
            # Files never change, so a second name for each keeps all that the snapshot refers to,
            # whatever is purged while they are copied.
            with storage.no_removals():
                loader = migrator().loader
                files = _hold_files(held)
            migrations = [key for key in loader.applied_migrations if key[0] in settings.TEWA_APPS]
            tables = {
                model._meta.db_table: _write_table(zipped, model)
                for model in archive.tables(loader, migrations)
            }
        for name in files:
            zipped.write(held / name, f"files/{name}", ZIP_STORED)
        manifest = archive.Manifest(
            format=archive.FORMAT,
            release=__version__,
            migrations=migrations,
            tables=tables,
            files=files,
        )
        zipped.writestr(archive.MANIFEST, manifest.model_dump_json(indent=1))
    return manifest


def _hold_files(held: Path) -> list[str]:
    shutil.rmtree(held, ignore_errors=True)
    names = []
    for file in sorted(filter(Path.is_file, storage.root().rglob("*"))):
        name = file.relative_to(storage.root())
        (held / name).parent.mkdir(parents=True, exist_ok=True)
        with suppress(FileNotFoundError):  # An abandoned attempt's, which no row refers to.
            (held / name).hardlink_to(file)
            names.append(name.as_posix())
    return names


def _write_table(zipped: ZipFile, model: type[Model]) -> archive.Table:
    meta = model._meta
    columns = [field.attname for field in meta.concrete_fields]
    encode, count = ExactEncoder().encode, 0
    with zipped.open(archive.member(model), "w", force_zip64=True) as stream:
        stream.write(f"{json.dumps(columns)}\n".encode())
        for row in model._base_manager.order_by("pk").values_list(*columns).iterator():
            stream.write(f"{encode(row)}\n".encode())
            count += 1
    last_id = database.last_id(meta.db_table) if meta.auto_field else 0
    return archive.Table(rows=count, last_id=last_id)
