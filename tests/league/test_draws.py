from datetime import timedelta

import pytest

from league.ledger import standings
from league.rules import scoring
from tests.factories import TableFactory, day
from tests.helpers import is_replayed


def wins(season, after=None):
    return {line.name: line.wins for line in standings.leaderboard(season, after) if line.wins}


@pytest.mark.parametrize(
    ("finishes", "is_draw"),
    [
        ([1, 1], True),
        ([1, 1, 1, 1], True),
        ([1, 1, 1, 4], False),
        ([1, 2, 2, 2], False),
        ([None, None], False),
        ([1], False),
        ([], False),
    ],
)
def test_a_draw_is_a_table_at_which_all_tie(finishes, is_draw):
    assert scoring.is_draw(finishes) is is_draw


def test_a_draw_is_played_and_not_won_while_a_shared_win_counts(season):
    TableFactory(season=season, places="Ada=Bram=Cleo=Dario")
    TableFactory(season=season, places="Ada=Bram=Cleo Dario", played_at=day(1))
    assert wins(season) == {"Ada": 1, "Bram": 1, "Cleo": 1}
    assert {line.tables for line in standings.leaderboard(season)} == {2}


def test_taking_a_draw_back_takes_no_win_away(season):
    first = TableFactory(season=season, places="Ada Bram Cleo Dario")
    draw = TableFactory(season=season, places="Ada=Bram=Cleo=Dario", played_at=day(7))
    assert wins(season, after=first.night + timedelta(days=1)) == {"Ada": 1}
    draw.delete()
    assert wins(season) == {"Ada": 1}
    assert is_replayed()


def test_a_correction_turns_a_draw_into_a_win_and_back(season):
    last = TableFactory(season=season, places="Ada=Bram=Cleo=Dario").seats[-1]
    for place, expected in [(4, {"Ada": 1, "Bram": 1, "Cleo": 1}), (1, {})]:
        last.place = place
        last.save()
        assert wins(season) == expected
        assert is_replayed()
