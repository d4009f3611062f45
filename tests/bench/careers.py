"""A career in a league of 20 seasons beside one in a league of one, and a room that reads careers.

Each season is the real year 2024 with a playoff of 16, so every player has played in all of them.
"""

import statistics
import time
from uuid import uuid4

from django.db import transaction
from django.test import Client
from django.utils import timezone

from brackets.actions import making, results
from brackets.models import Bracket
from league.actions import tables
from league.ledger import standings
from league.models import Season
from league.web import cache
from tests.bench.crowd import Crowd, Phone
from tests.bench.measure import BY, HISTORY, compare, imported
from tests.bench.night import SECONDS, none_fails
from tests.bench.room import SEATS, Room
from tests.processes.harness import League

YEAR = HISTORY.with_name("club_2024.csv")
SEASONS, PLAYOFF_SIZE, RUNS, PHONES = 20, 16, 15, 300


def add_a_season():
    season = imported(YEAR.read_bytes())
    playoff = Bracket(name="Playoff", slug=f"playoff-{season.slug}", season=season)
    top = [line.name for line in standings.leaderboard(season)[:PLAYOFF_SIZE]]
    making.create(playoff, top, by=BY)
    while waiting := playoff.tournament().open:
        for pairing in waiting:
            results.report(playoff, pairing.number, pairing.players[0].id, by=BY)
    return season


def seconds_to_draw(path):
    began = time.perf_counter()
    assert Client(headers={"Host": "localhost"}).get(path).status_code == 200
    return time.perf_counter() - began


def after_a_result(season, seated, path):
    seconds_to_draw(path)
    places = {player: place for place, player in enumerate(seated, 1)}
    table = tables.enter(season, timezone.now(), places, uuid4(), by=BY)
    seconds = seconds_to_draw(path)
    table.delete()
    return seconds


def with_nothing_kept(season, seated, path):
    cache.clear()
    return seconds_to_draw(path)


def timings(season):
    by_tables = list(
        season.standings.order_by("-tables", "player").values_list("player", flat=True)
    )
    found = {}
    for who, index in [("Median player", len(by_tables) // 2), ("Busiest player", 0)]:
        seated = by_tables[index:][:SEATS]
        for how in (after_a_result, with_nothing_kept):
            taken = [how(season, seated, f"/players/{seated[0]}/") for _ in range(RUNS)]
            found[f"{who} {how.__name__.replace('_', ' ')}"] = statistics.median(taken)
    return found


@transaction.atomic
def drawing():
    """Leaves the benchmark's database as it was. What other parts have put there is hidden."""
    Season.objects.update(is_public=False)
    Bracket.objects.update(is_public=False)
    first = add_a_season()
    of_one = timings(first)
    for _ in range(SEASONS - 1):
        add_a_season()
    for what, seconds in timings(first).items():
        compare(f"{what}: 20 seasons, times one", seconds, of_one[what], at_most=3)
    transaction.set_rollback(True)


def a_room_of_readers(folder):
    """Career pages do not poll. These phones load theirs every 5 seconds all the same."""
    with League(folder / "careers") as league:
        league.run("import_results", HISTORY, "--season", "club")
        league.run("create_bracket", "cup", "--season", "club", "--top", 64)
        server = league.serve()
        room = Room(server, server.organizer().cookies)
        jobs = room.seat(SECONDS)
        phones = [Phone(f"/players/{player}/") for player in room.latest_players(PHONES)]
        with Crowd(server.port, phones) as crowd:
            none_fails(f"{len(phones)} phones on careers", *crowd.watch(SECONDS, jobs))


def run(folder):
    drawing()
    a_room_of_readers(folder)
