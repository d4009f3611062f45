import pytest

from tests.needs import IN_CI
from tests.processes.finals_night import FinalsNight, killed_imports

# In full these take two minutes, so outside CI the night is shorter and only SQLite is crashed.
TABLES = 400 if IN_CI else 40
crashed = pytest.mark.parametrize("league", ["sqlite", *["postgres"] * IN_CI], indirect=True)


def test_eight_writers_on_two_servers_lose_and_double_nothing(league):
    night = FinalsNight(league, [league.serve(), league.serve()])
    assert night.play(TABLES) == TABLES


@crashed
def test_a_killed_server_starts_again_with_every_acknowledged_result(league):
    assert FinalsNight(league, [league.serve("--workers", 2)]).play(tables=16, kills=2) >= 16


@crashed
def test_a_killed_import_is_there_whole_or_not_at_all(league):
    assert killed_imports(league, kills=3) < 3
