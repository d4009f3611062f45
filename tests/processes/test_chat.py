import os
import signal
import time

import pytest

from leaguenight.chat.apprise_process import DEADLINE_SECONDS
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


A_TABLE = """
from tests.factories import SeasonFactory
from tests.leaguenight.chat.test_news import enter
enter(SeasonFactory())
"""


class SlowToAnswer(list):
    def append(self, payload):
        super().append(payload)
        time.sleep(1.5)


def playing(league, service, topics):
    server = league.serve(preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_DFL))
    chat = {"address": service.address, "topics": topics}
    assert server.organizer().ask(PAGE, chat).status == 302
    league.run("shell", "--no-imports", "-c", A_TABLE)
    return server


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGHUP], ids=["Ctrl+C", "closed terminal"])
def test_a_stop_finishes_the_post_that_is_under_way_and_adds_the_recap(league, stop):
    with StandIn() as service:
        service.heard = SlowToAnswer()
        server = playing(league, service, ["results", "recap"])
        phone = server.visitor().connect()  # It keeps its connection open.
        phone.request("GET", "/")
        phone.getresponse().read()
        service.wait_until(lambda: service.heard)
        os.killpg(server.process.pid, stop)
        assert server.process.wait(60) == 0
        phone.close()
        league.run("chores", "--once")
    result, recap = service.posts
    assert ("results" in result, "Table winners: Ada" in recap) == (True, True)
    assert "Traceback" not in server.log.read_text()


def test_a_service_that_never_answers_does_not_hold_up_a_stop(on_sqlite):
    with StandIn(hangs=True) as service:
        service.drips = True
        server = playing(on_sqlite, service, "recap")
        server.process.terminate()
        assert server.process.wait(DEADLINE_SECONDS - 10) == 0
    assert len(service.heard) == 1
    assert "recap could not be posted" in server.log.read_text()
