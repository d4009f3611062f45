"""Which match feeds which, and what each is called."""

from dataclasses import dataclass
from enum import StrEnum
from functools import lru_cache
from typing import NamedTuple

from brackets.engine.order import drop, seed_order
from league.errors import Refused

MOST_ENTRANTS = 4096


class Format(NamedTuple):
    single: bool = False
    third_place: bool = False
    reset: bool = True


class Side(StrEnum):
    """In the order that letters are given."""

    WINNERS = "winners"
    THIRD = "third"
    FINAL = "final"
    RESET = "reset"
    LOSERS = "losers"


@dataclass(eq=False, slots=True)
class Match:
    side: Side
    round: int
    round_name: str
    slots: tuple["Slot", "Slot"]
    number: int = 0
    letter: str = ""
    winner_to: "Match | None" = None
    loser_to: "Match | None" = None
    # The final rank of whoever goes out here.
    loser_rank: int | None = None


class Slot(NamedTuple):
    """A seed's first match, or the winner or loser of an earlier one."""

    seed: int = 0
    source: Match | None = None
    loser: bool = False

    def __str__(self) -> str:
        if not self.source:
            return f"Seed {self.seed}"
        return f"{'Loser' if self.loser else 'Winner'} of {self.source.number}"


Feeds = list[Slot | None]  # None is a bye.


def letter(index: int) -> str:
    """A for 0, Z for 25, AA for 26."""
    before, last = divmod(index, 26)
    return (letter(before - 1) if before else "") + chr(ord("A") + last)


class _Builder:
    def __init__(self, entrants: int) -> None:
        self.in_play_order: list[Match] = []
        self.top_down: list[Match] = []
        self.still_in = entrants
        self.losers_round = 0

    def round(
        self, feeds: Feeds, side: Side, number: int, name: str, *, out: bool
    ) -> tuple[Feeds, Feeds]:
        """Pairs the feeds in order, and gives their winners and losers. A bye makes no match."""
        winners: Feeds = []
        losers: Feeds = []
        matches = []
        for first, second in zip(feeds[::2], feeds[1::2], strict=True):
            if first and second:
                swap = side is Side.LOSERS and second.loser and not first.loser
                match = Match(side, number, name, (second, first) if swap else (first, second))
                matches.append(match)
                winners.append(Slot(source=match))
                losers.append(Slot(source=match, loser=True))
            else:
                winners.append(first or second)
                losers.append(None)

        self.top_down += matches
        self.still_in -= len(matches) * out
        for match in sorted(
            matches, key=lambda m: max(s.source.number if s.source else 0 for s in m.slots)
        ):
            self.in_play_order.append(match)
            match.number = len(self.in_play_order)
            match.loser_rank = self.still_in + 1 if out else None
            for slot in match.slots:
                if slot.source and slot.loser:
                    slot.source.loser_to = match
                elif slot.source:
                    slot.source.winner_to = match
        return winners, losers

    def losers(self, feeds: Feeds, name: str = "") -> Feeds:
        """Rounds that byes leave empty are not counted."""
        self.losers_round += any(a and b for a, b in zip(feeds[::2], feeds[1::2], strict=True))
        name = name or f"Losers round {self.losers_round}"
        return self.round(feeds, Side.LOSERS, -self.losers_round, name, out=True)[0]

    def single(self, feeds: Feeds, p: int, third_place: bool) -> None:
        names = {p: "Final", p - 1: "Semifinals", p - 2: "Quarterfinals"}
        for r in range(1, p + 1):
            for_third = third_place and r == p - 1
            feeds, losers = self.round(
                feeds, Side.WINNERS, r, names.get(r, f"Round {r}"), out=not for_third
            )
            if for_third:
                self.round(losers, Side.THIRD, 0, "Third place", out=True)
                self.still_in -= 1

    def double(self, feeds: Feeds, p: int, reset: bool) -> None:
        names = {p: "Winners final", p - 1: "Winners semifinals"}
        survivors: Feeds = []
        for r in range(1, p + 1):
            feeds, losers = self.round(
                feeds, Side.WINNERS, r, names.get(r, f"Winners round {r}"), out=False
            )
            if r > 1:
                dropped = {drop(p, r, g): loser for g, loser in enumerate(losers, 1)}
                paired = [feed for g, up in enumerate(survivors, 1) for feed in (dropped[g], up)]
                losers = self.losers(paired, "Losers final" if r == p else "")
            survivors = self.losers(losers) if r < p else losers
        winner, loser = self.round(
            feeds + survivors, Side.FINAL, p + 1, "Grand final", out=not reset
        )
        if reset:
            self.round(winner + loser, Side.RESET, p + 1, "Grand final reset", out=True)


@lru_cache(maxsize=16)
def build(entrants: int, format: Format = Format()) -> tuple[Match, ...]:  # noqa: B008
    """The matches in the order of play. Callers share them, so leave them unchanged."""
    if not 2 <= entrants <= MOST_ENTRANTS:
        raise Refused(
            f"A bracket takes 2 to {MOST_ENTRANTS:,} entrants, and this has {entrants:,}."
        )
    if format.third_place and not (format.single and entrants >= 4):
        raise Refused("A match for third place needs single elimination, and at least 4 entrants.")
    p = (entrants - 1).bit_length()
    feeds: Feeds = [Slot(seed) if seed <= entrants else None for seed in seed_order(p)]
    builder = _Builder(entrants)
    if format.single:
        builder.single(feeds, p, format.third_place)
    else:
        builder.double(feeds, p, format.reset)
    by_side = (match for side in Side for match in builder.top_down if match.side is side)
    for index, match in enumerate(by_side):
        match.letter = letter(index)
    return tuple(builder.in_play_order)
