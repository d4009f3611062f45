"""An upgrade that is killed, and what an earlier release's interrupted restore left behind."""

import signal
import sqlite3
from contextlib import closing

import pytest

from league.management import upgrade
from tests.needs import long_run
from tests.processes.test_released import connect, put_released_database

pytestmark = [long_run, pytest.mark.unmigrated]

KILLED_UPGRADE = """
import os, signal
from league import ledger
from league.management import upgrade

def kill(*args, **kwargs):
    os.kill(os.getpid(), signal.SIGKILL)

{before} = kill
upgrade.upgrade_database()
"""


def dump(path):
    with closing(sqlite3.connect(path)) as database:
        return list(database.iterdump())


def migrations(league):
    with connect(league) as database:
        return database.execute("SELECT count(*) FROM django_migrations").fetchone()


def kill_an_upgrade(league, before):
    process = league.start("shell", "--no-imports", "-c", KILLED_UPGRADE.format(before=before))
    _, errors = process.communicate(timeout=120)
    assert process.returncode == -signal.SIGKILL, errors


def test_a_killed_upgrade_changes_nothing(league):
    put_released_database(league)
    released = migrations(league)
    kill_an_upgrade(league, before="ledger.touch")  # After the last migration.
    assert migrations(league) == released
    assert "spring: correct" in league.run("verify")


def test_the_copy_is_the_true_earlier_database_and_old_ones_are_thinned(on_sqlite):
    put_released_database(on_sqlite)
    released = dump(on_sqlite.folder / "league.sqlite3")
    (folder := on_sqlite.folder / "backups").mkdir()
    earlier = [folder / f"before-upgrade-{year}0101-120000.sqlite3" for year in range(2020, 2024)]
    for path in [*earlier, mine := folder / "before-upgrade-mine.sqlite3"]:
        path.touch()
    kill_an_upgrade(on_sqlite, before="upgrade.call_command")
    kill_an_upgrade(on_sqlite, before="ledger.touch")

    _, said = on_sqlite.start("verify").communicate(timeout=120)
    [copy] = set(folder.iterdir()) - {mine, *earlier}
    assert f"Its earlier self is in {copy}." in said
    assert set(folder.iterdir()) == {mine, copy, *earlier[1 - upgrade.COPIES :]}
    assert dump(copy) == released


def test_verify_mends_lowered_sequences(on_postgres, saved):
    sheet = saved("Date,1,2,3,4\n2026-02-02,Ada,Bram,Cleo,Dario\n")
    on_postgres.run("import_results", sheet, "--season", "spring")
    with connect(on_postgres) as database:
        database.execute("SELECT setval(oid, 1, false) FROM pg_class WHERE relkind = 'S'")
    process = on_postgres.start("verify")
    assert "saving fails. Use verify --repair." in process.communicate(timeout=120)[1]
    on_postgres.run("verify", "--repair")
    on_postgres.run("import_results", sheet, "--season", "autumn")
    assert on_postgres.run("verify").count("correct") == 2
