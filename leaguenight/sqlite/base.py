"""Django's SQLite backend, but no checkpoint ever overlaps another connection's commit.

A checkpoint copies the write-ahead log into the database. Before SQLite 3.51.3, one that another
connection's commit overtakes can count pages as copied that never were: the WAL-reset bug.

SQLite's automatic checkpoints run outside its write lock, so they are turned off. Its FULL, RESTART
and TRUNCATE modes would not do either, as they go on without that lock when it is busy. The
checkpoint of a closing connection is safe: it runs only while no other connection is open.
"""

import sqlite3
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

from django.db.backends.sqlite3 import base

# About where SQLite would have checkpointed.
LONGEST_LOG_BYTES = 4_000_000


class DatabaseWrapper(base.DatabaseWrapper):
    def get_new_connection(self, conn_params: dict[str, Any]) -> Any:
        connection = super().get_new_connection(conn_params)
        connection.execute("PRAGMA wal_autocheckpoint = 0")
        # The log's file is cut back as it starts over, so its size says when the next one is due.
        connection.execute(f"PRAGMA journal_size_limit = {LONGEST_LOG_BYTES}")
        # As SQLite has it, with links followed. The log is beside it.
        [(_number, _name, self.file)] = connection.execute("PRAGMA database_list")
        return connection

    def commit(self) -> None:
        super().commit()
        # The commit stands, whatever happens here. The next one tries again.
        with suppress(OSError, sqlite3.Error):
            if self.connection and Path(f"{self.file}-wal").stat().st_size > LONGEST_LOG_BYTES:
                self._checkpoint()

    def _checkpoint(self) -> None:
        """A connection cannot checkpoint inside its own transaction, so a second holds the lock."""
        with closing(sqlite3.connect(self.file, timeout=0)) as lock:
            lock.execute("BEGIN IMMEDIATE")
            self.connection.execute("PRAGMA wal_checkpoint(PASSIVE)").fetchall()
