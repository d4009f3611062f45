"""The day's backup: taken as the day's serving begins, and again as the league changes."""

import errno
import logging
import shutil
import time
from contextlib import suppress
from datetime import timedelta
from pathlib import Path

from django.conf import settings
from django.utils.translation import gettext, gettext_noop
from filelock import Timeout

from league.errors import Refused
from leaguenight.backups import archive, contents, shelf
from leaguenight.backups.holdings import Holdings

logger = logging.getLogger(__name__)
REST = timedelta(minutes=15)
RETRY_SECONDS = 60
# The last of the disk is left for results.
SPARE_BYTES = 20_000_000
# By the name of an empty file in the data folder, which even a full disk has room for.
FULL, UNWRITABLE = "backup-failed-disk-full", "backup-failed"
TROUBLES = {
    FULL: gettext_noop(
        "The daily backup was not made, because the server's disk is full or nearly so. "
        "Free some space, and it will be made within two minutes."
    ),
    UNWRITABLE: gettext_noop(
        "The daily backup was not made, because its folder cannot be written. "
        "The server's log names the cause. It is tried again each minute."
    ),
}


def _marker(name: str) -> Path:
    return Path(settings.DATA_DIR) / name


def trouble() -> str:
    """Why the last try failed, if it did."""
    said = (gettext(words) for name, words in TROUBLES.items() if _marker(name).exists())
    return next(said, "")


def _failed_lately() -> bool:
    for name in TROUBLES:
        with suppress(OSError):
            return 0 <= time.time() - _marker(name).stat().st_mtime < RETRY_SECONDS
    return False


def _mark(failure: str | None) -> None:
    for name in TROUBLES:
        with suppress(OSError):
            if name == failure:
                _marker(name).touch()
            else:
                _marker(name).unlink(missing_ok=True)


def _is_due(latest: shelf.Kept | None, rest: timedelta) -> bool:
    now = shelf.clock()
    if not latest or latest.made_at.date() != now.date():
        # An empty league may stand where a lost one stood, whose backups must not be thinned.
        return not Holdings.now().is_empty
    if now - latest.made_at < rest:
        return False
    with suppress(Refused):
        return contents.head_of(latest.path).get("stamp") != archive.stamp()
    return True


def _take_if_due(rest: timedelta) -> None:
    now = shelf.clock()
    latest = next((one for one in shelf.kept(shelf.DAILY) if one.made_at <= now), None)
    if _is_due(latest, rest):
        shelf.folder().mkdir(mode=0o700, parents=True, exist_ok=True)
        needed = SPARE_BYTES + (latest.path.stat().st_size if latest else 0)
        if shutil.disk_usage(shelf.folder()).free < needed:
            raise OSError(errno.ENOSPC, "The disk is full, or nearly so")
        shelf.take(shelf.DAILY)
        shelf.thin_daily()


def _try(rest: timedelta) -> None:
    try:
        with shelf.lock().acquire(blocking=False):
            _take_if_due(rest)
            _mark(None)
    except Timeout:  # Another worker is at it.
        return
    except OSError as error:
        failure = FULL if error.errno in (errno.ENOSPC, errno.EDQUOT) else UNWRITABLE
        if not _marker(failure).exists():
            logger.error("The daily backup was not made in %s: %s", shelf.folder(), error)
        _mark(failure)


def keep() -> None:
    """The chore."""
    shelf.clear_old_uploads()
    if not _failed_lately():
        _try(REST)


def keep_at_closing() -> None:
    _try(timedelta(0))
