"""Where a row is a player: which rows are one table."""

from collections import defaultdict
from collections.abc import Callable, Hashable
from dataclasses import replace
from itertools import groupby

from django.utils.translation import gettext as _

from league.files.text import quoted
from league.importing.cells import Outcome
from league.importing.grid import Column
from league.importing.mapping import Role
from league.importing.options import Question, answer, assign
from league.importing.ranking import count_up
from league.importing.seats import Draft, Page, Problem, Seat
from league.rules.scoring import FEWEST_SEATS

Seats = list[Seat]
Blocks = list[Seats]
USUAL_SEATS = range(FEWEST_SEATS, 11)
# With fewer rows, a column that halves them is more likely a team's than a table's.
TWO_TABLES = 6


def join(page: Page, rows: list[Draft]) -> list[Draft]:
    """Rows with one number, round, game and moment. One that lacks its own holds back its table."""
    is_labelled = any(draft.label for draft in rows)
    has_games = page.mapping.has(Role.GAME)
    game_is_label = page.label == page.columns(Role.GAME)
    numbers = [column for column in page.rounds if column not in page.columns(Role.GAME)]
    joined: dict[Hashable, Draft] = {}
    games: dict[Hashable, str] = {}
    strays: list[tuple[int, Draft]] = []
    homes: list[Draft | None] = []
    for index, draft in enumerate(rows):
        row = draft.seats[0].row
        rounds = [row.cells[column.index].label for column in numbers]
        where = ("" if game_is_label else draft.label.casefold(), draft.played_at, *rounds)
        if has_games:  # Its first row is enough for a game's name.
            games[where] = page.cell(row, Role.GAME).plain.rstrip(".") or games.get(where, "")
        if is_labelled and not (draft.label or game_is_label):
            draft.problems.append(Problem(draft.row, _("The table number is missing.")))
        if draft.problems and (not draft.played_at or not draft.label):
            strays.append((index, draft))
            homes.append(None)
            continue
        home = joined.setdefault((where, games.get(where)), draft)
        if home is not draft:
            home.seats += draft.seats
            home.problems += draft.problems
        homes.append(home)
    numbered = defaultdict(list)
    for home in joined.values():
        numbered[home.label].append(home)
    for index, stray in strays:
        near = [home for home in homes[max(index - 1, 0) : index + 2] if home]
        near = [h for h in near if h.label == stray.label or h.played_at == stray.played_at]
        only = numbered[stray.label] if len(numbered[stray.label]) == 1 else []
        for home in only or near:
            home.problems += stray.problems
        if not (only or near):
            joined[index] = stray
    return list(joined.values())


def _cut(seats: Seats, starts_anew: Callable[[Seat, Seat], bool]) -> Blocks:
    blocks = [[seats[0]]]
    for seat in seats[1:]:
        if starts_anew(blocks[-1][-1], seat):
            blocks.append([])
        blocks[-1].append(seat)
    return blocks


def _at_gaps(seats: Seats) -> Blocks:
    return _cut(seats, lambda above, seat: seat.row.number > above.row.number + 1)


def _at_first_places(seats: Seats) -> Blocks:
    return _cut(seats, lambda above, seat: seat.place.place == 1 != above.place.place)


def _at_repeats(seats: Seats) -> Blocks:
    blocks: list[dict[str, Seat]] = [{}]
    for seat in seats:
        if seat.name.key in blocks[-1]:
            blocks.append({})
        blocks[-1][seat.name.key] = seat
    return [list(block.values()) for block in blocks]


def _every(size: int, seats: Seats) -> Blocks:
    return [seats[start : start + size] for start in range(0, len(seats), size)]


def _by(column: Column, seats: Seats) -> Blocks:
    return [list(run) for _cell, run in groupby(seats, lambda seat: seat.row.cells[column.index])]


def _odd_seat(page: Page, seats: Seats) -> Seat | None:
    """One that speaks of a second game: a repeated name, or a second winner with another score."""
    winners = [seat for seat in seats if page.cell(seat.row, Role.WINNER).outcome is Outcome.WIN]
    repeated = [block[0] for block in _at_repeats(seats)[1:]]
    return next(
        iter(repeated or [seat for seat in winners if seat.score != winners[0].score]), None
    )


def _are_tables(page: Page, blocks: Blocks) -> bool:
    return all(
        len(block) >= FEWEST_SEATS
        and not _odd_seat(page, block)
        and (not block[0].place or count_up([seat.place for seat in block]))
        for block in blocks
    )


def _cuts(page: Page, groups: Blocks) -> Callable[[Seats], Blocks]:
    """The cut that the answer names or the file shows. It asks where there could be another."""
    said = page.options.answers.get("tables", "")
    if said == "repeats":
        return _at_repeats
    if said.isdecimal() and int(said):
        return lambda seats: _every(int(said), seats)
    is_dated = len(groups) > 1 or bool(page.drafts[0].date)
    has_places = all(seat.place for seats in groups for seat in seats)
    is_whole = has_places and all(
        count_up([seat.place for seat in seats]) and len(_at_first_places(seats)) == 1
        for seats in groups
    )
    odd = next(filter(None, (_odd_seat(page, seats) for seats in groups)), None)
    is_small = not odd and all(len(seats) < TWO_TABLES for seats in groups)
    if said or (is_dated and (is_whole or is_small or page.options.reentries)):
        return lambda seats: [seats]

    def tables_by(cut: Callable[[Seats], Blocks], least: int = FEWEST_SEATS) -> Blocks:
        """Empty, unless the places or the equal sizes bear the cut out."""
        blocks = [block for seats in groups for block in cut(seats)]
        is_even = len(set(map(len, blocks))) == 1 and len(blocks[0]) >= least
        is_borne_out = cut is _at_gaps or has_places or is_even or least == 0
        return (
            blocks
            if len(blocks) > len(groups) and is_borne_out and _are_tables(page, blocks)
            else []
        )

    serving = {
        column: blocks
        for column in page.left_out
        if (blocks := tables_by(lambda seats, c=column: _by(c, seats), 0 if odd else 3))  # type: ignore[misc]
    }
    for cut in (_at_gaps, _at_first_places, _at_repeats):
        if (blocks := tables_by(cut)) and (not serving or blocks in serving.values()):
            return cut
    # A few repeats at one table are re-entries.
    few = all(3 * len({seat.name.key for seat in seats}) > 2 * len(seats) for seats in groups)
    has_repeats = any(len(_at_repeats(seats)) > 1 for seats in groups)
    if not serving and (not odd or (has_repeats and (is_whole or (is_dated and few)))):
        return lambda seats: [seats]

    role = Role.ROUND if page.mapping.has(Role.TABLE) else Role.TABLE
    label = _("%(column)s tells the tables apart")
    choices = [assign(label % column.example, role, column.title) for column in serving]
    for size in () if serving else USUAL_SEATS:
        if tables_by(lambda seats, size=size: _every(size, seats), size):  # type: ignore[misc]
            label = _("Every %(count)s rows are a table") % {"count": size}
            choices.append(answer(label, "tables", str(size)))
    if not serving and tables_by(_at_repeats, 0):
        choices.append(answer(_("A repeated name starts the next table"), "tables", "repeats"))
    if not has_repeats:
        choices.append(answer(_("They all play together"), "tables", "one"))
    seat = odd or next(iter(serving.values()))[1][0]
    message = _(
        "With %(name)s in row %(row)s, another table seems to start, and no column is headed as "
        "the table's number. Where does one table end, and the next begin?"
    )
    raise Question(message % {"name": quoted(seat.name), "row": seat.row.number}, choices)


def split(page: Page) -> list[Draft]:
    """A game's name is no number: it may be played twice in a night. Nor is a round's."""
    numbered = [c for c in page.columns(Role.TABLE, Role.ROUND) if c in page.label]
    periods = ("round", "runde", "rodada", "week", "woche", "semana", "night", "day", "season")
    if not page.drafts or (numbered and not numbered[0].header.word.startswith(periods)):
        return page.drafts
    cut = _cuts(page, [draft.seats for draft in page.drafts])
    return [
        replace(draft, seats=seats, problems=list(draft.problems))
        for draft in page.drafts
        for seats in cut(draft.seats)
    ]
