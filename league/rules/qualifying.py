"""Who goes on to the playoffs: by points, then by countback or by tables won and played."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field

from django.utils.translation import gettext as _

from league.rules.ladder import RankKey
from league.rules.scoring import divide
from league.rules.systems import countback, deciding_place


@dataclass
class BoardLine:
    """One player's line on a leaderboard."""

    player_id: int
    name: str
    points: int = 0
    tables: int = 0
    wins: int = 0
    rank: int | None = None
    # How often they took each place, in a season where that breaks ties.
    places: dict[int, int] | None = field(default=None, repr=False)
    finishes: int = field(default=0, repr=False)  # Added up. A bye is no finish.
    byes: int = field(default=0, repr=False)
    best_results: int = field(default=0, repr=False)  # How many of their tables count. 0 is all.

    @property
    def per_table(self) -> int | None:
        counted = min(self.tables, self.best_results or self.tables)
        return divide(self.points, counted) if counted else None

    @property
    def average_finish(self) -> float | None:
        return self.finishes / (self.tables - self.byes) if self.finishes else None

    @property
    def rank_key(self) -> RankKey:
        """The season's ranking, taken on to separate those who share a rank or have none."""
        if self.places is not None:
            return -self.points, *countback(self.places)
        return -self.points, -self.wins, -self.tables


@dataclass(frozen=True)
class Cut:
    """Those who are through, best first, and those who are level for the places left."""

    size: int
    through: list[BoardLine]
    level: list[BoardLine]
    tiebreak: str = ""

    @property
    def places_left(self) -> int:
        return self.size - len(self.through) if self.level else 0

    def decided_by(self, sent: Collection[int]) -> "Cut":
        """With the tie as the organizer has settled it, if these players show how."""
        picked = [line for line in self.level if line.player_id in sent]
        is_settled = self.level and len(picked) == self.places_left
        return Cut(self.size, self.through + picked, []) if is_settled else self

    def admits(self, players: set[int]) -> bool:
        """Whether exactly these players could be the qualifiers."""
        through = {line.player_id for line in self.through}
        possible = through | {line.player_id for line in self.level}
        places = len(through) + self.places_left
        return len(players) == places and through <= players <= possible


def _tiebreak(last_in: BoardLine, first_out: BoardLine) -> str:
    if last_in.points != first_out.points:
        return ""
    both: dict[str, object] = {"one": last_in.name, "other": first_out.name}
    if place := deciding_place(last_in.places or {}, first_out.places or {}):
        said = _("%(one)s is level on points with %(other)s, and took place %(place)s more often.")
        both["place"] = place
    elif last_in.wins != first_out.wins:
        said = _("%(one)s is level on points with %(other)s, and ahead on tables won.")
    else:
        said = _("%(one)s is level on points with %(other)s, and ahead on tables played.")
    return said % both


def cut(lines: Iterable[BoardLine], size: int, qualifying_tables: int) -> Cut:
    eligible = [line for line in lines if line.tables >= qualifying_tables]
    eligible.sort(key=lambda line: line.rank_key)
    if len(eligible) <= size:
        return Cut(size, eligible, [])
    last_in, first_out = eligible[size - 1], eligible[size]
    if last_in.rank_key == first_out.rank_key:
        return Cut(
            size,
            through=[line for line in eligible if line.rank_key < last_in.rank_key],
            level=[line for line in eligible if line.rank_key == last_in.rank_key],
        )
    return Cut(size, eligible[:size], [], _tiebreak(last_in, first_out))
