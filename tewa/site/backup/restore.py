import json
import shutil
import zlib
from itertools import islice, starmap
from pathlib import Path
from typing import Any
from zipfile import BadZipFile, ZipFile

from django.apps import apps
from django.conf import settings
from django.db import DEFAULT_DB_ALIAS, connection, connections, transaction
from django.db.models import CharField, Model, TextField
from pydantic import ValidationError

from tewa import __version__
from tewa.accounts.models import User
from tewa.core.errors import InputError
from tewa.jobs.models import Worker
from tewa.jobs.recovery import live_workers
from tewa.site import database, storage
from tewa.site.backup import archive
from tewa.site.installation import alone, migrator, refuse_newer

BATCH_ROWS = 1000


def restore(source: Path) -> archive.Manifest:
    """Rows are loaded last, in one transaction, so a restore that fails can be run again."""
    try:
        with ZipFile(source) as zipped, alone():
            manifest = _read_manifest(zipped, source)
            refuse_newer(migrator().loader, manifest.migrations, source.name)
            if damaged := zipped.testzip():
                raise BadZipFile(f"{damaged} does not match its checksum")
            _clear()
            _migrate_to(manifest.migrations)
            for name in manifest.files:
                zipped.extract(f"files/{name}", settings.DATA_DIR)
            _load_tables(zipped, manifest)
    except (BadZipFile, EOFError, KeyError, ValidationError, zlib.error) as error:
        cause = f"it is not a TEWA backup, or is damaged ({str(error).splitlines()[0]})"
        raise InputError(cause, source=str(source)) from error
    return manifest


def _read_manifest(zipped: ZipFile, source: Path) -> archive.Manifest:
    text = zipped.read(archive.MANIFEST)
    header = archive.Header.model_validate_json(text)
    if header.format > archive.FORMAT:
        raise InputError(
            f"it is in backup format {header.format}, from TEWA {header.release}; "
            f"TEWA {__version__} reads up to format {archive.FORMAT}",
            source=str(source),
        )
    return archive.Manifest.model_validate_json(text)


def _clear() -> None:
    """With no account, an installation holds nothing but what ships, which may be replaced."""
    present = set(connection.introspection.table_names())
    if User._meta.db_table not in present:
        if any(file.is_file() for file in storage.root().rglob("*")):
            raise InputError(f"{storage.root()} holds another installation's files")
        return
    if User.objects.exists():
        raise InputError(
            "this installation has accounts, so it is not empty; "
            "name a new TEWA_DATA_DIR and, with PostgreSQL, a new database"
        )
    if Worker._meta.db_table in present and live_workers().exists():
        raise InputError("workers are running on this installation; stop them first")
    ours = {model._meta.db_table for model in apps.get_models(include_auto_created=True)}
    with connection.schema_editor() as editor:
        for table in present & (ours | {"django_migrations"}):
            editor.execute(editor.sql_delete_table % {"table": editor.quote_name(table)})
    shutil.rmtree(storage.root(), ignore_errors=True)


def _migrate_to(migrations: list[tuple[str, str]]) -> None:
    # Naming an earlier migration of the same app would undo the later ones.
    latest = dict(sorted(migrations))
    migrator().migrate(list(latest.items()))


def _load_tables(zipped: ZipFile, manifest: archive.Manifest) -> None:
    loader = migrator().loader
    with transaction.atomic():
        for model in archive.tables(loader, manifest.migrations):
            table = manifest.tables[model._meta.db_table]
            if _load_rows(zipped, model) != table.rows:
                raise BadZipFile(f"rows are missing from {archive.member(model)}")
            # A purged object's id must not come back: the audit history still names it.
            if table.last_id:
                database.set_last_id(model._meta.db_table, table.last_id)


def _load_rows(zipped: ZipFile, model: type[Model]) -> int:
    """Without model instances, which would take most of the time and set their own dates."""
    backend, count = connections[DEFAULT_DB_ALIAS], 0
    with zipped.open(archive.member(model)) as lines, backend.cursor() as cursor:
        known: dict[str, Any] = {field.attname: field for field in model._meta.concrete_fields}
        fields = [known[name] for name in json.loads(lines.readline())]
        table, *columns = map(
            backend.ops.quote_name, [model._meta.db_table, *(field.column for field in fields)]
        )
        places = ", ".join(["%s"] * len(columns))
        insert = f"INSERT INTO {table} ({', '.join(columns)}) VALUES ({places})"

        def stored(field: Any, value: Any) -> Any:
            if isinstance(field, TextField | CharField):
                return value
            return field.get_db_prep_save(field.to_python(value), backend)

        while batch := list(islice(lines, BATCH_ROWS)):
            rows = (zip(fields, json.loads(line), strict=True) for line in batch)
            cursor.executemany(insert, [[*starmap(stored, row)] for row in rows])
            count += len(batch)
    return count
