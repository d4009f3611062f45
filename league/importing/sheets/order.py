"""What decides each table, where a sheet has several of places, scores and a winner.

They have to agree. Each step rewrites the seats, so that a table is then read by its places if
it has any, and otherwise by its scores.
"""

from collections import Counter
from collections.abc import Sequence
from decimal import Decimal
from itertools import pairwise
from typing import NamedTuple

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from league.formats import thousands
from league.importing.sheets import cells, extras
from league.importing.sheets.cells import quoted
from league.importing.sheets.options import Options
from league.importing.sheets.questions import Choice, Question, answer, setting
from league.importing.sheets.shapes import Seat
from league.rules import scoring

Seats = list[Seat]
# One table in so many may be a slip, or a penalty. More, and a column means something else.
ODD_ONE_IN = 5


def _by_scores(seats: Seats) -> Seats:
    return [
        seat
        if cells.is_unfinished(seat.place)
        else seat._replace(place="", score=extras.score_cell(seat))
        for seat in seats
    ]


def _placed(seats: Seats, values: Sequence[Decimal | int | tuple[Decimal, int]]) -> Seats:
    return [
        seat if cells.is_unfinished(seat.place or seat.score) else seat._replace(place=str(place))
        for seat, place in zip(seats, scoring.finishes(values), strict=True)
    ]


def _words_as_places(seats: Seats) -> Seats:
    """Win, draw and loss, where places or scores would stand."""
    written = [seat.place or seat.score for seat in seats]
    if not all(cells.outcome(cell) and not cells.is_number(cell) for cell in written):
        return seats
    unscored = [seat if seat.place else seat._replace(score="") for seat in seats]
    return _placed(unscored, [cells.outcome(cell) for cell in written])


def prepared(seats: Seats, options: Options) -> Seats:
    """A table's seats with the user's answer applied, and without what only stands for nothing."""
    is_unranked = all(cells.is_unset(seat.place) for seat in seats)
    if is_unranked and any(seat.place and (seat.score or seat.won) for seat in seats):
        seats = [seat._replace(place="") for seat in seats]
    if options.answers.get("zero") == "absent":
        seats = [seat for seat in seats if cells.number(seat.score) != 0]
    if not seats:
        return seats
    seats = _words_as_places(seats)
    said = options.answers.get("order")
    if said == "scores" and any(map(extras.score_cell, seats)):
        return _by_scores(seats)
    is_all_there_is = not any(seat.place or seat.score for seat in seats)
    if seats[0].won and (said == "winner" or is_all_there_is):
        return _placed(seats, [seat.won for seat in seats])
    return seats


class _Evidence(NamedTuple):
    """What a table's columns say, each with the winner lowest. Empty, where one says nothing."""

    seats: Seats
    places: list[Decimal]
    scores: list[Decimal]
    won: list[Decimal]

    def reversed(self) -> "_Evidence":
        return self._replace(scores=[-score for score in self.scores])


def _evidence(seats: Seats, decimal: str, low_wins: bool) -> _Evidence:
    def whole(values: list[Decimal | None]) -> list[Decimal]:
        known = [value for value in values if value is not None]
        return known if len(known) == len(values) and any(known) else []

    seats = [seat for seat in seats if not cells.is_unfinished(seat.place or seat.score)]
    found = _Evidence(
        seats,
        whole([cells.place(seat.place) for seat in seats]),
        whole([cells.number(extras.score_cell(seat), decimal) for seat in seats]),
        whole([Decimal(seat.won) for seat in seats]),
    )
    return found if low_wins else found.reversed()


def _clash(seats: Seats, one: list[Decimal], other: list[Decimal]) -> tuple[Seat, Seat] | None:
    """Someone who is ahead by `one`, and someone who is ahead of them by the `other`."""
    ranked = sorted(zip(one, other, range(len(seats)), strict=False))
    for (_one, ahead, first), (_next, behind, second) in pairwise(ranked):
        if ahead > behind:
            return seats[first], seats[second]
    return None


class _Clashes(NamedTuple):
    found: list[tuple[Seat, Seat]]
    compared: int

    @property
    def are_many(self) -> bool:
        return ODD_ONE_IN * len(self.found) > self.compared

    @property
    def agree(self) -> bool:
        return bool(self.compared) and not self.are_many

    def seen(self, message: str) -> str:
        ahead, behind = self.found[0]
        return message % {
            "row": ahead.row,
            "ahead": quoted(ahead.name),
            "behind": quoted(behind.name),
            "count": thousands(len(self.found)),
            "tables": thousands(self.compared),
        }


def _clashes(tables: list[_Evidence], one: str, other: str) -> _Clashes:
    sides = [(table.seats, getattr(table, one), getattr(table, other)) for table in tables]
    compared = [_clash(*side) for side in sides if all(side)]
    return _Clashes([clash for clash in compared if clash], len(compared))


def by(what: str) -> Choice:
    labels = {
        "places": _("Go by the places"),
        "scores": _("Go by the scores"),
        "winner": _("Go by the winner, and tie the others"),
    }
    return answer(labels[what], "order", what)


def _other_way_round(options: Options, order: Choice | None = None) -> list[Choice]:
    """Only towards the lowest: the other way is a season's own setting."""
    if options.low_wins:
        return []
    low = setting(_("Go by the scores, the lowest winning"), "low_wins")
    if order:
        low = Choice(low.label, {**order.options, **low.options}, f"{order.flag} {low.flag}")
    return [low]


def _check_places(tables: list[_Evidence], options: Options) -> list[str]:
    turned = [table.reversed() for table in tables]
    # Places say for themselves whether the lowest score wins.
    by_scores = min(
        (_clashes(each, "places", "scores") for each in (tables, turned)),
        key=lambda clashes: len(clashes.found),
    )
    by_winner = _clashes(tables, "won", "places")
    seen = []
    if by_scores.found:
        message = _(
            "The places and the scores disagree at %(count)s of %(tables)s tables: in row "
            "%(row)s, %(ahead)s is placed ahead of %(behind)s, whose score is better."
        )
        seen.append(by_scores.seen(message))
    if by_winner.found:
        message = _(
            "The places and the winner disagree at %(count)s of %(tables)s tables: in row "
            "%(row)s, %(ahead)s has won, and is placed behind %(behind)s."
        )
        seen.append(by_winner.seen(message))
    if not (by_scores.are_many or by_winner.are_many):
        return [f"{text} " + _("The places decide.") for text in seen]
    # Where the third column sides with one of the two, the other would be a misreading.
    if by_winner.agree or not by_scores.compared:
        choices = [by("places"), by("scores" if by_scores.compared else "winner")]
    elif _clashes(tables, "won", "scores").agree:
        choices = [by("scores")]
    elif _clashes(turned, "won", "scores").agree and not options.low_wins:
        choices = _other_way_round(options, by("scores"))
    else:
        choices = [by("scores"), by("places"), *[by("winner")] * by_winner.are_many]
    row = (by_scores.found or by_winner.found)[0][0].row
    raise Question(" ".join([*seen, _("Which decides?")]), choices, row)


def _check_winners(tables: list[_Evidence], options: Options) -> list[str]:
    """For tables without places."""
    clashes = _clashes(tables, "won", "scores")
    if not clashes.found:
        return []
    seen = clashes.seen(
        _(
            "The scores and the winner disagree at %(count)s of %(tables)s tables: in row "
            "%(row)s, %(ahead)s has won, and %(behind)s has the better score."
        )
    )
    if not clashes.are_many:
        return [f"{seen} " + _("The scores decide.")]
    lowest_wins = _clashes([table.reversed() for table in tables], "won", "scores").agree
    choices = (lowest_wins and _other_way_round(options)) or [by("winner"), by("scores")]
    raise Question(f"{seen} " + _("Which decides?"), choices, clashes.found[0][0].row)


def _broken_tie(seats: Seats, order: list[Decimal], scores: list[Decimal]) -> Seats:
    """Two with one score, whom `order` parts."""
    first: dict[Decimal, tuple[Decimal, Seat]] = {}
    for seat, value, score in zip(seats, order, scores, strict=False):
        earlier, other = first.setdefault(score, (value, seat))
        if earlier != value:
            return [other, seat]
    return []


def _check_ties(tables: list[_Evidence], options: Options, can_show_ties: bool) -> list[str]:
    ties = [_broken_tie(table.seats, table.places or table.won, table.scores) for table in tables]
    ties = [tie for tie in ties if tie]
    if not ties or "ties" in options.answers:
        return []
    one, other = ties[0]
    seen = {"row": one.row, "one": quoted(one.name), "other": quoted(other.name)}
    if not can_show_ties:
        message = _(
            "In row %(row)s, %(one)s and %(other)s have equal scores, in the columns of "
            "different places. Do equal scores tie?"
        )
        choices = [
            answer(_("Yes, they share the place"), "ties", "scores"),
            answer(_("No, the columns' order holds"), "ties", "places"),
        ]
        raise Question(message % seen, choices, one.row)
    message = ngettext(
        "The file breaks a tie in scores at %(count)s table: %(one)s and %(other)s, "
        "in row %(row)s.",
        "The file breaks ties in scores at %(count)s tables, first for %(one)s and %(other)s, "
        "in row %(row)s.",
        len(ties),
    )
    return [message % {**seen, "count": thousands(len(ties))}]


def _with_ties_broken(seats: Seats, table: _Evidence, options: Options) -> Seats:
    unfinished = [seat for seat in seats if cells.is_unfinished(seat.place or seat.score)]
    if table.places and table.scores and options.answers.get("ties") == "scores":
        pairs = list(zip(table.scores, table.places, strict=True))
        best = dict(sorted(pairs, reverse=True))
        return _placed(table.seats, [best[score] for score in table.scores]) + unfinished
    if not table.places and _broken_tie(table.seats, table.won, table.scores):
        both = [(score, seat.won) for score, seat in zip(table.scores, table.seats, strict=True)]
        return _placed(table.seats, both) + unfinished
    return seats


def _shows_a_tie(table: _Evidence) -> bool:
    return max(Counter(table.places).values(), default=0) > 1


def reconcile(groups: list[Seats], decimal: str, options: Options, in_columns: bool) -> list[str]:
    """Asks where the columns disagree, and gives notes. `in_columns`: a column for each place."""
    groups = [
        seats
        for seats in groups
        if seats[0].won or (seats[0].place and any(map(extras.score_cell, seats)))
    ]
    tables = [_evidence(seats, decimal, options.low_wins) for seats in groups]
    notes = []
    if "order" not in options.answers:
        if "place" not in options.columns:
            notes += _check_places(tables, options)
        notes += _check_winners([table for table in tables if not table.places], options)
    notes += _check_ties(tables, options, not in_columns or any(map(_shows_a_tie, tables)))
    for seats, table in zip(groups, tables, strict=True):
        seats[:] = _with_ties_broken(seats, table, options)
    return notes
