"""Where a row is a player: which rows are one table."""

from collections import defaultdict
from collections.abc import Callable, Hashable
from dataclasses import replace
from functools import partial
from itertools import groupby

from django.utils.translation import gettext as _

from league.files.cells import Outcome, parsed
from league.files.text import quoted
from league.importing.mapping import Role
from league.importing.options import Choice, Question, answers, assign
from league.importing.page import Draft, Page, Problem, Seat
from league.importing.ranking import count_up
from league.rules.scoring import FEWEST_SEATS

Seats = list[Seat]
Blocks = list[Seats]
Cut = Callable[[Seats], Blocks]
USUAL_SEATS = range(FEWEST_SEATS, 11)
# With fewer rows, a column that halves them is more likely a team's than a table's.
TWO_TABLES = 6
PERIODS = ("round", "runde", "rodada", "week", "woche", "semana", "night", "day", "season")


def _joined(page: Page, rows: list[Draft]) -> list[Draft]:
    """Rows with one number, round, game and moment."""
    numbers = [c.index for c in [*page.label, *page.rounds] if c not in page.columns(Role.GAME)]
    needs_a_label = bool(numbers) and page.label[0].index == numbers[0]
    tables: dict[Hashable, Draft] = {}
    games: dict[Hashable, str] = {}
    homes: list[Draft | None] = []
    for draft in rows:
        row = draft.seats[0].row
        labels = [row.cells[column].label.casefold() for column in numbers]
        where = (draft.played_at, page.section(row), *labels)
        if Role.GAME in page.first:  # Its first row is enough for a game's name.
            games[where] = page.cell(row, Role.GAME).plain.rstrip(".") or games.get(where, "")
        if needs_a_label and not draft.label:
            draft.problems.append(Problem(draft.row, _("The table number is missing.")))
        is_stray = draft.problems and not (draft.played_at and draft.label)
        homes.append(
            home := None if is_stray else tables.setdefault((where, games.get(where)), draft)
        )
        if home and home is not draft:
            home.seats += draft.seats
            home.problems += draft.problems
    # A row that lacks its date or its number holds back the tables that it may belong to.
    numbered = {home.label: [home] for home in tables.values()}
    for index, stray in ((index, rows[index]) for index, home in enumerate(homes) if not home):
        near = {id(home): home for home in homes[max(index - 1, 0) : index + 2] if home}.values()
        likely = [h for h in near if h.label == stray.label or h.played_at == stray.played_at]
        likely = likely or numbered.get(stray.label, [])
        for home in likely:
            home.problems += stray.problems
        if not likely:
            tables[index] = stray
    return list(tables.values())


def _cut(starts_anew: Callable[[Seats, Seat], bool], seats: Seats) -> Blocks:
    blocks = [[seats[0]]]
    for seat in seats[1:]:
        if starts_anew(blocks[-1], seat):
            blocks.append([])
        blocks[-1].append(seat)
    return blocks


_whole = partial(_cut, lambda block, seat: False)
_at_gaps = partial(_cut, lambda block, seat: seat.row.number > block[-1].row.number + 1)
_at_first_places = partial(_cut, lambda block, seat: seat.place.place == 1 != block[-1].place.place)


def _at_repeats(seats: Seats) -> Blocks:
    blocks: list[dict[str, Seat]] = [{}]
    for seat in seats:
        if seat.name.key in blocks[-1]:
            blocks.append({})
        blocks[-1][seat.name.key] = seat
    return [list(block.values()) for block in blocks]


def _every(size: int) -> Cut:
    return partial(_cut, lambda block, seat: len(block) == size)


def _by(column: int) -> Cut:
    return lambda seats: [list(run) for _, run in groupby(seats, lambda s: s.row.cells[column])]


def _odd_seats(page: Page, seats: Seats) -> Seats:
    """These speak of another game: a repeated name, a third pair or a lone one, a second winner."""
    winners = [seat for seat in seats if page.cell(seat.row, Role.WINNER).outcome is Outcome.WIN]
    repeated = [block[0] for block in _at_repeats(seats)[1:]]
    sides = list({seat.side: seat for seat in seats if seat.side}.values())
    odd_sides = sides[2:] or sides[:1] * all(seat.side == seats[0].side for seat in seats)
    odd_sides = odd_sides if page.partners else []
    return repeated or odd_sides or [seat for seat in winners if seat.score != winners[0].score]


def _finding_the_cut(page: Page, groups: Blocks, are_numbered: bool) -> Cut:
    """The one that the file shows. It asks where there could be another."""
    has_places = all(seat.place for seats in groups for seat in seats)

    def tables_by(cut: Cut, even_from: int = 0) -> Blocks:
        """Empty, unless each could be a table. Without places, they may have to be of one size."""
        blocks = [block for seats in groups for block in cut(seats)]
        sizes = set(map(len, blocks))
        is_borne_out = has_places or not even_from or (len(sizes) == 1 and min(sizes) >= even_from)
        are_tables = min(sizes) >= FEWEST_SEATS and not any(_odd_seats(page, b) for b in blocks)
        are_placed = not has_places or all(count_up(s.place for s in block) for block in blocks)
        return (
            blocks
            if len(blocks) > len(groups) and is_borne_out and are_tables and are_placed
            else []
        )

    is_dated = len(groups) > 1 or page.is_dated or bool(page.options.played_at)
    is_whole = has_places and all(
        count_up(seat.place for seat in seats) and not _at_first_places(seats)[1:]
        for seats in groups
    )
    odd = [seat for seats in groups for seat in _odd_seats(page, seats)]
    is_small = not odd and max(map(len, groups)) < TWO_TABLES
    if is_dated and (is_whole or is_small or page.options.reentries):
        return _whole
    # Only another number, such as a series', divides a table that has its own.
    spare = [c for c in page.left_out if not are_numbered or {1, 2} <= {*c.numbers}]
    found = {column: tables_by(_by(column.index), 0 if odd else 3) for column in spare}
    serving = {column: blocks for column, blocks in found.items() if blocks}
    if are_numbered:
        for column, blocks in serving.items():
            message = _("By %(column)s, another table starts in row %(row)s. Does it?")
            seen = {"column": quoted(column.title), "row": blocks[1][0].row.number}
            offered = [assign(role, [column.title]) for role in (Role.ROUND, Role.IGNORED)]
            raise Question(message % seen, offered)
        return _whole
    for cut, even_from in ((_at_gaps, 0), (_at_first_places, 2), (_at_repeats, 2)):
        if (blocks := tables_by(cut, even_from)) and (not serving or blocks in serving.values()):
            return cut
    repeats = [len(seats) - len({seat.name.key for seat in seats}) for seats in groups]
    are_few = is_dated and all(3 * n < len(seats) for n, seats in zip(repeats, groups, strict=True))
    if not serving and (not odd or (any(repeats) and (is_whole or are_few))):
        return _whole  # A few repeats at one table are re-entries.

    role = Role.ROUND if page.mapping.has(Role.TABLE) else Role.TABLE
    choices: list[Choice] = [assign(role, [column.title]) for column in serving]
    for size in (size for size in USUAL_SEATS if tables_by(_every(size), size)):
        label = _("Every %(count)s rows are a table") % {"count": size}
        choices += answers("tables", **{str(size): label})
    if tables_by(_at_repeats):
        choices += answers("tables", repeats=_("A repeated name starts the next table"))
    if not any(repeats):
        choices += answers("tables", one=_("They all play together"))
    seat = odd[0] if odd else next(iter(serving.values()))[1][0]
    message = _(
        "With %(name)s in row %(row)s another table seems to start, and the file has no table "
        "numbers to show it. Where does one table end, and the next begin?"
    )
    raise Question(message % {"name": quoted(seat.name), "row": seat.row.number}, choices)


def without_mirrors(page: Page) -> list[Draft]:
    """Where a row is a match, both of its players may have written it down."""
    said, kept = page.options.answers.get("mirrored"), []
    waiting: dict[Hashable, list[Draft]] = defaultdict(list)
    for draft in page.drafts:
        told = tuple((seat.name.key, seat.result.plain, seat.won) for seat in draft.seats)
        mirrors = waiting[draft.played_at, draft.round, told[::-1]]
        if said == "two" or not mirrors:
            waiting[draft.played_at, draft.round, told].append(draft)
            kept.append(draft)
        elif said == "one":
            mirrors.pop()
            page.statistics[draft.row] = parsed(" – ".join(seat.name for seat in draft.seats))
        else:
            message = _("Is row %(row)s the game of row %(other)s, as the opponent wrote it down?")
            choices = answers(
                "mirrored", one=_("Yes, count such rows once"), two=_("Each row is a table")
            )
            raise Question(message % {"row": draft.row, "other": mirrors[0].row}, choices)
    return kept


def grouped(page: Page, rows: list[Draft], cut: Cut | None = None) -> list[Draft]:
    """A game's name is no number: it may be played twice in a night. Nor is a round's."""
    drafts, said = _joined(page, rows), page.options.answers.get("tables", "")
    numbers = [c for c in page.label if c in page.columns(Role.TABLE, Role.ROUND)]
    are_numbered = bool(numbers) and not numbers[0].header.word.startswith(PERIODS)
    if not drafts or (are_numbered and not cut and not page.left_out):
        return drafts
    if said and not (cut or are_numbered):
        named = _at_repeats if said == "repeats" else _whole
        cut = _every(int(said[:4])) if said.isdecimal() else named
    cut = cut or _finding_the_cut(page, [draft.seats for draft in drafts], are_numbered)
    return [replace(draft, seats=seats) for draft in drafts for seats in cut(draft.seats)]
