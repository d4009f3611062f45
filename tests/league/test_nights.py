"""Check-in and seating, through the organizer's pages."""

from datetime import UTC, date, datetime

import pytest
import time_machine

from league.actions import nights
from league.actions.nights import Night
from league.models import Player, Table, night_of, writing
from tests.factories import AdjustmentFactory, PlayerFactory, TableFactory, day, player
from tests.forms import form_on, send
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
    client.post(f"{AT}seats/", {"version": client.get(AT).context["proposal"].version})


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


def test_a_newcomer_who_looks_familiar_is_asked_about(scorekeeper, season):
    player("Søren Birch")
    with changes_nothing():
        page = scorekeeper.post(f"{AT}check-in/", {"name": "Soren Birch"})
    assert "It is Søren Birch" in words(page)
    scorekeeper.post(f"{AT}check-in/", {"name": "Soren Birch", "new": "Soren Birch"})
    assert Night(season).free == [player("Soren Birch").pk]
    assert Player.objects.count() == 2


def test_someone_who_sits_out_is_not_seated(scorekeeper, season):
    resting, *playing = come(season, 5)
    row = scorekeeper.post(f"{AT}check-in/", {"out": resting.pk}, headers=HTMX)
    assert "5 here, 1 sitting out" in words(row)
    seat(scorekeeper)
    assert {result.player for result in Table.objects.get().seats} == set(playing)


@pytest.mark.parametrize("method", nights.METHODS)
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
    assert [table.stake for table in tables] == [stake for _, stake in page.context["tables"]]
    if method == "rank":
        assert [result.rank_before for result in tables[0].seats] == [1, 2, 3, 4, 5]


def test_the_next_round_starts_from_the_same_check_in_and_is_later(scorekeeper, season):
    come(season, 4)
    seat(scorekeeper)
    first = Table.objects.get()
    places = {f"place-{result.player_id}": n for n, result in enumerate(first.seats, 1)}
    token = {"version": first.version, "token": first.token}
    scorekeeper.post(f"{AT}tables/{first.pk}/", places | token)
    seat(scorekeeper)
    assert season.tables.last().ranked == 2


def test_a_seating_that_someone_else_has_overtaken_is_refused(scorekeeper, organizer, season):
    come(season, 8)
    stale = dealt(scorekeeper)
    seat(organizer)
    with changes_nothing():
        assert "Shuffle again" in words(scorekeeper.post(f"{AT}seating/", stale | {"confirm": ""}))


def test_a_ninth_makes_five_and_four(scorekeeper, season):
    come(season, 8)
    seat(scorekeeper, split=2)
    one, other = Night(season).seated
    [late] = come(season, 1)
    rearrange(scorekeeper)
    assert Night(season).seated == [[*one, late.pk], other]


def test_an_early_leaver_breaks_up_only_their_table(scorekeeper, season):
    come(season, 8)
    seat(scorekeeper, split=2)
    (gone, *rest), other = Night(season).seated
    scorekeeper.post(f"{AT}check-in/", {"away": gone})
    rearrange(scorekeeper)
    assert Night(season).seated == [other + rest]


def test_the_players_of_a_voided_game_are_not_late_arrivals(scorekeeper, season):
    come(season, 8)
    seat(scorekeeper, split=2)
    played = season.tables.first()
    played.results.update(place=1)
    played.status = "void"
    played.save()
    assert scorekeeper.get(AT).context["proposal"] is None


def test_a_swap_is_made_once(scorekeeper, season):
    come(season, 8)
    seat(scorekeeper, split=2)
    before = Night(season).seated
    swap = {"one": before[0][0], "other": before[1][0], "version": repr(before)}
    assert [scorekeeper.post(f"{AT}seats/", swap).status_code for _ in range(2)] == [302, 409]
    assert set(Night(season).seated[0]) == {before[1][0], *before[0][1:]}


@pytest.mark.parametrize("time", ["00:00:00", "00:00:59", "00:01:00"])
def test_a_round_seated_at_midnight_belongs_to_the_evening(scorekeeper, season, time):
    with time_machine.travel(datetime.fromisoformat(f"2026-01-06T{time}+01"), tick=False):
        come(season, 4)
        seat(scorekeeper)
        assert Table.objects.get().night == date(2026, 1, 5)
        assert Night(season).in_play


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
    [(gone, *rest)] = Night(season).seated
    scorekeeper.post(f"{AT}check-in/", {"away": gone})
    return gone, rest


def test_a_leaver_of_the_last_table_can_have_a_stand_in(scorekeeper, season, last_table_loses_one):
    gone, rest = last_table_loses_one
    page = scorekeeper.get(AT)
    assert "Table 2 would be cancelled." in words(page)
    assert "Change the seats" not in words(page)
    stand_in = page.context["stand_ins"][0].id
    send(scorekeeper, form_on(page, "Seat the stand-in"), stand_in=stand_in)
    assert [set(table) for table in Night(season).seated] == [{stand_in, *rest}]
    assert gone not in Night(season).sits_out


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
    assert set(Night(season).seated[0]) == {other[0], *one[1:]}


def test_a_split_that_was_never_dealt_is_not_seated_as_the_old_one(scorekeeper, season):
    come(season, 8)
    form = dealt(scorekeeper, split=2) | {"confirm": "", "split": 1}
    with changes_nothing():
        assert "had not been dealt" in words(scorekeeper.post(f"{AT}seating/", form))
