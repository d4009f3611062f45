"""Choosing who reports, and changing that while a report waits."""

import pytest
from django.urls import reverse

from brackets.models import Bracket
from league.actions import nights, seasons
from league.models import Season
from leaguenight.play.actions import codes
from tests.factories import (
    BracketFactory,
    phone_of,
    player,
)
from tests.forms import form_on, send
from tests.helpers import is_replayed, words
from tests.leaguenight.play.reporting import (
    BY,
    DESK,
    FOUR,
    bracket_of_four,
    choose,
    match_form,
    order_at,
    report,
    tap,
)


def test_the_choice_is_made_from_the_code_and_carried_on(season, organizer):
    cup, night = BracketFactory(season=season), codes.open_night(season, by=BY)
    assert (season.reporting, cup.reporting) == ("off", "off")
    form = form_on(organizer.get(reverse("night_reporting", args=[night.pk])), "Save")
    send(organizer, form, reporting="trusted", players_start_tables="on")
    assert Bracket.objects.get().reporting == "trusted"
    for name in FOUR.split():
        nights.check_in(season, player(name), "here", by=BY)
    for page in ["new_bracket", "new_season"]:
        asked = organizer.get(reverse(page), {"tonight": "spring", "after": "spring"})
        assert '<option value="trusted" selected>' in asked.text
    send(organizer, form_on(asked, "Start"), name="Summer")
    summer = Season.objects.get(name="Summer")
    assert (summer.reporting, summer.players_start_tables) == ("trusted", True)


def test_choosing_who_reports_leaves_a_brackets_other_settings(season, organizer):
    night = codes.open_night(season, by=BY)
    BracketFactory(season=season)
    Bracket.objects.update(rating="Chess", best_of=5)
    page = organizer.get(reverse("night_reporting", args=[night.pk]))
    send(organizer, form_on(page, "Save"), reporting="trusted")
    assert Bracket.objects.values_list("reporting", "rating", "best_of").get() == (
        "trusted",
        "Chess",
        5,
    )


def test_the_code_shows_a_brackets_own_choice_and_saving_keeps_it(season, organizer):
    night, cup = codes.open_night(season, by=BY), BracketFactory(season=season, name="<b>Cup")
    address = reverse("night_reporting", args=[night.pk])
    earlier = form_on(organizer.get(address), "Save")
    Bracket.objects.update(reporting="confirmed")
    assert "Another player confirms" in words(organizer.get(reverse("night_code", args=[night.pk])))
    page = organizer.get(address)
    assert "In <b>Cup" in words(page)
    for form in (earlier, form_on(page, "Save")):
        send(organizer, form)
        assert (Season.objects.get().reporting, Bracket.objects.get().reporting) == (
            "off",
            "confirmed",
        )
    send(organizer, form_on(organizer.get(address), "Save"), **{f"bracket-{cup.pk}": "trusted"})
    assert Bracket.objects.get().reporting == "trusted"


@pytest.mark.parametrize("choice", ["confirmed", "trusted"])
def test_a_report_counts_once_the_setting_says_that_it_is_enough(season, table, phones, choice):
    choose(season, "approved")
    report(phones[0], table)
    tap(phones[1], "Confirm")
    season.reporting = choice
    seasons.change(season, ["reporting"], by=BY)
    assert order_at(table) == FOUR
    assert is_replayed()


def test_a_matchs_report_follows_its_brackets_setting(db, organizer):
    cup = bracket_of_four(reporting="approved")
    ada = phone_of("Ada", cup)
    send(ada, match_form(ada, cup, "2–0"))
    tap(phone_of("Dario", cup), "Confirm")
    page = organizer.get(reverse("admin:brackets_bracket_change", args=[cup.pk]))
    send(organizer, form_on(page, "Save"), reporting="confirmed")
    assert cup.tournament().match(1).summary == "Ada beat Dario 2-0"


def test_a_report_that_the_new_rules_refuse_goes_to_the_organizer(season, table, phones, organizer):
    choose(season, "approved")
    report(phones[0], table)
    tap(phones[1], "Confirm")
    season.reporting, season.min_seats = "confirmed", 5
    season.save()
    assert "Needs you Table 1" in words(organizer.get(DESK))


def test_a_report_still_shows_when_reporting_is_turned_off(season, table, phones):
    report(phones[0], table)
    choose(season, "off")
    assert "The organizer will decide Table 1 Reported by Ada" in words(phones[0].get("/play/"))
