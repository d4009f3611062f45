"""A history that is split by year, with sides, ratings and merges."""

import pytest

from brackets import ratings
from league.actions import players
from league.errors import Refused
from league.importing import undoing
from league.models import Player, Season
from tests.factories import (
    player,
)
from tests.helpers import command
from tests.leaguenight.together.nights import BY

pytestmark = pytest.mark.django_db


YEARS = """Date,Name,Team,Place
2021-03-01,Ada,A,1
2021-03-01,Bram,A,1
2021-03-01,Cleo,B,2
2021-03-01,Dario,B,2
2022-05-02,Ada,A,2
2022-05-02,Cleo,A,2
2022-05-02,Bram,B,1
2022-05-02,Dario,B,1
"""


def test_years_in_sides_share_a_rating_through_the_next_copy_and_its_undo(saved):
    def bring(sheet, *options):
        command("import_results", saved(sheet), "--season", "club", *options)
        assert set(Season.objects.values_list("rating", "side_size")) == {("Whist", 2)}
        return command("export_ratings", "Whist")

    first = bring(YEARS, "--split", "year", "--rule", "rating=Whist")
    grown = YEARS + "".join(YEARS.splitlines(True)[1:5]).replace("2021", "2023")
    assert bring(grown.replace("2023-03-01,Ada", "2023-03-01,Elif")).startswith(first)
    assert Season.objects.filter(is_closed=False).get().slug == "club-2023"
    undoing.undo(undoing.last_import().pk, by=BY)
    assert command("export_ratings", "Whist") == first
    undoing.undo(undoing.last_import().pk, by=BY)
    assert (ratings.current(), Player.objects.count()) == ({}, 0)


def test_a_rating_that_is_named_later_reaches_the_closed_years(saved):
    def stored():
        return list(Season.objects.order_by("slug").values_list("rating", "is_closed", "max_seats"))

    bring = "import_results", saved(YEARS), "--season", "club"
    command(*bring, "--split", "year", "--rule", "max_seats=4")
    command(*bring, "--rule", "rating=Whist", "--rule", "max_seats=6")
    assert stored() == [("Whist", True, 4), ("Whist", False, 6)]
    undoing.undo(undoing.last_import().pk, by=BY)
    assert stored() == [("", True, 4), ("", False, 4)]


def test_a_merge_names_every_closed_year_in_its_way(saved):
    command("import_results", saved(YEARS), "--season", "club", "--split", "year")
    Season.objects.update(is_closed=True)
    with pytest.raises(Refused, match="Club 2022 and Club 2021 are closed"):
        players.merge(player("Ada"), player("Zita"), by=BY)
