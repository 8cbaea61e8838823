from django.core.exceptions import ObjectDoesNotExist
from django.db.models import Model

from tewa.site.errors import Conflict


def reread(row: Model) -> None:
    """In a transaction, brings the row up to date with the writers that came first."""
    try:
        row.refresh_from_db()
    except ObjectDoesNotExist:
        raise Conflict(f"“{row}” has just been deleted.") from None
