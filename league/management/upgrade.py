"""Brings the database up to this release, keeping a copy of a SQLite one first."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.utils import timezone

from league import ledger
from league.models import Season, writing

ADVISORY_LOCK = 0x1EA60E


def _is_behind() -> bool:
    executor = MigrationExecutor(connection)
    return bool(executor.migration_plan(executor.loader.graph.leaf_nodes()))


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


def _copy_sqlite() -> Path:
    folder = Path(settings.DATA_DIR) / "backups"
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    path = folder / f"before-upgrade-{timezone.localtime():%Y%m%d-%H%M%S}.sqlite3"
    path.touch(mode=0o600)
    # A plain copy would miss whatever is still in the write-ahead log.
    with closing(sqlite3.connect(path)) as copy:
        connection.connection.backup(copy)
    return path


def upgrade_database() -> Path | None:
    """Gives the copy's path, if one was made."""
    if not _is_behind():
        return None
    with _alone():
        if not _is_behind():
            return None
        has_data = connection.vendor == "sqlite" and connection.introspection.table_names()
        copy = _copy_sqlite() if has_data else None
        call_command("migrate", verbosity=0)
        return copy


def complete_ledgers(**signal: Any) -> None:
    """Release 1 stored no ranks. A migration cannot replay a season, so this follows them all."""
    if _is_behind():
        return
    for season in Season.objects.filter(standings__isnull=False, evenings=None).distinct():
        with writing():
            ledger.touch(season.pk)
