"""Players report their own results."""

import io
from datetime import timedelta
from decimal import Decimal
from uuid import uuid4

import pytest
import time_machine
from django.urls import reverse

from brackets.actions import results
from brackets.models import Bracket
from league.actions import clock, field, nights, players, seasons, tables
from league.actions.anonymizing import anonymize
from league.errors import Refused
from league.models import Change, Season, Table
from league.rules.scoring import Details
from league.tonight import plan_of
from leaguenight import tonight
from leaguenight.backups import archive
from leaguenight.play.actions import codes, limits, reports
from leaguenight.play.models import PhoneAccess, PlayerReport
from tests.factories import (
    BracketFactory,
    counting,
    drawn_field,
    open_table,
    phone_of,
    player,
    visit_as,
)
from tests.forms import form_on, send
from tests.helpers import HTMX, changes_nothing, is_replayed, totals, win, words

FOUR = "Ada Bram Cleo Dario"
DESK = "/organize/seasons/spring/"
BY = "A test"


def choose(season, reporting, **settings):
    Season.objects.update(reporting=reporting, **settings)
    season.refresh_from_db()


@pytest.fixture
def table(season):
    choose(season, "confirmed")
    return open_table(season, FOUR.split())


@pytest.fixture
def phones(table):
    return [phone_of(name, table.season) for name in FOUR.split()]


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


def history():
    return [f"{change.who}: {change.what}" for change in Change.objects.order_by("id")]


def has_news(client, page, happening):
    shown = client.get(page, headers=HTMX)["ETag"]
    happening()
    return client.get(page, headers=HTMX | {"If-None-Match": shown}).status_code == 200


def test_a_report_pays_only_when_the_organizer_approves_it(season, table, phones, scorekeeper):
    choose(season, "approved")
    assert "when the organizer approves" in report(phones[0], table)
    assert "Waiting for the organizer" in tap(phones[1], "Confirm")
    assert not totals(season)
    assert "Approved: Table 1" in tap(scorekeeper, "Approve", DESK)
    assert order_at(table) == FOUR
    sent, confirmed, approved, _paid = history()[-4:]
    assert sent.endswith("Ada sent a report")
    assert confirmed.endswith("Bram confirmed a report")
    assert approved.endswith("Approved the report of Ada and Bram")
    assert is_replayed()


def test_two_reports_that_agree_confirm_each_other(table, phones):
    report(phones[0], table, "Bram Ada=Cleo Dario")
    assert "another player confirms" in report(phones[0], table, "Bram Ada=Cleo Dario")
    form = filled(phones[1], table, "Bram Ada=Cleo Dario")
    assert "The result is in" in words(send(phones[1], form, **{f"place-{player('Dario').pk}": 3}))
    assert order_at(table) == "Bram Ada Cleo Dario"
    assert not PlayerReport.objects.exists()


def test_one_phone_cannot_confirm_itself_under_another_name(table):
    phone = phone_of("Ada", table.season)
    report(phone, table)
    tap(phone, "I am not")
    phone.post(reverse("play_name"), {"who": player("Bram").pk})
    assert "Confirmed by Bram" in tap(phone, "Confirm")
    assert order_at(table) is None


def test_reports_that_differ_go_to_the_organizer_side_by_side(table, phones, organizer):
    report(phones[0], table)
    unseen = form_on(organizer.get(DESK), "Approve")
    assert "the organizer will decide" in report(phones[1], table, "Bram Ada Cleo Dario")
    report(phones[2], table)
    with changes_nothing():
        assert "has changed. Look again" in words(send(organizer, unseen))
    page = words(organizer.get(DESK))
    assert "Reported by Ada. Confirmed by Cleo. 1. Ada 2. Bram" in page
    assert "Reported by Bram. 1. Bram 2. Ada" in page
    tap(organizer, "Approve Bram", DESK)
    assert order_at(table) == "Bram Ada Cleo Dario"


def test_a_dispute_holds_a_report_until_it_is_taken_back(table, phones, organizer):
    report(phones[0], table)
    tap(phones[1], "That is wrong")
    tap(phones[2], "Confirm")
    assert "Needs you Table 1 Disputed" in words(organizer.get(DESK))
    assert order_at(table) is None
    tap(phones[1], "Take back")
    assert order_at(table) == FOUR


def test_a_discarded_report_leaves_the_table_open(table, phones, organizer):
    report(phones[0], table)
    tap(organizer, "Discard", DESK)
    assert "Report the result" in words(phones[1].get("/play/"))
    assert order_at(table) is None


def test_scores_give_the_places_and_nothing_else_can_be_changed(season, table, phones):
    choose(season, "trusted", keeps_scores=True, is_public=False)
    stranger = player("Zed Elsewhere")
    assert "Zed" not in phones[0].get(reverse("play_report_table", args=[table.pk])).text
    form = filled(phones[0], table, "")
    scores = zip(FOUR.split(), ["0", "30,000", "-5", "12.5"], strict=True)
    form.enter({f"score-{player(name).pk}": score for name, score in scores})
    extra = {f"place-{stranger.pk}": 1, "off": player("Cleo").pk, "multiplier": 9}
    send(phones[0], form, played_at="2026-01-01 10:00", **extra)
    stored = Table.objects.get()
    assert order_at(table) == "Bram Dario Ada Cleo"
    assert [seat.score for seat in stored.seats] == [30000, 12.5, 0, -5]
    assert (stored.played_at, stored.multiplier) == (table.played_at, 1)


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


def settle(table):
    places = {seat.player_id: place for place, seat in enumerate(reversed(table.seats), 1)}
    tables.report(table, table.played_at, places, table.version, by=BY)


def reseat(table):
    seat = table.results.get(player=player("Dario"))
    seat.player = player("Elif")
    seat.save()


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


def test_only_its_players_report_it_and_only_while_they_may(season, table, phones):
    form, outsider = filled(phones[0], table), phone_of("Elif", season)
    with changes_nothing():
        assert "not yours" in words(send(outsider, form))
    choose(season, "off")
    with changes_nothing():
        assert "the organizer enters the results" in words(send(phones[0], form))
        assert "Report" not in words(phones[0].get("/play/"))
    choose(season, "trusted")
    with time_machine.travel(timedelta(days=1)):
        phone = phones[0]
        phone.post(reverse("play_scan"), {"code": codes.open_night(season, by=BY).code})
        with changes_nothing():
            assert "not part of tonight" in words(send(phone, form))


def test_a_phone_is_limited(table, phones, monkeypatch):
    monkeypatch.setattr(limits, "REPORTS", limits.REPORTS._replace(a_phone=1))
    report(phones[0], table)
    assert "This phone has sent 1 reports" in report(phones[0], table, "Dario Cleo Bram Ada")
    assert "The result is in" in tap(phones[1], "Confirm")


def test_a_report_reaches_its_table_and_the_organizer_alone(season, table, phones, organizer):
    outsider = phone_of("Elif", season)
    assert has_news(phones[1], "/play/", lambda: report(phones[0], table))
    assert has_news(organizer, DESK, lambda: tap(phones[1], "That is wrong"))
    assert not has_news(outsider, "/play/", lambda: tap(phones[2], "Confirm"))
    assert has_news(phones[0], "/play/", lambda: tap(organizer, "Discard", DESK))


def test_a_report_outlasts_a_merge_an_anonymizing_and_the_code(table, phones, organizer):
    report(phones[0], table)
    players.merge(player("Ada"), player("Adalind"), by=BY)
    anonymize(player("Bram"), by=BY)
    codes.end_night(PhoneAccess.objects.get(), by=BY)
    page = words(organizer.get(DESK))
    assert "Reported by Adalind. 1. Adalind" in page
    assert "Bram" not in page + str(list(Change.objects.values()))
    tap(organizer, "Approve", DESK)
    assert order_at(table).startswith("Adalind")


def test_a_restore_keeps_the_choice_and_drops_what_waited(table, phones):
    report(phones[0], table)
    archive.write(file := io.BytesIO())
    archive.restore(io.BytesIO(file.getvalue()), replace=True, by=BY)
    assert (Season.objects.get().reporting, PlayerReport.objects.count()) == ("confirmed", 0)


def test_a_table_is_shown_as_late_without_any_write(season, table, organizer):
    clock.set_length(season, 1, by=BY)
    with time_machine.travel(table.played_at, tick=False) as time:
        assert "Needs you" not in words(organizer.get(DESK))
        assert has_news(organizer, DESK, lambda: time.shift(61))
        assert "Table 1 is running late" in words(organizer.get(DESK))


def test_a_player_goes_out_of_a_field_and_it_ends_no_re_entry(season):
    choose(season, "confirmed")
    running = drawn_field(season, FOUR.split())
    ada, bram = phone_of("Ada", season), phone_of("Bram", season)
    second_tab = form_on(ada.get("/play/"), "I am out")
    tap(ada, "I am out")
    assert len(running.play().chairs) == 4
    tap(bram, "Confirm")
    assert "You went out 4th" in words(ada.get("/play/"))
    field.re_enter(running, player("Ada").pk, by=BY)
    with changes_nothing():
        assert "entered again" in words(send(ada, second_tab))


def bracket_of_four(**settings):
    """Of the league's players. Other names would be guests, who have no phone."""
    return BracketFactory(entrants=[player(name).name for name in FOUR.split()], **settings)


def match_form(phone, bracket, button):
    return form_on(phone.get(reverse("play_report_match", args=[bracket.pk, 1])), button)


@pytest.mark.parametrize("stage", [{"opens_with": "round_robin"}, {"opens_with": "swiss"}])
def test_an_opening_match_is_drawn_by_its_players(db, stage):
    rounds = {"swiss_rounds": int(stage["opens_with"] == "swiss")}
    cup = bracket_of_four(reporting="confirmed", **stage, **rounds)
    first, second = (entrant.name for entrant in cup.tournament().match(1).players)
    one, other = phone_of(first, cup), phone_of(second, cup)
    assert f"Report your match with {second}" in words(one.get("/play/"))
    send(one, match_form(one, cup, "A draw"), score="1-1")
    assert not cup.tournament().match(1).is_done
    tap(other, "Confirm")
    assert cup.tournament().match(1).summary == f"{first} drew with {second} 1-1"


def test_a_phone_is_asked_about_a_score_that_favours_the_loser(db):
    cup = bracket_of_four(reporting="confirmed")
    first, second = cup.tournament().match(1).labels
    one, other = phone_of(first, cup), phone_of(second, cup)
    asked = send(one, match_form(one, cup, "Seed 4"), score="3-0")
    assert not PlayerReport.objects.exists()
    send(one, form_on(asked, "As I typed it"))
    tap(other, "Confirm")
    assert cup.tournament().match(1).summary == f"{second} beat {first} 0-3"


def test_a_phone_never_corrects_a_match_and_an_old_report_stays_gone(db, organizer):
    cup = bracket_of_four(reporting="approved")
    ada, desk = phone_of("Ada", cup), reverse("run_bracket", args=[cup.slug])
    second_tab = match_form(ada, cup, "2–0")
    with changes_nothing():
        assert "Choose who won" in words(send(ada, second_tab, result="", winner=""))
        assert "not yours" in words(ada.get(f"/play/matches/{cup.pk}/2/", follow=True))
    send(ada, match_form(ada, cup, "2–0"))
    assert "Reported by Ada. Ada beat Dario 2-0" in words(organizer.get(desk))
    win(cup, 1, "Dario")
    with changes_nothing():
        answer = send(ada, second_tab, replace=cup.tournament().match(1).version)
        assert "already has its result" in words(answer)
    results.report(cup, 1, None, by=BY)
    assert "Reported by" not in words(organizer.get(desk))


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


def test_a_table_with_a_report_is_not_reseated(season, organizer):
    choose(season, "approved")
    for name in "Ada Bram Cleo Dario W X Y Z".split():
        nights.check_in(season, player(name), "here", by=BY)
    free = plan_of(season).free
    nights.open_round(season, [free[:4], free[4:]], by=BY)
    table, ada = season.tables.first(), phone_of("Ada", season)
    tap(ada, "Leave")
    nights.check_in(season, player("Late"), "here", by=BY)
    page = organizer.get(DESK)
    offered = [
        (form_on(page, "Change the seats"), {}),
        (form_on(page, "Seat the stand-in"), {"stand_in": player("Late").pk}),
        (form_on(page, "Swap"), {"one": player("Bram").pk, "other": player("W").pk}),
    ]
    report(ada, table)
    with changes_nothing():
        for form, entered in offered:
            assert "have changed" in words(send(organizer, form, **entered))
        with pytest.raises(Refused):
            nights.swap(season, free[1], free[4], repr(plan_of(season).seated), by=BY)
    assert "Ada leaves" not in words(organizer.get(DESK))
    tap(organizer, "Change the seats", DESK)
    tap(organizer, "Approve", DESK)
    assert order_at(table) == FOUR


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


def test_a_partners_word_does_not_stand_for_an_opponents(table, phones):
    choose(table.season, "confirmed", side_size=2)
    table.results.update(side=2)
    table.results.filter(player__name__in=["Ada", "Cleo"]).update(side=5)
    ada, bram, cleo, _dario = phones
    form = filled(ada, table, "Ada Bram")
    form.enter({f"side-{player('Dario').pk}": 5})  # Not a player's to change.
    assert "It counts when an opponent confirms it." in words(send(ada, form))
    assert "1. Ada & Cleo 2. Bram & Dario" in words(cleo.get("/play/"))
    assert "Waiting for an opponent to confirm" in tap(cleo, "Confirm")
    assert not totals(table.season)
    assert "The result is in." in report(bram, table, "Cleo Dario")
    assert Table.objects.get().in_short() == "1. Ada & Cleo, 2. Bram & Dario"
    assert "The result is in." in words(send(ada, form, token=uuid4()))


def test_players_say_who_were_partners_if_their_table_has_none(table, phones):
    choose(table.season, "confirmed", side_size=2)
    for phone, numbers in [(phones[0], [1, 1, 2, 2]), (phones[3], [4, 4, 3, 3])]:
        form = filled(phone, table, "Ada Cleo")
        sides = zip(FOUR.split(), numbers, strict=True)
        send(phone, form, **{f"side-{player(name).pk}": side for name, side in sides})
    assert Table.objects.get().in_short() == "1. Ada & Bram, 2. Cleo & Dario"
