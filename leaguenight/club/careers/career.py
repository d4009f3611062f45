"""One player's career. The database adds it up, in as many queries for twenty seasons as for one.

Points stay in their season's line. A bracket that counts is a bracket here, and no table.
Nor is a bye a table.
"""

from dataclasses import dataclass, field
from datetime import date, datetime
from decimal import Decimal
from functools import cached_property, reduce
from operator import or_
from typing import Any, NamedTuple

from django.db.models import Count, Exists, F, Max, Min, OuterRef, Q, QuerySet, Sum
from django.db.models.functions import Coalesce

from league.ledger import meetings
from league.models import Adjustment, Member, Merge, Player, Result
from league.models.moments import night_of
from league.models.prepared import prepared
from league.privacy import in_public
from league.rules import names
from leaguenight.club.careers import public_rows
from leaguenight.club.careers.titles import Honours, Place, Title, honours


@dataclass(slots=True)
class Record:
    """In sets, or in who finished ahead at a table."""

    won: int = 0
    drawn: int = 0
    lost: int = 0

    @property
    def played(self) -> int:
        return self.won + self.drawn + self.lost


@dataclass(slots=True)
class Opponent:
    player_id: int | None  # None for a guest.
    name: str
    tables: Record = field(default_factory=Record)
    sets: Record = field(default_factory=Record)


@dataclass(slots=True)
class Game:
    name: str = ""
    tables: int = 0
    wins: int = 0
    finishes: int = 0  # Their sum.
    highest: list[Decimal] = field(default_factory=list)  # Scores, from seasons where high wins.
    lowest: list[Decimal] = field(default_factory=list)

    def add(self, sums: "Sums") -> None:
        self.tables += sums.tables
        self.wins += sums.wins
        self.finishes += sums.finishes
        if sums.highest is None or sums.lowest is None:
            return
        if sums.lowest_wins:
            self.lowest.append(sums.lowest)
        else:
            self.highest.append(sums.highest)

    @property
    def average_finish(self) -> float:
        return self.finishes / self.tables

    @property
    def best_score(self) -> Decimal | None:
        """None where its seasons disagree on which way is better, or it may be several games."""
        if not self.name or (self.highest and self.lowest):
            return None
        return max(self.highest) if self.highest else min(self.lowest, default=None)


class SeasonFinish(NamedTuple):
    season_id: int
    name: str
    slug: str
    is_closed: bool
    rank: int | None
    hundredths: int


class BracketFinish(NamedTuple):
    name: str
    slug: str
    began_at: datetime | None
    has_withdrawn: bool
    place: Place | None  # None until the bracket is over.

    @property
    def night(self) -> date | None:
        return night_of(self.began_at) if self.began_at else None


class Sums(NamedTuple):
    """Of one game in one season."""

    season_id: int
    game: str
    from_bracket: bool
    lowest_wins: bool
    tables: int
    wins: int
    finishes: int
    highest: Decimal | None
    lowest: Decimal | None
    last_night: date


def _public_rows(player: Any) -> dict[str, QuerySet]:
    """What puts them on a public page, under the names that a merge keeps them by."""
    return {
        "league.Result": Result.objects.filter(in_public("table__season"), player=player),
        "league.Adjustment": Adjustment.objects.filter(in_public("season"), player=player),
        "league.Member": Member.objects.filter(in_public("season"), player=player),
        "brackets.Entrant": public_rows.entries().filter(player=player),
    }


@prepared
def _if_public(player_id: int) -> QuerySet:
    has_a_row = reduce(or_, map(Exists, _public_rows(OuterRef("pk")).values()))
    return Player.objects.filter(has_a_row, pk=player_id).values_list("id")


@prepared
def _sums(player_id: int) -> QuerySet:
    groups = (
        public_rows.results()
        .filter(player=player_id, table__is_bye=False)
        .values_list(
            "table__season",
            "table__game",
            "table__from_bracket",
            "table__season__lowest_score_wins",
        )
    )
    sums: QuerySet = groups.annotate(
        tables=Count("id"),
        wins=Count("id", filter=public_rows.IS_WIN),
        finishes=Sum("finish"),
        highest=Max("score", filter=Q(did_not_finish=False)),
        lowest=Min("score", filter=Q(did_not_finish=False)),
        last_night=Max("table__night"),
    )
    return sums


@prepared
def _season_finishes(player_id: int) -> QuerySet:
    rows = public_rows.standings().filter(player=player_id).order_by("-season_id")
    season = "season", "season__name", "season__slug", "season__is_closed"
    return rows.values_list(*season, "rank", "hundredths")


@prepared
def _entries(player_id: int) -> QuerySet:
    newest = F("bracket__began_at").desc(nulls_last=True), "-bracket_id"
    entries = public_rows.entries().filter(player=player_id).order_by(*newest)
    bracket = "bracket__name", "bracket__slug", "bracket__began_at"
    return entries.values_list("id", *bracket, "withdrawn")


@prepared
def _met_at_tables(player_id: int) -> QuerySet:
    own = public_rows.results().filter(player=player_id, table__from_bracket=False)
    return meetings.counts(own)


def was_public(merged: Player) -> bool:
    """Whether any public page had them before their merge. If none did, nobody may hear of it."""
    merge = Merge.objects.filter(merged=merged).first()
    if not (merge and merged.merged_into):
        return False
    return any(
        not set(merge.moved.get(key, [])).isdisjoint(rows.values_list("pk", flat=True))
        for key, rows in _public_rows(merged.merged_into).items()
    )


class Career:
    def __init__(self, player: Player) -> None:
        self.player = player

    @property
    def is_public(self) -> bool:
        return bool(_if_public(self.player.pk))

    @cached_property
    def _honours(self) -> Honours:
        return honours()

    @cached_property
    def titles(self) -> list[Title]:
        return [title for title in self._honours.titles if title.is_won_by(self.player.pk)]

    @cached_property
    def weeklies_won(self) -> int:
        return sum(title.is_won_by(self.player.pk) for title in self._honours.weeklies)

    @cached_property
    def _sums(self) -> list[Sums]:
        rows = map(Sums._make, _sums(self.player.pk))
        return sorted(rows, key=lambda row: (row.last_night, row.game), reverse=True)

    @cached_property
    def at_tables(self) -> Game:
        """All games as one."""
        everything = Game()
        for row in self._sums:
            if not row.from_bracket:
                everything.add(row)
        return everything

    @cached_property
    def games(self) -> list[Game]:
        """Most played first, as last spelled. There are none unless some table names its game."""
        games: dict[str, Game] = {}
        for row in self._sums:
            if not row.from_bracket:
                games.setdefault(names.key(row.game), Game(row.game)).add(row)
        if not any(games):
            return []
        return sorted(games.values(), key=lambda g: (not g.name, -g.tables, names.bare(g.name)))

    @cached_property
    def seasons(self) -> list[SeasonFinish]:
        """The one that they played in last comes first."""
        last_nights = {row.season_id: row.last_night for row in reversed(self._sums)}
        found = map(SeasonFinish._make, _season_finishes(self.player.pk))
        return sorted(found, key=lambda s: last_nights.get(s.season_id, date.min), reverse=True)

    @cached_property
    def brackets(self) -> list[BracketFinish]:
        """The newest first."""
        return [
            BracketFinish(name, slug, began_at, withdrawn, self._honours.places.get(entrant_id))
            for entrant_id, name, slug, began_at, withdrawn in _entries(self.player.pk)
        ]

    def _met_in_sets(self, own: str, other: str) -> Any:
        """`own` and `other` are the two sides of a report."""
        name = Coalesce(f"{other}__player__name", f"{other}__guest_name")
        sets = public_rows.sets().filter(**{f"{own}__player": self.player})
        return sets.values_list(f"{other}__player", name).annotate(
            won=Count("id", filter=Q(winner=F(own))),
            drawn=Count("id", filter=Q(winner=None)),
            lost=Count("id", filter=Q(winner=F(other))),
        )

    @cached_property
    def _met(self) -> meetings.Met:
        return meetings.met(self.player.pk, _met_at_tables(self.player.pk))

    @property
    def partners(self) -> list[meetings.Partnership]:
        return self._met.partners

    @cached_property
    def opponents(self) -> list[Opponent]:
        """Most met first. Guests who have the same name are taken for one."""
        found = {
            (player_id, name): Opponent(player_id, name, tables=Record(*record))
            for player_id, name, *record in self._met.opponents
        }
        for sides in [("first", "second"), ("second", "first")] if self.brackets else []:
            for player_id, name, won, drawn, lost in self._met_in_sets(*sides):
                sets = found.setdefault((player_id, name), Opponent(player_id, name)).sets
                sets.won += won
                sets.drawn += drawn
                sets.lost += lost
        return sorted(
            found.values(),
            key=lambda o: (-o.tables.played - o.sets.played, o.name.casefold(), o.player_id or 0),
        )

    @cached_property
    def sets(self) -> Record:
        records = [opponent.sets for opponent in self.opponents]
        return Record(
            won=sum(record.won for record in records),
            drawn=sum(record.drawn for record in records),
            lost=sum(record.lost for record in records),
        )
