"""Pages after a result, saving a table and seating a room, beside the last release."""

from django.db import connection
from django.test.utils import CaptureQueriesContext

from league.actions import field, nights
from league.models import writing
from tests.bench import releases
from tests.bench.measure import BY, HISTORY, compare, show
from tests.bench.publish import bring
from tests.factories import SeasonFactory, player

TARGETS = {
    "leaderboard": ("The history's leaderboard, after a result", 4),
    "night": ("A night of 75 tables, after a result", 4),
    "form": ("Saving a table through its form", 2),
    "action": ("Saving a table in Python", 2),
}


def works(what):
    """The first call adds a night of 75 tables to the history."""
    from functools import partial
    from random import Random
    from uuid import uuid4

    from django.contrib.auth.models import User
    from django.test import Client
    from django.utils import timezone

    from league.actions import tables
    from league.models import Season, night_of, writing

    season, dice, now = Season.objects.get(), Random(1), timezone.now()
    players = list(season.standings.order_by("player").values_list("player", flat=True))
    visitor, organizer = (Client(headers={"Host": "localhost"}) for _ in range(2))
    user, _is_new = User.objects.get_or_create(username="olive", is_superuser=True)
    organizer.force_login(user, "django.contrib.auth.backends.ModelBackend")

    def enter(four, moment):
        tables.enter(season, moment, dict(zip(four, range(1, 5), strict=True)), uuid4(), by="A bot")

    def send(four):
        form = {f"place-{player}": place for place, player in enumerate(four, 1)}
        sent = organizer.post("/organize/seasons/club/tables/new/", form | {"token": uuid4()})
        assert sent.status_code == 302

    def get(address):
        assert visitor.get(address).status_code == 200

    tonight = season.tables.filter(night=night_of(now))
    if not tonight.exists():
        with writing():
            for first in range(0, 300, 4):
                enter(players[first : first + 4], now)
    pages = {"leaderboard": "/seasons/club/", "night": f"/seasons/club/nights/{night_of(now)}/"}
    while what in pages:
        table = tonight.first()
        places = {seat.player_id: place for place, seat in enumerate(table.seats[::-1], 1)}
        tables.report(table, table.played_at, places, table.version, by="A bot")
        yield partial(get, pages[what])
    while True:
        four = dice.sample(players, 4)
        yield partial(send, four) if what == "form" else partial(enter, four, timezone.now())


def seating_queries(size, as_one_field):
    season = SeasonFactory(max_seats=1024)
    people = [player(f"Seated {number}") for number in range(size)]
    with writing():
        for person in people:
            nights.check_in(season, person, "here", by=BY)
    ids = [person.pk for person in people]
    with CaptureQueriesContext(connection) as made:
        if as_one_field:
            field.draw(season, ids, by=BY)
        else:
            nights.open_round(season, [ids[n : n + 4] for n in range(0, size, 4)], by=BY)
    return len(made)


def run(folder):
    with releases.both(folder / "drawing") as leagues:
        for league in leagues:
            bring(league, HISTORY.read_bytes())
        for what, (title, target) in TARGETS.items():
            compare(title, *releases.seconds_in(leagues, works, what, runs=21), at_least=target)
    for title, size, as_one_field in [("Seating", 500, False), ("A field of", 1000, True)]:
        many, few = seating_queries(size, as_one_field), seating_queries(8, as_one_field)
        show(f"{title} {size}: times the queries for 8", many / few, f"{many}, {few}", at_most=1)
