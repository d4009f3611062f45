"""A scorekeeper's night on a real server: every write goes through its form."""

import html
import re
import time
from functools import partial
from itertools import count

from tests.bench.crowd import Phone, Timed
from tests.processes.harness import GONE, Visitor

BOARD, DESK, API = "/seasons/club/", "/organize/seasons/club/", "/api/v1/seasons/club/"
HTMX = {"HX-Request": "true"}
SEATS, FORM_PATIENCE = 4, 20


def hidden_fields(page):
    """Of an answer, from a `Visitor` or a `Phone`."""
    tags = re.findall(r'<input[^>]*type="hidden"[^>]*>', page.text)
    inputs = [dict(re.findall(r'(\w+)="([^"]*)"', tag)) for tag in tags]
    return {field["name"]: html.unescape(field.get("value", "")) for field in inputs}


class Room:
    def __init__(self, server, cookies):
        self.keeper = Visitor(server.port, cookies)

    def latest_players(self, wanted):
        """Those who have played most lately, as the ones who would come."""
        found = {}
        for offset in count(0, 100):
            tables = self.keeper.ask(f"{API}tables?limit=100&offset={offset}").json()["items"]
            found |= {seat["player_id"]: None for table in tables for seat in table["results"]}
            if len(found) >= wanted or not tables:
                break
        return list(found)[:wanted]

    def open_tables(self):
        tables = self.keeper.ask(f"{API}tables?limit=100").json()["items"]
        return [table for table in tables if table["status"] == "open"]

    def seater(self, people):
        """A job that seats them in this order, and says when that was saved."""
        tables = [people[start : start + SEATS] for start in range(0, len(people), SEATS)]
        layout = ";".join(",".join(map(str, table)) for table in tables)
        form = hidden_fields(self.keeper.ask(f"{DESK}seating/"))
        form |= {"layout": layout, "dealt": "", "confirm": ""}

        def seat():
            assert self.keeper.ask(f"{DESK}seating/", form).status == 302
            return time.monotonic()

        return seat

    def seat(self, writes):
        """Seats a round, and gives that many jobs: a check-in and a result in turn."""
        tables = (writes + 1) // 2
        people = self.latest_players((SEATS + 1) * tables)
        playing, late = people[: SEATS * tables], people[SEATS * tables :]
        for player in playing:
            assert self.tap(player, "here").status == 200
        for player in late:
            assert self.tap(player, "away").status == 200
        self.seater(playing)()
        jobs = []
        for player, table in zip(late, self.open_tables(), strict=True):
            jobs += [partial(self.report, table), partial(self.tap, player, "here")]
        return jobs[:writes]

    def phones(self, number, bracket, listen):
        """A quarter each on the leaderboard, tonight, a bracket and their own page.

        That last is not a live page, so its phones load it at every poll.
        """
        night = self.keeper.ask(f"{API}tables?limit=1").json()["items"][0]["night"]
        own = [f"{BOARD}players/{player}/" for player in self.latest_players(number // 4)]
        assert len(own) == number // 4
        shared = [BOARD, f"{BOARD}nights/{night}/", bracket] * len(own)
        return [*map(Phone, own), *(Phone(path, listens=listen) for path in shared)]

    def _save(self, what, path, form, saved, **headers):
        """Anything but the status `saved`, in the time that a form waits, is a failure."""
        began = time.perf_counter()
        try:
            status = self.keeper.ask(path, form, **headers).status
        except GONE:
            status = 0
        seconds = time.perf_counter() - began
        return Timed(what, status if status == saved and seconds < FORM_PATIENCE else 0, seconds)

    def tap(self, player, button):
        path = f"{DESK}check-in/"
        form = hidden_fields(self.keeper.ask(path)) | {button: player}
        form.pop("name", None)
        return self._save("check-in", path, form, 200, **HTMX)

    def filled_in(self, table):
        path = f"{DESK}tables/{table['id']}/"
        form = hidden_fields(self.keeper.ask(path)) | {"played_at": table["played_at"]}
        seats = enumerate(table["results"], 1)
        return path, form | {f"place-{seat['player_id']}": place for place, seat in seats}

    def preview(self, path, form):
        fields = {name: value for name, value in form.items() if name != "token"}
        return self.keeper.ask(path, fields | {"preview": 1}, **HTMX)

    def report(self, table):
        """As a phone does: the form, its preview, the save, and the page that it leads to."""
        path, form = self.filled_in(table)
        self.preview(path, form)
        timed = self._save("result", path, form, 302)
        self.keeper.ask(DESK)
        return timed
