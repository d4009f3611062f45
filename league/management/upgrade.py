"""Brings the database up to this release, all or nothing, after a copy of a SQLite one."""

import pkgutil
import re
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any

from django.apps import apps
from django.conf import settings
from django.core.management import call_command
from django.core.management.commands import migrate
from django.db import connection, transaction
from django.db.migrations.recorder import MigrationRecorder
from django.utils import timezone

from league import ledger
from league.models import NightRanks, Season, writing

ADVISORY_LOCK = 0x1EA60E
COPIES = 3
DRAFT = "before-upgrade-unfinished"
COPY = re.compile(rf"before-upgrade-[0-9]{{8}}-[0-9]{{6}}\.sqlite3|{DRAFT}")


def _migrations() -> Iterator[tuple[str, str]]:
    """Each one's app and name. Django would import them all to say so."""
    for app in apps.get_app_configs():
        for module in pkgutil.iter_modules([Path(app.path) / "migrations"]):
            yield app.label, module.name


def _is_behind() -> bool:
    applied = MigrationRecorder(connection).applied_migrations()
    return any(migration not in applied for migration in _migrations())


@contextmanager
def _alone() -> Iterator[None]:
    """Two servers or commands may start at once. Either lock goes when its process does."""
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("SET lock_timeout = '10min'")
            cursor.execute("SELECT pg_advisory_lock(%s)", [ADVISORY_LOCK])
            cursor.execute("RESET lock_timeout")
            yield
            cursor.execute("SELECT pg_advisory_unlock(%s)", [ADVISORY_LOCK])
    else:
        path = f"{connection.settings_dict['NAME']}.upgrade-lock"
        with closing(sqlite3.connect(path, timeout=600)) as lock:
            lock.execute("BEGIN EXCLUSIVE")
            yield


class _Migrate(migrate.Command):
    def migration_progress_callback(self, action: str, *args: Any, **kwargs: Any) -> None:
        # PostgreSQL alters no table whose rows still have checks waiting for a commit.
        if action == "apply_success" and connection.vendor == "postgresql":
            connection.check_constraints()


def _folder() -> Path:
    return Path(settings.DATA_DIR) / "backups"


def copies() -> list[Path]:
    """Those made before upgrades, the newest first. One may be of an upgrade that was killed."""
    found = (path for path in _folder().glob("before-upgrade-*") if COPY.fullmatch(path.name))
    return sorted(found, reverse=True)


def remove_with_logs(path: Path) -> None:
    """SQLite keeps some of a database's rows beside it, while it is open and after a kill."""
    for ending in ("-journal", "-wal", "-shm", ""):
        Path(f"{path}{ending}").unlink(missing_ok=True)


def _copy_sqlite() -> Path:
    _folder().mkdir(mode=0o700, parents=True, exist_ok=True)
    remove_with_logs(path := _folder() / DRAFT)
    path.touch(mode=0o600)
    # A plain copy would miss whatever is still in the write-ahead log.
    with closing(sqlite3.connect(path)) as copy:
        connection.connection.backup(copy)
    return path


def _thin_copies(sparing: Path) -> None:
    """`sparing` was just made, though a wrong clock may call it old."""
    for path in [path for path in copies() if path != sparing][COPIES - 1 :]:
        with suppress(OSError):  # It is upgraded, whatever else happens.
            remove_with_logs(path)


def upgrade_database() -> Path | None:
    """Gives the copy's path, if one was made."""
    if not _is_behind():
        return None
    with _alone():
        if not _is_behind():
            return None
        has_data = connection.vendor == "sqlite" and connection.introspection.table_names()
        copy = _copy_sqlite() if has_data else None
        # One transaction, so that a kill leaves the earlier release's database as it was.
        # SQLite migrates with its foreign keys off, which cannot be set inside one.
        with connection.constraint_checks_disabled(), transaction.atomic():
            call_command(_Migrate(), verbosity=0)
            if copy:  # Only now, so that failed tries do not pile up.
                name = f"before-upgrade-{timezone.localtime():%Y%m%d-%H%M%S}.sqlite3"
                copy = copy.replace(copy.with_name(name))
        if copy:
            _thin_copies(sparing=copy)
        return copy


def complete_ledgers(**signal: Any) -> None:
    """Earlier releases stored no totals by night, and a migration cannot replay a season."""
    if _is_behind():
        return
    complete = NightRanks.objects.exclude(totals=b"").values("season")
    for season in (
        Season.objects.filter(standings__isnull=False).exclude(pk__in=complete).distinct()
    ):
        with writing():
            ledger.touch(season.pk)
