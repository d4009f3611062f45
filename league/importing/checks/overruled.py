"""Nothing in the file is overruled on a note: its places, scores and winner have to agree."""

from collections import defaultdict
from collections.abc import Iterator

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from league.files.text import quoted
from league.formats import thousands
from league.importing import proposing
from league.importing.mapping import Role, Shape
from league.importing.options import Choice, Question, answer, option
from league.importing.ranking import Evidence
from league.importing.seats import Page, Seat

Pairs = list[tuple[Seat, Seat]]
ODD_ONE_IN = 5  # One table in so many may be a slip, or a penalty.


def evidence(page: Page, decimal: str) -> list[Evidence]:
    """Of the tables at which more than one column speaks."""
    firsts = ((draft.seats[0], draft.seats) for draft in page.drafts)
    return [
        Evidence.of(seats, decimal, page.options.low_wins)
        for first, seats in firsts
        if first.won or (first.place and any(seat.score for seat in seats))
    ]


def _clashes(tables: list[Evidence], one: str, other: str) -> Pairs:
    found = (table.clash(getattr(table, one), getattr(table, other)) for table in tables)
    return [clash for clash in found if clash]


def _seen(message: str, pairs: Pairs, tables: int) -> str:
    one, other = pairs[0]
    return message % {
        "row": one.row.number,
        "one": quoted(one.name),
        "other": quoted(other.name),
        "count": thousands(len(pairs)),
        "tables": thousands(tables),
    }


def _by(what: str) -> Choice:
    labels = {
        "places": _("Go by the places"),
        "scores": _("Go by the scores"),
        "winner": _("Go by the winner, and tie the others"),
        "both": _(
            "The winner first, then by score. Where they have the lowest, the lowest is best"
        ),
    }
    return answer(labels[what], "order", what)


def _lowest() -> Choice:
    return option(_("Go by the scores, the lowest winning"), "low_wins")


def _places(page: Page, tables: list[Evidence]) -> Iterator[Question]:
    # Each game's places say for themselves whether its lowest score wins.
    games = defaultdict(list)
    for table in tables:
        games[page.cell(table.seats[0].row, Role.GAME).plain].append(table)
    by_scores: Pairs = []
    for own in games.values():
        both_ways = (own, [table.reversed() for table in own])
        by_scores += min((_clashes(way, "places", "scores") for way in both_ways), key=len)
    by_winner, seen = _clashes(tables, "won", "places"), []
    # In our own export, an organizer has set the places.
    if by_scores and (
        ODD_ONE_IN * len(by_scores) > len(tables) or not proposing.is_standard(page.grid)
    ):
        message = _(
            "The places and the scores disagree at %(count)s of %(tables)s tables: in row "
            "%(row)s, %(one)s is placed ahead of %(other)s, whose score is better."
        )
        seen.append(_seen(message, by_scores, len(tables)))
    if by_winner:
        message = _(
            "The places and the winner disagree at %(count)s of %(tables)s tables: in row "
            "%(row)s, %(one)s has won, and is placed behind %(other)s."
        )
        seen.append(_seen(message, by_winner, len(tables)))
    scored = [table for table in tables if table.scores]
    if not seen and scored and all(len(set(table.places)) == 1 for table in tables):
        if differing := [table.seats for table in scored if len(set(table.scores)) > 1]:
            message = _(
                "In row %(row)s, %(one)s and %(other)s have the same place, as all have, whatever the scores."
            )
            seen.append(_seen(message, [(differing[0][0], differing[0][1])], 0))
    # Where the third column sides with one of the two, the other would be a misreading.
    choices = [_by("places"), *[_by("scores")] * bool(scored), *[_by("winner")] * bool(by_winner)]
    if ODD_ONE_IN * len(by_winner) > len(tables) and scored:
        if not _clashes(scored, "won", "scores"):
            choices = [_by("scores")]
        elif not _clashes([table.reversed() for table in scored], "won", "scores"):
            choices = [_lowest().along_with(_by("scores"))]
    if by_winner and page.is_unlabelled:
        choices.insert(0, option(_("The numbers are scores"), "values", "scores"))
    if seen:
        yield Question(" ".join([*seen, _("Which decides?")]), choices)


def _winners(page: Page, tables: list[Evidence]) -> Iterator[Question]:
    if clashes := _clashes(tables, "won", "scores"):
        message = _(
            "The scores and the winner disagree at %(count)s of %(tables)s tables: in row "
            "%(row)s, %(one)s has won, and %(other)s has the better score."
        )
        choices = [_by("both"), _by("winner"), _by("scores")]
        other_way = _clashes([table.reversed() for table in tables], "won", "scores")
        if len(other_way) < len(clashes) and not page.options.low_wins:
            choices = [_lowest(), *(choices if other_way else [])]
        yield Question(f"{_seen(message, clashes, len(tables))} " + _("Which decides?"), choices)


def _broken_ties(tables: list[Evidence]) -> Pairs:
    return [tie for table in tables if (tie := table.broken_tie())]


def questions(page: Page, tables: list[Evidence]) -> Iterator[Question]:
    answers = page.options.answers
    if "order" not in answers:
        if page.decided.isdisjoint(page.mapping.columns(Role.PLACE)):
            yield from _places(page, [table for table in tables if table.places])
        yield from _winners(page, [table for table in tables if not table.places])
    # Columns of places may have no way to show a tie.
    shows_ties = any(len(set(table.places)) < len(table.places) for table in tables)
    if page.shape is Shape.PLACES and not (shows_ties or "ties" in answers):
        if ties := _broken_ties(tables):
            message = _(
                "In row %(row)s, %(one)s and %(other)s have equal scores, in the columns of "
                "different places. Do equal scores tie?"
            )
            choices = [
                answer(_("Yes, they share the place"), "ties", "scores"),
                answer(_("No, the columns' order holds"), "ties", "places"),
            ]
            yield Question(_seen(message, ties, len(tables)), choices)


def notes(page: Page, tables: list[Evidence]) -> Iterator[str]:
    if "ties" not in page.options.answers and (ties := _broken_ties(tables)):
        message = ngettext(
            "The file breaks a tie in scores at %(count)s table: %(one)s and %(other)s, "
            "in row %(row)s.",
            "The file breaks ties in scores at %(count)s tables, first for %(one)s and %(other)s, "
            "in row %(row)s.",
            len(ties),
        )
        yield _seen(message, ties, len(tables))
