"""Keeps uploaded files, and checks the answers that come with them."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from django.core.files.uploadedfile import UploadedFile

from tewa.site import storage
from tewa.site.database import storable
from tewa.studies.models import Source, Study

# Files are saved before the transaction that gives their study an id.
FOLDER = "studies/uploads"


@contextmanager
def kept(
    file: UploadedFile[bytes] | None, answers: Mapping[str, str] | None
) -> Iterator[list[Source]]:
    """The file, if any, as a source. It is removed again if the block fails."""
    if file is None:
        yield []
        return
    stored = storage.save_chunks(FOLDER, ".upload", file.chunks())
    given = {name: answer for name, answer in (answers or {}).items() if answer}
    try:
        yield [Source(name=storable(file.name or "table"), file=stored, answers=given)]
    except BaseException:
        storage.remove(stored["name"])
        raise


def check_answers_for(kind: str, answers: Mapping[str, str] | None) -> None:
    """A blank answer takes back an earlier one."""
    from tewa.core.biometrics.read import SCORE_OPTIONS
    from tewa.core.tables.questions import TABLE_OPTIONS, check_answers

    given = {name: answer for name, answer in (answers or {}).items() if answer}
    check_answers(given, TABLE_OPTIONS if kind == Study.Kind.RULES else SCORE_OPTIONS)
