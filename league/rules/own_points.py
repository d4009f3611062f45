"""A league's own points: by place and by formula, whatever anybody's rank."""

import decimal
import re
from bisect import bisect_left, bisect_right
from collections.abc import Hashable, Sequence
from contextlib import suppress
from decimal import Decimal
from functools import lru_cache
from heapq import heappush, heappushpop
from typing import NamedTuple

from django.utils.translation import gettext as _

from league.errors import Refused
from league.rules import formula, scoring
from league.rules.formula import BadFormula
from league.rules.scoring import DNF, MOST_SEATS, NO_DETAILS, Details, Rules

OF_A_PLAYER = frozenset({"score", "knockouts", "rebuys", "all_rebuys"})


def _split_at_every_comma(text: str) -> list[str]:
    """`25,18,15` or `25 18 15`. Between semicolons, a comma is a decimal comma."""
    text = text.replace(",", ".") if ";" in text else text
    return re.split(r"\s*[,;/]\s*|\s+", text)


def _with_marks(words: list[str], thousands: str, decimal: str) -> list[str] | None:
    """The same words as plain numbers, if they are all written with these two marks."""
    number = rf"[-+]?(0|[1-9]\d*|[1-9]\d{{0,2}}([{thousands}]\d{{3}})+)([{decimal}]\d+)?"
    if not all(re.fullmatch(number, word) for word in words):
        return None
    return [word.replace(thousands, "").replace(decimal, ".") for word in words]


def _numbers(words: list[str]) -> tuple[Decimal, ...]:
    if len(words) > MOST_SEATS:
        raise Refused(_("There are at most %(most)s places.") % {"most": MOST_SEATS})
    for place, word in enumerate(words, 1):
        if not re.fullmatch(r"[-+]?(\d+\.?\d*|\.\d+)", word):
            message = _("Place %(place)s has “%(word)s”. Write numbers, such as 25, 18, 15.")
            raise Refused(message % {"place": place, "word": word[:20]})
        if Decimal(word).copy_abs() > formula.LARGEST:
            raise Refused(_("Place %(place)s has more than a million points.") % {"place": place})
    return tuple(map(Decimal, words))


def _readings(text: str) -> tuple[tuple[Decimal, ...], set[tuple[Decimal, ...]]]:
    """The reading in which every comma separates, and those that the text may have meant."""
    if not (text := text.replace("−", "-").replace("–", "-").strip(" ,;\t\r\n")):
        return (), {()}
    plain, words = _split_at_every_comma(text), re.split(r"\s*[;/]\s*|\s*,\s+|\s+,?", text)
    has_split_thousands = any(re.fullmatch(r"0\d\d", word) for word in plain)
    spellings = [] if has_split_thousands else [plain]
    if len(words) > 1 or has_split_thousands or len(plain) == 1:  # "10,6" is two places.
        spellings += filter(None, [_with_marks(words, ",", "."), _with_marks(words, ".", ",")])
    meant = set()
    for spelling in spellings:
        with suppress(Refused):
            meant.add(_numbers(spelling))
    falling = {points for points in meant if list(points) == sorted(points, reverse=True)}
    meant = falling or meant
    return next(iter(meant)) if len(meant) == 1 else _numbers(plain), meant


@lru_cache(maxsize=64)
def read_place_points(text: str) -> tuple[Decimal, ...]:
    """`25, 18, 15`, `1,000, 750` or `12,5 7,5`. Of two readings, the one whose points fall."""
    return _readings(text)[0]


def require_one_reading(text: str) -> None:
    """For what is typed. What an earlier release stored keeps the reading that it had."""
    if len(_readings(text)[1]) != 1:
        raise Refused(
            _(
                "It is not clear where each number ends. Put a comma and a space between places, "
                "and write numbers such as 1000 and 12.5."
            )
        )


class Unpayable(Refused):
    """The formula cannot be worked out for one seat. Whoever knows the names says who and where."""

    def __init__(self, cause: BadFormula, seat: int) -> None:
        super().__init__(str(cause))
        self.seat = seat
        self.game = 0  # Its index, in a replay.


class Part(NamedTuple):
    """What one place would pay one player."""

    place: int
    place_points: Decimal
    values: dict[str, Decimal]  # Those that the formula uses.
    from_formula: Decimal


class Sum(NamedTuple):
    """One result's working. Tied players have a part for each place shared; a DNF has none."""

    finish: int
    parts: tuple[Part, ...]
    multiplier: Decimal
    payout: int
    is_draw: bool = False  # It has the points for a draw in place of its place's.

    @property
    def total(self) -> Decimal:
        with decimal.localcontext(formula.ARITHMETIC):
            return sum((part.place_points + part.from_formula for part in self.parts), Decimal(0))


def _added_up(finish: int, parts: tuple[Part, ...], multiplier: Decimal) -> Sum:
    with decimal.localcontext(formula.ARITHMETIC):
        total = sum(part.place_points + part.from_formula for part in parts)
        payout = formula.rounded(total * multiplier * 100 / len(parts))
    return Sum(finish, parts, multiplier, int(payout))


class Payer:
    """Pays results by one set of rules. Seasons repeat few sums, so it keeps those it has done."""

    def __init__(self, rules: Rules) -> None:
        self.place_points = read_place_points(rules.place_points)
        self.formula = formula.read(rules.formula)
        self.draw_points, self.bye_points = rules.draw_points, rules.bye_points
        self.shares_ties = rules.ties == "share"
        self.needs_details = bool(self.formula.names & OF_A_PLAYER)
        self._sum = lru_cache(maxsize=4096)(self._sum_afresh)

    def lacks_scores(self, places: Sequence[int], details: Sequence[Details] | None) -> bool:
        if "score" not in self.formula.names:
            return False
        seats = zip(places, details or [NO_DETAILS] * len(places), strict=True)
        return any(place != DNF and own.score is None for place, own in seats)

    def _part(self, place: int, players: int, own: Details, all_rebuys: int) -> Part:
        known: dict[str, Decimal | int] = {
            "place": place,
            "players": players,
            "score": own.score or 0,
            "knockouts": own.knockouts or 0,
            "rebuys": own.rebuys or 0,
            "all_rebuys": all_rebuys,
        }
        values = {name: Decimal(known[name]) for name in known if name in self.formula.names}
        points = self.place_points[place - 1] if place <= len(self.place_points) else Decimal(0)
        return Part(place, points, values, self.formula.value(values))

    def _sum_afresh(
        self,
        covered: range,
        shares_first: bool,
        players: int,
        own: Details,
        all_rebuys: int,
        multiplier: Decimal,
    ) -> Sum:
        parts = tuple(self._part(place, players, own, all_rebuys) for place in covered)
        if shares_first and self.draw_points is not None:
            parts = tuple(part._replace(place_points=self.draw_points) for part in parts)
            return _added_up(1, parts, multiplier)._replace(is_draw=True)
        return _added_up(covered.start, parts, multiplier)

    def bye(self, multiplier: Decimal) -> Sum:
        return _added_up(1, (Part(1, self.bye_points, {}, Decimal(0)),), multiplier)

    def sums(
        self,
        places: Sequence[int],
        details: Sequence[Details] | None = None,
        multiplier: Decimal = Decimal(1),
        seats: Sequence[int] | None = None,
    ) -> list[Sum]:
        """One for each seat, or for those asked for. Places count sides, not their members."""
        players, ordered = len(places), sorted(scoring.one_a_side(places, details))
        if not details or not self.needs_details:
            details = [NO_DETAILS] * players
        all_rebuys = sum(own.rebuys or 0 for own in details)
        found = []
        for seat in range(players) if seats is None else seats:
            finish = bisect_left(ordered, places[seat]) + 1
            if places[seat] == DNF:
                found.append(Sum(finish, (), multiplier, 0))
                continue
            last = max(finish, bisect_right(ordered, places[seat]))
            covered = range(finish, (last if self.shares_ties else finish) + 1)
            shares_first = finish == 1 and last > 1
            try:
                found.append(
                    self._sum(covered, shares_first, players, details[seat], all_rebuys, multiplier)
                )
            except BadFormula as cause:
                raise Unpayable(cause, seat) from None
        return found


class BestResults:
    """The payouts that count for each player, when only their best few do."""

    def __init__(self, most: int) -> None:
        self.most = most
        self._kept: dict[Hashable, list[int]] = {}  # Heaps, so the worst is first.

    def add(self, player: Hashable, payout: int) -> int:
        """Gives how far it moves the player's total."""
        if not self.most:
            return payout
        kept = self._kept.setdefault(player, [])
        if len(kept) < self.most:
            heappush(kept, payout)
            return payout
        return payout - heappushpop(kept, payout)


def dropped(payouts: Sequence[int], best_results: int) -> set[int]:
    """The indexes of one player's results that do not count. Of equal ones, the later drops."""
    best_first = sorted(range(len(payouts)), key=lambda index: -payouts[index])
    return set(best_first[best_results:]) if best_results else set()
