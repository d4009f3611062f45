"""Players check in from their own phones, and watch /play/ while a result a second comes in.

The TV and the organizer's page are open all the while.
"""

import asyncio
import html
import math
import os
import re
import time
from functools import partial
from itertools import chain, count, starmap, takewhile
from pathlib import Path
from random import Random
from urllib.parse import urlencode

from leaguenight.play.views.page import PART
from tests.bench import releases
from tests.bench.crowd import LOST, Crowd, Phone, Timed, failures, p95
from tests.bench.measure import HISTORY, compare, show
from tests.bench.night import SECONDS, memory, none_fails
from tests.bench.room import BOARD, DESK, Room, hidden_fields
from tests.processes.harness import League

ROOM = 1000
LAST_RELEASES_POLL = 4  # Seconds.


def open_the_night():
    from league.models import Season
    from leaguenight.play.actions.codes import open_night

    return open_night(Season.objects.get(slug="club"), by="The benchmark").code


def let_in(code, names):
    """Checks them in, without any page. Gives their phones' secrets."""
    from league.models import writing
    from leaguenight.play.actions import phones

    secrets = [f"secret-{turn}" for turn in range(len(names))]
    with writing():
        for secret, name in zip(secrets, names, strict=True):
            assert phones.join_by_name(phones.let_in(code, secret), name)
    return secrets


class Player(Phone):
    """Notes when its page first shows a call."""

    called_at = None

    def __init__(self, name, pk):
        super().__init__("/play/", listens=True, part=PART)
        self.name, self.pk, self.files = name, pk, set()

    def on_page(self, text):
        if not self.called_at and 'data-call="table' in text:
            self.called_at = time.monotonic()

    async def open(self, path):
        """With its redirects, and the files that this phone has not had yet."""
        page = await self.ask(path)
        if page.status == 302:
            return await self.open(page.headers["location"])
        for file in set(re.findall(r'(?:href|src)="(/static/[^"]*)"', page.text)) - self.files:
            assert (await self.ask(file)).status == 200
            self.files.add(file)
        return page

    async def send(self, path, page, **entered):
        answer = await self.ask(path, hidden_fields(page) | entered, **{"HX-Request": "true"})
        next_page = answer.headers.get("hx-redirect")
        return await self.open(next_page) if next_page else answer

    async def check_in(self, code):
        """Every request from the scan to their own page."""
        page = await self.send("/play/in/", await self.open("/play/in/"), code=code)
        if not self.pk:
            page = await self.send("/play/name/", page, name=self.name)
            if "No, I am new" in page.text:
                page = await self.send("/play/name/", page, name=self.name, new=self.name)
        else:
            if f'name="who" value="{self.pk}"' not in page.text:
                search = f"/play/name/?{urlencode({'q': self.name})}"
                await self.ask(search, **{"HX-Request": "true"})
            page = await self.send("/play/name/", page, who=self.pk)
        assert "You are checked in" in page.text
        self.refresh["If-None-Match"] = html.unescape(re.search('data-live="(.*?)"', page.text)[1])


def everyone(room):
    pages = (room.keeper.ask(f"/api/v1/players?limit=100&offset={n}00") for n in count())
    items = takewhile(bool, (page.json()["items"] for page in pages))
    return [(player["name"], player["id"]) for player in chain.from_iterable(items)]


def coming(room, number):
    """The history's players, with their ids, and then newcomers."""
    return [*everyone(room), *((f"Guest {n}", None) for n in range(number))][:number]


async def arrive(crowd, code, phones, seconds):
    start = time.monotonic()

    async def check_in(turn, phone):
        due, phone.port = start + turn * seconds / len(phones), crowd.port
        await asyncio.sleep(due - time.monotonic())
        try:
            await phone.check_in(code)
        except (*LOST, AssertionError):
            return Timed("check-in", 0, time.monotonic() - due)
        await crowd.join(phone)
        return Timed("check-in", 200, time.monotonic() - due)

    done = await asyncio.gather(*starmap(check_in, enumerate(phones)))
    return done, time.monotonic() - start


def cpu_seconds(server):
    stats = [
        Path(f"/proc/{pid}/stat").read_text() for pid in (server.process.pid, *server.workers())
    ]
    ticks = [sum(map(int, stat.rpartition(")")[2].split()[11:13])) for stat in stats]
    return sum(ticks) / os.sysconf("SC_CLK_TCK")


def while_nothing_changes(server, crowd):
    """The fetches, and the server's share of a core."""
    before, began = cpu_seconds(server), time.monotonic()
    fetches, _ = crowd.watch(SECONDS)
    return fetches, (cpu_seconds(server) - before) / (time.monotonic() - began)


def play(league, number, seconds, *flags):
    """Everyone must be in within `seconds`. Gives the server's share of a core at rest."""
    league.run("import_results", HISTORY, "--season", "club", "--rule", "rating=Club")
    code, server = releases.call(league, open_the_night), league.serve(*flags)
    what = f"{number:,}, {len(server.workers())} worker(s)"
    room = Room(server, server.organizer().cookies)
    phones = list(starmap(Player, Random(0).sample(coming(room, number), number)))
    screens = [
        Phone(f"{BOARD}screen/", listens=True),
        Phone(DESK, room.keeper.cookies, listens=True),
    ]
    with Crowd(server.port, screens) as crowd:
        arrivals, taken = crowd.run(arrive(crowd, code, phones, seconds - 5))
        detail = f"from the scan to their page, p95 {p95(arrivals) * 1000:,.0f} ms"
        show(f"{what}: seconds until all are in", taken, detail, at_most=seconds)
        show(f"{what}: check-ins that fail", failures(arrivals), "", at_most=0)
        if failures(arrivals):  # The room cannot be seated, so nothing more is measured.
            return math.nan
        crowd.settle()
        time.sleep(5)  # For the screens to catch up.
        idle, share = while_nothing_changes(server, crowd)

        # Mixed, since a table of newcomers has nothing at stake, and moves nobody's rank.
        seat = room.seater([pk for _name, pk in Random(1).sample(coming(room, number), number)])
        _, [seated_at] = crowd.watch(5, [seat])
        waits = [(phone.called_at or math.inf) - seated_at for phone in phones]
        show(f"{what}: seconds until all see their call", max(waits), "", at_most=2)
        jobs = [partial(room.report, table) for table in room.open_tables()[:SECONDS]]
        busy, writes = crowd.watch(SECONDS, jobs)
    busy, idle = ([one for one in some if one.what == "/play/"] for some in (busy, idle))
    assert {fetch.status for fetch in idle} == {304}
    compare(f"{what}: p95, times that with no writes", p95(busy), p95(idle), at_most=10)
    none_fails(what, crowd.fetches, writes)
    memory(what, server)
    server.kill()
    return share


def last_release_at_rest(league):
    league.run("import_results", HISTORY, "--season", "club")
    code, server = releases.call(league, open_the_night), league.serve()
    names = [name for name, _pk in coming(Room(server, server.organizer().cookies), ROOM)]
    secrets = releases.call(league, let_in, code, names)
    polling = partial(Phone, "/play/", every=LAST_RELEASES_POLL, part=PART)
    with Crowd(server.port, [polling({"phone": secret}) for secret in secrets]) as crowd:
        return while_nothing_changes(server, crowd)[1]


def run(folder):
    with League(folder / "players") as league:
        play(league, 300, 60, "--workers", 1)
    with releases.both(folder / "room") as (ours, theirs):
        share, last = play(ours, ROOM, 120), last_release_at_rest(theirs)
    detail = f"{share:.1%} of a core beside {last:.1%}"
    show(
        f"CPU while nothing changes: share of {releases.LAST}'s", share / last, detail, at_most=0.2
    )
