"""The `backups` folder. A file is ours only if its name and its first line both say so."""

import gzip
import hashlib
import os
import re
import shutil
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime, timedelta
from pathlib import Path
from typing import IO, NamedTuple

from django.conf import settings
from django.utils import timezone
from django.utils.translation import gettext as _
from filelock import FileLock

from league.errors import Refused
from league.management import upgrade
from league.rules import names
from leaguenight.backups import archive

DAILY, BEFORE_RESTORE = "daily", "before-restore"
MOMENT = "%Y%m%d-%H%M%S"
KEPT = re.compile(rf"({DAILY}|{BEFORE_RESTORE})-([0-9]{{8}}-[0-9]{{6}})\.backup")
UPLOADED = re.compile(r"uploaded-[0-9a-f]{32}\.backup")
UNFINISHED = ".leaguenight-unfinished-"
RESTORES = 5
UPLOAD_SECONDS = 24 * 3600
# More than any real backup that is small enough to upload unpacks to.
MOST_UNPACKED_UPLOAD = 500_000_000


class KeptBackup(NamedTuple):
    made_at: datetime  # From its name, in the league's time zone.
    kind: str
    path: Path


def folder() -> Path:
    return Path(settings.DATA_DIR) / "backups"


def lock() -> FileLock:
    """Held from before a daily backup reads the league until its file is in place."""
    return FileLock(Path(settings.DATA_DIR) / "backups.lock")


def clock() -> datetime:
    return timezone.localtime().replace(microsecond=0)


def _is_ours(path: Path) -> bool:
    with suppress(OSError):  # Another worker may have just removed it.
        is_plain = path.is_file() and not path.is_symlink() and path.stat().st_size > 0
        return is_plain and archive.may_replace(path)
    return False


def parse_name(path: Path) -> KeptBackup | None:
    with suppress(ValueError):  # No such date.
        if parts := KEPT.fullmatch(path.name):
            zone = timezone.get_current_timezone()
            made_at = datetime.strptime(parts[2], MOMENT).replace(tzinfo=zone)
            return KeptBackup(made_at, parts[1], path)
    return None


def kept(kind: str = "") -> list[KeptBackup]:
    """The newest first."""
    found = filter(None, map(parse_name, folder().glob(f"{kind}*.backup")))
    return sorted((one for one in found if _is_ours(one.path)), reverse=True)


def find(name: str) -> Path | None:
    """A kept backup, or an upload that waits."""
    path = folder() / name
    is_our_name = KEPT.fullmatch(name) or UPLOADED.fullmatch(name)
    return path if is_our_name and _is_ours(path) else None


def clear_interrupted(beside: Path) -> None:
    """A draft is made under its lock, which the system frees however its process ends."""
    for draft in list(beside.glob(f"{UNFINISHED}*/backup")):
        with suppress(OSError):  # It is still running, or is another user's.
            with FileLock(draft.with_name("lock"), blocking=False):
                draft.unlink()
            shutil.rmtree(draft.parent)


@contextmanager
def atomic_write(path: Path) -> Iterator[IO[bytes]]:
    """Moved into place once whole, so that a failure leaves what was there as it was."""
    clear_interrupted(path.parent)
    with (
        tempfile.TemporaryDirectory(prefix=UNFINISHED, dir=path.parent) as folder,
        FileLock(Path(folder) / "lock"),
    ):
        draft = Path(folder) / "backup"
        draft.touch(mode=0o600)
        with draft.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)


def create(kind: str) -> Path:
    folder().mkdir(mode=0o700, parents=True, exist_ok=True)
    moment = clock()
    while (path := folder() / f"{kind}-{moment:{MOMENT}}.backup").exists():
        moment += timedelta(seconds=1)
    with atomic_write(path) as file:
        archive.write(file)
    return path


def prune_restores(sparing: Path) -> None:
    """`sparing` was just taken, though a wrong clock may call it old."""
    others = [one for one in kept(BEFORE_RESTORE) if one.path != sparing]
    for one in others[RESTORES - 1 :]:
        one.path.unlink(missing_ok=True)


def _require_small(file: IO[bytes]) -> None:
    """Skipping through it is far quicker than reading its rows."""
    with archive.refusing_damage():
        archive.read_head(file)
        file.seek(0)
        with gzip.open(file) as packed:
            is_large = packed.seek(MOST_UNPACKED_UPLOAD + 1) > MOST_UNPACKED_UPLOAD
    if is_large:
        message = _(
            "The backup unpacks to more than the limit of %(size)s MB. "
            "Restore it with the command “leaguenight restore”."
        )
        raise Refused(message % {"size": MOST_UNPACKED_UPLOAD // 10**6})


def store_upload(file: IO[bytes]) -> Path:
    """Keeps a whole upload for its preview. It is named by its hash, so a repeat adds no file."""
    _require_small(file)
    file.seek(0)
    archive.contents_of(file)
    file.seek(0)
    path = folder() / f"uploaded-{hashlib.sha256(file.read()).hexdigest()[:32]}.backup"
    file.seek(0)
    try:
        folder().mkdir(mode=0o700, parents=True, exist_ok=True)
        with atomic_write(path) as draft:
            shutil.copyfileobj(file, draft)
    except OSError as error:
        message = _("The server cannot store the file. Check that its disk is not full.")
        raise Refused(message) from error
    return path


def _uploads() -> list[Path]:
    return [path for path in folder().glob("uploaded-*.backup") if find(path.name)]


def clear_old_uploads() -> None:
    for path in _uploads():
        with suppress(OSError):  # Another worker was first.
            if time.time() - path.stat().st_mtime > UPLOAD_SECONDS:
                path.unlink()


def _everything() -> list[Path]:
    return [*(one.path for one in kept()), *_uploads(), *upgrade.copies()]


def count_all() -> int:
    """How many files `replace_all` would delete."""
    return len(_everything())


def replace_all() -> Path:
    """Leaves one new backup in place of all that are kept, as after anonymizing.

    Call it once the write has committed. Nothing is deleted until the new one has been read back.
    """
    try:
        with lock():  # A daily backup that is being written may hold the league as it was.
            old, new = _everything(), create(DAILY)
        with new.open("rb") as file:
            archive.contents_of(file)
    except (OSError, Refused) as error:
        message = _(
            "The kept backups were not replaced, because a new one could not be made. "
            "Check that the server's disk is writable and not full."
        )
        raise Refused(message) from error
    for path in old:
        with suppress(OSError):  # Windows deletes no file that is open.
            upgrade.remove_with_logs(path)
    if left := [path.name for path in old if path.exists()]:
        message = _(
            "A new backup was made, but these could not be deleted from %(folder)s: %(files)s."
        )
        raise Refused(message % {"folder": folder(), "files": names.listed(left)})
    return new
