"""Nothing in the file is overruled on a note: its places, scores and winner have to agree."""

from collections import defaultdict
from collections.abc import Iterator

from django.utils.translation import gettext as _

from league.files.text import quoted
from league.formats import thousands
from league.importing.mapping import Role, Shape
from league.importing.options import Choice, Question, answers, both, option
from league.importing.page import Page, Seat
from league.importing.ranking import Evidence

Pairs = list[tuple[Seat, Seat]]
ODD_ONE_IN = 5  # One table in so many may be a slip, or a penalty.


def evidence(page: Page, decimal: str) -> list[Evidence]:
    """Of the tables at which more than one column speaks."""
    return [
        Evidence.of(seats, decimal, page.options.low_wins)
        for seats in (draft.seats for draft in page.drafts)
        if seats[0].won or (seats[0].place and any(seat.score for seat in seats))
    ]


def _clashes(tables: list[Evidence], one: str, other: str, lowest: bool = False) -> Pairs:
    ways = (table.reversed() if lowest else table for table in tables)
    return [clash for way in ways if (clash := way.clash(getattr(way, one), getattr(way, other)))]


def _seen(message: str, pairs: Pairs, tables: list[Evidence]) -> str:
    one, other = pairs[0]
    seen = {"row": one.row.number, "one": quoted(one.name), "other": quoted(other.name)}
    return message % {**seen, "count": thousands(len(pairs)), "tables": thousands(len(tables))}


def _by(*deciders: str) -> list[Choice]:
    labels = {
        "places": _("Go by the places"),
        "scores": _("Go by the scores"),
        "winner": _("Go by the winner, and tie the others"),
        "both": _("The winner first, then by score. Where they have the lowest, lowest is best"),
    }
    return answers("order", **{what: labels[what] for what in deciders})


def _lowest() -> Choice:
    return option(_("Go by the scores, the lowest winning"), "low_wins")


def _places(page: Page, tables: list[Evidence]) -> Iterator[Question]:
    # Each game's places say for themselves whether its lowest score wins.
    games, by_scores = defaultdict(list), []
    for table in tables:
        games[page.cell(table.seats[0].row, Role.GAME).plain].append(table)
    for own in games.values():
        both_ways = [_clashes(own, "places", "scores", lowest) for lowest in (False, True)]
        by_scores += sorted(both_ways, key=len)[0]
    by_winner, scored, seen = _clashes(tables, "won", "places"), [t for t in tables if t.scores], ""
    if by_winner:
        message = _(
            "The places and the winner disagree at %(count)s of %(tables)s tables: in row "
            "%(row)s, %(one)s has won, and is placed behind %(other)s."
        )
        seen = _seen(message, by_winner, tables)
    # In our own export, an organizer has set the few places that go against the scores.
    elif len(by_scores) > (len(tables) / ODD_ONE_IN if page.grid.is_standard else 0):
        message = _(
            "The places and the scores disagree at %(count)s of %(tables)s tables: in row "
            "%(row)s, %(one)s is placed ahead of %(other)s, whose score is better."
        )
        seen = _seen(message, by_scores, tables)
    elif all(len(set(table.places)) == 1 for table in tables):
        level = [(table.seats[0], table.seats[1]) for table in scored if len(set(table.scores)) > 1]
        message = _("In row %(row)s and beyond, all have the same place, whatever their scores.")
        seen = _seen(message, level, tables) if level else ""
    choices = _by("places", *["scores"] * bool(scored), *["winner"] * bool(by_winner))
    # Where the scores side with the winner, going by the places would be a misreading.
    if scored and ODD_ONE_IN * len(by_winner) > len(tables):
        if not _clashes(scored, "won", "scores"):
            choices = _by("scores")
        elif not _clashes(scored, "won", "scores", lowest=True):
            choices = [both(_by("scores")[0], _lowest())._replace(label=_lowest().label)]
    if by_winner and page.is_unlabelled:
        choices.insert(0, option(_("The numbers are scores"), "values", "scores"))
    if seen:
        yield Question(f"{seen} " + _("Which decides?"), choices)


def _winners(page: Page, tables: list[Evidence]) -> Iterator[Question]:
    if clashes := _clashes(tables, "won", "scores"):
        message = _(
            "The scores and the winner disagree at %(count)s of %(tables)s tables: in row "
            "%(row)s, %(one)s has won, and %(other)s has the better score."
        )
        choices, other_way = (
            _by("both", "winner", "scores"),
            _clashes(tables, "won", "scores", True),
        )
        if len(other_way) < len(clashes) and not page.options.low_wins:
            choices = [_lowest(), *(choices if other_way else [])]
        yield Question(f"{_seen(message, clashes, tables)} " + _("Which decides?"), choices)


def questions(page: Page, tables: list[Evidence]) -> Iterator[Question]:
    if "order" not in page.options.answers:
        if page.decided.isdisjoint(page.mapping.columns(Role.PLACE)):
            yield from _places(page, [table for table in tables if table.places])
        yield from _winners(page, [table for table in tables if not table.places])
    # A tiebreak overrules nothing. But columns of places may have no way to show a tie.
    shows_ties = any(len(set(table.places)) < len(table.places) for table in tables)
    may_hide_ties = page.shape is Shape.PLACES and not (
        shows_ties or "ties" in page.options.answers
    )
    if may_hide_ties and (ties := [tie for table in tables if (tie := table.broken_tie())]):
        message = _(
            "In row %(row)s, %(one)s and %(other)s have equal scores, in the columns of "
            "different places. Do equal scores tie?"
        )
        labels = {
            "scores": _("Yes, they share the place"),
            "places": _("No, the columns' order holds"),
        }
        yield Question(_seen(message, ties, tables), answers("ties", **labels))
