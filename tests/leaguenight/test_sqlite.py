"""What keeps the WAL-reset bug away: a checkpoint only ever runs under the write lock."""

import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest
from django.db.utils import ConnectionHandler

from leaguenight import environment
from leaguenight.sqlite.base import LONGEST_LOG_BYTES

ANOTHER_WRITER = """import sqlite3, sys
sqlite3.connect(sys.argv[1], timeout=0).execute("BEGIN IMMEDIATE")"""


@pytest.fixture
def file(tmp_path):
    return tmp_path / "league.sqlite3"


@pytest.fixture(params=["by default", "by address"])
def database(request, file, monkeypatch, django_db_blocker):
    monkeypatch.delenv("DATABASE_URL", raising=False)
    if request.param == "by address":
        file.touch()
        (link := file.with_name("link")).symlink_to(file)
        monkeypatch.setenv("DATABASE_URL", f"sqlite:///{link}")
    database = ConnectionHandler({"default": environment.database(file.parent)})["default"]
    with django_db_blocker.unblock(), closing(database):
        database.cursor().execute("CREATE TABLE notes (text)")
        yield database


def write(database, size):
    database.cursor().execute("BEGIN IMMEDIATE")
    database.cursor().execute("INSERT INTO notes VALUES (zeroblob(%s))", [size])
    database.commit()


def before_checkpoint(database, action):
    database.connection.set_trace_callback(lambda sql: "wal_checkpoint" in sql and action())


def test_no_other_process_can_commit_during_a_checkpoint(database, file):
    def try_to_write():
        words = [sys.executable, "-c", ANOTHER_WRITER, file]
        tries.append(subprocess.run(words, capture_output=True, text=True).stderr)

    tries = []
    before_checkpoint(database, try_to_write)
    write(database, 100)
    assert tries == []
    write(database, LONGEST_LOG_BYTES)
    assert file.stat().st_size > LONGEST_LOG_BYTES
    try_to_write()
    assert ["database is locked" in errors for errors in tries] == [True, False]


def test_a_checkpoint_gives_way_to_a_writer_and_sqlite_makes_none_itself(database, file):
    database.cursor().execute("INSERT INTO notes VALUES (zeroblob(%s))", [2 * LONGEST_LOG_BYTES])
    with closing(sqlite3.connect(file)) as other:
        other.execute("BEGIN IMMEDIATE")
        database.commit()
    assert file.stat().st_size < LONGEST_LOG_BYTES
    write(database, 100)
    assert file.stat().st_size > 2 * LONGEST_LOG_BYTES


def test_the_log_stays_short_and_few_commits_pay_for_that(database, file):
    checkpoints = []
    before_checkpoint(database, lambda: checkpoints.append(True))
    for _ in range(30):
        write(database, LONGEST_LOG_BYTES // 10)
        assert file.with_name("league.sqlite3-wal").stat().st_size < 1.2 * LONGEST_LOG_BYTES
    assert len(checkpoints) == 3
