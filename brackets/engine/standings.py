"""A pool's or a Swiss's standings, and the tiebreaks that order them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from itertools import groupby
from typing import NamedTuple

from brackets.engine import scores
from brackets.engine.opening import Opening, Tiebreak
from brackets.engine.play import Entrant, Pairing


class Meeting(NamedTuple):
    opponent: int  # An entrant's id.
    points: Decimal
    games: list[tuple[int, int]]  # Own figure first.


class Step(NamedTuple):
    """A tiebreak that parted an entrant from some of those who were level with them."""

    tiebreak: Tiebreak
    value: Decimal


@dataclass
class Standing:
    entrant: Entrant
    rank: int = 0
    won: int = 0
    drawn: int = 0
    lost: int = 0
    byes: int = 0  # Each is also a win.
    points: Decimal = Decimal(0)
    scored: int = 0
    conceded: int = 0
    meetings: list[Meeting] = field(default_factory=list)
    steps: list[Step] = field(default_factory=list)

    @property
    def played(self) -> int:
        return self.won + self.drawn + self.lost

    @property
    def difference(self) -> int:
        return self.scored - self.conceded

    @property
    def opponents(self) -> frozenset[int]:
        return frozenset(met.opponent for met in self.meetings)

    @property
    def games(self) -> list[tuple[int, int]]:
        return [game for met in self.meetings for game in met.games]

    @property
    def points_a_match(self) -> Decimal:
        return self.points / max(self.played, 1)

    @property
    def decided_by(self) -> Step | None:
        return self.steps[-1] if self.steps else None


def _count(pairing: Pairing, lines: dict[int, Standing], opening: Opening) -> None:
    first, second = (lines[player.id] for player in pairing.players if player)
    score = "" if pairing.forfeit else pairing.score
    for_first, for_second = (int(figure or 0) for figure in scores.per_slot(score))
    games = [(int(one), int(two)) for one, two in scores.games(score)]
    sides = [
        (first, second, for_first, for_second, games),
        (second, first, for_second, for_first, [(two, one) for one, two in games]),
    ]
    for line, other, scored, conceded, own_games in sides:
        if pairing.is_drawn:
            line.drawn += 1
            points = opening.match_points.draw
        elif pairing.winner == line.entrant:
            line.won += 1
            points = opening.match_points.win
        else:
            line.lost += 1
            points = opening.match_points.loss
        line.points += points
        line.scored += scored
        line.conceded += conceded
        line.meetings.append(Meeting(other.entrant.id, points, own_games))


def _value(
    tiebreak: Tiebreak, line: Standing, level: set[int], lines: dict[int, Standing]
) -> Decimal:
    match tiebreak:
        case Tiebreak.HEAD_TO_HEAD:
            return Decimal(sum(met.points for met in line.meetings if met.opponent in level))
        case Tiebreak.DIFFERENCE:
            return Decimal(line.difference)
        case Tiebreak.SCORED:
            return Decimal(line.scored)
        case Tiebreak.WINS:
            return Decimal(line.won)
        case Tiebreak.BUCHHOLZ:
            return Decimal(sum(lines[met.opponent].points for met in line.meetings))
        case Tiebreak.GAMES:
            return Decimal(sum(own > other for own, other in line.games))
        case Tiebreak.GAME_POINTS:
            return Decimal(sum(own for own, _other in line.games))
        case Tiebreak.GAME_DIFFERENCE:
            return Decimal(sum(own - other for own, other in line.games))


def _split(level: list[Standing], values: dict[int, Decimal]) -> list[list[Standing]]:
    """Highest first. Each part keeps its order."""

    def value_of(line: Standing) -> Decimal:
        return values[line.entrant.id]

    highest_first = sorted(level, key=value_of, reverse=True)
    return [list(part) for _value, part in groupby(highest_first, value_of)]


def _broken(
    level: list[Standing], tiebreak: Tiebreak, lines: dict[int, Standing]
) -> list[list[Standing]]:
    ids = {line.entrant.id for line in level}
    values = {line.entrant.id: _value(tiebreak, line, ids, lines) for line in level}
    parts = _split(level, values)
    if len(parts) > 1:
        for line in level:
            line.steps.append(Step(tiebreak, values[line.entrant.id]))
    return parts


def standings(
    opening: Opening, members: Sequence[Entrant], matches: Iterable[Pairing], byes: Iterable[int]
) -> list[Standing]:
    """Best first. `members` are by seed, and so are those who share a rank."""
    lines = {entrant.id: Standing(entrant) for entrant in members}
    for pairing in matches:
        if pairing.is_done:
            _count(pairing, lines, opening)
    for entrant in byes:
        lines[entrant].byes += 1
        lines[entrant].won += 1
        lines[entrant].points += opening.match_points.win
    if opening.ranked_by:
        for line in lines.values():
            line.points = _value(opening.ranked_by, line, set(), lines)

    groups = _split(list(lines.values()), {pk: line.points for pk, line in lines.items()})
    for tiebreak in opening.tiebreaks:
        groups = [part for level in groups for part in _broken(level, tiebreak, lines)]
    ranked: list[Standing] = []
    for level in groups:
        for line in level:
            line.rank = len(ranked) + 1
        ranked += level
    return ranked
