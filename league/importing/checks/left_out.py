"""What is left out could not have changed a result."""

from collections import defaultdict
from collections.abc import Iterator
from decimal import Decimal
from typing import Any

from django.utils.translation import gettext as _

from league.files.text import quoted
from league.importing import proposing, words
from league.importing.checks.needed import no_partnerships
from league.importing.checks.neighbours import RUN, Beside
from league.importing.grid import SAMPLE, Column, listed
from league.importing.mapping import DECIDING, SEATS, Role, Shape
from league.importing.options import Choice, Question, answer, assign, transposing
from league.importing.ranking import count_up
from league.importing.seats import Draft, Page, name_question
from league.rules import scoring


def _leaving(*columns: Column) -> Choice:
    return assign(_("No, leave it out"), Role.IGNORED, *(column.title for column in columns))


def _holds_day_numbers(column: Column) -> bool:
    """Dates that have lost their format: 46085 or 20260304, in order. Scores in chips are round."""
    days: list[Any] = [
        cell.date and cell.date.has_year and cell.date.day("dmy") for cell in column.filled
    ]
    if not all(days) or all(cell.endswith("00") for cell in column.sample):
        return False
    return days in (sorted(days), sorted(days, reverse=True)) and all(
        day.year >= 2000 for day in days
    )


def _dates(page: Page) -> Iterator[Question]:
    taken = page.columns(Role.PLAYED_AT)
    is_sure = taken and (taken[0].index in page.decided or proposing.headed(taken, Role.PLAYED_AT))
    if is_sure or page.options.played_at or "dates" in page.options.answers:
        return
    undated = answer(_("Import the tables without dates"), "dates", "none")
    labels = [] if taken else [*page.label, *page.rounds]
    for column in [*page.left_out, *labels]:
        is_other = not taken or [c.date for c in column.cells] != [c.date for c in taken[0].cells]
        if is_other and column.filled and (column.holds_dates or _holds_day_numbers(column)):
            message = _(
                "The column %(column)s holds dates, such as %(cell)s in row %(row)s, and they "
                "would be dropped. Do they say when the tables were played?"
            )
            use = assign(_("Yes, use these dates"), Role.PLAYED_AT, column.title)
            yield Question(message % column.example, [use, _leaving(column) if taken else undated])
    parts = [column for column in page.grid.columns if column.header.word in ("month", "day")]
    if len(parts) > 1 and not taken:
        message = _(
            "The date is spread over %(columns)s, and would be dropped. "
            "Put it in one column, or import without dates."
        )
        yield Question(message % {"columns": listed(parts)}, [undated])


def _rows_above(page: Page) -> Iterator[Question]:
    seats = page.columns(*SEATS)
    dated = page.columns(Role.PLAYED_AT)[:1]
    for number, cells in [] if "above" in page.options.answers else page.grid.above:
        if page.shape is Shape.PLAYERS:
            is_like = sum(cells[column.index].is_result for column in seats) > 1
        else:
            is_like = any(cells[column.index].key in column.names for column in seats)
        has_its_date = all(cells[column.index].date for column in dated)
        is_a_sum = any(cell.word in words.SUMMARY for cell in cells)
        if is_like and has_its_date and not is_a_sum and sum(map(bool, cells)) > 1:
            message = _("Row %(row)s is above the header, and looks like a result. Is it one?")
            choices = [
                answer(_("Yes, read the rows above the header"), "above", "read"),
                answer(_("No, leave it out"), "above", "skip"),
            ]
            yield Question(message % {"row": number}, choices)


def _is_like_a_player(page: Page, column: Column) -> bool:
    beside, is_no_name = Beside(page, column), words.has(column.header, words.NO_NAME)
    if not beside.values or beside.counts() or beside.is_worked_out(1 if is_no_name else RUN):
        return False
    is_a_label = page.mapping.roles[column.index] is not Role.IGNORED
    has_gaps = len(column.filled) < len(page.drafts)
    if (is_no_name and not has_gaps) or beside.why_no_player():
        is_needed = not all(count_up(others) for _own, others in beside.rows)
        return is_needed and bool(beside.completes_the_rows())
    if beside.completes_the_rows():
        return True
    is_sorted = beside.values in (sorted(beside.values), sorted(beside.values, reverse=True))
    return not (is_a_label and is_sorted) and beside.inside(Decimal("0.25")) > 0.5


def _players(page: Page) -> Iterator[Question]:
    """Under a word that is no name, or under none, there may still be somebody's results."""
    named = page.player_names().values()
    people = {word for name in named for word in name.words[:1]}
    labels = [c for c in page.columns(Role.TABLE, Role.ROUND) if c.index not in page.decided]
    block = proposing.main_block(page.grid)
    spare = [c for c in [*page.left_out, *labels] if c.holds_results and c in block]
    about_them = [column for column in spare if not people.isdisjoint(column.header.words)]
    for column in spare:
        is_between = min(named_at := page.player_names()) < column.index < max(named_at)
        is_answered = not column.header and ("nameless" in page.options.answers or not is_between)
        is_owned = bool(words.owned(column.header)) == (page.results_are() is not Role.RESULT)
        if (column in about_them and about_them[1:]) or is_answered or not is_owned:
            continue
        if _is_like_a_player(page, column):
            if column.header:
                message = _(
                    "%(column)s has numbers like a player's, such as %(cell)s in row %(row)s. Is it one?"
                )
                choices = [answer(_("It is a player"), name_question(column.header), "yes")]
            else:
                message = _(
                    "The column %(column)s has results, such as %(cell)s in row %(row)s, and no name "
                    "above them. Write the name there."
                )
                choices = []
            role = page.mapping.roles[column.index]
            kept = assign(_("It is no player"), role, column.title)
            yield Question(message % column.example, [*choices, kept])


def _rows_of_players(page: Page) -> Iterator[Question]:
    """Under headers that we do not know, a row may be one player's."""
    is_keyed = page.mapping.has(Role.TABLE, Role.PLAYED_AT)
    headers = {name.key for name in page.player_names().values()}
    for column in [] if "rows" in page.options.answers else page.left_out:
        is_explained = (
            words.has(column.header, words.BYSTANDER | words.NO_NAME) or column.names & headers
        )
        if (
            is_explained
            or column.holds_outcomes
            or not column.mostly(lambda c: c.is_name and not words.is_game(c))
        ):
            continue
        seated = defaultdict(list)
        for draft in page.drafts[:SAMPLE]:
            if name := draft.seats[0].row.cells[column.index]:
                seated[draft.label, draft.played_at and draft.played_at.date()].append(name)
        least = 3 if is_keyed and len(headers) > 2 else 2
        differ = all(len(set(group)) == len(group) >= least for group in seated.values())
        # A ledger has a row for each buy-in, so its names repeat.
        is_a_ledger = column.index == 0 and not is_keyed and len(column.names) > 1
        if seated and (differ or is_a_ledger):
            choices = [assign(_("Yes, each row is a player"), Role.PLAYER, column.title)]
            if not (is_keyed or page.is_transposed):
                choices.insert(0, transposing())
            choices.append(answer(_("No, each row is a table"), "rows", "tables"))
            message = _("Does %(column)s hold the players' names? Row %(row)s has %(cell)s.")
            yield Question(message % column.example, choices)


def _seats(page: Page) -> Iterator[Question]:
    """A column of our players' names, in rows at which they have no seat."""
    everyone = set().union(*(column.names for column in page.columns(*SEATS)))
    for column in page.left_out:
        if words.has(column.header, words.BYSTANDER) or 2 * len(column.names & everyone) <= len(
            column.names
        ):
            continue
        named = [(d.seats[0].row.cells[column.index], d) for d in page.drafts[:SAMPLE]]
        seated = [name.key in {seat.name.key for seat in d.seats} for name, d in named if name]
        if seated and not any(seated) and column in proposing.main_block(page.grid):
            message = _(
                "%(column)s has players' names, such as %(cell)s in row %(row)s. Did they play?"
            )
            roles = (
                [Role.FINISHER, Role.UNFINISHED] if page.shape is Shape.PLACES else [Role.PLAYER]
            )
            choices = [assign(role.label, role, column.title) for role in roles]
            yield Question(message % column.example, [*choices, _leaving(column)])


def _order(draft: Draft) -> list[int]:
    """As it would be read, but for a winner or the lowest score winning."""
    return scoring.finishes([seat.place.place or -(seat.score.number or 0) for seat in draft.seats])


def _other_results(page: Page) -> Iterator[tuple[Role, list[Column]]]:
    """Columns that could be the places or the scores."""
    seats, taken = page.columns(*SEATS), page.columns(*DECIDING)[0]
    only_scores = not page.mapping.has(Role.PLACE, Role.WINNER)
    if page.shape is Shape.PAIRS:
        for word, own in proposing.families(seats, page.left_out).items():
            if only_scores and len(own) == len(seats) and word in words.TALLY:
                yield Role.SCORE, own
        return
    is_vague = page.mapping.has(Role.PLACE) and page.columns(Role.PLACE)[0].header.word.startswith(
        ("pos", "rank")
    )
    for column in page.left_out:
        header = column.header
        if not column.holds_results or column not in proposing.main_block(page.grid):
            continue
        is_a_total = header.word in words.TOTAL and not taken.header.word.startswith(
            ("total", "final")
        )
        has_a_twin = any(header.word == other.header.word for other in page.columns(*DECIDING))
        if only_scores and (is_a_total or has_a_twin):
            yield Role.SCORE, [column]
        elif words.has(header, words.OTHER_RANK) or (
            page.mapping.has(Role.PLACE) and not (is_vague or has_a_twin)
        ):
            continue
        elif all(
            count_up(seat.row.cells[column.index] for seat in d.seats) for d in page.drafts[:5]
        ):
            yield Role.PLACE, [column]


def _results(page: Page) -> Iterator[Question]:
    taken = page.columns(*DECIDING)
    if page.decided & {column.index for column in taken} or "order" in page.options.answers:
        return
    for role, columns in _other_results(page):
        own = proposing.owners(page.columns(*SEATS), columns)
        differing, agreeing = [], 0
        for draft in page.drafts:
            cells = [seat.row.cells[own.get(seat.column, columns[0].index)] for seat in draft.seats]
            other = [
                cell.place or 0 if role is Role.PLACE else -(cell.number or 0) for cell in cells
            ]
            order = _order(draft)
            if any(other) and scoring.finishes(other) != order:
                differing.append(draft)
            by_other = [place for _value, place in sorted(zip(other, order, strict=True))]
            agreeing += by_other in (sorted(order), sorted(order, reverse=True))
        # Numbers that count up in no relation to the results are seats, unless a word says more.
        has_a_word = words.has(columns[0].header, [*words.OF_ROLE[Role.PLACE], *words.RESULT])
        is_related = 2 * agreeing > len(page.drafts) and max(len(d.seats) for d in page.drafts) > 2
        if differing and (role is Role.SCORE or has_a_word or is_related):
            message = _(
                "By %(columns)s, the table in row %(row)s ends otherwise than by %(taken)s. Which decides?"
            )
            seen = {"columns": listed(columns), "taken": listed(taken), "row": differing[0].row}
            use = assign(listed(columns), role, *(column.title for column in columns))
            yield Question(message % seen, [use, _leaving(*columns)._replace(label=listed(taken))])


def _scores(page: Page) -> Iterator[Question]:
    roles = dict.fromkeys(page.decided, Role.IGNORED)
    roles |= {c: role for c, role in enumerate(page.mapping.roles) if role is not Role.IGNORED}
    if "scores" not in page.options.answers and (
        found := proposing.possible_scores(page.grid, roles)
    ):
        message = _(
            "The column %(column)s holds numbers, such as %(cell)s in row %(row)s, and they "
            "would be dropped. Are they scores?"
        )
        choices = [
            answer(_("Yes, keep them as scores"), "scores", "keep"),
            answer(_("No, leave them out"), "scores", "none"),
        ]
        yield Question(message % found[0].example, choices)


def _partners(page: Page) -> Iterator[Question]:
    """A row may name who it played with and against, or its team."""
    drafts, partners, opponents = page.drafts[:SAMPLE], [], []
    for column in (
        column for column in page.left_out if column.holds_names or column.header.word in words.TEAM
    ):
        # Those who name each other, or one team, with their results.
        together = defaultdict(list)
        for draft in drafts:
            for seat in draft.seats:
                cell = seat.row.cells[column.index]
                who = (
                    cell.key
                    if column.header.word in words.TEAM
                    else frozenset([seat.name.key, cell.key])
                )
                together[draft.row, who].append((seat.place, seat.score))
        is_mutual = len(together) > len(drafts) and all(len(own) > 1 for own in together.values())
        are_equal = is_mutual and all(len(set(own)) == 1 for own in together.values())
        if column.header.word.startswith(words.OPPONENT):
            opponents.append(column)
        elif are_equal or column.header.word.startswith(words.PARTNER):
            partners.append(column)
        elif is_mutual and column.header.word not in words.TEAM:
            opponents.append(column)
    for seat, *others in (draft.seats for draft in drafts) if opponents else ():
        met = " ".join(seat.row.cells[column.index].key for column in [*partners, *opponents])
        if strangers := [other.name for other in others if other.name.key not in met]:
            message = _(
                "By %(columns)s, %(name)s in row %(row)s did not play %(other)s, yet no column "
                "puts them at different tables. Give each table a number."
            )
            seen = {"columns": listed(opponents), "row": seat.row.number, "name": quoted(seat.name)}
            text = message % {**seen, "other": quoted(strangers[0])}
            yield Question(no_partnerships(text) if partners else text)
    if partners and "partners" not in page.options.answers:
        seen_text = _("By %(column)s, such as %(cell)s in row %(row)s, they play together.")
        alone = answer(_("Rank each player by their own result"), "partners", "alone")
        yield Question(no_partnerships(seen_text % partners[0].example), [alone])


def questions(page: Page) -> Iterator[Question]:
    yield from _rows_above(page)
    if page.shape is Shape.PLAYERS:
        yield from _rows_of_players(page)
        yield from _players(page)
    elif page.shape is Shape.ROWS:
        yield from _partners(page)
    else:
        yield from _seats(page)
    yield from _dates(page)
    yield from _scores(page)
    if page.shape in (Shape.ROWS, Shape.PAIRS):
        yield from _results(page)
