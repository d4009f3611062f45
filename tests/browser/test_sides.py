"""Entering sides and byes by tapping, on the organizer's phone and on the players'."""

from contextlib import contextmanager

import pytest
from django.urls import reverse
from playwright.sync_api import expect

from league.models import Table
from leaguenight.play.actions import codes
from tests.factories import ByeFactory, SeasonFactory, TableFactory, open_table, player
from tests.helpers import totals

FOUR = ["Ada", "Bram", "Cleo", "Dario"]
NINE = [*FOUR, "Elif", "Finn", "Greta", "Hugo", "Inês"]


@pytest.fixture
def season(transactional_db):
    for name in [*FOUR, "Elif"]:
        player(name)
    return SeasonFactory(system="own", place_points="3, 1", side_size=2, bye_points=2)


def open_form(phone, season, table=None):
    url = reverse("edit_table", args=[season.slug, table.pk]) if table else None
    phone.page.goto(url or reverse("new_table", args=[season.slug]))


def tap(phone, *names):
    for name in names:
        phone.page.locator(f"[data-name={name}] .tap").tap()


def saved(phone):
    expect(phone.page.locator("[name=previewed]")).to_be_attached()
    phone.send("Save")
    return Table.objects.last().in_short()


def test_one_tap_enters_a_seated_side(phone, season):
    table = open_table(season, FOUR)
    table.results.update(side=1)
    table.results.filter(player__name__in=["Bram", "Dario"]).update(side=2)
    open_form(phone, season, table)
    expect(phone.page.locator("[data-seats] .tap:visible")).to_have_text(
        ["Ada & Cleo", "Bram & Dario"]
    )
    tap(phone, "Bram")
    assert saved(phone) == "1. Bram & Dario, 2. Ada & Cleo"


def test_a_new_tables_partners_are_tapped_in_turn_and_outlast_a_reload(phone, season):
    open_form(phone, season)
    tap(phone, "Elif", "Cleo", "Elif", "Ada", "Dario", "Bram")
    phone.page.reload()
    phone.sees("These are your earlier taps.")
    assert saved(phone) == "1. Ada & Cleo, 2. Bram & Dario"


def test_one_score_enters_a_side(phone, season):
    season.table_total = 16
    season.save()
    table = open_table(season, FOUR)
    table.results.update(side=None)
    open_form(phone, season, table)
    phone.sees("Tap partners one after the other.")
    tap(phone, "Ada", "Dario")
    expect(phone.page.locator("[data-score]:visible")).to_have_count(2)
    phone.type(f"score-{player('Ada').pk}", "5")
    phone.tap("Use 11")
    assert saved(phone).endswith("2. Ada & Dario")
    scores = {seat.player.name: seat.score for seat in Table.objects.get().seats}
    assert scores == {"Ada": 5, "Dario": 5, "Bram": 11, "Cleo": 11}


def test_a_correction_changes_the_partners_or_one_of_them(phone, season):
    table = TableFactory(season=season, places="Ada+Bram Cleo+Dario")
    open_form(phone, season, table)
    phone.tap("Change the partners")
    tap(phone, "Ada", "Dario")
    assert saved(phone) == "1. Ada & Dario, 2. Bram & Cleo"

    open_form(phone, season, table)
    phone.page.get_by_text("Change the players").tap()
    phone.page.locator("#changes .chip", has_text="Ada").tap()
    tap(phone, "Elif")
    assert saved(phone) == "1. Dario & Elif, 2. Bram & Cleo"


def test_a_bye_moves_in_one_tap(phone, season):
    open_form(phone, season, ByeFactory(season=season))
    tap(phone, "Ada")
    assert saved(phone) == "Ada"
    assert totals(season) == {"Ada": "2.00"}


@contextmanager
def in_hand(phone, address="/play/"):
    """Afterwards it is put away, so that nine phones do not keep the server busy."""
    phone.page.goto(address)
    yield phone
    phone.page.goto("about:blank")


def report_a_win(phones, table, winners, losers, partner_confirms):
    (winner, partner), loser = winners, losers[0]
    with in_hand(phones[winner]) as phone:
        phone.sees(f"With {partner}")
        phone.follow("Report the result")
        phone.finish(f"{winner} & {partner}")
        phone.send("Send")
        phone.sees("Waiting for an opponent to confirm")
    for name in [partner, loser] if partner_confirms else [loser]:
        assert Table.objects.get(pk=table.pk).status == "open"
        with in_hand(phones[name]) as phone:
            phone.sees(f"1. {winner} & {partner}")
            phone.tap("Confirm")
            phone.sees("The result is in." if name == loser else "It counts when an opponent")


def test_nine_rotate_their_partners_and_report_for_themselves(live_server, phone, new_phone):
    rules = {"system": "own", "place_points": "3, 1", "bye_points": 2, "max_seats": 4}
    season = SeasonFactory(**rules, side_size=2, reporting="confirmed")
    code = codes.open_night(season, by="A test").code
    phones = {name: new_phone(live_server.url) for name in NINE}
    for name, own in phones.items():
        season.members.create(player=player(name))
        with in_hand(own, f"/play/in/#{code}"):
            own.tap(name, "radio")
            own.send("Check in")

    earned, together = dict.fromkeys(NINE, 0), set()
    for round_number in range(3):
        phone.page.goto(reverse("seating", args=[season.slug]))
        expect(phone.page.get_by_role("radio", name="Rotating partners")).to_be_checked()
        phone.send("Seat them")
        left_over = season.tables.filter(is_bye=True).last().in_short()
        with in_hand(phones[left_over]) as own:
            own.sees("You have a bye")
        earned[left_over] += 2
        for table in season.tables.filter(status="open"):
            sides = [[seat.player.name for seat in side] for side in table.sides]
            report_a_win(phones, table, *sides, partner_confirms=round_number == 0)
            for side, points in zip(sides, [3, 1], strict=True):
                together.add(" & ".join(sorted(side)))
                earned |= {name: earned[name] + points for name in side}

    assert totals(season) == {name: f"{points}.00" for name, points in earned.items()}
    assert len(together) == 12  # Nobody had a partner twice.
    phone.page.goto(season.get_absolute_url())
    phone.follow("Pairs")
    assert sorted(phone.page.locator("tbody th").all_inner_texts()) == sorted(together)
