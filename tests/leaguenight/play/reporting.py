"""Reporting from a player's phone, for these tests."""

from django.urls import reverse

from league.actions import tables
from league.models import Season, Table
from tests.factories import (
    BracketFactory,
    counting,
    player,
)
from tests.forms import form_on, send
from tests.helpers import HTMX, words

FOUR = "Ada Bram Cleo Dario"


DESK = "/organize/seasons/spring/"


BY = "A test"


def choose(season, reporting, **settings):
    Season.objects.update(reporting=reporting, **settings)
    season.refresh_from_db()


def filled(phone, table, order=FOUR):
    form = form_on(phone.get(reverse("play_report_table", args=[table.pk])), "Send")
    form.enter({f"place-{player(name).pk}": place for name, place in counting(order).items()})
    return form


def report(phone, table, order=FOUR):
    return words(send(phone, filled(phone, table, order)))


def tap(client, button, page="/play/"):
    return words(send(client, form_on(client.get(page), button)))


def order_at(table):
    table = Table.objects.get(pk=table.pk)
    return " ".join(seat.player.name for seat in table.seats) if table.counts else None


def settle(table):
    places = {seat.player_id: place for place, seat in enumerate(reversed(table.seats), 1)}
    tables.report(table, table.played_at, places, table.version, by=BY)


def reseat(table):
    seat = table.results.get(player=player("Dario"))
    seat.player = player("Elif")
    seat.save()


def bracket_of_four(**settings):
    """Of the league's players. Other names would be guests, who have no phone."""
    return BracketFactory(entrants=[player(name).name for name in FOUR.split()], **settings)


def match_form(phone, bracket, button):
    return form_on(phone.get(reverse("play_report_match", args=[bracket.pk, 1])), button)


def has_news(client, page, happening):
    shown = client.get(page, headers=HTMX)["ETag"]
    happening()
    return client.get(page, headers=HTMX | {"If-None-Match": shown}).status_code == 200
