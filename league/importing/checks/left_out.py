"""What is left out could not have changed a result. `worksheets` asks the same of worksheets."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from decimal import Decimal
from itertools import pairwise

from django.utils.translation import gettext as _

from league.files.text import quoted
from league.importing import blocks, proposing, words
from league.importing.blocks import Cells
from league.importing.checks.neighbours import RUN, Numbers
from league.importing.grid import SAMPLE, Column, listed, titles
from league.importing.mapping import BEHIND, DECIDING, SEATS, Role, Shape
from league.importing.options import Question, answers, assign, both, transposing
from league.importing.page import Page
from league.importing.ranking import count_up
from league.importing.seats import name_question
from league.rules import scoring

Columns = list[Column]


def _finishes(cells: Cells, are_places: bool) -> list[int]:
    return scoring.finishes([(c.place if are_places else -(c.number or 0)) or 0 for c in cells])


def _ends_otherwise(columns: Columns, row: int) -> str:
    message = _("By %(columns)s, the table in row %(row)s ends otherwise. Does that decide?")
    return message % {"columns": listed(columns), "row": row}


def _rows_above(page: Page) -> Iterator[Question]:
    seats, is_dated = page.columns(*SEATS), page.mapping.has(Role.PLAYED_AT)
    for row in [] if "above" in page.options.answers else page.grid.above:
        named = any(row.cells[column.index].key in column.names for column in seats)
        numbered = sum(row.cells[column].is_result for column in page.players) > 1
        is_a_game = (
            page.date(row).date if is_dated else words.SUMMARY.isdisjoint(c.word for c in row.cells)
        )
        if (named or numbered) and is_a_game and sum(map(bool, row.cells)) > 1:
            message = _("Row %(row)s is above the header, and looks like a result. Is it one?")
            choices = answers(
                "above", read=_("Yes, read the rows above"), skip=_("No, leave it out")
            )
            yield Question(message % {"row": row.number}, choices)


def side_by_side(page: Page) -> Iterator[Question]:
    """A header that starts again, set apart or dated, may be the next game's, or the rival's."""
    grid = page.grid
    starts = [] if "beside" in page.options.answers else blocks.starts_in(grid.header)
    are_numbered = any(cell.isdecimal() for row in grid.above[-1:] for cell in row.cells)
    have_dates = sum(column.holds_dates for column in grid.columns) > 1
    if starts and (are_numbered or have_dates or not grid.header[starts[1] - 1]):
        message = _("In row %(row)s, the headers start again. Do games stand side by side?")
        choices = answers("beside", games=_("Yes"), no=_("No"))
        yield Question(message % {"row": grid.header_row}, choices)


def _holds_day_numbers(column: Column) -> bool:
    """Dates that have lost their format: 46085 or 20260304, in order. Scores in chips are round."""
    if not all(cell.date and cell.isdecimal() for cell in column.sample):
        return False
    days = column.numbers
    is_in_order = days in (sorted(days), sorted(days, reverse=True))
    return is_in_order and min(days) > 36_500 and any(day % 100 for day in days)


def _dates(page: Page, spare: Columns) -> Iterator[Question]:
    taken = page.columns(Role.PLAYED_AT)
    is_sure = taken and (taken[0].index in page.decided or taken[0].is_headed(Role.PLAYED_AT))
    if is_sure or page.options.played_at or "dates" in page.options.answers:
        return
    undated = answers("dates", none=_("Import the tables without dates"))
    for column in spare if taken else [*spare, *page.label, *page.rounds]:
        is_other = column.filled and (not taken or column.filled != taken[0].filled)
        if is_other and (column.holds_dates or _holds_day_numbers(column)):
            message = _(
                "The column %(column)s holds dates, such as %(cell)s in row %(row)s, and they "
                "would be dropped. Do they say when the tables were played?"
            )
            others = [assign(Role.IGNORED, [column.title])] if taken else undated
            yield Question(
                message % column.example, [assign(Role.PLAYED_AT, [column.title]), *others]
            )
    parts = [column for column in page.grid.columns if column.header.word in ("month", "day")]
    if len(parts) > 1 and not taken:
        message = _("The date is spread over %(columns)s. Add a column for its year.")
        yield Question(message % {"columns": listed(parts)}, undated)


def _is_like_a_player(page: Page, column: Column) -> bool:
    """Places or sums need it, or it has gaps as absences leave, or numbers of the players' size."""
    name = (words.owned(column.header) or [column.header])[0]
    numbers, is_no_name = Numbers(page, column), words.has(name, words.NO_NAME)
    with_it, without = numbers.whole_rows()
    if not numbers.values or (with_it and not without):
        return with_it
    has_gaps = len(column.numbers) < len(page.drafts)
    starts_at_once = page.drafts[0].seats[0].row.cells[column.index].is_result
    runs_on = numbers.counts() or all(abs(b - a) <= 2 for a, b in pairwise(numbers.values))
    is_a_label = column not in page.left_out and starts_at_once and runs_on
    if is_a_label or numbers.why_no_player() or numbers.is_worked_out(1 if is_no_name else 2):
        return False
    is_of_their_size = with_it or numbers.share_inside(Decimal("0.25")) >= 0.5
    return (has_gaps and is_of_their_size) if is_no_name else (has_gaps or is_of_their_size)


def _players(page: Page, spare: Columns) -> Iterator[Question]:
    """Under a word that is no name, or under none, there may still be somebody's results."""
    labels = page.columns(Role.TABLE, Role.ROUND, Role.WINNER)
    numeric = [c for c in [*spare, *labels] if c.holds_results and c.index not in page.decided]
    people = {word for name in page.players.values() for word in name.words[:1]}
    about_them = [column for column in numeric if not people.isdisjoint(column.header.words)]
    for column in numeric:
        is_between = min(page.players) < column.index < max(page.players)
        is_nameless = is_between and "nameless" not in page.options.answers
        has_their_form = bool(words.owned(column.header)) != page.is_unlabelled
        is_explained = column in about_them and len(about_them) > 1
        if not (has_their_form if column.header else is_nameless) or is_explained:
            continue
        if _is_like_a_player(page, column):
            message = _("%(column)s has numbers like a player's, such as %(cell)s in row %(row)s.")
            asked = (
                _("Is it one?") if column.header else _("If it is one, write the name above them.")
            )
            choices = answers(name_question(column.header), yes=_("It is a player"))
            kept = assign(page.mapping.roles[column.index], [column.title])
            yield Question(
                f"{message % column.example} {asked}", [*choices[: len(column.header)], kept]
            )


def _second_columns(page: Page, spare: Columns) -> Iterator[Question]:
    """The players' names may stand twice: over places and scores, or over running totals."""
    ours = {column.header.key: column for column in page.columns(Role.RESULTS)}
    twins = {ours[c.header.key].index: c for c in spare[::-1] if c.header.key in ours}
    if len(twins) < 2 or all(c.filled[:1] == ours[c.header.key].filled[:1] for c in twins.values()):
        return
    for draft in page.drafts[:SAMPLE]:
        seats = [seat for seat in draft.seats if seat.column in twins]
        one = [seat.result for seat in seats]
        other = [seat.row.cells[twins[seat.column].index] for seat in seats]
        if any(other) and _finishes(one, count_up(one)) != _finishes(other, count_up(other)):
            columns = list(twins.values())[::-1]
            ignore = assign(Role.IGNORED, titles(ours.values()))
            use = both(assign(Role.RESULTS, titles(columns)), ignore)
            yield Question(
                _ends_otherwise(columns, draft.row), [use, assign(Role.IGNORED, titles(columns))]
            )


def _rows_of_players(page: Page, spare: Columns) -> Iterator[Question]:
    """Under headers that we do not know, a row may be one player's."""
    is_keyed = page.mapping.has(Role.TABLE, Role.PLAYED_AT)
    headers = {name.key for name in page.players.values()}
    for column in [] if "rows" in page.options.answers else spare:
        is_known = (
            words.has(column.header, words.BYSTANDER | words.NO_NAME) or column.names & headers
        )
        if (
            is_known
            or column.holds_outcomes
            or not column.holds_names
            or column.mostly(words.is_game)
        ):
            continue
        seated = defaultdict(list)
        for draft in page.drafts[:SAMPLE]:
            if name := draft.seats[0].row.cells[column.index]:
                seated[draft.label, draft.played_at and draft.played_at.date()].append(name)
        least = 3 if is_keyed and len(headers) > 2 else 2
        differ = all(len(set(group)) == len(group) >= least for group in seated.values())
        # A ledger has a row for each buy-in, so its names repeat.
        if seated and (differ or (column.index == 0 and not is_keyed and len(column.names) > 1)):
            choices = [] if is_keyed or page.is_transposed else [transposing()]
            choices.append(assign(Role.PLAYER, [column.title]))
            choices += answers("rows", tables=_("No, each row is a table"))
            message = _("Does %(column)s hold the players' names? Row %(row)s has %(cell)s.")
            yield Question(message % column.example, choices)


def _seats(page: Page, spare: Columns) -> Iterator[Question]:
    """A column of our players' names, in rows at which they have no seat."""
    everyone = {name for column in page.columns(*SEATS) for name in column.names}
    roles = [Role.FINISHER, *BEHIND] if page.shape is Shape.PLACES else [Role.PLAYER]
    for column in spare:
        are_ours = 2 * len(column.names & everyone) > len(column.names)
        seats = (seat for draft in page.drafts[:SAMPLE] for seat in draft.seats)
        are_seated = any(seat.name.key == seat.row.cells[column.index].key for seat in seats)
        if are_ours and not are_seated and not words.has(column.header, words.BYSTANDER):
            message = _("%(column)s has players, such as %(cell)s in row %(row)s. Did they play?")
            choices = [assign(role, [column.title]) for role in [*roles, Role.IGNORED]]
            yield Question(message % column.example, choices)


def _other_results(page: Page, spare: Columns) -> Iterator[tuple[Role, Columns]]:
    """Columns that could be the places or the scores, in place of those that are taken."""
    seats, taken = page.columns(*SEATS), [c.header.word for c in page.columns(*DECIDING)]
    only_scores = not page.mapping.has(Role.PLACE, Role.WINNER)
    for word, own in proposing.families(seats, spare).items():
        if only_scores and len(own) == len(seats) and word in words.TALLY:
            yield Role.SCORE, own
    is_sure = any(not c.header.word.startswith(("pos", "rank")) for c in page.columns(Role.PLACE))
    for column in (c for c in spare if c.holds_results and page.shape is Shape.ROWS):
        word = column.header.word
        is_a_total = word in words.TOTAL and not taken[0].startswith(("total", "final"))
        rows = ([seat.row.cells[column.index] for seat in d.seats] for d in page.drafts[:RUN])
        may_be_places = word in taken or not (is_sure or words.has(column.header, words.OTHER_RANK))
        is_unweighed = not page.mapping.has(Role.SCORE) and words.is_a_score(column.header)
        if (only_scores and (is_a_total or word in taken)) or is_unweighed:
            yield Role.SCORE, [column]
        elif may_be_places and all(map(count_up, rows)):
            yield Role.PLACE, [column]


def _results(page: Page, spare: Columns) -> Iterator[Question]:
    taken = page.columns(*DECIDING)
    if page.decided & {c.index for c in taken} or {"order", "scores"} & {*page.options.answers}:
        return
    for role, columns in _other_results(page, spare):
        own, differing, related = proposing.owners(page.columns(*SEATS), columns), [], 0
        for draft in page.drafts:
            cells = [s.row.cells[own.get(s.column, columns[0].index)] for s in draft.seats]
            theirs = _finishes(cells, role is Role.PLACE)
            ours = _finishes([seat.result for seat in draft.seats], bool(draft.seats[0].place))
            differing += [draft.row] if any(cells) and theirs != ours else []
            in_their_order = [value for _theirs, value in sorted(zip(theirs, ours, strict=True))]
            related += len(ours) > 2 and in_their_order in (
                sorted(ours),
                sorted(ours, reverse=True),
            )
        # Numbers that count up in no relation to the results are seats, unless a word says more.
        has_a_word = words.has(columns[0].header, [*words.OF_ROLE[Role.PLACE], *words.RESULT])
        if differing and (role is Role.SCORE or has_a_word or 2 * related > len(page.drafts)):
            choices = [assign(each, titles(columns)) for each in (role, Role.IGNORED)]
            yield Question(_ends_otherwise(columns, differing[0]), choices)


def _scores(page: Page, spare: Columns) -> Iterator[Question]:
    found = proposing.possible_scores(page.grid, page.mapping.given)
    if found and found[0] in spare and "scores" not in page.options.answers:
        message = _(
            "The column %(column)s holds numbers, such as %(cell)s in row %(row)s, and they "
            "would be dropped. Are they scores?"
        )
        choices = answers(
            "scores", keep=_("Yes, keep them as scores"), none=_("No, leave them out")
        )
        yield Question(message % found[0].example, choices)


def _others_named(page: Page, spare: Columns) -> Iterator[Question]:
    """A row may name who it played with and against."""
    drafts, opponents = page.drafts[:SAMPLE], []
    named = [column for column in spare if column.holds_names]
    for column in named:
        if column.header.word.startswith(words.PARTNER) and "partners" not in page.options.answers:
            message = _("By %(column)s, such as %(cell)s in row %(row)s, they play together.")
            alone = answers("partners", alone=_("Rank each player by their own result"))
            yield Question(message % column.example, [assign(Role.PARTNER, [column.title]), *alone])
        together = Counter(
            (draft.row, frozenset([seat.row.cells[column.index].key, seat.name.key]))
            for draft in drafts
            for seat in draft.seats
        )
        are_mutual = len(together) > len(drafts) and min(together.values()) > 1
        if are_mutual or column.header.word.startswith(words.OPPONENT):
            opponents.append(column)
    for seat, *others in (draft.seats for draft in drafts) if opponents else ():
        columns = [*page.columns(Role.PARTNER, Role.OPPONENT), *opponents]
        met = " ".join(seat.row.cells[column.index].key for column in columns)
        rivals = (other for other in others if not seat.side or other.side != seat.side)
        if strangers := [quoted(other.name) for other in rivals if other.name.key not in met]:
            message = _(
                "By %(columns)s, %(name)s in row %(row)s did not play %(other)s, yet no column "
                "puts them at different tables. Give each table a number."
            )
            seen = {"columns": listed(opponents), "row": seat.row.number, "other": strangers[0]}
            choices = [assign(Role.OPPONENT, titles(opponents))]
            yield Question(message % {**seen, "name": quoted(seat.name)}, choices)


def questions(page: Page) -> Iterator[Question]:
    yield from _rows_above(page)
    aside = proposing.leaderboard(page.grid)
    spare = [column for column in page.left_out if column not in aside]
    checks = {
        Shape.ROWS: [_others_named, _dates, _scores, _results],
        Shape.PAIRS: [_seats, _dates, _results],
        Shape.PLACES: [_seats, _dates, _scores],
        Shape.PLAYERS: [_rows_of_players, _dates, _players, _second_columns],
    }
    for check in checks[page.shape]:
        yield from check(page, spare)
