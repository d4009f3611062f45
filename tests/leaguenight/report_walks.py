"""The forms of players' reports, for walks.py."""

from django.urls import reverse

from brackets.models import Bracket
from league.models import Field, Season, Table
from leaguenight.play.actions import reports
from tests.factories import drawn_field, phone_of, player
from tests.leaguenight.routes import AWKWARD_NAMES, with_reports
from tests.leaguenight.walk import Walk


def dario():
    return phone_of("Dario", Season.objects.get())


def darios_table():
    return reverse("play_report_table", args=[Table.objects.get(status="open").pk])


def darios_match():
    return reverse("play_report_match", args=[Bracket.objects.latest("id").pk, 1])


def finishing(*order):
    people = list(zip(AWKWARD_NAMES, order, strict=True))
    return lambda: {f"place-{player(name).pk}": place for name, place in people}


def in_a_trusted_field():
    Season.objects.update(reporting="trusted")
    Field.objects.update(is_abandoned=True)
    drawn_field(Season.objects.get(), AWKWARD_NAMES)


def told_why():
    phone, table = dario(), Table.objects.get(status="open")
    phone.post(darios_table(), finishing(1, 2, 3, 4)())
    reports.discard(f"table-{table.pk}", by="A test")
    return phone


# A player's later word takes the place of their earlier one, so a second tab is not stale.
DARIOS = {"first": with_reports, "adds": True, "phone": dario}
REPORTING = [
    Walk(
        "play_report_table",
        ["Send"],
        finishing(1, 2, 3, 4),
        finishing(4, 3, 2, 1),
        page=darios_table,
        **DARIOS,
    ),
    Walk("play_report_match", ["2–0"], page=darios_match, **DARIOS),
    Walk("play_respond", ["Confirm"], page="play", **DARIOS),
    Walk("play_dismiss", ["OK"], page="play", **DARIOS | {"phone": told_why}),
    Walk("play_out", ["I am out"], page="play", first=in_a_trusted_field, phone=dario),
    Walk("decide_report", ["Approve"], other={"discard": ""}, page="tonight", first=with_reports),
    Walk("night_reporting", ["Save"], {"reporting": "trusted"}, {"reporting": "approved"}),
]
