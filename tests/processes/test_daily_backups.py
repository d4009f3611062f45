import signal
import time

from tests.needs import long_run
from tests.processes.harness import League

pytestmark = long_run


def test_two_workers_keep_one_backup_and_the_evening_is_kept_as_they_stop(
    on_sqlite, saved, tmp_path
):
    def bring(season):
        sheet = saved(f"Date,1,2,3,4\n2026-02-02,Ada,Bram,Cleo,{season}\n")
        on_sqlite.run("import_results", sheet, "--season", season)

    def kept():
        return sorted(on_sqlite.folder.glob("backups/daily-*"))

    on_sqlite.shorten_waits()
    bring("spring")
    server, deadline = on_sqlite.serve("--workers", 2), time.monotonic() + 90
    while not kept():
        assert time.monotonic() < deadline, server.log.read_text()
        time.sleep(0.1)
    bring("autumn")
    assert len({path.name[:14] for path in kept()}) == len(kept()) > 0  # One a day.
    server.process.send_signal(signal.SIGTERM)
    assert server.process.wait(60) == 0

    with League(tmp_path / "elsewhere") as elsewhere:
        elsewhere.run("restore", kept()[-1])
        assert "Ada" in elsewhere.run("standings", "autumn")
