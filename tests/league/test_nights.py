"""Check-in and seating, through the organizer's pages."""

from datetime import UTC, date, datetime
from uuid import uuid4

import pytest
import time_machine
from bs4 import BeautifulSoup
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from league.actions import clock, dealing, field, nights, seasons
from league.models import Player, Season, Table, night_of, writing
from league.tonight import plan_of
from tests.factories import (
    AdjustmentFactory,
    PlayerFactory,
    SeasonFactory,
    TableFactory,
    day,
    drawn_field,
    player,
)
from tests.forms import form_on, forms_on, send
from tests.helpers import HTMX, changes_nothing, words

AT = "/organize/seasons/spring/"


def come(season, count):
    people = PlayerFactory.create_batch(count)
    for person in people:
        nights.check_in(season, person, "here", by="A test")
    return people


def dealt(client, **choices):
    """The seating page's form, as its button would send it."""
    form = client.post(f"{AT}seating/", choices).context["form"]
    return {name: form[name].value() for name in form.fields}


def seat(client, **choices):
    assert client.post(f"{AT}seating/", dealt(client, **choices) | {"confirm": ""}).url == AT


def rearrange(client):
    send(client, form_on(client.get(AT), "Change the seats"))


@pytest.mark.parametrize(
    ("time", "night"), [("23:30", 5), ("00:00", 5), ("01:30", 4), ("05:00", 5)]
)
def test_a_night_runs_past_midnight(time, night):
    assert night_of(datetime.fromisoformat(f"2026-01-05T{time}+01").astimezone(UTC)).day == night


def test_regulars_come_first(scorekeeper, season):
    player("Aaron")
    TableFactory(season=season, places="Zed Bram Cleo Dario")
    TableFactory(season=season, places="Zed Elif Finn Greta", played_at=day(7))
    listed = [person.name for person in scorekeeper.get(f"{AT}check-in/").context["players"]]
    assert (listed[0], listed[-1]) == ("Zed", "Aaron")


def press(client, button):
    return words(send(client, form_on(client.get(f"{AT}check-in/"), button)))


def test_everyone_is_the_seasons_own_players_and_can_be_unticked(scorekeeper, season):
    TableFactory(season=season, places="Ada Bram Cleo Dario")
    TableFactory(season=SeasonFactory(is_public=False), places="Ada Xia Yan Zed")
    anonymous = player("Dario")
    Player.objects.filter(pk=anonymous.pk).update(is_anonymous=True)
    nights.check_in(season, player("Bram"), "sitting out", by="A test")
    assert "3 players are here" in press(scorekeeper, "Everyone is here")
    assert plan_of(season).free == [player("Ada").pk, player("Cleo").pk]
    press(scorekeeper, "Untick all")
    assert plan_of(season).sits_out == {}


def test_in_a_season_without_players_everyone_is_the_whole_list(scorekeeper, season):
    listed = PlayerFactory.create_batch(3)
    PlayerFactory(is_demo=True)
    press(scorekeeper, "Everyone is here")
    assert set(plan_of(season).free) == {person.pk for person in listed}


def test_the_next_round_starts_with_the_method_that_seated_the_last(scorekeeper, season):
    def offered():
        return scorekeeper.get(f"{AT}seating/").context["form"]["method"].value()

    come(season, 8)
    dealt(scorekeeper, method="random")
    assert offered() == "balanced"
    seat(scorekeeper, method="rank")
    assert offered() == "rank"
    Season.objects.update(seating_method="no longer offered")
    assert offered() == "balanced"


def test_a_newcomer_who_looks_familiar_is_asked_about(scorekeeper, season):
    player("Søren Birch")
    with changes_nothing():
        page = scorekeeper.post(f"{AT}check-in/", {"name": "Soren Birch"})
    assert "It is Søren Birch" in words(page)
    scorekeeper.post(f"{AT}check-in/", {"name": "Soren Birch", "new": "Soren Birch"})
    assert plan_of(season).free == [player("Soren Birch").pk]
    assert Player.objects.count() == 2


def test_someone_who_sits_out_is_not_seated(scorekeeper, season):
    resting, *playing = come(season, 5)
    row = scorekeeper.post(f"{AT}check-in/", {"out": resting.pk}, headers=HTMX)
    assert "5 here, 1 sitting out" in words(row)
    seat(scorekeeper)
    assert {result.player for result in Table.objects.get().seats} == set(playing)


@pytest.mark.parametrize("method", dealing.METHODS)
def test_a_round_shares_one_moment_and_has_the_stakes_that_were_shown(scorekeeper, season, method):
    for points, person in enumerate(come(season, 17)):
        AdjustmentFactory(season=season, player=person, points=points)
    page = scorekeeper.post(f"{AT}seating/", {"split": 4, "method": method})
    assert "6+6+5 5+4+4+4" in words(page)
    form = {name: page.context["form"][name].value() for name in ("layout", "token")}
    for _ in range(2):  # A double tap.
        scorekeeper.post(f"{AT}seating/", form | {"confirm": ""})
    tables = list(season.tables.all())
    assert [len(table.seats) for table in tables] == [5, 4, 4, 4]
    assert len({table.played_at for table in tables}) == 1
    assert [table.stake for table in tables] == [one.stake for one in page.context["tables"]]
    if method == "rank":
        assert [result.rank_before for result in tables[0].seats] == [1, 2, 3, 4, 5]


def test_the_next_round_starts_from_the_same_check_in_and_is_later(scorekeeper, season):
    come(season, 4)
    seat(scorekeeper)
    first = Table.objects.get()
    places = {f"place-{result.player_id}": n for n, result in enumerate(first.seats, 1)}
    token = {"version": first.version, "token": uuid4()}
    scorekeeper.post(f"{AT}tables/{first.pk}/", places | token)
    seat(scorekeeper)
    assert season.tables.last().ranked == 2


def test_a_seating_that_someone_else_has_overtaken_is_refused(scorekeeper, organizer, season):
    come(season, 8)
    stale = dealt(scorekeeper)
    seat(organizer)
    with changes_nothing():
        assert "Look again" in words(scorekeeper.post(f"{AT}seating/", stale | {"confirm": ""}))
        unchecked = stale | {"confirm": "", "version": ""}
        assert "Shuffle again" in words(scorekeeper.post(f"{AT}seating/", unchecked))


def test_a_ninth_makes_five_and_four(scorekeeper, season):
    come(season, 8)
    seat(scorekeeper, split=2)
    one, other = plan_of(season).seated
    [late] = come(season, 1)
    rearrange(scorekeeper)
    assert plan_of(season).seated == [[*one, late.pk], other]


def test_an_early_leaver_breaks_up_only_their_table(scorekeeper, season):
    come(season, 8)
    seat(scorekeeper, split=2)
    (gone, *rest), other = plan_of(season).seated
    scorekeeper.post(f"{AT}check-in/", {"away": gone})
    rearrange(scorekeeper)
    assert list(map(sorted, plan_of(season).seated)) == [sorted(other + rest)]


def test_the_players_of_a_voided_game_are_not_late_arrivals(scorekeeper, season):
    come(season, 8)
    seat(scorekeeper, split=2)
    played = season.tables.first()
    played.results.update(place=1)
    played.status = "void"
    played.save()
    assert scorekeeper.get(AT).context["proposals"] == []


def test_a_swap_is_made_once(scorekeeper, season):
    come(season, 8)
    seat(scorekeeper, split=2)
    before = plan_of(season).seated
    swap = {"one": before[0][0], "other": before[1][0], "version": repr(before)}
    assert [scorekeeper.post(f"{AT}seats/", swap).status_code for _ in range(2)] == [302, 409]
    assert set(plan_of(season).seated[0]) == {before[1][0], *before[0][1:]}


@pytest.mark.parametrize("time", ["00:00:00", "00:00:59", "00:01:00"])
def test_a_round_seated_at_midnight_belongs_to_the_evening(scorekeeper, season, time):
    with time_machine.travel(datetime.fromisoformat(f"2026-01-06T{time}+01"), tick=False):
        come(season, 4)
        seat(scorekeeper)
        assert Table.objects.get().night == date(2026, 1, 5)
        assert plan_of(season).in_play


def finish(table):
    with writing():
        for place, result in enumerate(table.seats, 1):
            result.place = place
            result.save()
        table.status = "finished"
        table.save()


@pytest.fixture
def last_table_loses_one(scorekeeper, season):
    come(season, 8)
    seat(scorekeeper, split=2)
    finish(season.tables.first())
    [(gone, *rest)] = plan_of(season).seated
    scorekeeper.post(f"{AT}check-in/", {"away": gone})
    return gone, rest


def test_a_leaver_of_the_last_table_can_have_a_stand_in(scorekeeper, season, last_table_loses_one):
    gone, rest = last_table_loses_one
    page = scorekeeper.get(AT)
    assert "Table 2 would be cancelled." in words(page)
    assert "Change the seats" not in words(page)
    stand_in = page.context["stand_ins"][0].pk
    send(scorekeeper, form_on(page, "Seat the stand-in"), stand_in=stand_in)
    assert [set(table) for table in plan_of(season).seated] == [{stand_in, *rest}]
    assert gone not in plan_of(season).sits_out


def test_a_second_ben_is_not_told_that_he_is_here(scorekeeper, season):
    send(scorekeeper, form_on(scorekeeper.get(f"{AT}check-in/"), "Add"), name="Ben")
    with changes_nothing():
        second = send(scorekeeper, form_on(scorekeeper.get(f"{AT}check-in/"), "Add"), name="ben")
    assert "A Ben is already checked in. If this is someone else" in words(second)


def test_a_swap_that_never_arrived_is_applied_with_the_seating(scorekeeper, season):
    come(season, 8)
    form = dealt(scorekeeper, split=2)
    one, other = ([int(id) for id in table.split(",")] for table in form["layout"].split(";"))
    scorekeeper.post(f"{AT}seating/", form | {"confirm": "", "pick": [one[0], other[0]]})
    assert set(plan_of(season).seated[0]) == {other[0], *one[1:]}


def test_a_split_that_was_never_dealt_is_not_seated_as_the_old_one(scorekeeper, season):
    come(season, 8)
    form = dealt(scorekeeper, split=2) | {"confirm": "", "split": 1}
    with changes_nothing():
        assert "had not been dealt" in words(scorekeeper.post(f"{AT}seating/", form))


def labels(season):
    return [table.label for table in plan_of(season).in_play]


def test_a_new_table_takes_no_number_that_is_in_use(scorekeeper, season):
    season.max_seats = 5
    season.save()
    come(season, 8)
    seat(scorekeeper, split=2)
    finish(season.tables.first())
    come(season, 4)
    shown = words(scorekeeper.post(f"{AT}seating/", {"split": 2}))
    assert [f"Table {number}" in shown for number in (1, 2, 3)] == [True, False, True]
    seat(scorekeeper, split=2)
    assert labels(season) == ["2", "1", "3"]
    come(season, 5)
    assert "joins new table 4." in words(scorekeeper.get(AT))
    rearrange(scorekeeper)
    assert labels(season) == ["2", "1", "3", "4"]


def test_a_table_beside_a_field_takes_none_of_its_numbers(scorekeeper, season):
    drawn_field(season, "ABCD")
    come(season, 4)
    seat(scorekeeper)
    assert labels(season) == ["2"]


@pytest.mark.parametrize("has_stand_in", [False, True])
def test_a_leaver_of_an_earlier_round_is_noticed(scorekeeper, season, has_stand_in):
    gone, *rest = come(season, 5)
    seat(scorekeeper)
    later = come(season, 4)
    seat(scorekeeper)
    nights.check_in(season, gone, "away", by="A test")
    stand_ins = come(season, int(has_stand_in))
    page = scorekeeper.get(AT)
    assert f"{gone} leaves Table 1." in words(page)
    if has_stand_in:
        assert f"{stand_ins[0]} joins Table 2." in words(page)
        send(scorekeeper, form_on(page, "Seat the stand-in"), stand_in=stand_ins[0].pk)
    else:
        rearrange(scorekeeper)
    seated = [{seat.player for seat in table.seats} for table in season.tables.all()]
    assert seated == [{*rest, *stand_ins}, set(later)]


def poll(client, page):
    """What the page's live part is answered."""
    part = BeautifulSoup(page.text, "html.parser").select_one("[data-live]")
    return client.get(part["hx-get"], headers=HTMX | {"If-None-Match": part["data-live"]})


def deal_on(page):
    return [[person.id for person in table.people] for table in page.context["tables"]]


def test_check_in_follows_the_phones(scorekeeper, season):
    page = scorekeeper.get(f"{AT}check-in/")
    assert poll(scorekeeper, page).status_code == 304
    [late] = come(season, 1)
    assert f"✓ {late}" in words(poll(scorekeeper, page))


def test_a_deal_follows_the_check_in_by_the_chosen_method(scorekeeper, season):
    come(season, 4)
    page = scorekeeper.post(f"{AT}seating/", {"method": "rank"})
    assert poll(scorekeeper, page).status_code == 304
    come(season, 16)
    page = poll(scorekeeper, page)
    assert [len(table) for table in deal_on(page)] == [7, 7, 6]
    assert page.context["form"]["method"].value() == "rank"
    page = scorekeeper.post(f"{AT}seating/", {"split": 5})
    come(season, 1)
    assert [len(table) for table in deal_on(poll(scorekeeper, page))] == [5, 4, 4, 4, 4]


def test_swaps_outlast_arrivals_and_leavers(scorekeeper, season):
    come(season, 9)
    form = form_on(page := scorekeeper.get(f"{AT}seating/"), "Shuffle")
    page = send(scorekeeper, form, pick=[table[0] for table in deal_on(page)])
    five, four = deal_on(page)
    [late] = come(season, 1)
    page = poll(scorekeeper, page)
    assert deal_on(page) == [five, [*four, late.pk]]
    nights.check_in(season, Player.objects.get(pk=five[0]), "away", by="A test")
    assert deal_on(poll(scorekeeper, page)) == [five[1:], [*four, late.pk]]


def test_a_stale_deal_does_not_leave_a_late_scan_out(scorekeeper, season):
    come(season, 8)
    stale = form_on(scorekeeper.get(f"{AT}seating/"), "Seat them")
    come(season, 1)
    with changes_nothing():
        page = send(scorekeeper, stale)
    assert "Someone has come" in words(page)
    send(scorekeeper, form_on(page, "Seat them"))
    assert sorted(map(len, plan_of(season).seated)) == [4, 5]


@pytest.mark.parametrize("route", ["tonight", "check_in", "seating", "round_length"])
def test_a_closed_season_has_no_form_for_its_night(scorekeeper, season, route):
    come(season, 4)
    clock.set_length(season, 50, by="A test")
    seasons.set_closed(season, True, by="A test")
    page = scorekeeper.get(reverse(route, args=[season.slug]), follow=True)
    assert "is closed" in words(page)
    assert not list(forms_on(page))


@pytest.mark.django_db
@pytest.mark.parametrize("as_one_field", [False, True])
def test_seating_more_players_takes_no_more_queries(as_one_field):
    def queries(count):
        season = SeasonFactory(max_seats=500)
        players = [person.pk for person in come(season, count)]
        with CaptureQueriesContext(connection) as made:
            if as_one_field:
                field.draw(season, players, by="A test")
            else:
                tables = [players[start : start + 4] for start in range(0, count, 4)]
                nights.open_round(season, tables, by="A test")
        assert not plan_of(season).free
        return len(made)

    assert queries(8) == queries(132)
