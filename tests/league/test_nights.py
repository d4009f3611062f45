"""Check-in and seating, through the organizer's pages."""

from datetime import UTC, datetime

import pytest

from league.actions import nights
from league.actions.nights import Night
from league.models import Player, Table, night_of
from tests.factories import AdjustmentFactory, PlayerFactory, TableFactory, day, player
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
        assert "Deal again" in words(scorekeeper.post(f"{AT}seating/", stale | {"confirm": ""}))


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
