"""The league needs neither brackets nor the project's other apps."""

import subprocess
import sys

NO_PAGE = {"change_seats": "405", "run_clock": "405", "cancel_adjustment": "302"}
WITH_PLAYERS = (
    "leaderboard season_embed export night player tables table edit_table players".split()
)


def test_its_pages_render_and_its_actions_work_with_no_other_app_installed():
    run = subprocess.run(
        [sys.executable, "-m", "tests.league.alone"], capture_output=True, text=True
    )
    assert run.returncode == 0, run.stderr
    *pages, imported = (line.split() for line in run.stdout.splitlines())
    assert {name: status for name, status, _ in pages if status != "200"} == NO_PAGE
    assert set(WITH_PLAYERS) <= {name for name, _, names_ada in pages if names_ada == "True"}
    assert imported == ["imported"]
