"""Averages and ranks, where only some results count."""

import pytest
from django.urls import reverse

from league.ledger import pairs, standings
from leaguenight.club.careers import all_time
from tests.factories import (
    SeasonFactory,
    TableFactory,
    day,
    player,
)
from tests.helpers import words

pytestmark = pytest.mark.django_db


def test_points_a_table_are_those_of_the_results_that_count(client):
    season = SeasonFactory(system="own", place_points="9, 6", best_results=2, side_size=2)
    for on, result in enumerate(["Ada+Bram Cleo+Dario"] * 2 + ["Cleo+Elif Ada+Bram"]):
        TableFactory(season=season, places=result, played_at=day(on))
    due = {"Ada": 900, "Bram": 900, "Cleo": 750, "Dario": 600, "Elif": 900}
    for lines in (standings.leaderboard(season), standings.leaderboard(season, day(2).date())):
        assert {line.name: line.per_table for line in lines} == due
    assert {line.name: line.per_table for line in all_time.lines()} == due
    assert [line.per_table for line, _side in pairs.leaderboard(season)] == [900, 600, 900]


def test_a_dash_for_no_rank_is_explained(client, organizer, season, saved):
    said = "A dash means no rank. A rank needs more than 0 points."
    TableFactory(season=season, places="Ada+Bram Cleo+Dario")
    assert said in words(client.get(reverse("career", args=[player("Dario").pk])))
    assert said not in words(client.get(reverse("career", args=[player("Ada").pk])))
    assert said in words(client.get("/seasons/spring/pairs/"))
    with saved("Date,1,2,3,4\n2026-02-02,Ada,Bram,Cleo,Dario\n").open("rb") as file:
        assert said in words(organizer.post("/organize/import/", {"file": file}, follow=True))
