from random import Random

from league.rules.ladder import Ladder, rank_in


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
