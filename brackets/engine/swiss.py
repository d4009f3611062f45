"""Pairing a Swiss round."""

from collections.abc import Sequence

from brackets.engine.opening import Fixture
from brackets.engine.standings import Standing


def first_round(seeded: Sequence[int]) -> list[Fixture]:
    """The top half against the bottom half. With an odd number, the last seed has the bye."""
    half = len(seeded) // 2
    fixtures = [Fixture(1, seeded[index], seeded[half + index]) for index in range(half)]
    return fixtures + [Fixture(1, odd_one, None) for odd_one in seeded[2 * half :]]


def _best_pairs(lines: Sequence[Standing]) -> list[tuple[int, int]]:
    """By index: the fewest rematches, and then the least sum of squared differences in points."""
    import rustworkx  # It brings NumPy, which nothing else needs in memory.

    points = [int(line.points * 100) for line in lines]
    met = [{meeting.opponent for meeting in line.meetings} for line in lines]
    ids = [line.entrant.id for line in lines]
    widest = (max(points) - min(points)) ** 2
    rematch = widest * len(lines) + 1  # Worse than any differences can add up to.
    ceiling = rematch + widest + 1
    graph: rustworkx.PyGraph = rustworkx.PyGraph()
    graph.add_nodes_from(ids)
    for one in range(len(lines)):
        edges = []
        for other in range(one + 1, len(lines)):
            cost = (points[one] - points[other]) ** 2
            if ids[other] in met[one]:
                cost += rematch
            edges.append((one, other, ceiling - cost))
        graph.add_edges_from(edges)
    pairs = rustworkx.max_weight_matching(graph, max_cardinality=True, weight_fn=int)
    return sorted((min(pair), max(pair)) for pair in pairs)


def next_round(number: int, lines: Sequence[Standing]) -> list[Fixture]:
    """`lines` are the standings of those still in, best first."""
    playing, byes = list(lines), []
    if len(playing) % 2:
        resting = min(reversed(playing), key=lambda line: line.byes)
        playing = [line for line in playing if line is not resting]
        byes.append(Fixture(number, resting.entrant.id, None))
    ids = [line.entrant.id for line in playing]
    return [Fixture(number, ids[one], ids[other]) for one, other in _best_pairs(playing)] + byes
