"""A real night: hundreds of phones watch while a check-in or a result comes in each second.

The league has its own name and look, and posts everything to a chat that never answers.
"""

import os
import re
import sqlite3
import statistics
import time
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing
from uuid import uuid4

from django.test import Client
from django.utils import timezone

from league.actions import tables
from league.web import cache
from tests.bench.crowd import Crowd, failures, p95
from tests.bench.measure import BY, HISTORY, compare, imported, show
from tests.bench.room import SEATS, Room
from tests.bench.serving import peak_megabytes
from tests.processes.harness import League, Visitor
from tests.stand_in import StandIn

SECONDS = int(os.environ.get("PHASE_SECONDS", 20))
PLAYOFF, HUGE = "/brackets/cup/", "/brackets/huge/"


def none_fails(what, polls, writes):
    detail = f"{len(polls):,} fetches, p95 {p95(polls) * 1000:,.1f} ms; "
    detail += f"{len(writes)} writes, p95 {p95(writes) * 1000:,.1f} ms"
    show(f"{what}: failures", failures([*polls, *writes]), detail, at_most=0)


def memory(what, server):
    peak = max(map(peak_megabytes, server.workers()))
    show(f"{what}: a worker's peak memory, in MB", peak, "", at_most=150)


def preview_beside_a_writer(league, room):
    path, form = room.filled_in(room.open_tables()[0])
    usual = room.preview(path, form)
    assert "+" in usual.text, usual.text
    [file] = league.folder.glob("*.sqlite3")
    with ThreadPoolExecutor() as threads, closing(sqlite3.connect(file)) as writer:
        writer.execute("BEGIN IMMEDIATE")
        asked = threads.submit(room.preview, path, form)
        is_answered = asked in wait([asked], timeout=3).done and asked.result().text == usual.text
    detail = "while another process holds it for 3 s"
    show("Previews that wait for the write lock", int(not is_answered), detail, at_most=0)


def set_up_the_club(league, chat):
    """Each time with a new address, so that a killed server's claim does not keep the chat idle."""
    address = f"{chat.address}/{uuid4()}"
    script = f"from tests.factories import *; named_league(); connected_chat({address!r})"
    league.run("shell", "--command", script)


def chat_hangs(server, cookies, chat):
    """Without this, a chat that was never tried would pass."""
    page = Visitor(server.port, cookies).ask("/organize/chat/?progress").text
    [waiting] = re.findall(r"(\d+) messages are waiting", page)
    detail = f"{waiting} messages still wait"
    show("Tries at the chat that hangs", len(chat.heard), detail, at_least=1)


def usual_night(league, server, room, what, listen):
    jobs = room.seat(SECONDS)
    preview_beside_a_writer(league, room)
    with Crowd(server.port, room.phones(300, PLAYOFF, listen)) as crowd:
        idle, _ = crowd.watch(SECONDS / 2)
        polls, writes = crowd.watch(SECONDS, jobs)
    assert {poll.status for poll in idle} == {304}
    compare(f"{what}: p95, times that with no writes", p95(polls), p95(idle), at_most=10)
    compare(f"{what}: writes' p95, times that floor", p95(writes), p95(idle), at_most=30)
    none_fails(what, polls, writes)
    memory(what, server)


def busy(server, room, phones, bracket):
    jobs = room.seat(SECONDS)
    with Crowd(server.port, room.phones(phones, bracket, listen=True)) as crowd:
        return crowd.watch(SECONDS, jobs)


def big_night(server, room):
    none_fails("1,000 phones", *busy(server, room, 1000, PLAYOFF))
    memory("1,000 phones", server)


def huge_bracket(server, room):
    polls, writes = busy(server, room, 300, HUGE)
    none_fails("With a bracket of 4,096", polls, writes)
    redrawn = sum(poll.what == HUGE and poll.status != 304 for poll in polls)
    show("Its fetches that were not a 304", redrawn, "", at_most=0)


class Drawing:
    """Times one season's pages in this process, with its median player at the newest table."""

    def __init__(self, file):
        self.season = imported(file.read_bytes())
        self.client = Client(headers={"Host": "localhost"})
        lines = self.season.standings.order_by("tables", "player")
        players = list(lines.values_list("player", flat=True))
        seated = players[len(players) // 2 :][:SEATS]
        self.places = {player: place for place, player in enumerate(seated, 1)}
        board = self.season.get_absolute_url()
        self.paths = {"Leaderboard": board, "Median player": f"{board}players/{seated[0]}/"}

    def _seconds(self, page):
        began = time.perf_counter()
        assert self.client.get(self.paths[page]).status_code == 200
        return time.perf_counter() - began

    def after_a_result(self, page):
        self._seconds(page)
        table = tables.enter(self.season, timezone.now(), self.places, uuid4(), by=BY)
        seconds = self._seconds(page)
        table.delete()
        return seconds

    def with_nothing_kept(self, page):
        cache.clear()
        return self._seconds(page)


def drawing():
    seasons = Drawing(HISTORY), Drawing(HISTORY.with_name("club_2024.csv"))
    for page in seasons[0].paths:
        for how in (Drawing.after_a_result, Drawing.with_nothing_kept):
            turns = [[how(season, page) for season in seasons] for _ in range(9)]
            medians = map(statistics.median, zip(*turns, strict=True))
            compare(f"{page} {how.__name__.replace('_', ' ')}: times 2024's", *medians, at_most=3)


def run(folder):
    drawing()
    (guests := folder / "guests.txt").write_text("\n".join(f"G{n}" for n in range(4096)))
    with StandIn(hangs=True) as chat, League(folder / "night") as league:
        league.run("import_results", HISTORY, "--season", "club")
        league.run("create_bracket", "cup", "--season", "club", "--top", 64)
        league.run("create_bracket", "huge", "--entrants", guests)
        set_up_the_club(league, chat)

        server = league.serve("--workers", 1)
        cookies = server.organizer().cookies
        usual_night(league, server, Room(server, cookies), "300, one worker", listen=True)
        usual_night(league, server, Room(server, cookies), "300 that poll", listen=False)
        chat_hangs(server, cookies, chat)
        for night, flags in [(big_night, []), (huge_bracket, ["--workers", 1])]:
            server.kill()
            set_up_the_club(league, chat)
            server = league.serve(*flags)
            night(server, Room(server, cookies))
