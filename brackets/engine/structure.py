"""Which match feeds which, and what each is called."""

from dataclasses import dataclass
from enum import StrEnum
from functools import lru_cache
from typing import NamedTuple

from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from league.errors import Refused
from league.formats import thousands

MOST_ENTRANTS = 4096


class Format(NamedTuple):
    single: bool = False
    third_place: bool = False
    reset: bool = True


class Side(StrEnum):
    """Matches get their letters side by side, in this order."""

    WINNERS = "winners"
    THIRD = "third"
    FINAL = "final"
    RESET = "reset"
    LOSERS = "losers"
    OPENING = "opening"  # A pool or a Swiss.


@dataclass(eq=False, slots=True)
class Match:
    side: Side
    round: int
    round_message: str  # Its round's name before translation, such as "Round %(number)s".
    slots: tuple["Slot", "Slot"]
    number: int = 0
    letter: str = ""
    winner_to: "Match | None" = None
    loser_to: "Match | None" = None
    # The final rank of whoever goes out here.
    loser_rank: int | None = None
    pool: str = ""  # Its letter, in an opening stage.

    @property
    def round_values(self) -> dict[str, int | str]:
        return {"number": abs(self.round), "pool": self.pool}

    @property
    def round_name(self) -> str:
        """In English, for the API."""
        return self.round_message % self.round_values

    @property
    def round_title(self) -> str:
        """In the reader's language."""
        return _(self.round_message) % self.round_values


class Slot(NamedTuple):
    """A seed's first match, or the winner or loser of an earlier one."""

    seed: int = 0
    source: Match | None = None
    loser: bool = False

    def __str__(self) -> str:
        if not self.source:
            return _("Seed %(seed)s") % {"seed": self.seed}
        if self.loser:
            return _("Loser of %(match)s") % {"match": self.source.number}
        return _("Winner of %(match)s") % {"match": self.source.number}


Feeds = list[Slot | None]  # None is a bye.


def letter(index: int) -> str:
    """A for 0, Z for 25, AA for 26."""
    before, last = divmod(index, 26)
    return (letter(before - 1) if before else "") + chr(ord("A") + last)


def seed_order(p: int) -> list[int]:
    """The first round of a bracket of 2^p, top to bottom: 1, 8, 4, 5, 2, 7, 3, 6."""
    seeds = [1]
    for _round in range(p):
        size = 2 * len(seeds)
        seeds = [seed for kept in seeds for seed in (kept, size + 1 - kept)]
    return seeds


def drop(p: int, round: int, match: int) -> int:
    """The losers' match that takes the loser of a winners' match, in a bracket of 2^p.

    The order repeats every four rounds, to put off rematches. clux, the author of the duel
    library, worked it out from Challonge's brackets.
    """
    matches = 1 << (p - round)
    index = match - 1
    if round % 4 in (2, 3):
        index = matches - 1 - index
    if round % 4 in (3, 0):
        index = (index + matches // 2) % matches
    return index + 1


def _latest_feeder(match: Match) -> int:
    return max(slot.source.number if slot.source else 0 for slot in match.slots)


class _Builder:
    def __init__(self, entrants: int, after: int) -> None:
        self.after = after
        self.in_play_order: list[Match] = []
        self.top_down: list[Match] = []
        self.still_in = entrants
        self.losers_round = 0

    def round(
        self, feeds: Feeds, side: Side, number: int, message: str, *, out: bool
    ) -> tuple[Feeds, Feeds]:
        """Pairs the feeds in order, and returns their winners and losers. A bye makes no match."""
        winners: Feeds = []
        losers: Feeds = []
        matches = []
        for first, second in zip(feeds[::2], feeds[1::2], strict=True):
            if first and second:
                swap = side is Side.LOSERS and second.loser and not first.loser
                slots = (second, first) if swap else (first, second)
                match = Match(side, number, message, slots)
                matches.append(match)
                winners.append(Slot(source=match))
                losers.append(Slot(source=match, loser=True))
            else:
                winners.append(first or second)
                losers.append(None)

        self.top_down += matches
        if out:
            self.still_in -= len(matches)
        for match in sorted(matches, key=_latest_feeder):
            self.in_play_order.append(match)
            match.number = self.after + len(self.in_play_order)
            match.loser_rank = self.still_in + 1 if out else None
            for slot in match.slots:
                if slot.source and slot.loser:
                    slot.source.loser_to = match
                elif slot.source:
                    slot.source.winner_to = match
        return winners, losers

    def losers(self, feeds: Feeds, message: str = "") -> Feeds:
        """Rounds that byes leave empty are not counted."""
        if any(first and second for first, second in zip(feeds[::2], feeds[1::2], strict=True)):
            self.losers_round += 1
        message = message or gettext_noop("Losers round %(number)s")
        survivors, _out = self.round(feeds, Side.LOSERS, -self.losers_round, message, out=True)
        return survivors

    def single(self, feeds: Feeds, p: int, third_place: bool) -> None:
        named = {
            p: gettext_noop("Final"),
            p - 1: gettext_noop("Semifinals"),
            p - 2: gettext_noop("Quarterfinals"),
        }
        for number in range(1, p + 1):
            message = named.get(number, gettext_noop("Round %(number)s"))
            for_third = third_place and number == p - 1
            feeds, losers = self.round(feeds, Side.WINNERS, number, message, out=not for_third)
            if for_third:
                self.round(losers, Side.THIRD, 0, gettext_noop("Third place"), out=True)
                self.still_in -= 1

    def double(self, feeds: Feeds, p: int, reset: bool) -> None:
        named = {p: gettext_noop("Winners final"), p - 1: gettext_noop("Winners semifinals")}
        survivors: Feeds = []
        for number in range(1, p + 1):
            message = named.get(number, gettext_noop("Winners round %(number)s"))
            feeds, losers = self.round(feeds, Side.WINNERS, number, message, out=False)
            if number > 1:
                dropped = {drop(p, number, match): loser for match, loser in enumerate(losers, 1)}
                paired: Feeds = []
                for match, survivor in enumerate(survivors, 1):
                    paired += [dropped[match], survivor]
                losers = self.losers(paired, gettext_noop("Losers final") if number == p else "")
            survivors = self.losers(losers) if number < p else losers
        message = gettext_noop("Grand final")
        winner, loser = self.round(feeds + survivors, Side.FINAL, p + 1, message, out=not reset)
        if reset:
            message = gettext_noop("Grand final reset")
            self.round(winner + loser, Side.RESET, p + 1, message, out=True)


@lru_cache(maxsize=16)
def build(entrants: int, format: Format = Format(), after: int = 0) -> tuple[Match, ...]:  # noqa: B008
    """The matches in the order of play, numbered on from `after`.

    Callers share them, so leave them unchanged.
    """
    if not 2 <= entrants <= MOST_ENTRANTS:
        message = _("A bracket takes 2 to %(most)s entrants, and this has %(count)s.")
        raise Refused(message % {"most": thousands(MOST_ENTRANTS), "count": thousands(entrants)})
    if format.third_place and not (format.single and entrants >= 4):
        raise Refused(
            _("A match for third place needs single elimination, and at least 4 entrants.")
        )
    p = (entrants - 1).bit_length()
    feeds: Feeds = [Slot(seed) if seed <= entrants else None for seed in seed_order(p)]
    builder = _Builder(entrants, after)
    if format.single:
        builder.single(feeds, p, format.third_place)
    else:
        builder.double(feeds, p, format.reset)
    by_side = (match for side in Side for match in builder.top_down if match.side is side)
    for index, match in enumerate(by_side, after):
        match.letter = letter(index)
    return tuple(builder.in_play_order)
