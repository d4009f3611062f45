"""Playing a night, for these tests."""

from django.urls import reverse

from league.actions import nights, tables
from league.models import Table
from league.tonight import plan_of
from tests.factories import (
    counting,
    phone_of,
    player,
)
from tests.forms import form_on, send

BY = "olive"


NINE = "Ada Bram Cleo Dario Elif Finn Gita Hugo Ines".split()


PAIRS = [NINE[0:2], NINE[2:4], NINE[4:6], NINE[6:8]]


def seated(table):
    return sorted(seat.player.name for seat in table.seats)


def report(table, result):
    table.refresh_from_db()
    places = {player(name).pk: place for name, place in counting(result).items()}
    tables.report(table, table.played_at, places, table.version, by=BY, may_change_finalists=True)


def play_a_round(season):
    """The first seat's side wins."""
    nights.deal_and_open(season, "swiss", by=BY)
    for row in plan_of(season).in_play:
        table, sides = Table.objects.get(pk=row.pk), row.sides_as_seated
        places = {one: 1 if side is sides[0] else 2 for side in sides for one in side}
        tables.report(table, table.played_at, places, table.version, by=BY)


def in_admin(organizer, table, **changes):
    page = organizer.get(f"/admin/league/table/{table.pk}/change/")
    return send(organizer, form_on(page, "Save"), **changes)


def by_phones(table, reporter, confirmer, **entered):
    phone = phone_of(reporter, table.season)
    form = form_on(phone.get(reverse("play_report_table", args=[table.pk])), "Send")
    for _tap in range(2):
        send(phone, form, **entered)
    other = phone_of(confirmer, table.season)
    form = form_on(other.get("/play/"), "Confirm")
    for _tap in range(2):
        send(other, form)
    return phone
