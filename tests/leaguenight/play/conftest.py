import pytest

from tests.factories import (
    open_table,
    phone_of,
)
from tests.leaguenight.play.reporting import (
    FOUR,
    choose,
)


@pytest.fixture
def table(season):
    choose(season, "confirmed")
    return open_table(season, FOUR.split())


@pytest.fixture
def phones(table):
    return [phone_of(name, table.season) for name in FOUR.split()]
