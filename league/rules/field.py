"""A night as one field: who is still in, where they sit and how they finish, from the taps made.

Players are any ids.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from itertools import count, groupby, islice
from math import ceil
from random import Random
from typing import NamedTuple


class Kind(StrEnum):
    DRAW = "draw"
    LATE = "late"
    OUT = "out"
    AGAIN = "again"
    MOVE = "move"


class Chair(NamedTuple):
    table: int
    seat: int


@dataclass(frozen=True)
class Step:
    """What one tap did to one player. A draw or a move has several, which share its number."""

    number: int
    kind: Kind
    player: int
    chair: Chair | None = None
    by: int | None = None  # Who knocked them out.
    tied_to: int | None = None  # The tap before, if they went out together.


class Exit(NamedTuple):
    step: Step
    chair: Chair
    hand: int  # Those who went out together share it.


class Move(NamedTuple):
    player: int
    old: Chair
    new: Chair


class Advice(NamedTuple):
    moves: list[Move]
    broken: list[int]  # The tables that the moves empty.


class Impossible(ValueError):
    """A step that cannot follow those before it."""

    def __init__(self, step: Step) -> None:
        super().__init__(step)
        self.step = step


def draw(
    players: Sequence[int], table_size: int, dice: Random, numbers: Iterable[int] | None = None
) -> dict[int, Chair]:
    """As few tables as will do, as even as they can be. `numbers` are those that are free."""
    tables = list(islice(numbers or count(1), ceil(len(players) / table_size)))
    chairs = {}
    for turn, player in enumerate(dice.sample(players, len(players))):
        seat, table = divmod(turn, len(tables))
        chairs[player] = Chair(tables[table], seat + 1)
    return chairs


def _first_free(taken: Iterable[int]) -> int:
    used = set(taken)
    return next(number for number in count(1) if number not in used)


class Play:
    """A field after some steps."""

    def __init__(self, steps: Iterable[Step], table_size: int) -> None:
        self.table_size = table_size
        self.steps = list(steps)
        self.chairs: dict[int, Chair] = {}  # Of those who are still in.
        self.tables: dict[int, dict[int, int]] = {}  # Who is in each seat of each table in use.
        self.exits: list[Exit] = []  # Also of those who came back.
        self.out: dict[int, Exit] = {}  # The first to go comes first.
        self.since: dict[int, int] = {}  # The tap that last put each player in or out.
        self.knockouts: Counter[int] = Counter()
        self.rebuys: Counter[int] = Counter()
        for step in self.steps:
            self._take(step)

    def _take(self, step: Step) -> None:
        if step.kind == Kind.OUT:
            self._put_out(step)
        elif step.kind == Kind.MOVE:
            self._move(step)
        else:
            self._let_in(step)

    def _let_in(self, step: Step) -> None:
        if step.kind == Kind.AGAIN:
            if not self.out.pop(step.player, None):
                raise Impossible(step)
            self.rebuys[step.player] += 1
        elif step.player in self.since:
            raise Impossible(step)
        self.since[step.player] = step.number
        self._sit(step)

    def _put_out(self, step: Step) -> None:
        if step.player not in self.chairs or len(self.chairs) < 2:
            raise Impossible(step)
        if step.by is not None:
            if step.by == step.player or step.by not in self.chairs:
                raise Impossible(step)
            self.knockouts[step.by] += 1
        hand = step.number
        if self.exits and self.exits[-1].step.number == step.tied_to:
            hand = self.exits[-1].hand
        self.exits.append(Exit(step, self._stand(step.player), hand))
        self.out[step.player] = self.exits[-1]
        self.since[step.player] = step.number

    def _move(self, step: Step) -> None:
        if step.player not in self.chairs:
            raise Impossible(step)
        self._stand(step.player)
        self._sit(step)

    def _sit(self, step: Step) -> None:
        if not step.chair:
            raise Impossible(step)
        table, seat = step.chair
        seats = self.tables.setdefault(table, {})
        if seat in seats:  # An undo has given the chair back to whoever had it.
            seat = _first_free(seats)
        seats[seat] = step.player
        self.chairs[step.player] = Chair(table, seat)

    def _stand(self, player: int) -> Chair:
        chair = self.chairs.pop(player)
        del self.tables[chair.table][chair.seat]
        if not self.tables[chair.table]:
            del self.tables[chair.table]
        return chair

    @property
    def is_over(self) -> bool:
        return len(self.chairs) == 1

    @property
    def places(self) -> dict[int, int]:
        """Of those who are out and of the winner, best first. A late entry moves them down."""
        places = dict.fromkeys(self.chairs, 1) if self.is_over else {}
        ahead = len(self.chairs)
        for _hand, together in groupby(reversed(self.out.values()), lambda exit: exit.hand):
            players = [exit.step.player for exit in together]
            places |= dict.fromkeys(players, ahead + 1)
            ahead += len(players)
        return places

    def before(self, number: int) -> "Play":
        return Play([step for step in self.steps if step.number < number], self.table_size)

    def without(self, number: int) -> "Play":
        """As if that tap had not been made. Raises `Impossible` if a later one needs it."""
        late = {s.player for s in self.steps if s.number == number and s.kind == Kind.LATE}
        kept = [step for step in self.steps if step.number != number]
        kept = [step for step in kept if not (step.kind == Kind.MOVE and step.player in late)]
        return Play(kept, self.table_size)

    def _shortest(self, among: Iterable[int]) -> int:
        return min(among, key=lambda table: (len(self.tables.get(table, {})), table))

    def _free_chair_at(self, table: int) -> Chair:
        return Chair(table, _first_free(self.tables.get(table, {})))

    def free_chair(self) -> Chair:
        """For someone who comes in: at the shortest table or, if all are full, at a new one."""
        table = self._shortest(self.tables)
        if len(self.tables[table]) >= self.table_size:
            table = _first_free(self.tables)
        return self._free_chair_at(table)

    def advice(self, dice: Random) -> Advice:
        """The moves that leave as few tables as will do, differing by one player at most."""
        after = Play(self.steps, self.table_size)
        needed = ceil(len(self.chairs) / self.table_size)
        fullest_first = sorted(self.tables, key=lambda table: (-len(self.tables[table]), table))
        kept, broken = fullest_first[:needed], fullest_first[needed:]
        while len(kept) < needed:
            kept.append(_first_free(kept))
        moves = []

        def size(table: int) -> int:
            return len(after.tables.get(table, {}))

        def move(player: int) -> None:
            chair = after._free_chair_at(after._shortest(kept))
            moves.append(Move(player, self.chairs[player], chair))
            after._move(Step(0, Kind.MOVE, player, chair))

        for table in broken:
            for _seat, player in sorted(self.tables[table].items()):
                move(player)
        while kept and size(longest := max(kept, key=size)) - size(after._shortest(kept)) > 1:
            seats = after.tables[longest]
            move(seats[dice.choice(sorted(seats))])
        return Advice(moves, sorted(broken))
