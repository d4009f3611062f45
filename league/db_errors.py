"""Tells a database that has failed us from a bug of our own, by the driver's error code."""

import sqlite3
import sys

from django.utils.translation import gettext, gettext_noop

FULL = gettext_noop(
    "The server's disk is full. Free some space, then try again. Everything saved so far is safe."
)
READ_ONLY = gettext_noop(
    "The database is read-only. Make its disk and folder writable, then try again. "
    "Everything saved so far is safe."
)
UNWRITABLE = gettext_noop(
    "The database cannot be written. Check that its disk is writable and not full, "
    "then try again. Everything saved so far is safe."
)
BUSY = gettext_noop(
    "The database is busy with a long job, such as an import, so this was not saved. "
    "Wait for it, then try again. Everything saved so far is safe."
)
UNREACHABLE = gettext_noop(
    "The database does not answer. Check that it is running, then try again. "
    "Everything saved so far is safe."
)
DAMAGED_FILE = gettext_noop(
    "The database file is damaged. Move league.sqlite3, with its -wal and -shm files, "
    "out of the data folder, and then restore a backup."
)
DAMAGED_SERVER = gettext_noop("The database is damaged. Restore a backup into a new database.")

SQLITE = {
    sqlite3.SQLITE_FULL: FULL,
    sqlite3.SQLITE_READONLY: READ_ONLY,
    sqlite3.SQLITE_IOERR: UNWRITABLE,
    sqlite3.SQLITE_CANTOPEN: UNWRITABLE,
    sqlite3.SQLITE_PERM: UNWRITABLE,
    sqlite3.SQLITE_BUSY: BUSY,
    sqlite3.SQLITE_PROTOCOL: BUSY,
    sqlite3.SQLITE_CORRUPT: DAMAGED_FILE,
    sqlite3.SQLITE_NOTADB: DAMAGED_FILE,
}
# By SQLSTATE, or by its first two characters for a whole class.
POSTGRESQL = {
    "53100": FULL,  # disk_full
    "25006": READ_ONLY,  # read_only_sql_transaction
    "58": UNWRITABLE,  # System error
    "53": BUSY,  # Insufficient resources
    "55P03": BUSY,  # lock_not_available
    "57014": BUSY,  # query_canceled
    "25P03": UNREACHABLE,  # idle_in_transaction_session_timeout
    "08": UNREACHABLE,  # Connection exception
    "57": UNREACHABLE,  # Operator intervention
    "XX001": DAMAGED_SERVER,  # data_corrupted
    "XX002": DAMAGED_SERVER,  # index_corrupted
}


def _by_code(error: BaseException | None) -> str | None:
    if code := getattr(error, "sqlite_errorcode", None):
        return SQLITE.get(code & 0xFF)  # The higher bits only add detail.
    if state := getattr(error, "sqlstate", None):
        return POSTGRESQL.get(state) or POSTGRESQL.get(state[:2])
    # A server that is not there sends no code. Its driver is optional, and loaded only if in use.
    psycopg = sys.modules.get("psycopg")
    if psycopg and isinstance(error, psycopg.OperationalError):
        return UNREACHABLE
    return None


def _advice(error: Exception) -> str | None:
    """Django raises its own errors from the driver's."""
    return _by_code(error) or _by_code(error.__cause__)


def is_storage_fault(error: Exception) -> bool:
    """Whether the database or its disk has failed us, and not our own code."""
    return _advice(error) is not None


def storage_fault(error: Exception) -> str:
    """What to tell someone whose database failed them. The driver's own text may name hosts."""
    return gettext(_advice(error) or UNREACHABLE)
