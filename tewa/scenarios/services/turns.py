from django.core.exceptions import ObjectDoesNotExist
from django.db.models import Model

from tewa.site.database import take_turn
from tewa.site.errors import Conflict


def reread(row: Model) -> None:
    """Holds off other writers, and brings the row up to date with those that came first."""
    take_turn()
    try:
        row.refresh_from_db()
    except ObjectDoesNotExist:
        raise Conflict(f"“{row}” has just been deleted.") from None
