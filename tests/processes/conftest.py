"""Each test's league begins as a copy of a migrated database, unless it is marked `unmigrated`."""

import shutil

import pytest

from tests.needs import long_run
from tests.processes.harness import League
from tests.processes.postgres import Postgres


@pytest.fixture(scope="session")
def postgres():
    with Postgres() as server:
        yield server


@pytest.fixture(scope="session")
def migrated_sqlite(tmp_path_factory):
    league = League(tmp_path_factory.mktemp("migrated"))
    league.run("verify")  # Any command migrates.
    return league.folder / "league.sqlite3"


@pytest.fixture(scope="session")
def migrated_postgres(tmp_path_factory, postgres):
    url = postgres.new_database()
    League(tmp_path_factory.mktemp("migrated"), DATABASE_URL=url).run("verify")
    return url.rpartition("/")[2]


@pytest.fixture
def on_sqlite(request, tmp_path):
    with League(tmp_path / "sqlite") as league:
        if not request.node.get_closest_marker("unmigrated"):
            league.folder.mkdir(mode=0o700)
            shutil.copy(request.getfixturevalue("migrated_sqlite"), league.folder)
        yield league


@pytest.fixture
def on_postgres(request, tmp_path, postgres):
    if request.node.get_closest_marker("unmigrated"):
        url = postgres.new_database()
    else:
        url = postgres.new_database(template=request.getfixturevalue("migrated_postgres"))
    with League(tmp_path / "postgres", DATABASE_URL=url) as league:
        yield league
    # Or a test that restarts PostgreSQL would wait while it syncs every earlier test's files.
    postgres.sql(f"DROP DATABASE {url.rpartition('/')[2]} WITH (FORCE)")


@pytest.fixture(params=["sqlite", pytest.param("postgres", marks=long_run)])
def league(request):
    return request.getfixturevalue(f"on_{request.param}")
