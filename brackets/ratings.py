"""Each rating's public tables and sets, in the order played, and the list that follows from them.

Nothing is stored: a rating is replayed when it is read. It lives here since it needs both apps.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from functools import cached_property, partial
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

from django.db.models import Q
from django.utils.text import slugify

from brackets.models import ENTRANT_ID, WAS_PLAYED, Bracket, Entrant, Report
from league.models import Player, Result, Season, Table, versions
from league.privacy import public
from league.rules import names, rating
from league.rules.rating import Game, Step
from league.rules.scoring import DNF
from league.web.cache import cached

LISTED_GAMES, LISTED_MONTHS = 10, 12
RECENT_GAMES = 10
# For a bracket from before they had dates.
UNDATED = datetime.min.replace(tzinfo=UTC)


class Played(NamedTuple):
    """They sort into the order played. A guest's id is their entrant's, negated."""

    at: datetime
    bracket: int  # 0 for a table.
    number: int  # A match's, or a table's id.
    game: Game


class Line(NamedTuple):
    rank: int | None  # None for those who are not on the list.
    player_id: int
    player: str
    rating: float
    margin: float
    games: int
    recent_move: float


def slug_of(name: str) -> str:
    """A name may have no letter that suits an address."""
    key = names.key(name)
    return slugify(f"{key} {versions.digest(key)[:6]}")


@dataclass
class Rating:
    name: str
    played: list[Played] = field(default_factory=list)
    people: dict[int, str] = field(default_factory=dict)
    fewest_games: int = LISTED_GAMES
    months: int = LISTED_MONTHS

    @cached_property
    def slug(self) -> str:
        return slug_of(self.name)

    @cached_property
    def replay(self) -> rating.Replay:
        return rating.replay([played.game for played in self.played])

    def history(self) -> Iterator[tuple[Played, list[Step]]]:
        return zip(self.played, self.replay.steps, strict=True)

    @cached_property
    def tables(self) -> dict[int, list[Step]]:
        return {played.number: steps for played, steps in self.history() if not played.bracket}

    @cached_property
    def careers(self) -> dict[int, list[tuple[datetime, Step]]]:
        found = defaultdict(list)
        for played, steps in self.history():
            for step in steps:
                found[step.player].append((played.at, step))
        return {player: career for player, career in found.items() if player > 0}

    @cached_property
    def lines(self) -> dict[int, Line]:
        """By player, the strongest first. The months run back from the last game, not today."""
        now = {player: self.replay.rating(player) for player in self.careers}
        lately, lines = timedelta(days=self.months * 365.25 / 12), {}
        ranks: dict[float, int] = {}  # Partners who never part are level.
        listed = 0
        for player in sorted(now, key=lambda player: (-now[player], self.people[player])):
            career, rank = self.careers[player], None
            is_active = not self.months or self.played[-1].at - career[-1][0] <= lately
            if is_active and len(career) >= self.fewest_games:
                listed += 1
                rank = ranks.setdefault(now[player], listed)
            # Not the sum of its steps, since a rating also shifts between them.
            _at, earliest = career[-RECENT_GAMES:][0]
            move = now[player] - earliest.before
            figures = now[player], self.replay.margin(player), len(career), move
            lines[player] = Line(rank, player, self.people[player], *figures)
        return lines

    @property
    def foreseen(self) -> float | None:
        """How often the higher-rated of two has finished ahead, in percent."""
        return 100 * self.replay.foreseen / self.replay.pairs if self.replay.pairs else None


def _tables_of(season: Season) -> list[Played]:
    tables = season.tables.filter(
        Q(counts=True) | Q(is_final=True),
        status=Table.Status.FINISHED,
        is_bye=False,
        from_bracket=False,
    )
    moments = dict(tables.values_list("id", "played_at"))
    results = Result.objects.filter(table__season=season).order_by("table", "place", "id")
    rows = results.values_list("table", "player", "side", "place", "did_not_finish")
    found = []
    for table, seats in groupby(rows, itemgetter(0)):
        sides, places = defaultdict(list), {}
        for _table, player, side, place, did_not_finish in seats:
            sides[side or -player].append(player)
            places[side or -player] = DNF if did_not_finish else place
        if table in moments and len(sides) > 1 and all(places.values()):
            game = Game(tuple(map(tuple, sides.values())), tuple(places.values()))
            found.append(Played(moments[table], 0, table, game))
    return found


def _sets_of(bracket: Bracket) -> list[Played]:
    sides = defaultdict(list)
    entrants = bracket.entrants.order_by("id")
    for side, pk, player in entrants.values_list(ENTRANT_ID, "id", "player"):
        sides[side].append(player or -pk)
    reports = Report.objects.filter(WAS_PLAYED, bracket=bracket)
    found = []
    for at, number, winner, *both in reports.values_list(
        "reported_at", "number", "winner", "first", "second"
    ):
        places = tuple(1 if winner in (side, None) else 2 for side in both)
        game = Game(tuple(tuple(sides[side]) for side in both), places)
        found.append(Played(at or bracket.began_at or UNDATED, bracket.pk, number, game))
    return found


def _read() -> dict[str, Rating]:
    """A result changes one season or bracket, so each one's games are kept apart."""
    found: dict[str, Rating] = {}
    of_season = {}
    for season in public(Season).exclude(rating="").order_by("id"):
        its = found.setdefault(slug_of(season.rating), Rating(season.rating))
        its.fewest_games = LISTED_GAMES if season.rating_games is None else season.rating_games
        its.months = LISTED_MONTHS if season.rating_months is None else season.rating_months
        keys = [versions.season(season.slug)]
        its.played += cached(("rated tables", season.pk), keys, partial(_tables_of, season))
        of_season[season.pk] = season.rating
    for bracket in public(Bracket).order_by("id"):
        if name := bracket.rating or of_season.get(bracket.counts_in_id or bracket.season_id):
            its, keys = found.setdefault(slug_of(name), Rating(name)), bracket.play_keys()
            its.played += cached(("rated sets", bracket.pk), keys, partial(_sets_of, bracket))
    people = dict(Player.objects.values_list("id", "name"))
    guests = Entrant.objects.filter(player=None).values_list("id", "guest_name")
    people |= {-pk: name for pk, name in guests}
    for its in found.values():
        its.played.sort()
        its.people = people
    return found


def current() -> dict[str, Rating]:
    """By slug."""
    return cached("ratings", [versions.ANY_WRITE], _read)


def of_players(name: str) -> dict[int, float]:
    """Empty if nothing public counts in it."""
    found = current().get(slug_of(name))
    return {player: line.rating for player, line in found.lines.items()} if found else {}
