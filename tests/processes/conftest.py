import pytest

from tests.processes.harness import League
from tests.processes.postgres import Postgres


@pytest.fixture(scope="session")
def postgres():
    with Postgres() as server:
        yield server


@pytest.fixture
def on_sqlite(tmp_path):
    with League(tmp_path / "sqlite") as league:
        yield league


@pytest.fixture
def on_postgres(tmp_path, postgres):
    with League(tmp_path / "postgres", DATABASE_URL=postgres.new_database()) as league:
        yield league


@pytest.fixture(params=["sqlite", "postgres"])
def league(request):
    return request.getfixturevalue(f"on_{request.param}")
