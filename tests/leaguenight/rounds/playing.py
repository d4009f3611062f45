"""Checking in, seating and finishing a round, for these tests."""

from uuid import uuid4

from league.actions import nights, partners, tables
from league.models import Player, Result
from league.rules import presets
from league.tonight import plan_of
from tests.factories import player

AT, BY = "/organize/seasons/spring/", "A test"
PODS = presets.BY_KEY["pods"].settings


def come(season, names, state="here"):
    """`names` may be how many."""
    names = [f"P{number}" for number in range(names)] if isinstance(names, int) else names
    for name in names:
        nights.check_in(season, player(name), state, by=BY)


def together(season, *sides):
    for side in sides:
        partners.check_in_together(season, [player(name) for name in side], by=BY)


def seat(season, method="swiss"):
    nights.deal_and_open(season, method, by=BY)
    season.refresh_from_db()
    return plan_of(season)


def finish(season):
    """The first seat's side wins at each table."""
    for table in season.tables.filter(status="open"):
        places = {s.player_id: 1 if 1 in (s.seat, s.side) else 2 for s in table.seats}
        tables.report(table, table.played_at, places, table.version, by=BY)


def byes():
    held = Result.objects.filter(table__is_bye=True, table__status="finished")
    return sorted(held.values_list("player", flat=True))


def name(pk):
    return Player.objects.get(pk=pk).name


def sides(season):
    return {
        frozenset(s.player.name for s in side) for t in plan_of(season).in_play for side in t.sides
    }


def post(program, address, body, key=None):
    headers = {"Idempotency-Key": key or str(uuid4())}
    return program.post(f"/api/v1/seasons/{address}", body, "application/json", headers=headers)
