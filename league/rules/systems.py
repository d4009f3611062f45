"""A point system says what a result pays and how players are ranked.

Its explanation is the third part, and is the pages': see `league/views/explaining`.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Protocol

from league.rules import own_points, stakes
from league.rules.ladder import Ladder, RankKey
from league.rules.scoring import DNF, Adjusted, Details, Game, Payment, Rules
from league.rules.stakes import Price


@dataclass(slots=True)
class Tally:
    hundredths: int = 0
    tables: int = 0
    wins: int = 0
    adjustments: int = 0
    finishes: int = 0  # Added up, for their average. A bye is no finish.
    byes: int = 0
    # How often they took each place. Kept only where it breaks ties.
    places: dict[int, int] = field(default_factory=dict)

    @property
    def row(self) -> tuple[Any, ...]:
        return self.hundredths, self.tables, self.wins, self.adjustments, self.finishes, self.byes

    @property
    def has_entries(self) -> bool:
        return bool(self.tables or self.adjustments)


Tallies = defaultdict[int, Tally]
Earlier = Iterable[tuple[Hashable, int]]  # A player and a payout.


class Paid(NamedTuple):
    """One entry a game. One that does not count yet has no payment, and only stakes set a price."""

    prices: Sequence[Price | None]
    payments: Sequence[Payment | None]


class System(Protocol):
    name: str
    has_stakes: bool  # Whether a table is priced from the standings before its round.
    multiplies: bool  # Whether a table's multiplier changes what it pays.
    counts_back: bool  # Whether places taken separate those who are level on points.
    needs_details: bool  # Whether scores, knockouts or rebuys change what is paid.
    pays_byes: bool  # If not, a bye is kept and does not count.
    best_results: int  # How many of a player's results count. 0 is all.

    def lacks_scores(self, places: Sequence[int], details: Sequence[Details] | None) -> bool: ...

    def pay(
        self, before: Tallies, earlier: Earlier, games: list[Game], adjustments: list[Adjusted]
    ) -> Paid:
        """`earlier` holds at least the results that count so far, if only the best do."""

    def rank_key(self, tally: Tally) -> RankKey | None:
        """Lower is better, and None is unranked."""


def board_of(tallies: Tallies) -> stakes.Board:
    return stakes.Board({player: tally.hundredths for player, tally in tallies.items()})


class Stakes:
    name = "stakes"
    has_stakes = True
    multiplies = counts_back = needs_details = pays_byes = False
    best_results = 0

    def __init__(self, rules: Rules) -> None:
        self.rules = rules

    def lacks_scores(self, places: Sequence[int], details: Sequence[Details] | None) -> bool:
        return False

    def pay(
        self, before: Tallies, earlier: Earlier, games: list[Game], adjustments: list[Adjusted]
    ) -> Paid:
        return Paid(*stakes.replay(self.rules, board_of(before), games, adjustments))

    def rank_key(self, tally: Tally) -> RankKey | None:
        return (-tally.hundredths,) if tally.hundredths > 0 else None


def countback(places: Mapping[int, int]) -> RankKey:
    """Lower is better: each place taken and how often, and then DNF, which any place beats."""
    order: list[int] = []
    for place in sorted(places):
        order += place, -places[place]
    return *order, DNF


def deciding_place(one: Mapping[int, int], other: Mapping[int, int]) -> int | None:
    """The first place that two players have not taken equally often."""
    differing = [place for place in {*one, *other} if one.get(place) != other.get(place)]
    return min(differing, default=None)


class Own:
    name = "own"
    has_stakes = False
    multiplies = counts_back = True

    def __init__(self, rules: Rules) -> None:
        self.payer = own_points.Payer(rules)
        self.needs_details = self.payer.needs_details
        self.pays_byes = bool(rules.bye_points)
        self.best_results = rules.best_results

    def lacks_scores(self, places: Sequence[int], details: Sequence[Details] | None) -> bool:
        return self.payer.lacks_scores(places, details)

    def _sums(self, game: Game, places: Sequence[int]) -> list[own_points.Sum]:
        if game.is_bye:
            return [self.payer.bye(game.multiplier)] * len(places)
        return self.payer.sums(places, game.details, game.multiplier)

    def pay(
        self, before: Tallies, earlier: Earlier, games: list[Game], adjustments: list[Adjusted]
    ) -> Paid:
        best = own_points.BestResults(self.best_results)
        for player, payout in earlier:
            best.add(player, payout)
        payments: list[Payment | None] = [None] * len(games)
        for index in sorted(range(len(games)), key=lambda index: games[index].turn):
            game = games[index]
            if not game.places:
                continue
            try:
                sums = self._sums(game, game.places)
            except own_points.Unpayable as unpayable:
                unpayable.game = index
                raise
            payouts = [worked.payout for worked in sums]
            changes = list(map(best.add, game.players, payouts))
            payments[index] = Payment([worked.finish for worked in sums], payouts, changes)
        return Paid([None] * len(games), payments)

    def rank_key(self, tally: Tally) -> RankKey | None:
        return (-tally.hundredths, *countback(tally.places)) if tally.has_entries else None


def system_of(rules: Rules) -> System:
    return Own(rules) if rules.system == Own.name else Stakes(rules)


def ladder_of(system: System, tallies: Tallies) -> Ladder:
    keys = {player: system.rank_key(tally) for player, tally in tallies.items()}
    return Ladder({player: key for player, key in keys.items() if key})


def count_game(system: System, tallies: Tallies, game: Game, payment: Payment) -> list[int]:
    """Gives how many tables each of its players has now played."""
    someone_lost = max(payment.finishes) > 1  # A draw or a bye is nobody's win.
    numbers = []
    seats = zip(game.players, game.places or (), payment.finishes, payment.changes, strict=True)
    for player, place, finish, change in seats:
        tally = tallies[player]  # type: ignore[index]
        tally.hundredths += change
        tally.tables += 1
        if game.is_bye:
            tally.byes += 1
        else:
            tally.finishes += finish
        if finish == 1 and someone_lost:
            tally.wins += 1
        if system.counts_back and place != DNF and someone_lost:
            tally.places[finish] = tally.places.get(finish, 0) + 1
        numbers.append(tally.tables)
    return numbers


def count_adjustment(tallies: Tallies, adjustment: Adjusted) -> None:
    tally = tallies[adjustment.player]  # type: ignore[index]
    tally.hundredths += adjustment.change
    tally.adjustments += 1
