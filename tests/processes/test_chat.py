import time

from leaguenight.chat.sending import PACE_SECONDS
from tests.needs import long_run
from tests.stand_in import SECRET, StandIn

pytestmark = long_run

PAGE = "/organize/chat/"


def test_results_outlast_a_restart_and_two_workers_post_each_once(league, tmp_path):
    (guests := tmp_path / "guests.txt").write_text("\n".join(f"G{n}" for n in range(1, 9)))
    league.run("create_bracket", "cup", "--entrants", guests)
    with StandIn() as service:
        server = league.serve()
        organizer = server.organizer()
        assert organizer.ask(PAGE, {"address": service.address, "topics": "results"}).status == 302
        server.kill()
        league.run("report_match", "cup", 1, "--winner", "G1")

        server = league.serve("--workers", 2)
        league.run("report_match", "cup", 2, "--winner", "G4")
        service.wait_until(lambda: "G4 beat" in "".join(service.posts))
        time.sleep(PACE_SECONDS + 1)  # A second sender's turn would have come.

    posted = "".join(service.posts)
    assert (posted.count("G1 beat G8"), posted.count("G4 beat G5")) == (1, 1)
    assert SECRET not in server.log.read_text()
    assert "Traceback" not in server.log.read_text()
