import pytest

from tests.leaguenight import routes


@pytest.fixture
def urls(db):
    return routes.addresses()
