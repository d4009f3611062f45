"""The rules of an opening stage, and who meets whom in round-robin pools."""

import re
from collections.abc import Sequence
from decimal import Decimal
from enum import StrEnum
from typing import NamedTuple

from django.utils.translation import gettext as _

from league.errors import Refused
from league.rules import names
from league.rules.cut_tables import to_and_fro

SMALLEST_POOL, LARGEST_POOL = 2, 32
SMALLEST_SWISS, LARGEST_SWISS = 4, 1024


class Kind(StrEnum):
    ROUND_ROBIN = "round_robin"
    SWISS = "swiss"


class Tiebreak(StrEnum):
    HEAD_TO_HEAD = "head_to_head"
    DIFFERENCE = "difference"
    SCORED = "scored"
    WINS = "wins"
    BUCHHOLZ = "buchholz"
    # Challonge's, which take each part of a score as a game, even if it has only one.
    GAMES = "games"
    GAME_POINTS = "game_points"
    GAME_DIFFERENCE = "game_difference"

    @property
    def label(self) -> str:
        return {
            Tiebreak.HEAD_TO_HEAD: _("head-to-head"),
            Tiebreak.DIFFERENCE: _("score difference"),
            Tiebreak.SCORED: _("total scored"),
            Tiebreak.WINS: _("matches won"),
            Tiebreak.BUCHHOLZ: _("opponents' points (Buchholz)"),
            Tiebreak.GAMES: _("games won"),
            Tiebreak.GAME_POINTS: _("points in all games"),
            Tiebreak.GAME_DIFFERENCE: _("point difference in all games"),
        }[self]


USUAL_TIEBREAKS = {
    Kind.ROUND_ROBIN: (Tiebreak.HEAD_TO_HEAD, Tiebreak.DIFFERENCE, Tiebreak.SCORED),
    Kind.SWISS: (Tiebreak.BUCHHOLZ, Tiebreak.HEAD_TO_HEAD, Tiebreak.DIFFERENCE),
}


class MatchPoints(NamedTuple):
    win: Decimal = Decimal(3)
    draw: Decimal = Decimal(1)
    loss: Decimal = Decimal(0)


def read_match_points(text: str) -> MatchPoints:
    words = re.split(r"[\s,;/]+", text.strip().replace("½", ".5").replace("−", "-"))
    number = r"-?([0-9]{1,3}|[0-9]{0,3}\.[0-9]{1,2})"
    if len(words) != 3 or not all(re.fullmatch(number, word) for word in words):
        raise Refused(_("Give the points for a win, a draw and a loss, such as 3,1,0 or 1,0.5,0."))
    points = MatchPoints(*map(Decimal, words))
    if not points.win >= points.draw >= points.loss or points.win == points.loss:
        raise Refused(_("A win must give more points than a loss, and a draw lie between them."))
    return points


def read_tiebreaks(text: str) -> tuple[Tiebreak, ...]:
    words = [re.sub(r"[\s-]+", "_", word.strip()) for word in text.lower().split(",")]
    words = [word for word in words if word]
    for word in words:
        if word not in list(Tiebreak):
            message = _("“%(word)s” is not a tiebreak. They are: %(known)s.")
            raise Refused(message % {"word": names.shown(word[:40]), "known": ", ".join(Tiebreak)})
    return tuple(map(Tiebreak, dict.fromkeys(words)))


class Opening(NamedTuple):
    kind: Kind
    pools: int = 1
    rounds: int = 0  # Of a Swiss.
    advance: int = 0  # From each pool. With none there is no elimination.
    match_points: MatchPoints = MatchPoints()
    chosen_tiebreaks: tuple[Tiebreak, ...] = ()
    ranked_by: Tiebreak | None = None  # In place of match points. Only an import sets it.

    @property
    def tiebreaks(self) -> tuple[Tiebreak, ...]:
        return self.chosen_tiebreaks or USUAL_TIEBREAKS[self.kind]

    @property
    def is_swiss(self) -> bool:
        return self.kind is Kind.SWISS

    @property
    def going_on(self) -> int:
        return self.advance * self.pools

    def _swiss_problem(self, entrants: int) -> str:
        if self.pools != 1:
            return _("A Swiss has no pools.")
        if not SMALLEST_SWISS <= entrants <= LARGEST_SWISS:
            return _("A Swiss takes 4 to 1,024 entrants, and this has %(entrants)s.")
        if not 1 <= self.rounds < entrants:
            return _("A Swiss of %(entrants)s can have 1 to %(most)s rounds, and not %(rounds)s.")
        if self.advance > entrants:
            return _("%(advance)s cannot go on from a Swiss of %(entrants)s.")
        return ""

    def _pools_problem(self, entrants: int) -> str:
        if self.pools < 1:
            return _("A round robin has at least one pool.")
        if entrants < SMALLEST_POOL * self.pools:
            return _("%(entrants)s entrants cannot fill %(pools)s pools: each needs at least 2.")
        if entrants > LARGEST_POOL * self.pools:
            return _("A pool holds at most 32, so %(entrants)s entrants need more pools.")
        if self.advance > entrants // self.pools:
            return _("%(advance)s cannot go on from each pool: the smallest holds %(smallest)s.")
        return ""

    def require_fits(self, entrants: int) -> None:
        problem = self._swiss_problem(entrants) if self.is_swiss else self._pools_problem(entrants)
        if not problem and (self.advance < 0 or self.going_on == 1):
            problem = _("At least 2 must go on, to make an elimination.")
        if problem:
            smallest = entrants // max(self.pools, 1)
            sizes = {"entrants": entrants, "most": entrants - 1, "smallest": smallest}
            raise Refused(problem % (self._asdict() | sizes))


class Fixture(NamedTuple):
    """Who meets whom, by entrant id. A Swiss bye has no second, and is no match."""

    round: int
    first: int
    second: int | None
    pool: int = 0


def _circle(members: list[int], pool: int) -> list[Fixture]:
    """The best seed stays put while the others turn, so the two best meet last."""
    ring: list[int | None] = [*members, None] if len(members) % 2 else [*members]
    fixtures = []
    for number in range(1, len(ring)):
        for seat in range(len(ring) // 2):
            pair = [entrant for entrant in (ring[seat], ring[-1 - seat]) if entrant is not None]
            if len(pair) == 2:
                first, second = sorted(pair, key=members.index)
                fixtures.append(Fixture(number, first, second, pool))
        ring = [ring[0], ring[-1], *ring[1:-1]]
    return fixtures


def round_robin(seeded: Sequence[int], pools: int) -> list[Fixture]:
    """In the order of play: each round of every pool, and then the next."""
    dealt = enumerate(to_and_fro(seeded, pools))
    fixtures = [fixture for pool, members in dealt for fixture in _circle(members, pool)]
    return sorted(fixtures, key=lambda fixture: fixture.round)
