"""Restoring, after a backup of what it replaces. In the browser, the organizer keeps access."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.contrib.auth.models import User
from django.db import transaction
from django.utils.translation import gettext as _

from league.actions.conflicts import Stale
from league.errors import Refused
from league.models import Change, WriteLock, writing
from league.models.versions import digest
from leaguenight.backups import archive, storage
from leaguenight.backups.archive import Summary


def version() -> str:
    """Of the league as a preview shows it. A phone that only polls does not change it."""
    last = Change.last_id()
    shown = (WriteLock.current_era(), last, Summary.now(), archive.waiting_reports())
    return digest(shown)


def require_version(shown: str) -> None:
    if shown != version():
        raise Stale(
            _(
                "The league has changed since the preview, so nothing was restored. "
                "This is the new preview."
            )
        )


def _keep_what_is_replaced() -> Path | None:
    if Summary.now().is_empty:
        return None
    try:
        return storage.create(storage.BEFORE_RESTORE)
    except OSError as error:
        message = _(
            "Nothing was restored, because the league as it is now could not be backed up first. "
            "Check that the server's disk is writable and not full."
        )
        raise Refused(message) from error


@contextmanager
def replacing() -> Iterator[Path | None]:
    """The write for a restore. It first backs up the league, unless that is empty."""
    with writing():
        before = _keep_what_is_replaced()
        try:
            yield before
        except Exception:
            if before:
                before.unlink()
            raise
        if before:  # It is restored, even if this fails.
            transaction.on_commit(lambda: storage.prune_restores(sparing=before), robust=True)


def _as_organizer(account: User) -> User:
    """The backup's account of that name, or a new one, with the password that they know."""
    namesakes = User.objects.filter(username__iexact=account.username)
    user = namesakes.filter(username=account.username).first() or namesakes.first() or User()
    user.username, user.password = account.username, account.password
    user.is_active = user.is_staff = user.is_superuser = True
    user.save()
    return user


def restore(path: Path, account: User) -> User:
    """From the browser. Returns `account` as the restored league has it."""
    with replacing(), path.open("rb") as file:
        archive.restore(file, replace=True, by=account.username)
        if storage.UPLOADED.fullmatch(path.name):
            transaction.on_commit(lambda: path.unlink(), robust=True)
        return _as_organizer(account)
