from tests.needs import long_run
from tests.processes.finals_night import FinalsNight, killed_imports

pytestmark = long_run


def test_eight_writers_on_two_servers_lose_and_double_nothing(league):
    night = FinalsNight(league, [league.serve(), league.serve()])
    assert night.play(tables=400) == 400


def test_a_killed_server_starts_again_with_every_acknowledged_result(league):
    assert FinalsNight(league, [league.serve("--workers", 2)]).play(tables=16, kills=2) >= 16


def test_a_killed_import_is_there_whole_or_not_at_all(league):
    assert killed_imports(league, kills=3) < 3
