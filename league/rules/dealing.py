"""The ways to deal players to tables. All that search do it by the same swaps, at other costs."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain, combinations, islice
from math import inf
from random import Random

from league.rules import seating, whist
from league.rules.seating import LARGEST_TABLE, Seating, Sides

Meetings = Mapping[frozenset[int], float]

# What a seating costs. A pair's second meeting of the night is the unit.
THIRD_MEETING = 50.0
RECENT_MEETING = 0.15
UNEVEN_STAKE = 20.0  # Times the square of a table's relative distance from the mean stake.
WORTHLESS_TABLE = 1e6
WIDEST_SPREAD = 0.3  # The highest and the lowest points at one table.
TRIES_A_PLAYER, TRIES_A_PAIR, MOST_TRIES = 250, 100, 25_000
# In a small room there are few seatings without a rematch, and poor ones lie between them.
LEEWAY, SMALL_ROOM = 0.25, 40
MOST_STEPS, MOST_FOUND = 60_000, 500


def pairs_in(groups: Iterable[Iterable[int]]) -> list[frozenset[int]]:
    return [frozenset(pair) for group in groups for pair in combinations(group, 2)]


@dataclass
class SoFar:
    """What tonight's tables have been."""

    met: Counter[frozenset[int]] = field(default_factory=Counter)
    partnered: Counter[frozenset[int]] = field(default_factory=Counter)
    seats: dict[int, list[int]] = field(default_factory=lambda: defaultdict(list))
    first_round: list[Sides] = field(default_factory=list)

    def add(self, sides: Sides) -> None:
        """A table, with its sides and their players in the order of their seats."""
        players = seating.round_the_table(sides)
        if len(players) <= LARGEST_TABLE:
            self.met.update(pairs_in([players]))
            self.partnered.update(pairs_in(sides))
            for seat, player in enumerate(players, 1):
                self.seats[player].append(seat)

    @property
    def opposed(self) -> Counter[frozenset[int]]:
        return self.met - self.partnered


def _improved(
    tables: Seating,
    clashes: Meetings,
    values: Mapping[int, int],
    cost_of: Callable[[list[int]], float],
    dice: Random,
    tries: int,
    leeway: float = 0,
) -> Seating:
    """Swaps players at random. A table costs its pairs' `clashes`, and `cost_of` their values.

    A swap is kept if it makes nothing worse, or worse by less than a `leeway` that dwindles.
    """
    if len(tables) < 2:
        return tables
    clash: dict[int, dict[int, float]] = {player: {} for player in chain(*tables)}
    for (one, other), cost in clashes.items():
        if one in clash and other in clash:
            clash[one][other] = clash[other][one] = cost
    held = [[values[player] for player in table] for table in tables]
    costs = list(map(cost_of, held))
    seats = [(index, seat) for index, table in enumerate(tables) for seat in range(len(table))]
    # A try costs a table's size.
    tries = min(tries, MOST_TRIES, MOST_TRIES * LARGEST_TABLE // max(map(len, tables)))
    swaps = zip(dice.choices(seats, k=tries), dice.choices(seats, k=tries), strict=True)
    for tried, ((here, seat), (there, other_seat)) in enumerate(swaps):
        if here == there:
            continue
        one, other = tables[here][seat], tables[there][other_seat]
        ones, others = clash[one], clash[other]
        worse = -2 * ones.get(other, 0) - costs[here] - costs[there]
        for player in tables[here]:
            worse += others.get(player, 0) - ones.get(player, 0)
        for player in tables[there]:
            worse += ones.get(player, 0) - others.get(player, 0)
        held[here][seat], held[there][other_seat] = values[other], values[one]
        after = cost_of(held[here]), cost_of(held[there])
        if worse + sum(after) <= leeway * (1 - tried / tries):
            tables[here][seat], tables[there][other_seat] = other, one
            costs[here], costs[there] = after
        else:
            held[here][seat], held[there][other_seat] = values[one], values[other]
    return tables


def _best_first(values: Mapping[int, int], dice: Random) -> list[int]:
    """Those who are level come in an order drawn by lot."""
    return sorted(dice.sample(list(values), len(values)), key=lambda player: -values[player])


def balanced(
    strength: Mapping[int, int],
    sizes: Sequence[int],
    tonight: Meetings,
    recently: Meetings,
    dice: Random,
) -> Seating:
    """`strength` is each player's reversed rank, and a table's stake goes with their sum."""
    clashes = {pair: met * RECENT_MEETING for pair, met in recently.items()}
    for pair, met in tonight.items():
        clashes[pair] = clashes.get(pair, 0) + (met if met < 2 else met * THIRD_MEETING)
    weight = UNEVEN_STAKE / max(sum(strength.values()) / len(sizes), 1) ** 2
    worthless = WORTHLESS_TABLE if any(strength.values()) else 0

    def unevenness(table: list[int]) -> float:
        """For one total, the squares are least when the tables are even."""
        return weight * sum(table) ** 2 or worthless

    tables = seating.to_and_fro(_best_first(strength, dice), sizes)
    return _improved(tables, clashes, strength, unevenness, dice, TRIES_A_PLAYER * len(strength))


def _without_rematch(players: set[int], sizes: Sequence[int], met: Meetings) -> Iterator[Seating]:
    """Every such seating, as far as `MOST_STEPS` allow. Where they are few, swaps miss them."""
    strangers = {p: {q for q in players - {p} if frozenset((p, q)) not in met} for p in players}
    steps = iter(range(MOST_STEPS))

    def filled(table: list[int], others: list[int], size: int) -> Iterator[list[int]]:
        if len(table) == size:
            yield table
            return
        for index, (player, _step) in enumerate(zip(others, steps, strict=False), 1):
            later = [other for other in others[index:] if other in strangers[player]]
            yield from filled([*table, player], later, size)

    def seatings(left: set[int], tables: Counter[int]) -> Iterator[Seating]:
        if not left:
            yield []
            return
        hardest = min(left, key=lambda player: len(strangers[player] & left))
        for size in tables:
            for table in filled([hardest], list(strangers[hardest] & left), size):
                for rest in seatings(left - set(table), tables - Counter([size])):
                    yield [table, *rest]

    return seatings(players, Counter(sizes))


def alike(points: Mapping[int, int], sizes: Sequence[int], met: Meetings, dice: Random) -> Seating:
    """Keeps apart those who have met and, as far as that allows, puts like points together."""

    def has_rematch(tables: Seating) -> bool:
        return any(pair in met for pair in pairs_in(tables))

    tables = seating.in_order(_best_first(points, dice), sizes)
    if not has_rematch(tables):
        return tables
    weight = WIDEST_SPREAD / (max(points.values()) - min(points.values()) or 1)

    def spread(table: list[int]) -> float:
        return weight * (max(table) - min(table))

    def total_spread(tables: Seating) -> float:
        return sum(spread([points[player] for player in table]) for table in tables)

    leeway = LEEWAY * min(1, SMALL_ROOM / len(points)) ** 2
    tables = _improved(tables, met, points, spread, dice, TRIES_A_PAIR * len(points) ** 2, leeway)
    if len(points) <= SMALL_ROOM and has_rematch(tables):
        found = islice(_without_rematch(set(points), sizes, met), MOST_FOUND)
        tables = min(found, key=total_spread, default=tables)
    return sorted(tables, key=lambda table: (-len(table), -sum(map(points.__getitem__, table))))


def _between(sides: Sides, meetings: Meetings) -> Meetings:
    """How often the players of two sides have met. A side goes by its first player."""
    leader = {player: side[0] for side in sides for player in side}
    between: dict[frozenset[int], float] = defaultdict(float)
    for (one, other), times in meetings.items():
        if one in leader and other in leader and leader[one] != leader[other]:
            between[frozenset((leader[one], leader[other]))] += times
    return between


def left_over(candidates: Sequence[int], count: int, fixed: Sides) -> list[int]:
    """The first `count` of them, where fixed partners wait together or not at all."""
    side_of = {player: side for side in fixed for player in side}
    waiting: list[int] = []
    for player in candidates:
        side = side_of.get(player, [player])
        if player not in waiting and len(waiting) + len(side) <= count:
            waiting += side
    return waiting


@dataclass
class Dealer:
    method: str
    so_far: SoFar
    dice: Random
    side_size: int = 1
    fixed: Sides = field(default_factory=list)  # Partners who stay together.
    recently: Meetings = field(default_factory=dict)

    def _grouped(
        self, worth: Mapping[int, int], sizes: Sequence[int], met: Meetings, recently: Meetings
    ) -> Seating:
        if self.method == "random":
            return seating.in_order(self.dice.sample(list(worth), len(worth)), sizes)
        if self.method == "balanced":
            return balanced(worth, sizes, met, recently, self.dice)
        return alike(worth, sizes, met, self.dice)

    def _players_first(self, worth: Mapping[int, int], sizes: Sequence[int]) -> list[Sides]:
        """At each table, the first and the fourth play the second and the third."""
        position = {player: index for index, player in enumerate(worth)}
        tables = []
        for table in self._grouped(worth, sizes, self.so_far.met, self.recently):
            if self.method != "random":
                table.sort(key=position.__getitem__)
            sides = [self.side_size] * (len(table) // self.side_size)
            tables.append(seating.to_and_fro(table, sides)[::-1])
        return tables

    def _sides_first(self, worth: Mapping[int, int], sizes: Sequence[int]) -> list[Sides]:
        """Whoever has no fixed partner gets a new one, and each side is seated as one."""
        size, sides = self.side_size, [side for side in self.fixed if side[0] in worth]
        loose = dict.fromkeys(worth.keys() - set(chain(*sides)), 0)
        sides += alike(loose, [size] * (len(loose) // size), self.so_far.partnered, self.dice)
        side_of = {side[0]: side for side in sides}
        tables = self._grouped(
            {side[0]: sum(worth[player] for player in side) for side in sides},
            [seats // size for seats in sizes],
            _between(sides, self.so_far.opposed),
            _between(sides, self.recently),
        )
        return [[side_of[leader] for leader in table] for table in tables]

    def _scheduled(self, players: Collection[int], waiting: Collection[int]) -> list[Sides]:
        """Of the cycle's rounds that are still to come, the one with the newest opponents."""
        so_far, everyone = self.so_far, [*players, *waiting]
        opposed = so_far.opposed
        cycles_played = min(so_far.partnered[pair] for pair in pairs_in([everyone]))

        def repeats(tables: list[Sides]) -> float:
            sides = list(chain(*tables))
            is_due = all(so_far.partnered[pair] == cycles_played for pair in pairs_in(sides))
            if not is_due or set(chain(*sides)) != set(players):
                return inf
            return sum(opposed[frozenset((a, b))] for us, them in tables for a in us for b in them)

        rounds = whist.cycle(so_far.first_round, everyone)
        return min([[], *rounds], key=repeats)

    def _first_seat_goes_round(self, sides: Sides) -> Sides:
        def claim(player: int) -> tuple[int, int, float]:
            had = self.so_far.seats.get(player, [])
            return had.count(1), -sum(had), self.dice.random()

        sides = [sorted(side, key=claim) for side in sides]
        return sorted(sides, key=lambda side: claim(side[0]))

    def deal(
        self, worth: Mapping[int, int], sizes: Sequence[int], waiting: Collection[int] = ()
    ) -> Seating:
        """`worth` is what the method goes by, for those who are to play, best first."""
        rotates, tables = self.method == "partners", []
        if rotates and not self.fixed and set(sizes) == {4} and len(worth) in whist.FIRST_ROUNDS:
            tables = self._scheduled(worth, waiting)
        if not tables:
            deal = self._sides_first if rotates or self.fixed else self._players_first
            tables = deal(worth, sizes)
        if self.method in seating.IN_ROUNDS or self.side_size > 1:
            tables = list(map(self._first_seat_goes_round, tables))
        return list(map(seating.round_the_table, tables))
