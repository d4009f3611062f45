import sqlite3
from contextlib import closing

import psycopg
import pytest
from django.core.management import CommandError
from django.db import DatabaseError, connection, transaction

from league import db_errors
from league.db_errors import storage_fault
from league.ledger import standings
from tests.helpers import command, words


def sqlite_error(path, *statements):
    with closing(sqlite3.connect(path, timeout=0)) as database:
        *first, last = statements
        for statement in first:
            database.execute(statement)
        with pytest.raises(sqlite3.Error) as caught:
            database.execute(last)
    return caught.value


def fill_the_disk():
    return sqlite_error(":memory:", "PRAGMA max_page_count = 1", "CREATE TABLE notes (text)")


@pytest.mark.parametrize("column", ["full_name", "is_locked", "readonly", "malformed"])
def test_a_missing_column_is_our_bug_whatever_it_is_called(column):
    assert not db_errors.is_storage_fault(sqlite_error(":memory:", f"SELECT {column}"))


def test_sqlite_faults_are_known_by_their_codes(tmp_path):
    create = "CREATE TABLE notes (text)"
    (tmp_path / "damaged").write_bytes(b"garbage" * 1000)
    with closing(sqlite3.connect(tmp_path / "held")) as holder:
        holder.execute("BEGIN EXCLUSIVE")
        busy = sqlite_error(tmp_path / "held", create)
    for error, cause in [
        (fill_the_disk(), "disk is full"),
        (sqlite_error(":memory:", "PRAGMA query_only = on", create), "is read-only"),
        (sqlite_error(":memory:", f"ATTACH '{tmp_path}/no/such' AS other"), "cannot be written"),
        (sqlite_error(tmp_path / "damaged", create), "file is damaged"),
        (busy, "is busy"),
    ]:
        assert db_errors.is_storage_fault(error)
        assert cause in storage_fault(error)


@pytest.mark.parametrize(
    ("kind", "cause"),
    [
        (psycopg.errors.DiskFull, "disk is full"),
        (psycopg.errors.ReadOnlySqlTransaction, "is read-only"),
        (psycopg.errors.IoError, "cannot be written"),
        (psycopg.errors.LockNotAvailable, "is busy"),
        (psycopg.errors.AdminShutdown, "does not answer"),
        (psycopg.errors.ConnectionTimeout, "does not answer"),
        (psycopg.errors.DataCorrupted, "into a new database"),
    ],
)
def test_postgresql_faults_are_known_by_their_codes_in_any_language(kind, cause):
    error = kind("Ein Fehler")
    assert db_errors.is_storage_fault(error)
    assert cause in db_errors.storage_fault(error)


@pytest.mark.parametrize(
    "name", ["UndefinedColumn", "InFailedSqlTransaction", "StatementTooComplex", "UniqueViolation"]
)
def test_what_our_own_query_did_to_postgresql_is_no_fault(name):
    assert not db_errors.is_storage_fault(getattr(psycopg.errors, name)("full"))


def test_our_bug_is_a_500_with_a_logged_traceback(client, season, monkeypatch, caplog):
    def leaderboard(*args):
        connection.cursor().execute("SELECT full_name FROM league_player")

    monkeypatch.setattr(standings, "leaderboard", leaderboard)
    with pytest.raises(DatabaseError, match="full_name"), transaction.atomic():
        command("standings", "spring")
    client.raise_request_exception = False
    answer = client.get("/seasons/spring/")
    assert answer.status_code == 500
    assert "disk" not in words(answer)
    assert "Traceback" in caplog.text
    assert "full_name" in caplog.text


@pytest.mark.django_db(transaction=True)
def test_a_real_fault_is_explained_and_logged(client, season, monkeypatch, caplog):
    def leaderboard(*args):
        raise fill_the_disk()

    monkeypatch.setattr(standings, "leaderboard", leaderboard)
    answer = client.get("/seasons/spring/")
    assert answer.status_code == 503
    assert "disk is full" in words(answer)
    assert "database or disk is full" in caplog.text
    with pytest.raises(CommandError, match="Free some space"):
        command("standings", "spring")
