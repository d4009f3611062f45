"""A player is told when something else has settled what they were reporting."""

from decimal import Decimal

import pytest
from django.urls import reverse

from brackets.actions import results
from brackets.models import Bracket
from league.actions import field, nights, tables
from league.models import Table
from league.rules.scoring import Details
from league.tonight import plan_of
from leaguenight import tonight
from leaguenight.play.actions import reports
from leaguenight.play.models import PlayerReport
from tests.factories import (
    counting,
    drawn_field,
    phone_of,
    player,
    visit_as,
)
from tests.forms import form_on, send
from tests.helpers import changes_nothing, win, words
from tests.leaguenight.play.reporting import (
    BY,
    DESK,
    FOUR,
    bracket_of_four,
    choose,
    filled,
    has_news,
    match_form,
    report,
    reseat,
    settle,
    tap,
)


@pytest.mark.parametrize(
    ("scores", "doubt"),
    [
        ([40, 30, 20, 10], ""),
        ([40, 30, 20, 1], "The scores add up to 91, which is 9 less than 100."),
        ([30, 40, 20, 10], "Ada is placed ahead of Bram, with a score of 30 to 40."),
    ],
)
def test_whoever_may_agree_is_told_what_is_odd_in_the_scores(table, organizer, scores, doubt):
    choose(table.season, "confirmed", table_total=100)
    places = {player(name).pk: place for name, place in counting(FOUR).items()}
    details = {pk: Details(Decimal(score)) for pk, score in zip(places, scores, strict=True)}
    reports.report_table(visit_as("Ada", table.season), table.pk, places, details, confirm=True)
    last = f"4. Dario (score {scores[-1]})"
    bram = phone_of("Bram", table.season)
    assert f"{last} {doubt} Confirm".replace("  ", " ") in words(bram.get("/play/"))
    assert f"{last} {doubt} Approve".replace("  ", " ") in words(organizer.get(DESK))
    assert "The result is in" in tap(bram, "Confirm")


@pytest.mark.parametrize(
    ("meanwhile", "told"),
    [
        (settle, "already has its result"),
        (reseat, "changed"),
        (lambda table: tables.set_void(table, True, by=BY), "has been voided"),
        (Table.delete, "that table is gone"),
    ],
    ids=["settled", "reseated", "voided", "deleted"],
)
def test_a_late_word_is_told_why_and_changes_nothing(table, phones, organizer, meanwhile, told):
    report(phones[0], table)
    late = [
        (phones[1], filled(phones[1], table)),
        (phones[2], form_on(phones[2].get("/play/"), "Confirm")),
        (organizer, form_on(organizer.get(DESK), "Approve")),
    ]
    meanwhile(table)
    with changes_nothing():
        for sender, form in late:
            answer = words(send(sender, form))
            assert told in answer.partition("Nothing was changed.")[2]
            assert "Reported by" not in answer


def is_glad(answer):
    return "The result is in" in words(answer) and "alert-warning" not in answer.text


def test_to_agree_with_a_table_that_is_in_already_is_no_fault(table, phones, organizer):
    report(phones[0], table)
    late = [
        (phones[2], form_on(phones[2].get("/play/"), "Confirm")),
        (phones[3], filled(phones[3], table)),
        (organizer, form_on(organizer.get(DESK), "Approve")),
    ]
    tap(phones[1], "Confirm")
    with changes_nothing():
        assert [is_glad(send(sender, form)) for sender, form in late] == [True] * 3


def test_to_agree_with_a_match_that_is_in_already_is_no_fault(db):
    cup = bracket_of_four(reporting="confirmed")
    ada, dario = phone_of("Ada", cup), phone_of("Dario", cup)
    send(ada, match_form(ada, cup, "2–0"))
    late = [form_on(dario.get("/play/"), "Confirm"), match_form(dario, cup, "2–0")]
    win(cup, 1, "Ada", "2-0")
    assert [is_glad(send(dario, form)) for form in late] == [True] * 2
    assert "dropped" not in words(ada.get("/play/"))


def test_the_second_to_confirm_a_going_out_is_no_fault(season):
    choose(season, "confirmed")
    drawn_field(season, FOUR.split())
    ada, bram, cleo = (phone_of(name, season) for name in FOUR.split()[:3])
    tap(ada, "I am out")
    late = form_on(cleo.get("/play/"), "Confirm")
    tap(bram, "Confirm")
    assert is_glad(send(cleo, late))


def overrule(table):
    report(phone_of("Bram", table.season), table, "Bram Ada Cleo Dario")
    [case] = tonight.current().reports.waiting
    reports.approve(case.target.key, case.sides[1].code, by=BY)


@pytest.mark.parametrize(
    ("happening", "told"),
    [
        (settle, "has entered the result"),
        (reseat, "who is playing has changed"),
        (lambda table: table.results.last().delete(), "who is playing has changed"),
        (lambda table: table.results.create(player=player("Elif")), "who is playing has changed"),
        (lambda table: tables.set_void(table, True, by=BY), "has voided your table"),
        (Table.delete, "has cancelled the table"),
        (lambda table: reports.discard(f"table-{table.pk}", by=BY), "has discarded your report"),
        (overrule, "another player's report"),
    ],
)
def test_whoever_loses_a_report_of_a_table_is_told_why(table, happening, told):
    report(ada := phone_of("Ada", table.season), table)
    assert has_news(ada, "/play/", lambda: happening(table))
    assert told in words(ada.get("/play/"))
    assert told not in tap(ada, "OK")
    assert not PlayerReport.objects.exists()


@pytest.mark.parametrize(
    ("happening", "told"),
    [
        (lambda cup: win(cup, 3, "Bram"), "dropped. That match already has its result"),
        (lambda cup: results.report(cup, 2, None, by=BY), "who is playing has changed"),
        (Bracket.delete, "its game was deleted"),
    ],
)
def test_whoever_loses_a_report_of_a_match_is_told_why(season, happening, told):
    cup = bracket_of_four(reporting="approved", single=True, season=season)
    win(cup, 1, "Ada"), win(cup, 2, "Bram")
    ada = phone_of("Ada", season)
    send(ada, form_on(ada.get(reverse("play_report_match", args=[cup.pk, 3])), "2–0"))
    assert has_news(ada, "/play/", lambda: happening(cup))
    assert told in words(ada.get("/play/"))
    assert told not in tap(ada, "OK")


def test_a_phone_is_told_why_its_seat_went_until_its_next_result(season, table, phones):
    nights.check_in(season, player("Elif"), "here", by=BY)
    for _ in range(2):
        nights.swap(
            season, player("Ada").pk, player("Elif").pk, repr(plan_of(season).seated), by=BY
        )
        told = ["has changed the seats" in words(phone.get("/play/")) for phone in phones[:2]]
        assert told == [True, False]
    settle(Table.objects.get())
    assert "has changed the seats" not in words(phones[0].get("/play/"))


def test_a_phone_is_told_that_its_field_was_abandoned(season):
    running, ada = drawn_field(season, FOUR.split()), phone_of("Ada", season)
    for is_abandoned in (True, False):
        field.set_abandoned(running, is_abandoned, by=BY)
        assert ("has abandoned your game" in words(ada.get("/play/"))) == is_abandoned
