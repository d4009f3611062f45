"""Scorekeepers who enter and correct tables and report a bracket, while spectators poll."""

import subprocess
import threading
import time
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import suppress
from datetime import date, datetime, timedelta
from decimal import Decimal
from itertools import count
from random import Random
from uuid import uuid4

from tests.processes.harness import GONE, RULES, Visitor

WRITERS, READERS, ENTRANTS, PLAYERS = 8, 2, 8, 24
ROOM, API = "/organize/seasons/club/", "/api/v1/seasons/club/"


def made_up_results(tables, players=PLAYERS):
    dice, lines = Random(tables), ["table,played_at,player,place"]
    for table in range(tables):
        moment = datetime.fromisoformat("2000-01-01") + timedelta(hours=6 * table)
        seated = dice.sample(range(players), 4)
        lines += [f"{table},{moment},P{p},{place}" for place, p in enumerate(seated, 1)]
    return "\n".join(lines)


class FinalsNight:
    def __init__(self, league, servers):
        self.league, self.servers = league, servers
        self.organizer = servers[0].organizer()
        self.acknowledged, self.winners = {}, {}
        self.numbers = count()
        self.crashing, self.over = threading.Event(), threading.Event()
        everyone = "\n".join(f"P{number}" for number in range(PLAYERS))
        season = {"name": "Club", "others": everyone, "is_public": "on"} | RULES
        assert self.organizer.ask("/organize/new-season/", season).status == 302
        guests = "\n".join(f"G{number}" for number in range(ENTRANTS))
        bracket = {"name": "Cup", "format": "no-reset", "entrants": guests, "confirm": ""}
        assert self.organizer.ask("/organize/new-bracket/", bracket).status == 302
        self.players = [p["id"] for p in self.organizer.ask("/api/v1/players").json()["items"]]

    def ask(self, visitor, path, form=None):
        """Tries again while the server is away, as a person would."""
        while True:
            may_fail = self.crashing.is_set()
            try:
                answer = visitor.ask(path, form)
            except GONE:
                if not may_fail:
                    raise
                time.sleep(0.1)
            else:
                assert answer.status == (200 if form is None else 302), (path, answer.text)
                return answer

    def enter(self, visitor, number=None):
        number = next(self.numbers) if number is None else number
        dice, night = Random(number), date(2020, 1, 1) + timedelta(days=number // 2)
        played_at, order = f"{night}T{19 + number % 2}:00", dice.sample(self.players, 4)

        def save(path, **form):
            places = {f"place-{player}": place for place, player in enumerate(order, 1)}
            self.ask(visitor, path, form | places | {"played_at": played_at, "token": uuid4()})
            self.acknowledged[played_at] = list(order)

        save(f"{ROOM}tables/new/")
        tonight = self.ask(visitor, f"{API}tables?night={night}").json()["items"]
        [table] = [table for table in tonight if table["played_at"].startswith(played_at)]
        path = f"{ROOM}tables/{table['id']}/"
        order.reverse()
        save(path, version=self.ask(visitor, path).field("version"))

    def report(self, visitor, writer):
        """Reports this writer's share of the open matches. Says whether any were left to play."""
        if len(self.winners) == 2 * ENTRANTS - 2:
            return False
        for match in self.ask(visitor, "/api/v1/brackets/cup/matches?state=open").json()["items"]:
            if match["number"] % WRITERS == writer:
                path, winner = (
                    f"/organize/brackets/cup/matches/{match['number']}/",
                    match["entrant_ids"][1],
                )
                version = self.ask(visitor, path).field("version")
                self.ask(visitor, path, {"winner": winner, "version": version})
                self.winners[match["number"]] = winner
        return True

    def write(self, writer, tables):
        visitor = Visitor(self.servers[writer % len(self.servers)].port, self.organizer.cookies)
        while (number := next(self.numbers)) < tables or self.crashing.is_set():
            self.enter(visitor, number)
            self.report(visitor, writer)
        while self.report(visitor, writer) and not self.over.is_set():
            time.sleep(0.1)

    def read(self, reader):
        visitor = self.servers[reader % len(self.servers)].visitor()
        while not self.over.wait(0.2):
            lines = self.ask(visitor, f"{API}standings").json()["items"]
            assert sum(Decimal(line["points"]) for line in lines) == 0
            assert sum(line["tables"] for line in lines) == 4 * sum(line["wins"] for line in lines)
            for table in self.ask(visitor, f"{API}tables?limit=8").json()["items"]:
                assert [seat["place"] for seat in table["results"]] == [1, 2, 3, 4]
                assert sum(Decimal(seat["change"]) for seat in table["results"]) == 0
            self.ask(visitor, "/brackets/cup/")

    def crash(self, kills):
        dice = Random(kills)
        try:
            for _ in range(kills):
                time.sleep(dice.uniform(0.2, 1))
                server = dice.choice(self.servers)
                server.kill(workers_too=dice.random() < 0.7)
                server.start()
            self.entered_between_crashes = len(self.acknowledged)
        finally:
            self.crashing.clear()

    def play(self, tables, kills=0):
        """Gives how many tables were entered, once it has checked them all."""
        if kills:
            self.crashing.set()
        with ThreadPoolExecutor(WRITERS + READERS + 1) as room:
            readers = [room.submit(self.read, reader) for reader in range(READERS)]
            others = [room.submit(self.write, writer, tables) for writer in range(WRITERS)]
            try:
                for task in as_completed([room.submit(self.crash, kills), *others]):
                    task.result()
            finally:
                self.over.set()
            for task in readers:
                task.result()
        self.check()
        return len(self.acknowledged)

    def check(self):
        stored, ask = [], self.organizer.ask
        while page := ask(f"{API}tables?limit=500&offset={len(stored)}").json()["items"]:
            stored += [(t["played_at"][:16], [s["player_id"] for s in t["results"]]) for t in page]
        assert sorted(stored) == sorted(self.acknowledged.items())
        matches = ask("/api/v1/brackets/cup/matches?state=reported").json()["items"]
        assert {match["number"]: match["winner_id"] for match in matches} == self.winners
        assert ask("/api/v1/brackets/cup").json()["champion"]
        assert self.league.run("verify") == "club: correct\n"


def killed_imports(league, kills, tables=3000):
    """Kills imports at random moments. Gives how many had finished, and so were there whole."""
    (path := league.folder.with_name("results.csv")).write_text(made_up_results(tables))
    visitor, dice, whole = league.serve().visitor(), Random(kills), 0

    def start(slug):
        process = league.start("import_results", path, "--season", slug, stdout=subprocess.DEVNULL)
        process.stderr.readline()  # It has read the file, and is about to write.
        return process

    process, began = start("first"), time.monotonic()
    process.communicate()
    usual, expected = (
        time.monotonic() - began,
        visitor.ask("/api/v1/seasons/first/standings").json(),
    )
    finished = []
    for number in range(kills):
        process = start(f"try-{number}")
        with suppress(subprocess.TimeoutExpired):
            process.wait(dice.uniform(0, usual))
        process.kill()
        process.communicate()
        finished.append(process.returncode == 0)
    # PostgreSQL finishes a commit that a killed process has begun. A write waits for that.
    said = league.run("verify", "--repair")
    for number, must_be_there in enumerate(finished):
        answer = visitor.ask(f"/api/v1/seasons/try-{number}/standings")
        if answer.status != 404 or must_be_there:
            assert answer.json() == expected
            whole += 1
    assert said.count(": correct") == len(said.splitlines()) == whole + 1
    return whole
