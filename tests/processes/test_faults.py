import resource
import sys

import pytest

from tests import needs
from tests.needs import long_run
from tests.processes.finals_night import FinalsNight
from tests.processes.harness import League

pytestmark = long_run

CHECK_IN = "/organize/seasons/club/check-in/"


def newcomer(night):
    return night.organizer.ask(CHECK_IN, {"name": "Newcomer"})


def test_a_disk_that_takes_no_more_gives_a_message_and_loses_nothing(on_sqlite):
    if sys.platform != "linux":
        needs.missing("Linux, to limit another process's files")
    night = FinalsNight(on_sqlite, [server := on_sqlite.serve("--workers", 1)])
    night.enter(night.organizer)
    [worker] = server.workers()
    resource.prlimit(worker, resource.RLIMIT_FSIZE, (40_000, resource.RLIM_INFINITY))
    answer = newcomer(night)
    assert (answer.status, "not full" in answer.text) == (503, True)
    assert "Database fault" in server.log.read_text()
    resource.prlimit(worker, resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY,) * 2)
    assert night.play(tables=9) == 9


def test_a_read_only_database_says_so_and_can_still_be_read(on_postgres, postgres):
    night = FinalsNight(on_postgres, [server := on_postgres.serve()])
    server.kill()
    name = on_postgres.environment["DATABASE_URL"].rpartition("/")[2]
    postgres.sql(f"ALTER DATABASE {name} SET default_transaction_read_only = on")
    server.start()
    answer = newcomer(night)
    assert (answer.status, "The database is read-only" in answer.text) == (503, True)
    assert server.visitor().ask("/seasons/club/").status == 200
    assert "read-only" in on_postgres.refusal("verify", "--repair")


def test_a_database_that_has_gone_away_is_named_and_then_found_again(on_postgres, postgres):
    night = FinalsNight(on_postgres, [server := on_postgres.serve()])
    night.enter(night.organizer)
    postgres.stop()
    try:
        for answer in [
            newcomer(night),
            server.visitor().ask("/"),
            server.visitor().ask("/healthz"),
        ]:
            assert (answer.status, "does not answer" in answer.text) == (503, True)
        assert "does not answer" in on_postgres.refusal("standings", "club")
    finally:
        postgres.start()
    assert night.play(tables=9) == 9


@pytest.mark.unmigrated
def test_a_damaged_database_file_says_what_to_do(on_sqlite):
    on_sqlite.folder.mkdir()
    (on_sqlite.folder / "league.sqlite3").write_bytes(b"garbage" * 1000)
    assert "restore a backup" in on_sqlite.refusal("verify")


@pytest.mark.parametrize(
    ("setting", "cause"),
    [
        ({"LEAGUENIGHT_TIME_ZONE": "Mars/Olympus"}, "a time zone such as"),
        ({"LEAGUENIGHT_URL": "https://[x"}, "must look like"),
        ({"DATABASE_URL": "mysql://league"}, "must start with postgresql://"),
        ({"LEAGUENIGHT_DATA_DIR": f"{__file__}/data"}, "Cannot write in"),
    ],
)
def test_a_bad_setting_gets_a_plain_message(tmp_path, setting, cause):
    assert cause in League(tmp_path / "data", **setting).refusal("verify")
