"""Who has a bye, and how it follows its round."""

from collections import Counter
from itertools import chain

import pytest

from league.actions import nights, tables
from league.errors import Refused
from league.models import Table
from league.tonight import plan_of
from tests.factories import ByeFactory, SeasonFactory, TableFactory, phone_of, player
from tests.forms import form_on, send
from tests.helpers import changes_nothing, totals, words
from tests.leaguenight.rounds.playing import AT, BY, byes, come, finish, name, seat


@pytest.mark.parametrize("count", [5, 7, 10])
def test_byes_go_round_from_the_lowest_placed(fours, count):
    come(fours, count)
    for _round in range(5):
        had, ranks = Counter(byes()), {s.player: s.rank for s in plan_of(fours).standings}
        plan = seat(fours)
        assert sorted(chain(plan.byes, *plan.seated)) == sorted(plan.willing)
        due = {pk: (had[pk], -ranks.get(pk, 0)) for pk in plan.willing}
        assert max(map(due.get, plan.byes)) <= min(map(due.get, chain(*plan.seated)))
        assert {bye.seats[0].payout for bye in plan.byes.values()} == {500}
        finish(fours)


def test_a_league_without_rounds_gives_no_bye_and_shows_no_seats(client, db):
    season = SeasonFactory(slug="spring", max_seats=4)
    come(season, 5)
    seat(season, "balanced")
    assert not byes()
    assert "table · seat" not in words(client.get("/seasons/spring/screen/"))


def test_sitting_out_is_no_bye(fours):
    come(fours, 4)
    come(fours, ["Resting"], "sitting out")
    seat(fours)
    assert not byes()


def test_a_bye_goes_when_a_latecomer_makes_up_a_table(scorekeeper, fours):
    come(fours, 7)
    seat(fours)
    assert "Waiting for the next round" not in words(scorekeeper.get(AT))
    come(fours, ["Late"])
    page = scorekeeper.get(AT)
    assert "No longer a bye" in words(page)
    send(scorekeeper, form_on(page, "Change the seats"))
    assert (byes(), list(map(len, plan_of(fours).seated))) == ([], [4, 4])
    assert not fours.standings.exclude(hundredths=0)


def test_those_left_out_join_their_round_when_they_are_seated_anew(fours):
    come(fours, 7)
    seat(fours)
    come(fours, ["Late", "Later"])
    plan = seat(fours)
    assert (len(plan.seated), len(byes()), plan.doubled) == (2, 1, [])


def test_a_latecomer_who_waits_has_no_bye(scorekeeper, fours):
    come(fours, 4)
    seat(fours)
    come(fours, ["Late"])
    assert "Waiting for the next round: Late." in words(scorekeeper.get(AT))
    assert not byes()


def test_a_swap_hands_the_bye_over(fours):
    come(fours, 5)
    plan = seat(fours)
    [waiting], [[first, *rest]] = byes(), plan.seated
    phone = phone_of(name(waiting), fours)
    nights.swap(fours, first, waiting, repr(plan.seated), by=BY)
    assert (byes(), plan_of(fours).seated) == ([first], [[waiting, *rest]])
    page = words(phone.get("/play/"))
    assert "Seat 1" in page
    assert "void" not in page


def test_a_swap_in_the_deal_chooses_who_has_the_bye(scorekeeper, fours):
    come(fours, 5)
    page = scorekeeper.get(f"{AT}seating/")
    picks = [page.context["tables"][0].people[0].id, page.context["bench"][0].id]
    page = send(scorekeeper, form_on(page, "Shuffle"), pick=picks)
    send(scorekeeper, form_on(page, "Seat them"))
    assert byes() == picks[:1]


def test_a_stand_in_gives_up_the_bye_and_the_leaver_gets_none(fours):
    come(fours, 5)
    plan = seat(fours)
    come(fours, [name(leaver := plan.seated[0][1])], "away")
    nights.seat_stand_in(fours, leaver, byes()[0], repr(plan.seated), by=BY)
    assert not byes()


def test_a_result_that_names_the_player_with_the_bye_takes_it_away(fours):
    come(fours, 5)
    plan = seat(fours)
    table = Table.objects.get(is_bye=False)
    places = {pk: place for place, pk in enumerate([*plan.seated[0][:3], *byes()], 1)}
    tables.report(table, table.played_at, places, table.version, by=BY)
    assert not byes()


def test_a_bye_is_not_restored_while_its_player_has_a_seat(organizer, fours):
    come(fours, 5)
    plan, [stand_in] = seat(fours), byes()
    table, bye = Table.objects.get(is_bye=False), Table.objects.get(is_bye=True)
    places = {pk: place for place, pk in enumerate([*plan.seated[0][:3], stand_in], 1)}
    tables.report(table, table.played_at, places, table.version, by=BY)
    cause = f"{name(stand_in)} has a seat in this round"
    with changes_nothing(), pytest.raises(Refused, match=cause):
        tables.set_void(bye, False, by=BY)
    form = form_on(organizer.get(f"/admin/league/table/{bye.pk}/change/"), "Save")
    with changes_nothing():
        assert cause in words(send(organizer, form, status="finished"))
        page = organizer.get(f"{AT}tables/{bye.pk}/restore/")
        assert cause in words(send(organizer, form_on(page, "Preview the change")))
    tables.set_void(table, True, by=BY)
    tables.set_void(bye, False, by=BY)
    assert byes() == [stand_in]


def test_byes_are_void_and_restored_with_their_round(fours):
    come(fours, 9)
    seat(fours)
    given, (one, other) = byes(), Table.objects.filter(is_bye=False)
    for table, void, left in [(one, True, given), (other, True, []), (one, False, given)]:
        tables.set_void(table, void, by=BY)
        assert byes() == left


def test_the_admins_form_restores_a_round_with_its_bye(organizer, fours):
    come(fours, 5)
    [table], given = seat(fours).in_play, byes()
    for status, left in [("void", []), ("open", given)]:
        form = form_on(organizer.get(f"/admin/league/table/{table.pk}/change/"), "Save")
        send(organizer, form, status=status)
        assert byes() == left


def test_a_night_without_times_keeps_its_byes_when_a_table_is_mended(fours):
    """As an import has it: every round is at one moment."""
    table = TableFactory(season=fours, places="A B C D")
    for result, left_over in [("E B C D", "A"), ("A E C D", "B")]:
        TableFactory(season=fours, places=result)
        ByeFactory(season=fours, places=left_over)
    ByeFactory(season=fours, places="E")
    given, before = byes(), totals(fours)
    places = {player(name).pk: place for place, name in enumerate("ABDC", 1)}
    tables.report(table, table.played_at, places, table.version, by=BY)
    for void in (True, False):
        tables.set_void(table, void, by=BY)
    assert (byes(), totals(fours)) == (given, before)


def test_a_bye_that_was_given_by_hand_outlasts_another_tables_result(fours):
    come(fours, 9)
    plan = seat(fours)
    bye, (due, *_others) = Table.objects.get(is_bye=True), plan.seated[1]
    tables.report(bye, bye.played_at, {due: 1}, bye.version, by=BY)
    first = Table.objects.get(pk=plan.in_play[0].pk)
    tables.report(first, first.played_at, dict.fromkeys(plan.seated[0], 1), first.version, by=BY)
    assert byes() == [due]


def test_deleting_the_round_in_the_admin_voids_its_bye(organizer, fours):
    come(fours, 5)
    [table] = seat(fours).in_play
    send(organizer, form_on(organizer.get(f"/admin/league/table/{table.pk}/delete/"), "Yes"))
    assert not byes()


def test_a_cancelled_round_leaves_no_bye(scorekeeper, fours):
    come(fours, 5)
    come(fours, list(map(name, seat(fours).seated[0][:2])), "away")
    send(scorekeeper, form_on(scorekeeper.get(AT), "Cancel the table"))
    assert not byes()


def test_those_whose_table_breaks_up_get_byes(scorekeeper, fours):
    come(fours, 8)
    _stays, (leaver, *rest) = seat(fours).seated
    come(fours, [name(leaver)], "away")
    page = scorekeeper.get(AT)
    assert "and has a bye." in words(page)
    send(scorekeeper, form_on(page, "Change the seats"))
    assert byes() == sorted(rest)
