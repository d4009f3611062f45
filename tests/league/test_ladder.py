from datetime import timedelta
from random import Random

import pytest

from league.ledger import standings
from league.rules.ladder import Ladder, rank_in
from tests.factories import AdjustmentFactory, SeasonFactory, TableFactory, day, player


def test_a_ladder_and_its_packed_copy_rank_as_counting_does():
    dice, merits, ladder = Random(1), {}, Ladder({})
    players = [1, 2, 3, 255, 256, 257, 65_536, 65_537, 16_777_216]  # Their bytes overlap.
    for _ in range(500):
        player, merit = dice.choice(players), dice.choice([None, (-1,), (-2,), (-2, -1), (-3,)])
        merits[player] = merit
        ladder.move(player, merit)
        ranked = {player: merit for player, merit in merits.items() if merit}
        assert ladder.packed() == Ladder(ranked).packed()
        for player in players:
            own = ranked.get(player)
            due = own and 1 + sum(other < own for other in ranked.values())
            assert ladder.rank(player) == rank_in(ladder.packed(), player) == due


@pytest.mark.parametrize(
    "rules", [{}, {"floor_at_zero": True}, {"system": "own", "place_points": "3 2 1 -4"}]
)
def test_what_is_stored_of_each_night_is_what_unwinding_gives(db, rules):
    season = SeasonFactory(**rules)
    orders = ["A B C D", "D C=B A", "E A B C", "B A D E"]
    made = [TableFactory(season=season, played_at=day(n), places=orders[n]) for n in range(4)]
    late = TableFactory(season=season, played_at=day(1, hours=1), places="F A B C")
    AdjustmentFactory(season=season, player=player("A"), played_at=day(1))
    late.delete()
    made[2].delete()
    for night in [day(n).date() for n in range(-1, 6)]:
        lines = standings.leaderboard(season, night)
        stored = standings.going_into(season, night + timedelta(days=1))
        assert stored.ranks == {line.player_id: line.rank for line in lines if line.rank}
        assert stored.points == {line.player_id: line.points for line in lines if line.points}
    assert lines == standings.leaderboard(season)
