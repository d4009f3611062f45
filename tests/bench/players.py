"""300 players check in from their own phones, and watch /play/ while a result a second comes in."""

import os
import re
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from leaguenight.play.views.page import PART, POLL_SECONDS
from tests.bench.crowd import Crowd, Phone, Timed, failures, p95
from tests.bench.measure import HISTORY, compare, show
from tests.bench.night import memory, none_fails
from tests.bench.room import DESK, SEATS, Room, hidden_fields
from tests.processes.harness import GONE, League

PLAYERS, ARRIVING_SECONDS = 300, 50
SECONDS = int(os.environ.get("PHASE_SECONDS", 20))
OPEN_THE_NIGHT = """
from league.models import Season
from leaguenight.play.actions.codes import open_night
print("code", open_night(Season.objects.get(slug="club"), by="The benchmark").code)
"""


class Watching(Phone):
    """Notes when its page first shows a call."""

    called_at = None

    def __init__(self, cookies):
        super().__init__("/play/", cookies)
        self.headers["HX-Trigger"] = PART

    def on_page(self, page):
        if not self.called_at and b'data-call="table' in page:
            self.called_at = time.perf_counter()


def check_in(visitor, code, player, due):
    """Every request from the scan to their own page."""
    time.sleep(max(0, due - time.perf_counter()))
    try:
        visitor.ask("/play/in/", hidden_fields(visitor.ask("/play/in/")) | {"code": code})
        visitor.ask("/play/welcome/"), visitor.ask("/play/")
        visitor.ask("/play/name/", hidden_fields(visitor.ask("/play/name/")) | {"who": player})
        is_in = "You are checked in" in visitor.ask("/play/").text
    except GONE:
        is_in = False
    return Timed("check-in", 200 if is_in else 0, time.perf_counter() - due)


def arrive(server, code, people):
    visitors, start = [server.visitor() for _ in people], time.perf_counter()
    dues = [start + turn * ARRIVING_SECONDS / len(people) for turn in range(len(people))]
    with ThreadPoolExecutor(len(people)) as threads:
        done = list(threads.map(check_in, visitors, [code] * len(people), people, dues))
    detail = f"from the scan to their page, p95 {p95(done) * 1000:,.0f} ms"
    show(f"{len(people)} check in: seconds", time.perf_counter() - start, detail, at_most=60)
    show(f"{len(people)} check in: failures", failures(done), "", at_most=0)
    for visitor, player, timed in zip(visitors, people, done, strict=True):
        if failures([timed]):  # So that the rest of the night has the whole room.
            assert not failures([check_in(visitor, code, player, due=0)])
    return [Watching(visitor.cookies) for visitor in visitors]


def play(folder, workers):
    print(f"  With --workers {workers}")
    with League(folder / f"players-{workers}") as league:
        league.run("import_results", HISTORY, "--season", "club")
        code = re.search(r"code (\w+)", league.run("shell", "-c", OPEN_THE_NIGHT))[1]
        server = league.serve("--workers", workers)
        room = Room(server, server.organizer().cookies)
        people = room.latest_players(PLAYERS)
        assert len(people) == PLAYERS
        phones = arrive(server, code, people)

        tables = PLAYERS // SEATS
        layout = ";".join(",".join(map(str, people[n::tables])) for n in range(tables))
        form = hidden_fields(room.keeper.ask(f"{DESK}seating/"))
        form |= {"layout": layout, "dealt": "", "confirm": ""}

        def seat():
            assert room.keeper.ask(f"{DESK}seating/", form).status == 302
            return time.perf_counter()

        with Crowd(server.port, phones, POLL_SECONDS) as crowd:
            idle, _ = crowd.watch(SECONDS)
            calls, [seated_at] = crowd.watch(4 * POLL_SECONDS, [seat])
            waits = [(phone.called_at or float("inf")) - seated_at for phone in phones]
            jobs = [partial(room.report, table) for table in room.open_tables()[:SECONDS]]
            polls, writes = crowd.watch(SECONDS, jobs)
        assert {poll.status for poll in idle} == {304}
        show("A call to every phone: seconds until the last shows it", max(waits), "", at_most=5)
        compare("/play/: polls' p95, times that with no writes", p95(polls), p95(idle), at_most=10)
        none_fails("/play/", [*calls, *polls], writes)
        memory("/play/", server)


def run(folder):
    for workers in (1, 2):
        play(folder, workers)
