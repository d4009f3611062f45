"""The day's backup: taken as the day's serving begins, and again as the league changes."""

import errno
import logging
import shutil
import time
from collections.abc import Callable, Hashable, Iterable
from contextlib import suppress
from datetime import datetime, timedelta
from pathlib import Path

from django.conf import settings
from django.utils.translation import gettext, gettext_noop
from filelock import Timeout

from league.errors import Refused
from leaguenight.backups import archive, storage
from leaguenight.backups.archive import Summary

logger = logging.getLogger(__name__)
MIN_INTERVAL = timedelta(minutes=15)
RETRY_SECONDS = 60
DAYS, WEEKS, MONTHS = 7, 8, 12
# A day's last backup may already hold that day's mistake, so these days keep more.
DAYS_BY_THE_HOUR = 2
# The last of the disk is left for results.
SPARE_BYTES = 20_000_000
# A failure is recorded as an empty file in the data folder, which even a full disk has room for.
FULL, UNWRITABLE = "backup-failed-disk-full", "backup-failed"
FAILURES = {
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


def last_failure() -> str:
    """Why the last try failed, if it did."""
    said = (gettext(words) for name, words in FAILURES.items() if _marker(name).exists())
    return next(said, "")


def _failed_lately() -> bool:
    for name in FAILURES:
        with suppress(OSError):
            return 0 <= time.time() - _marker(name).stat().st_mtime < RETRY_SECONDS
    return False


def _mark(failure: str | None) -> None:
    for name in FAILURES:
        with suppress(OSError):
            if name == failure:
                _marker(name).touch()
            else:
                _marker(name).unlink(missing_ok=True)


def _last_of_each(
    moments: list[datetime], period: Callable[[datetime], Hashable]
) -> list[datetime]:
    return list({period(moment): moment for moment in moments}.values())


def retained(moments: Iterable[datetime], now: datetime) -> set[datetime]:
    """Which daily backups stay. Only days, weeks and months that have a backup are counted.

    So a laptop that runs once a week keeps as many as a server does, and a long break loses none.
    """
    moments = sorted(moments)
    past = [moment for moment in moments if moment <= now]
    # The clock was or is wrong. These stay, and take no other's place.
    stay = {moment for moment in moments if moment > now}
    days = _last_of_each(past, datetime.date)
    stay.update(days[-DAYS:])
    stay.update(_last_of_each(past, lambda moment: moment.isocalendar()[:2])[-WEEKS:])
    stay.update(_last_of_each(past, lambda moment: (moment.year, moment.month))[-MONTHS:])
    for last in days[-DAYS_BY_THE_HOUR:]:
        that_day = [moment for moment in past if moment.date() == last.date()]
        stay.add(that_day[0])
        stay.update(_last_of_each(that_day, lambda moment: moment.hour))
    return stay


def prune() -> None:
    daily = storage.kept(storage.DAILY)
    staying = retained([one.made_at for one in daily], storage.clock())
    for one in daily:
        if one.made_at not in staying:
            one.path.unlink(missing_ok=True)


def _is_due(latest: storage.KeptBackup | None, interval: timedelta) -> bool:
    now = storage.clock()
    if not latest or latest.made_at.date() != now.date():
        # An empty database may have replaced a lost league, whose backups must not be pruned.
        return not Summary.now().is_empty
    if now - latest.made_at < interval:
        return False
    with suppress(Refused):
        return archive.head_of(latest.path).get("stamp") != archive.write_version()
    return True


def _create_if_due(interval: timedelta) -> None:
    now = storage.clock()
    latest = next((one for one in storage.kept(storage.DAILY) if one.made_at <= now), None)
    if _is_due(latest, interval):
        storage.folder().mkdir(mode=0o700, parents=True, exist_ok=True)
        needed = SPARE_BYTES + (latest.path.stat().st_size if latest else 0)
        if shutil.disk_usage(storage.folder()).free < needed:
            raise OSError(errno.ENOSPC, "The disk is full, or nearly so")
        storage.create(storage.DAILY)
        prune()


def _try(interval: timedelta, wait_seconds: float = 0) -> None:
    try:
        with storage.lock().acquire(timeout=wait_seconds):
            _create_if_due(interval)
            _mark(None)
    except Timeout:  # Another worker is making it.
        return
    except OSError as error:
        failure = FULL if error.errno in (errno.ENOSPC, errno.EDQUOT) else UNWRITABLE
        if not _marker(failure).exists():
            logger.error("The daily backup was not made in %s: %s", storage.folder(), error)
        _mark(failure)


def back_up_if_due() -> None:
    """The background job."""
    storage.clear_old_uploads()
    if not _failed_lately():
        _try(MIN_INTERVAL)


def back_up_at_shutdown() -> None:
    """It waits for one that is under way, which may lack the last results."""
    _try(timedelta(0), settings.LOCK_WAIT_SECONDS)
