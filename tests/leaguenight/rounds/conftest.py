import pytest

from tests.factories import SeasonFactory
from tests.leaguenight.rounds.playing import PODS


@pytest.fixture
def pods(db):
    return SeasonFactory(slug="spring", **PODS)


@pytest.fixture
def fours(db):
    return SeasonFactory(slug="spring", **PODS | {"min_seats": 4})


@pytest.fixture
def pairs(db):
    return SeasonFactory(slug="spring", **PODS | {"min_seats": 4, "side_size": 2})
