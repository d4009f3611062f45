"""A table in a file and a stored one, in one form, and what says that two are the same game."""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime
from decimal import Decimal
from itertools import accumulate
from math import factorial
from operator import mul

from league.importing.import_keys import KEY_LENGTH, round_key, table_key
from league.importing.sheets.sheet import SheetTable
from league.ledger.facts import ORDER
from league.models import Result, Season, Table, night_of
from league.models.moments import has_a_time
from league.rules import names, scoring

MOST_IDS = 900  # In one query, for SQLite.
LONG_ODDS = 500  # Two tables of four finish in 576 ways.


@dataclass(slots=True, eq=False)
class Game:
    key: str
    played_at: datetime | None
    label: str
    round: str
    title: str
    # By each player's key. They are filled in only for the games that their keys do not match.
    places: Mapping[str, int] = field(default_factory=dict)
    scores: Mapping[str, Decimal] = field(default_factory=dict)

    @property
    def night(self) -> date | None:
        return self.played_at and night_of(self.played_at)

    @property
    def has_a_time(self) -> bool:
        return bool(self.played_at and has_a_time(self.played_at))

    @property
    def result(self) -> frozenset[tuple[str, int]]:
        return frozenset(self.places.items())


@dataclass(slots=True, eq=False, kw_only=True)
class Stored(Game):
    id: int
    source: int | None
    # A void table is no longer counted, and a final or a bracket's is not a file's to change.
    may_change: bool


@dataclass(slots=True, eq=False, kw_only=True)
class Incoming(Game):
    table: SheetTable
    strangers: int = 0  # Its names that are nobody's yet.
    twin: Stored | None = None
    is_changed: bool = False
    breaks_a_tie: bool = False  # One that its twin has.

    @classmethod
    def of(cls, table: SheetTable) -> "Incoming":
        known_by = table_key(table), table.played_at, table.label, round_key(table)
        return cls(*known_by, table.extras.game, table=table)

    def seat(self, identity: Callable[[str], str], everyone: set[str]) -> None:
        players = list(map(identity, self.table.names))
        self.places = dict(zip(players, self.table.places, strict=True))
        details = zip(players, self.table.details, strict=True)
        self.scores = {player: own.score for player, own in details if own.score is not None}
        self.strangers = len(set(players) - everyone)


def stored_in(season: Season) -> list[Stored]:
    """In the order of entry, which for an import is its file's."""
    round_of = {
        table: round
        for rounds in season.imports.values_list("rounds", flat=True)
        for round, tables in rounds.items()
        for table in tables
    }
    columns = "id", "source", "import_key", "played_at", "label", "game"
    rows = season.tables.order_by("id").values_list(*columns, "status", "is_final", "from_bracket")
    return [
        Stored(
            *(key, played_at, label, round_of.get(pk, ""), game),
            id=pk,
            source=source,
            may_change=status == Table.Status.FINISHED and not (is_final or from_bracket),
        )
        for pk, source, key, played_at, label, game, status, is_final, from_bracket in rows
    ]


def seat_all(season: Season, games: Sequence[Stored]) -> None:
    results = Result.objects.filter(table__season=season, place__isnull=False)
    if len(games) <= MOST_IDS:
        results = results.filter(table__in=[game.id for game in games])
    orders: dict[int, dict[str, int]] = defaultdict(dict)
    scores: dict[int, dict[str, Decimal]] = defaultdict(dict)
    for table, player, order, score in results.values_list("table", "player__key", ORDER, "score"):
        orders[table][player] = order
        if score is not None:
            scores[table][player] = score
    for game in games:
        own = orders[game.id]
        game.places = dict(zip(own, scoring.finishes(list(own.values())), strict=True))
        game.scores = scores[game.id]


def _differ(one: str, other: str) -> bool:
    return bool(one and other) and one != other and names.key(one) != names.key(other)


def is_other_round(new: Game, old: Game) -> bool:
    return _differ(new.round, old.round)


def is_at_another_time(new: Game, old: Game) -> bool:
    return new.played_at != old.played_at and new.has_a_time and old.has_a_time


def has_other_scores(new: Game, old: Game) -> bool:
    if new.scores and old.scores:
        return any(old.scores.get(player, score) != score for player, score in new.scores.items())
    # Release 1 kept the scores only in the key.
    return _differ(new.key[KEY_LENGTH:], old.key[KEY_LENGTH:])


def says_the_same(new: Game, old: Game) -> bool:
    """Of two with one result. What only one of them tells is no difference."""
    return not (
        is_other_round(new, old) or _differ(new.title, old.title) or has_other_scores(new, old)
    )


def _scores_are_unrelated(new: Game, old: Game) -> bool:
    """Nobody keeps their score. One that turns up under another name may be chance."""
    if new.scores.items() & old.scores.items():
        return False
    shared = Counter(new.scores.values()) & Counter(old.scores.values())
    return 2 * shared.total() < len(new.scores)


def is_told_apart(new: Game, old: Game) -> bool:
    """By its round or game, by the numbers that two files gave them, or by its scores."""
    if is_other_round(new, old) or _differ(new.title, old.title):
        return True
    if old.key and _differ(new.label, old.label):
        return True
    return bool(new.scores and old.scores) and _scores_are_unrelated(new, old)


def has_most_players(new: Incoming, old: Game) -> bool:
    """A name that is nobody's yet may be a known one, spelled anew."""
    shared = len(new.places.keys() & old.places.keys())
    seats = max(len(new.places), len(old.places))
    if 2 * shared > seats:
        return True
    has_its_number = new.label.isdecimal() and new.label == old.label
    if has_its_number and shared == seats - 1:
        return True
    has_its_scores = new.scores and sorted(new.scores.values()) == sorted(old.scores.values())
    return bool(shared or has_its_scores) and shared + new.strangers >= seats


def resembles(new: Incoming, old: Game) -> bool:
    return has_most_players(new, old) and not is_told_apart(new, old)


def has_its_result(new: Game, old: Game) -> bool:
    return new.result == old.result and says_the_same(new, old) and not is_told_apart(new, old)


def may_stand_for(new: Incoming, old: Game) -> bool:
    """Of one that a file has where the other belongs: its date was wrong, or half its names."""
    has_half = 2 * len(new.places.keys() & old.places.keys()) >= len(old.places)
    is_that_night = new.night == old.night and not is_at_another_time(new, old)
    return has_its_result(new, old) or (is_that_night and has_half and not is_told_apart(new, old))


def is_no_coincidence(run: Sequence[Game], stored: Sequence[Game]) -> bool:
    """The same results in the same order, and too many for the same players to repeat them."""
    if not all(map(has_its_result, run, stored)):
        return False
    outcomes = (factorial(len(set(game.places.values()))) for game in stored)
    return any(odds >= LONG_ODDS for odds in accumulate(outcomes, mul))


def day_of(game: Game) -> frozenset[int]:
    """Equal for a date that was read in another year, or with day and month the other way."""
    night = game.night
    return frozenset([night.day, night.month] if night else [])
