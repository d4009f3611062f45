"""A mapping needs names and results. Where it lacks them, the columns that could be are offered."""

from collections.abc import Iterator

from django.utils.translation import gettext as _

from league.errors import Refused
from league.importing import proposing, words
from league.importing.grid import Column, listed, titles
from league.importing.mapping import DECIDING, OF_A_SEAT, OF_SIDES, SEATS, Role, Shape
from league.importing.options import Choice, Question, answers, assign, both, transposing
from league.importing.page import Page
from league.importing.seats import listed_names

MOST_OFFERED = 6


def _partners(page: Page) -> list[Choice]:
    """Fewer results than names may be those of pairs, who sit side by side or across."""
    seats = page.columns(Role.PLAYER)
    if len(seats) < 2:
        return []
    if len(seats) == 2:
        return [assign(Role.PARTNER, titles(seats[1:]))]
    label, choices = _("%(one)s plays with %(other)s"), []
    for partners in (seats[1::2], seats[len(seats) // 2 :]) if len(seats) % 2 == 0 else ():
        pair = {"one": listed(seats[:1]), "other": listed(partners[:1])}
        choices.append(assign(Role.PARTNER, titles(partners), label % pair))
    return choices


def other_names(page: Page) -> list[Choice]:
    named = [column for column in page.left_out if column.holds_names]
    return [assign(Role.PLAYER, [column.title]) for column in named[:MOST_OFFERED]]


def _results(page: Page, seats: int) -> Iterator[Choice]:
    """A column of winners, and each run of so many columns of numbers."""
    everyone = {name for column in page.columns(Role.PLAYER) for name in column.names}
    for column in page.left_out:
        if (column.holds_outcomes and seats == 1) or (column.names and column.names <= everyone):
            yield assign(Role.WINNER, [column.title])
    spare = [column for column in page.left_out if column.holds_results and column.index]
    if seats == 2 and len(spare) in (4, 6, 10, 14):
        yield assign(Role.SCORE, titles(spare), _("The numbers are the sets, two for each"))
    for start in range(0, len(spare) - seats + 1, seats)[:MOST_OFFERED]:
        run = spare[start : start + seats]
        if all(cell.place for c in run for cell in c.sample) and any(1 in c.numbers for c in run):
            yield assign(Role.PLACE, titles(run))
        yield assign(Role.SCORE, titles(run))


def _in_order(named: list[Column]) -> Choice:
    label = _("Each row is a table, with its players in their finishing order")
    return assign(Role.FINISHER, titles(named), label)


def _winner_and_others(page: Page) -> Iterator[Question]:
    """Only the winner is noted, and sits apart from the others, or in one cell with them."""
    seats = page.columns(*SEATS)
    is_open = page.shape in (Shape.ROWS, Shape.PAIRS) and len(page.columns(*DECIDING)) == 1
    for winner in (c for c in page.columns(Role.WINNER) if is_open and c.holds_names):
        rows = (row.cells for row in winner.body if row.cells[winner.index])
        is_seated = any(row[winner.index].key in row[c.index].key for row in rows for c in seats)
        if page.shape is Shape.ROWS:
            is_seated = any(column.names & winner.names for column in seats)
        if is_seated or winner.index in page.decided:
            return
        others = [
            column
            for column in [*seats, *page.left_out]
            if any(name.key in winner.names for c in column.sample for name in listed_names(c))
            and not words.has(column.header, words.BYSTANDER)
        ]
        if others:
            others = sorted({*others, *seats}, key=lambda column: column.index)
            message = _("%(column)s has %(cell)s in row %(row)s. Whom did they beat?")
            beaten = assign(Role.OTHERS, titles(others))
            choices = [both(beaten, assign(Role.FINISHER, [winner.title]))]
            choices += [_in_order([winner, *others])] if others[1:] else []
            yield Question(message % winner.example, choices)


def _lacking(page: Page) -> tuple[str, list[Choice]] | None:
    seats = [column for column in page.columns(*SEATS) if column.filled]
    if len(seats) < (1 if page.shape is Shape.ROWS else 2):
        named = [column for column in page.left_out if column.holds_names]
        finishers = [_in_order(named)] if named[1:] else []
        return _("No column holds the players' names."), other_names(page) + finishers
    if page.mapping.has(*DECIDING) or page.shape in (Shape.PLACES, Shape.PLAYERS):
        return None
    choices = list(_results(page, len(seats)))
    if page.shape is Shape.ROWS:
        if len(seats[0].names) == len(seats[0].filled) and not page.is_transposed:
            label = _("Each row is a table, and the other columns are its players")
            choices += [transposing(), assign(Role.IGNORED, titles(seats), label)]
        return _("No column holds the places, the scores or the winner."), choices
    if scores := proposing.possible_scores(page.grid, page.mapping.given):
        label = _("Their scores are %(columns)s, in that order") % {"columns": listed(scores)}
        choices = answers("rows", sides=label)
    if not any(column.holds_results for column in page.left_out if column.index):
        choices.append(_in_order(seats))
    elif not any(words.is_seat(column.header) for column in seats):
        choices += answers("rows", tables=_("The players are in the header"))
    if len(seats) > 2 and any(c.mostly(lambda cell: cell.sets) for c in page.left_out):
        choices = _partners(page) + choices
    message = _("%(columns)s hold names, such as %(cell)s in row %(row)s. Where are their results?")
    return message % {**seats[0].example, "columns": listed(seats)}, choices


def questions(page: Page) -> Iterator[Question]:
    if len(page.grid.body) < (1 if page.grid.header_row else 2):
        raise Refused(_("The file has only one row. It needs a header, and results below it."))
    yield from _winner_and_others(page)
    if lacking := _lacking(page):
        found = _("The columns are %(columns)s.") % {"columns": listed(page.grid.columns)}
        seen = found if page.grid.header_row else _("The header row seems to be missing.")
        yield Question(f"{lacking[0]} {seen}", lacking[1])
    seats = page.columns(*SEATS)
    for role in Role:
        columns = [column for column in page.columns(role) if column not in page.shared_scores]
        may_repeat = role in (*SEATS, *OF_SIDES, Role.IGNORED, Role.ROUND) or page.date_parts
        most = len(proposing.owners(seats, columns)) if role in OF_A_SEAT else 1
        most = 0 if role is Role.PLACE and page.shape is Shape.PLACES else most
        if len(columns) > most and not may_repeat:
            message = _("Too many columns are “%(role)s”: %(columns)s.")
            raise Refused(message % {"role": role.label, "columns": listed(columns)})
    results, named = (
        page.columns(Role.PLACE, Role.SCORE, Role.RESULT),
        [c for c in seats if c.filled],
    )
    if page.shape is Shape.PAIRS and 0 < len(results) < len(named) and not page.shared_scores:
        seen = _("Only some of %(columns)s have a column for their result.") % {
            "columns": listed(named)
        }
        yield Question(seen, _partners(page) if len(named) == 2 * len(results) else [])
    partners = page.columns(Role.PARTNER)
    if sum(map(len, page.partners.values())) < len(partners):
        message = _("Each column of players needs as many of partners. There are %(columns)s.")
        raise Refused(message % {"columns": listed(partners)})
