"""Turns a page's rows into seats. There is one small reader for each shape of sheet."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from django.utils.translation import gettext as _

from league.files.cells import EMPTY, Cell, parsed
from league.files.text import quoted
from league.importing import proposing, words
from league.importing.blocks import Cells
from league.importing.grid import Row
from league.importing.mapping import OF_A_SEAT, SEATS, Role, Shape
from league.importing.page import Draft, Page, Problem, Seat

Seated = Iterator[list[Seat]]  # Each row's.
_NOBODY = {"", "0", "no game", "cancelled", "canceled", "draw", "tie"}
_JOINED = re.compile(r"[&/+]| and | und | e ")
_LISTED = re.compile("[,;\n、]")
_SCORED = re.compile(r"(.{1,300}?) ?\(([-+−]?[\d.]+)\)")


def joined_names(text: str) -> Cells:
    return [parsed(part.strip()) for part in _JOINED.split(text)]


def listed_names(text: str) -> Cells:
    return joined_names(_LISTED.sub("&", text))


def name_question(name: Cell) -> str:
    return f"player.{name.word or name.plain}"


def without_its_note(name: Cell) -> Cell:
    """Ada, from `Ada (new)` or `Ada*`."""
    return parsed(re.sub(r"[(（\[].*|[*＊※†?!]|\.$", "", name).strip())


def note_question(name: Cell) -> str:
    return f"same.{name.plain.replace('=', '')}"


def _row_per_player(page: Page, rows: list[Row]) -> Seated:
    score = Role.SCORE if page.mapping.has(Role.SCORE) else Role.RESULT
    roles = (Role.PLAYER, Role.PLACE, score, Role.KNOCKOUTS, Role.REBUYS, Role.SIDE)
    columns = [page.first.get(role) for role in roles]
    for row in rows:
        cells: list[Any] = [EMPTY if column is None else row.cells[column] for column in columns]
        seat = Seat._make([row, *cells, page.first[Role.PLAYER], None])
        if seat.name.word in words.TOTAL and not (seat.place or page.cell(row, Role.ADJUSTMENT)):
            page.statistics[row.number] = seat.name
        elif seat.name or seat.result:
            yield [seat]


def _column_per_player(page: Page, rows: list[Row]) -> Seated:
    for row in rows:
        played = [(c, row.cells[c]) for c in page.players if not row.cells[c].is_absent]
        if page.has_places:
            yield [Seat(row, page.players[c], place=cell, column=c) for c, cell in played]
        else:
            yield [Seat(row, page.players[c], score=cell, column=c) for c, cell in played]


def _tied(cell: Cell, alone: set[str], skips_a_place: bool) -> Iterator[Cell]:
    """`Ada & Bram` is a team's name, unless it leaves a place empty or each also plays alone."""
    for name in _LISTED.split(cell):
        parts = joined_names(name)
        are_several = skips_a_place or all(part.key in alone for part in parts)
        yield from (c for c in (parts if are_several else [parsed(name.strip())]) if not c.is_blank)


def _column_per_place(page: Page, rows: list[Row]) -> Seated:
    places, before = dict.fromkeys(page.mapping.columns(Role.UNFINISHED), parsed("DNF")), 0
    others = page.mapping.columns(Role.OTHERS)
    places |= dict.fromkeys(others, parsed(str(words.LAST_PLACE)))
    for finishers in page.columns(Role.FINISHER):
        before = words.place(finishers.header, before) or before + 1
        places[finishers.index] = parsed(str(before))
    written = {row.cells[column] for row in rows for column in places} - {EMPTY}
    alone = {cell.key for cell in written}
    # `Ada (10)` has a score, where most names have one. Alone, it is a second Ada.
    have_scores = 2 * sum(bool(_SCORED.fullmatch(cell)) for cell in written) > len(written)
    for row in rows:
        filled, seats = [c for c in sorted(places) if row.cells[c].plain not in _NOBODY], []
        for column, following in zip(filled, [*filled[1:], -1], strict=False):
            skips = column + 1 in places and following > column + 1
            for name in _tied(row.cells[column], alone, skips or column in others):
                scored = _SCORED.fullmatch(name) if have_scores else None
                name, score = map(parsed, scored.groups()) if scored else (name, EMPTY)
                seats.append(Seat(row, name, places[column], score, column=column))
        placed = {seat.name.key for seat in seats if seat.column not in others}
        yield [seat for seat in seats if seat.column not in others or seat.name.key not in placed]


def _shared_scores(cells: Cells) -> Cells:
    """Each side's score from 3-1, or its sets won from several such, or from 6, 4, 7, 5."""
    played = [cell for cell in cells if not cell.is_blank]
    sets = [scores for cell in played for scores in cell.sets]
    if len(played) % 2 == 0 and all(cell.number is not None for cell in played):
        sets = list(zip(played[::2], played[1::2], strict=True))
    elif not all(cell.sets for cell in played):
        return [parsed(f"[{' '.join(played)}]")] * 2  # It is no score, even if it is a number.
    if not sets or len(cells) == len(sets) == 1:
        return list(sets[0]) if sets else [EMPTY, EMPTY]
    margins = [(one.number or 0) - (other.number or 0) for one, other in sets]
    return [parsed(str(sum(sign * margin > 0 for margin in margins))) for sign in (1, -1)]


def _column_pairs(page: Page, rows: list[Row]) -> Seated:
    columns = page.mapping.columns(Role.PLAYER)
    if page.options.answers.get("first") == "right":
        columns.reverse()
    for row in rows:
        shared = _shared_scores([row.cells[column.index] for column in page.shared_scores])
        scores = shared if page.shared_scores else [EMPTY] * len(columns)
        yield [
            Seat(row, row.cells[c], score=s, column=c) for c, s in zip(columns, scores, strict=True)
        ]


def _with_their_own_columns(page: Page, seated: Seated) -> Seated:
    names = page.columns(*SEATS)
    own: dict[int, dict[str, int]] = {column.index: {} for column in names}
    for role in (*OF_A_SEAT, Role.SIDE):
        columns = [column for column in page.columns(role) if column not in page.shared_scores]
        for name, column in proposing.owners(names, columns).items():
            own[name].setdefault("score" if role is Role.RESULT else role.value, column)
    for seats in seated:
        for index, seat in enumerate(seats):
            beside: dict[str, Any] = {key: seat.row.cells[c] for key, c in own[seat.column].items()}
            seats[index] = seat._replace(**beside) if beside else seat
        # An empty seat may have 0 for its score.
        yield [
            s
            for s in seats
            if not (s.name.is_blank and (s.result.is_blank or s.result.number == 0))
        ]


def as_answered(seat: Seat, answers: Mapping[str, str]) -> Seat | None:
    """None for someone who did not play, or is nobody."""
    result = seat.result
    if result.is_absent and not (result.is_blank or result.outcome):
        return None
    if not answers:
        return seat
    meaning = "" if result.is_result else answers.get(f"word.{result.plain or '-'}")
    is_zero = answers.get("zero") == "absent" and result.number == 0
    if meaning == "absent" or is_zero or answers.get(name_question(seat.name)) == "no":
        return None
    if answers.get(note_question(seat.name)) == "yes":
        seat = seat._replace(name=without_its_note(seat.name))
    return seat._replace(place=parsed("DNF"), score=EMPTY) if meaning == "unfinished" else seat


def _without_unplayed(page: Page, seated: Seated) -> Seated:
    """A remark has one name, and the matches still to come have no results. Nor has a bye."""

    def round_of(row: Row) -> list[Cell]:
        return [row.cells[column] for column in page.mapping.columns(Role.PLAYED_AT, Role.ROUND)]

    def has_a_result(seats: list[Seat]) -> bool:
        return any(not c.is_blank for s in seats for c in (s.result, page.cell(s.row, Role.WINNER)))

    rows = [seats for seats in seated if seats]
    last = next((seats[0].row for seats in reversed(rows) if has_a_result(seats)), None)
    for seats in rows:
        row, said = seats[0].row, page.options.answers
        people = [seat for seat in seats if said.get(name_question(seat.name)) != "no"]
        is_alone = len(people) < 2 and (len(seats) > 1 or not has_a_result(seats))
        is_to_come = last is not None and row.number > last.number
        if last and is_to_come and any(words.is_bye(seat.name) for seat in seats):
            is_to_come = round_of(row) != round_of(last)
        if is_alone or is_to_come:
            page.statistics[row.number] = parsed(" – ".join(seat.name for seat in seats))
        else:
            yield seats


def drafts(page: Page) -> Iterator[Draft]:
    """One for each row. Where a row is a player, `grouping` then joins them."""
    readers = {Shape.PLAYERS: _column_per_player, Shape.PLACES: _column_per_place}
    if page.shape is Shape.ROWS:
        seated = _row_per_player(page, page.rows())
    else:
        seated = _with_their_own_columns(
            page, readers.get(page.shape, _column_pairs)(page, page.rows())
        )
    if page.shape is Shape.PAIRS:
        seated = _without_unplayed(page, seated)
    # A ninth player under eight places, or 32,000 split at its comma, runs past the header.
    last = max((column.index for column in page.grid.columns if column.header), default=-1)
    past = [column.index for column in page.left_out if column.index == last + 1]
    past = past if page.grid.is_ragged and page.mapping.roles[last] is not Role.IGNORED else []
    for written in seated:
        if not (seats := [own for s in written if (own := as_answered(s, page.options.answers))]):
            continue
        number, cells = row = seats[0].row
        label = "".join(cells[column.index].label for column in page.label)
        within = " ".join(cells[column.index].label for column in page.rounds).strip()
        draft = Draft(seats, page.date(row), label, within)
        if 0 < page.totals_row < number and not draft.date:
            text = _("Row %(row)s holds the totals of those above it, so this may be no game.")
            draft.problems.append(Problem(number, text % {"row": page.totals_row}))
        if (
            past
            and (extra := cells[past[0]])
            and (extra.isdecimal() or page.shape is not Shape.ROWS)
        ):
            text = _("%(cell)s is past the last column of the header.")
            draft.problems.append(Problem(number, text % {"cell": quoted(extra)}))
        yield draft
