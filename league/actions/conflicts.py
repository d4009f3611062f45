"""Telling someone that what their form showed is no longer so, and who changed it."""

from typing import TypeVar

from django.utils.translation import gettext as _

from league.errors import Refused
from league.models import Stored
from league.models.history import last_to_change
from league.models.prepared import by_id

S = TypeVar("S", bound=Stored)


class Stale(Refused):
    """`version` is the one that the message tells of. Sending that replaces the other change."""

    def __init__(self, message: str, version: str = "", who: str = "") -> None:
        super().__init__(message)
        self.version, self.who = version, who


class ChangedMeanwhile(Stale):
    def __init__(self, stored: Stored) -> None:
        message = _("Someone else has changed this %(thing)s. It now reads: %(now)s.")
        values = {"thing": stored._meta.verbose_name, "now": stored.describe()}
        super().__init__(message % values, stored.version, last_to_change(stored))


class DeletedMeanwhile(Refused):
    def __init__(self, shown: Stored) -> None:
        message = _("Someone else has deleted this %(thing)s.")
        super().__init__(message % {"thing": shown._meta.verbose_name})


def as_stored(shown: S) -> S:
    """The row as it is now. Call under the write lock."""
    stored = by_id(type(shown), shown.pk)
    if not stored:
        raise DeletedMeanwhile(shown)
    return stored


def require_version(shown: Stored, version: str) -> None:
    stored = as_stored(shown)
    if version != stored.version:
        raise ChangedMeanwhile(stored)
