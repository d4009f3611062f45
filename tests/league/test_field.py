"""A night as one field, through its actions and pages."""

from datetime import datetime, time, timedelta

import pytest
import time_machine
from django.utils import timezone

from league.actions import cuts, field, nights, players, seasons, tables
from league.actions.anonymizing import anonymize
from league.errors import Refused
from league.models import Change, Field, Season, Table
from league.models.moments import this_night
from league.tonight import plan_of
from tests.factories import SeasonFactory, TableFactory, drawn_field, open_table, player
from tests.forms import form_on, send
from tests.helpers import HTMX, changes_nothing, is_replayed, totals, words
from tests.league.test_nights import come

BY = "A test"
AT = "/organize/seasons/pub/"
FIVE = ["Ada", "Bram", "Cleo", "Dario", "Elif"]


@pytest.fixture
def season(db):
    rules = {"system": "own", "formula": "players - place + 1 + knockouts"}
    seats = {"min_seats": 2, "max_seats": 1024, "table_size": 3}
    return SeasonFactory(slug="pub", is_one_field=True, **rules, **seats)


@pytest.fixture
def running(season):
    return drawn_field(season, FIVE)


def out(running, *names, by=None):
    """Gives the last tap's number."""
    for name in names:
        field.put_out(running, player(name).pk, by=BY, knocked_out_by=by and player(by).pk)
    return running.taps.last().number


def result():
    return [(s.player.name, s.place, s.knockouts, s.rebuys) for s in Table.objects.get().seats]


def refused(match, action, *args, **kwargs):
    with changes_nothing(), pytest.raises(Refused, match=match):
        action(*args, by=BY, **kwargs)


def test_the_last_player_finishes_it_as_one_result_and_an_undo_takes_that_back(season, running):
    out(running, "Elif", by="Bram")
    field.re_enter(running, player("Elif").pk, by=BY)
    field.enter_late(running, player("Femi"), by=BY)
    field.amend(running, out(running, "Dario", "Cleo"), by=BY, knocked_out_by=None, is_tied=True)
    last = out(running, "Femi", "Elif", "Bram")
    assert result() == [
        ("Ada", 1, 1, 0),
        ("Bram", 2, 1, 0),
        ("Elif", 3, 0, 1),
        ("Femi", 4, 0, 0),
        ("Cleo", 5, 0, 0),
        ("Dario", 5, 0, 0),
    ]
    assert (totals(season)["Ada"], totals(season)["Cleo"]) == ("7.00", "1.50")
    assert player("Femi").pk in plan_of(season).sits_out
    refused("is over", field.enter_late, running, player("Gus"))

    field.amend(running, last, by=BY, knocked_out_by=player("Ada").pk, is_tied=True)
    assert [place for _name, place, *_ in result()] == [1, 2, 2, 4, 5, 5]
    field.undo(running, last, by=BY)
    assert not Table.objects.exists()
    out(running, "Ada")
    refused("already been undone", field.undo, running, last)
    assert result()[0] == ("Bram", 1, 2, 0)
    assert is_replayed()


def test_an_undo_never_throws_a_correction_away(running):
    last, table = out(running, *FIVE[1:]), Table.objects.get()
    places = {player(name).pk: place for place, name in enumerate(FIVE, 1)}
    tables.report(table, table.played_at, places, table.version, by=BY)
    refused("changed since", field.undo, running, last)


def test_an_earlier_tap_is_undone_unless_a_later_one_needs_it(running):
    ada = out(running, "Ada")
    field.enter_late(running, player("Femi"), by=BY)
    late = running.taps.last().number
    bram = out(running, "Bram", by="Femi")
    field.undo(running, ada, by=BY)
    assert running.play().places == {player("Bram").pk: 6}
    refused("Undo it first: Bram is knocked out by Femi", field.undo, running, late)
    refused("draw cannot", field.undo, running, 1)
    field.undo(running, bram, by=BY)
    field.undo(running, late, by=BY)
    assert sorted(map(str, running.players().values())) == FIVE


def test_a_stale_tab_ends_no_re_entry_and_a_lost_answer_counts_once(running, scorekeeper):
    ada, url = player("Ada").pk, f"{running.get_absolute_url()}tap/"
    tap = {"out": f"{ada}.1", "token": "1" * 32}
    assert "Still in: 4 of 5" in words(scorekeeper.post(url, tap, headers=HTMX))
    field.re_enter(running, ada, by=BY)
    with changes_nothing():
        assert "Already saved" in words(scorekeeper.post(url, tap, follow=True))
        stale = scorekeeper.post(url, tap | {"token": "2" * 32}, headers=HTMX)
        for nonsense in ({"out": "x"}, {"again": "9.9"}, {"credit": "1.1"}, {"move": ""}):
            assert scorekeeper.post(url, nonsense).status_code == 422
    assert "had moved on: Ada re-enters" in words(stale)


def test_a_table_breaks_with_one_tap(running, scorekeeper):
    out(
        running, *(running.players()[pk].name for pk in list(running.play().tables[1].values())[:2])
    )
    page = scorekeeper.get(running.get_absolute_url())
    assert "Table 1 can break" in words(page)
    shown = form_on(page, "Make the move")
    send(scorekeeper, shown)
    assert list(running.play().tables) == [2]
    with changes_nothing():
        assert "Nobody was moved" in words(send(scorekeeper, shown, token="3" * 32))


def test_it_stays_within_reach_after_five_in_the_morning(season, running, scorekeeper):
    began, zone = this_night(), timezone.get_default_timezone()
    with time_machine.travel(datetime.combine(began + timedelta(days=1), time(5, 1), zone)):
        assert running.get_absolute_url() in scorekeeper.get(AT).text
        field.enter_late(running, player("Femi"), by=BY)
        out(running, *FIVE)
    assert Table.objects.get().night == began


def test_a_second_field_takes_those_who_are_out_of_the_first(season, running):
    out(running, "Ada", "Bram")
    refused("changed the check-in", field.draw, season, [player("Ada").pk, player("Cleo").pk])
    refused("just drawn a field", field.draw, season, plan_of(season).free, "0")
    side = field.draw(season, plan_of(season).free, by=BY)
    refused("Ada is still in", field.re_enter, running, player("Ada").pk)
    out(side, "Ada")
    out(running, "Cleo", "Dario")
    assert (Table.objects.count(), plan_of(season).doubled) == (2, [])


def test_an_abandoned_field_frees_its_players_and_can_be_taken_up(season, running):
    field.set_abandoned(running, True, by=BY)
    refused("abandoned", field.put_out, running, player("Ada").pk)
    again = field.draw(season, plan_of(season).free, by=BY)
    refused("is still in", field.set_abandoned, running, False)
    field.set_abandoned(again, True, by=BY)
    field.set_abandoned(running, False, by=BY)
    assert list(Field.running()) == [running]


def test_a_field_that_could_not_count_is_refused_at_once(season, running):
    Season.objects.update(max_seats=5)
    refused("would have 6", field.enter_late, running, player("Femi"))
    refused("would have 1", field.draw, season, [come(season, 1)[0].pk])


def test_merging_renaming_and_anonymizing_carry_through(running, client):
    refused("both in the field", players.merge, player("Ada"), player("Bram"))
    merge = players.merge(player("Elif"), player("Elif K"), by=BY)
    out(running, "Elif K", by="Cleo")
    players.undo_merge(merge, by=BY)
    assert running.play().places == {player("Elif").pk: 5}
    players.rename(player("Bram"), "Abraham", by=BY)
    anonymize(player("Cleo"), by=BY)
    page = words(client.get(f"/seasons/pub/nights/{running.night}/"))
    assert "Still in: 4 of 5" in page
    assert ("Abraham" in page, "Cleo" in page) == (True, False)
    assert not any("Cleo" in f"{change.facts}{change.after}" for change in Change.objects.all())


def test_a_season_is_deleted_with_its_fields(season, running):
    out(running, *FIVE[1:])
    drawn_field(season, FIVE)
    season.delete()
    assert not Field.objects.exists()


def test_seating_under_own_points_has_no_stakes_and_tables_of_a_usual_size(season, organizer):
    Season.objects.update(is_one_field=False, table_size=8, formula="-place")
    TableFactory(season=season, places="Ada Bram")
    come(season, 38)
    for name in ("Bram", "Ada"):
        nights.check_in(season, player(name), "here", by=BY)
    page = organizer.get(f"{AT}seating/")
    assert [len(table.people) for table in page.context["tables"]] == [8] * 5
    assert len(page.context["form"].splits) == 8
    ranked = organizer.post(f"{AT}seating/", {"method": "rank"}).context["tables"][0].people
    assert [(person.name, person.note) for person in ranked[:2]] == [
        ("Ada", "1st"),
        ("Bram", "2nd"),
    ]
    seated = send(organizer, form_on(page, "Seat them"))
    assert "stake" not in (words(page) + words(seated)).lower()


def test_a_season_does_not_end_while_its_field_runs(organizer, season, running):
    cause = "is not over. Finish or abandon it first."
    page = words(organizer.get(f"{AT}end/"))
    assert (cause in page, "Close the season" in page) == (True, False)
    with changes_nothing(), pytest.raises(Refused, match=cause):
        seasons.set_closed(season, True, by=BY)
    with changes_nothing(), pytest.raises(Refused, match=cause):
        cuts.seat(season, 2, [], by=BY)
    field.set_abandoned(running, True, by=BY)
    seasons.set_closed(season, True, by=BY)
    assert Season.objects.get().is_closed


def test_a_late_scan_is_not_left_out_of_a_draw_which_takes_no_table_in_use(scorekeeper):
    season = SeasonFactory(slug="pub", min_seats=2, table_size=2)
    open_table(season, ["Elif", "Finn"])
    for name in ("Ada", "Bram"):
        nights.check_in(season, player(name), "here", by="sam")
    form = form_on(scorekeeper.get("/organize/seasons/pub/fields/new/"), "Draw")
    nights.check_in(season, player("Cleo"), "here", by="sam")
    send(scorekeeper, form_on(send(scorekeeper, form), "Draw"))
    play = season.fields.get().play()
    assert (len(play.chairs), sorted(play.tables)) == (3, [2, 3])
