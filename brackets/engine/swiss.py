"""Pairing a Swiss round."""

from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from brackets.engine.opening import Fixture
from brackets.engine.standings import Standing

FEWEST_SPARE = 4


def first_round(seeded: Sequence[int]) -> list[Fixture]:
    """The top half against the bottom half. With an odd number, the last seed has the bye."""
    half = len(seeded) // 2
    fixtures = [Fixture(1, seeded[index], seeded[half + index]) for index in range(half)]
    return fixtures + [Fixture(1, odd_one, None) for odd_one in seeded[2 * half :]]


class _Player(NamedTuple):
    place: int  # In the standings, from 0.
    id: int
    points: int  # In hundredths.
    met: frozenset[int]


Pair = tuple[_Player, _Player]


def _is_rematch(one: _Player, other: _Player) -> bool:
    return other.id in one.met and one.id in other.met


def _matching(players: Sequence[_Player]) -> tuple[list[Pair], int]:
    """The best pairs, and their cost. Time grows with the cube, and no other thread runs."""
    import rustworkx  # It brings NumPy, which nothing else needs in memory.

    widest = (players[0].points - players[-1].points) ** 2
    rematch = widest * len(players) + 1  # Worse than any differences can add up to.
    ceiling = rematch + widest + 1

    def cost(one: _Player, other: _Player) -> int:
        return (one.points - other.points) ** 2 + rematch * _is_rematch(one, other)

    graph: rustworkx.PyGraph = rustworkx.PyGraph()
    graph.add_nodes_from(players)
    for index, one in enumerate(players):
        below = enumerate(players[index + 1 :], index + 1)
        graph.add_edges_from([(index, later, ceiling - cost(one, other)) for later, other in below])
    matched = rustworkx.max_weight_matching(graph, max_cardinality=True, weight_fn=int)
    pairs = [(players[min(pair)], players[max(pair)]) for pair in matched]
    return pairs, sum(cost(*pair) for pair in pairs)


def _easy_pairs(players: Sequence[_Player], spare: int) -> list[Pair]:
    """Among equal points, the highest meets the lowest who is new to them, till `spare` remain."""
    pairs = []
    for _points, level in groupby(players, lambda player: player.points):
        waiting = list(level)
        while len(waiting) >= spare + 2:
            one = waiting.pop(0)
            if other := next((p for p in reversed(waiting) if not _is_rematch(one, p)), None):
                waiting.remove(other)
                pairs.append((one, other))
    return pairs


def _best_pairs(players: Sequence[_Player], spare: int = FEWEST_SPARE) -> list[Pair]:
    """The fewest rematches, and then the least sum of squared differences in points.

    Only those whom the easy pairs leave over are matched. docs/internals.md says why the two
    checks prove that matching everyone would do no better.
    """
    easy = _easy_pairs(players, spare)
    left = sorted(set(players).difference(*easy))
    pairs, cost = _matching(left)
    if not easy:
        return pairs
    thinned = {one.points for one, _other in easy}
    has_enough = thinned <= {one.points for one, other in pairs if one.points == other.points}
    strangers = [p._replace(met=frozenset()) if p.points in thinned else p for p in left]
    if has_enough and cost == _matching(strangers)[1]:
        return easy + pairs
    return _best_pairs(players, 2 * spare)


def next_round(number: int, lines: Sequence[Standing]) -> list[Fixture]:
    """`lines` are the standings of those still in, best first."""
    playing, byes = list(lines), []
    if len(playing) % 2:
        resting = min(reversed(playing), key=lambda line: line.byes)
        playing = [line for line in playing if line is not resting]
        byes.append(Fixture(number, resting.entrant.id, None))
    players = [
        _Player(place, line.entrant.id, int(line.points * 100), line.opponents)
        for place, line in enumerate(playing)
    ]
    pairs = sorted(_best_pairs(players))
    return [Fixture(number, one.id, other.id) for one, other in pairs] + byes
