"""One night's standings: by its points, then by the opponents' mean points, then by wins."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple


class SideResult(NamedTuple):
    paid: dict[int, int]  # Hundredths, by each of the side's players.
    finish: int


# A table's sides. Someone who plays alone is a side of one, and a bye has only one side.
Played = Sequence[SideResult]


class NightStanding(NamedTuple):
    rank: int
    player: int
    hundredths: int
    opponents: float  # The mean of their hundredths, each meeting counted.
    wins: int
    tables: int
    # What set them apart from a neighbour on the same points: "opponents", "wins" or nothing.
    decided_by: str = ""

    @property
    def key(self) -> tuple[int, float, int]:
        return -self.hundredths, -self.opponents, -self.wins


def _unranked(tables: Sequence[Played]) -> list[NightStanding]:
    points = Counter[int]()
    for table in tables:
        for side in table:
            points.update(side.paid)
    faced, meetings, wins, played = Counter[int](), Counter[int](), Counter[int](), Counter[int]()
    for table in tables:
        seats = sum(len(side.paid) for side in table)
        total = sum(points[player] for side in table for player in side.paid)
        someone_lost = any(side.finish > 1 for side in table)
        for side in table:
            others = total - sum(points[player] for player in side.paid)
            for player in side.paid:
                faced[player] += others
                meetings[player] += seats - len(side.paid)
                wins[player] += side.finish == 1 and someone_lost
                played[player] += 1
    return [
        NightStanding(0, p, points[p], faced[p] / (meetings[p] or 1), wins[p], played[p])
        for p in played
    ]


def _tiebreak(one: NightStanding, neighbours: Iterable[NightStanding]) -> str:
    level = [other for other in neighbours if other.hundredths == one.hundredths]
    if any(other.opponents == one.opponents and other.wins != one.wins for other in level):
        return "wins"
    return "opponents" if any(other.opponents != one.opponents for other in level) else ""


def night_standings(tables: Sequence[Played]) -> list[NightStanding]:
    """Best first. Those who remain level share the rank."""
    level: dict[object, list[NightStanding]] = {}
    for line in sorted(_unranked(tables), key=lambda line: line.key):
        level.setdefault(line.key, []).append(line)
    groups = list(level.values())
    ranked: list[NightStanding] = []
    for index, group in enumerate(groups):
        neighbours = [other[0] for other in groups[max(index - 1, 0) : index + 2]]
        rank, decided_by = len(ranked) + 1, _tiebreak(group[0], neighbours)
        ranked += [line._replace(rank=rank, decided_by=decided_by) for line in group]
    return ranked
