"""The league that the writes change, and what they share."""

from datetime import datetime, time, timedelta

from django.utils import timezone

from brackets.actions import making
from brackets.actions.making import top_of
from brackets.models import Bracket
from league.actions import seasons
from league.errors import Refused
from league.models import Player, Season, Table
from league.models.moments import this_night
from tests.conftest import signed_in
from tests.factories import (
    AdjustmentFactory,
    BracketFactory,
    OrganizerFactory,
    SeasonFactory,
    TableFactory,
    player,
)
from tests.forms import form_on, send

BY = "A test"
WRITES = []
AUTUMN = {
    "slug": "autumn",
    "system": "own",
    "place_points": "5,2,0,-2",
    "formula": "knockouts + min(all_rebuys, 1)",
    "best_results": 1,
}


def write(function):
    WRITES.append(function)
    return function


def at(nights_ago, clock):
    day = this_night() - timedelta(days=nights_ago)
    return datetime.combine(day, clock, timezone.get_default_timezone())


class Club:
    """Two seasons that share three players, a playoff and a free bracket.

    Autumn has its own points, and only each player's best result counts there.
    """

    def __init__(self, dice, clock):
        self.dice, self.clock = dice, clock
        self.account = OrganizerFactory()
        spring = SeasonFactory(slug="spring", playoff_size=4, rating="Club")
        autumn = SeasonFactory(**AUTUMN)
        for season, nights_ago, places in [
            (spring, 14, "Ada Bram Cleo Dario"),
            (spring, 7, "Elif Ada=Bram Femi"),
            (spring, 0, "Cleo Femi Dario Elif"),
            (autumn, 7, "Gus Cleo Bram Ada"),
        ]:
            TableFactory(season=season, played_at=at(nights_ago, time(19)), places=places)
        AdjustmentFactory(season=spring, player=player("Femi"), played_at=at(7, time(21)))
        playoff = Bracket(name="Playoff", slug="playoff", season=spring)
        playoff.qualifiers = [line.player_id for line in seasons.qualifiers(spring, 4)]
        making.create(playoff, top_of(spring, 4), by=BY)
        BracketFactory(slug="free", entrants=["Gus", "Ada", "A guest"], single=True)

    def any(self, rows):
        if not (rows := list(rows.order_by("pk") if hasattr(rows, "order_by") else rows)):
            raise Refused("There is none.")
        return self.dice.choice(rows)

    def season(self):
        return self.any(Season.objects.filter(is_closed=False))

    def table(self):
        return self.any(Table.objects.filter(status="finished", is_final=False))

    def player(self, not_at=None):
        seated = not_at.results.values("player") if not_at else []
        return self.any(Player.offered().exclude(pk__in=seated))

    def bracket(self):
        return self.any(Bracket.objects.all())

    def places(self, ids=None):
        ids = ids or self.dice.sample(list(Player.offered().values_list("pk", flat=True)), 4)
        return {pk: place for place, pk in enumerate(self.dice.sample(ids, len(ids)), 1)}

    def moment(self):
        """In a round that exists, between two, at midnight, or after it."""
        clock = self.any([time(19), time(19), time(20), time(0), time(0, 30)])
        return at(self.any([0, 0, 6, 7, 13, 14, 20]), clock)

    def name(self):
        return f"{self.any(['Aa', 'Mo', 'Zy'])}{self.dice.randrange(10**6)}"

    def press(self, address, *buttons, **entered):
        client = signed_in(self.account)
        page = client.get(address)
        for button in buttons:
            page = send(client, form_on(page, button), **entered)
        if not page.redirect_chain:
            raise Refused(f"{address} did not save.")


def saved(row, **fields):
    row.refresh_from_db()
    for name, value in fields.items():
        setattr(row, name, value)
    row.save()


def room(season):
    return f"/organize/seasons/{season.slug}/"


def in_admin(row, page="change"):
    return f"/admin/{row._meta.app_label}/{row._meta.model_name}/{row.pk}/{page}/"


def seated_at(table):
    return [seat.player_id for seat in table.seats]
