"""A mapping needs names and results. Where it lacks them, the columns that could be are offered."""

from collections.abc import Iterator

from django.utils.translation import gettext as _

from league.errors import Refused
from league.importing import proposing, words
from league.importing.grid import Column, listed
from league.importing.mapping import DECIDING, OF_A_SEAT, SEATS, Role, Shape
from league.importing.options import Choice, Question, answer, assign, transposing
from league.importing.seats import Page

MOST_OFFERED = 6


def no_partnerships(seen: str) -> str:
    return f"{seen} " + _("Partnerships are not supported: a table ranks single players.")


def _offer(role: Role, *columns: Column) -> Choice:
    return assign(f"{role.label}: {listed(columns)}", role, *(column.title for column in columns))


def _lacking(page: Page, message: str, choices: list[Choice], flag: str) -> Question:
    seen = [message, _("The columns are %(columns)s.") % {"columns": listed(page.grid.columns)}]
    if not page.grid.header_row:
        seen[1] = _("The header row seems to be missing.")
    question = Question(" ".join(seen), choices)
    question.flag = question.flag or flag
    return question


def _results(page: Page, seats: int) -> Iterator[Choice]:
    """Each run of so many columns of numbers, the likeliest first."""
    spare = [column for column in page.left_out if column.holds_results]
    runs = [spare[start : start + seats] for start in range(0, len(spare) - seats + 1, seats)]
    runs.sort(key=lambda run: not words.has(run[0].header, words.OF_ROLE[Role.SCORE]))
    for run in runs[:MOST_OFFERED]:
        may_be_places = all(cell.place for column in run for cell in column.sample)
        if may_be_places and any(1 in column.numbers for column in run):
            yield _offer(Role.PLACE, *run)
        yield _offer(Role.SCORE, *run)


def _in_rows(page: Page) -> Iterator[Question]:
    named = [column for column in page.left_out if column.holds_names]
    if not (people := page.columns(Role.PLAYER)):
        choices = [_offer(Role.PLAYER, column) for column in named[:MOST_OFFERED]]
        if len(named) > 1:
            label = _("Each row is a table, with its players in their finishing order")
            choices.append(_offer(Role.FINISHER, *named)._replace(label=label))
        message = _("No column holds the players' names.")
        yield _lacking(page, message, choices, "--column player=HEADER")
    elif not page.mapping.has(*DECIDING):
        choices = [_offer(Role.WINNER, c) for c in page.left_out if c.holds_outcomes]
        choices += _results(page, 1)
        if len(people[0].names) == len(people[0].filled) and not page.is_transposed:
            label = _("Each row is a table, and the other columns are its players")
            choices += [transposing(), assign(label, Role.IGNORED, people[0].title)]
        message = _("No column holds the places, the scores or the winner.")
        yield _lacking(page, message, choices, "--column place=HEADER or --column score=HEADER")


def _in_pairs(page: Page) -> Iterator[Question]:
    seats = [column for column in page.columns(Role.PLAYER) if column.filled]
    results = page.columns(Role.PLACE, Role.SCORE, Role.RESULT)
    seen = _("The columns %(columns)s hold names, such as %(cell)s in row %(row)s.")
    seen %= {**page.columns(Role.PLAYER)[0].example, "columns": listed(seats)}
    if len(seats) == 4 and len(results) == 2:
        yield Question(no_partnerships(seen))
    elif results and len(results) < len(seats) and not page.has_shared_scores:
        yield Question(f"{seen} " + _("Only some of them have a column for their result."))
    elif not page.mapping.has(*DECIDING):
        everyone = set().union(*(column.names for column in seats))
        choices = [_offer(Role.WINNER, c) for c in page.left_out if c.names and c.names <= everyone]
        roles = {c: role for c, role in enumerate(page.mapping.roles) if role is not Role.IGNORED}
        if scores := proposing.possible_scores(page.grid, roles):
            label = _("Their scores are %(columns)s, in that order") % {"columns": listed(scores)}
            choices.append(answer(label, "rows", "sides"))
        elif seats:
            choices += _results(page, len(seats))
        if not any(column.holds_results for column in page.left_out if column.index):
            label = _("Each row is a table, with its players in their finishing order")
            choices.append(_offer(Role.FINISHER, *seats)._replace(label=label))
        if not any(words.is_seat(column.header) for column in seats):
            choices.append(answer(_("The players are in the header"), "rows", "tables"))
        message = f"{seen} " + _("Where are their results?")
        yield _lacking(page, message, choices, "--column score=HEADER, once for each")


def questions(page: Page) -> Iterator[Question]:
    if not page.grid.body or (not page.grid.header_row and len(page.grid.body) == 1):
        raise Refused(_("The file has only one row. It needs a header, and results below it."))
    if page.shape is Shape.PLAYERS and sum(bool(c.filled) for c in page.columns(Role.RESULTS)) < 2:
        choices = [_offer(Role.PLAYER, column) for column in page.left_out if column.holds_names]
        message = _("No column holds the players' names.")
        yield _lacking(page, message, choices[:MOST_OFFERED], "--column player=HEADER")
    seats = page.columns(*SEATS)
    for role in Role:
        columns = page.columns(role)
        if role in OF_A_SEAT and seats and not page.has_shared_scores:
            is_too_many = len(proposing.owners(seats, columns)) < len(columns)
        else:
            may_repeat = role in (*SEATS, *OF_A_SEAT, Role.IGNORED, Role.ROUND)
            is_too_many = len(columns) > 1 and not may_repeat and not page.has_date_in_parts
        if is_too_many:
            message = _("Too many columns are “%(role)s”: %(columns)s.")
            raise Refused(message % {"role": role.label, "columns": listed(columns)})
    if page.shape is Shape.ROWS:
        yield from _in_rows(page)
    elif page.shape is Shape.PAIRS:
        yield from _in_pairs(page)
