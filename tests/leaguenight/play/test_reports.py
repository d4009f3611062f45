"""Players report their own results."""

import io
from datetime import timedelta
from uuid import uuid4

import pytest
import time_machine
from django.urls import reverse

from brackets.actions import results
from league.actions import clock, field, nights, players
from league.actions.anonymizing import anonymize
from league.errors import Refused
from league.models import Change, Season, Table
from league.tonight import plan_of
from leaguenight.backups import archive
from leaguenight.play.actions import codes, limits
from leaguenight.play.models import PhoneAccess, PlayerReport
from tests.factories import (
    drawn_field,
    phone_of,
    player,
)
from tests.forms import form_on, send
from tests.helpers import changes_nothing, is_replayed, totals, win, words
from tests.leaguenight.play.reporting import (
    BY,
    DESK,
    FOUR,
    bracket_of_four,
    choose,
    filled,
    has_news,
    match_form,
    order_at,
    report,
    tap,
)


def history():
    return [f"{change.who}: {change.what}" for change in Change.objects.order_by("id")]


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
