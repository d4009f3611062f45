"""Turns a grid's rows into seats by its mapping, and gathers them into drafts of tables."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime
from decimal import Decimal
from itertools import pairwise
from typing import NamedTuple

from django.utils.translation import gettext as _

from league.files.text import quoted
from league.importing import proposing, words
from league.importing.cells import EMPTY, Cell, Outcome, parsed
from league.importing.grid import Cells, Column, Grid, Row
from league.importing.mapping import OF_A_SEAT, SEATS, ColumnMapping, Role, Shape
from league.importing.options import Options

_NOBODY = {"0", "no game", "cancelled", "canceled"}
_JOINED = re.compile(r"[&/+]| and | und | e ")
_SCORED = re.compile(r"(.+?) ?\(([-+−]?[\d.]+)\)")


class Problem(NamedTuple):
    row: int
    text: str
    remedy: str = ""  # The option that mends it, if one does.

    def __str__(self) -> str:
        return _("Row %(row)s: %(problem)s") % {"row": self.row, "problem": self.text}


class Seat(NamedTuple):
    row: Row
    name: Cell
    place: Cell = EMPTY
    score: Cell = EMPTY
    knockouts: Cell = EMPTY
    rebuys: Cell = EMPTY
    column: int = 0  # The name's.
    won: Outcome | None = None

    @property
    def result(self) -> Cell:
        return self.place or self.score


@dataclass(slots=True)
class Draft:
    """The seats that seem to be one table."""

    seats: list[Seat]
    date: Cell
    label: str
    round: str
    played_at: datetime | None = None
    problems: list[Problem] = field(default_factory=list)

    @property
    def row(self) -> int:
        return self.seats[0].row.number


def joined_names(cell: str) -> list[Cell]:
    return [parsed(part.strip()) for part in _JOINED.split(cell[:1000])]


def _adds_up(row: Row, above: list[Row], columns: list[int]) -> bool:
    def is_the_sum(column: int) -> bool:
        total = sum(cells[column].number or 0 for _number, cells in above)
        return abs(total - (row.cells[column].number or 0)) < Decimal("0.001")

    return (
        len(above) > 1
        and any(row.cells[c].number for c in columns)
        and all(map(is_the_sum, columns))
    )


def _filled_down(rows: list[Row], column: int) -> list[Row]:
    """Merged cells, and tidy typists, give a value once for all the rows below it."""
    cells = [row.cells[column] for row in rows]
    if all(cells) or any(upper == lower != "" for upper, lower in pairwise(cells)):
        return rows
    filled, last = [], EMPTY
    for number, row in rows:
        last = row[column] or last
        filled.append(Row(number, [*row[:column], last, *row[column + 1 :]]))
    return filled


class Page:
    """A worksheet as its mapping has it."""

    def __init__(
        self, grid: Grid, mapping: ColumnMapping, options: Options, decided: set[int]
    ) -> None:
        self.grid, self.mapping, self.options, self.shape = grid, mapping, options, mapping.shape
        self.decided = decided  # The columns whose roles the organizer has named.
        self.name = ""  # Only where several worksheets are read.
        self.is_transposed = self.is_remembered = False
        self.statistics: list[Row] = []  # Rows that are left out.
        self.totals_row = 0
        self.drafts: list[Draft] = []
        self._first = {role: mapping.roles.index(role) for role in set(mapping.roles)}
        self.has_occasions = mapping.has(Role.GAME, Role.VENUE, Role.MULTIPLIER)
        self._dates = sorted(
            self.columns(Role.PLAYED_AT), key=lambda c: c.header.word, reverse=True
        )
        self.has_date_in_parts = [c.header.word for c in self._dates] == ["year", "month", "day"]
        game = [c for c in self.columns(Role.GAME) if c in proposing.headed([c], Role.TABLE)]
        rounds = self.columns(Role.ROUND)
        if self.shape is Shape.ROWS:
            labels = [*self.columns(Role.TABLE), *game, *rounds]
            self.label, self.rounds = labels[:1], labels[1:]
        else:
            self.label, self.rounds = [*self.columns(Role.TABLE), *game][:1], rounds

    def columns(self, *roles: Role) -> list[Column]:
        return [self.grid.columns[index] for index in self.mapping.columns(*roles)]

    @property
    def left_out(self) -> list[Column]:
        """By us, and not by the organizer."""
        return [c for c in self.columns(Role.IGNORED) if c.index not in self.decided and c.filled]

    def cell(self, row: Row, role: Role) -> Cell:
        return row.cells[self._first[role]] if role in self._first else EMPTY

    def player_names(self) -> dict[int, Cell]:
        """By their columns: Ada's is headed `Ada`, or `Ada points` if the others' are too."""
        columns = self.columns(Role.RESULTS)
        owned = {c.index: found[0] for c in columns if (found := words.owned(c.header))}
        return {c.index: c.header for c in columns} | (
            owned if 2 * len(owned) > len(columns) else {}
        )

    def results_are(self) -> Role:
        """What the players' headers call their numbers."""
        said = (words.owned(column.header) for column in self.columns(Role.RESULTS))
        roles = Counter(found[1] if found else Role.RESULT for found in said)
        return roles.most_common(1)[0][0] if roles else Role.RESULT

    @property
    def is_unlabelled(self) -> bool:
        """Whether no header says if its numbers are places or scores."""
        if self.shape is Shape.PLAYERS:
            return self.results_are() is Role.RESULT
        return self.mapping.has(Role.RESULT)

    def _date(self, row: Row) -> Cell:
        if self.has_date_in_parts:
            year, month, day = (row.cells[column.index].label for column in self._dates)
            written = parsed(
                f"{year}-{month}-{day}" if month.isdecimal() else f"{day} {month} {year}"
            )
        else:
            written = self.cell(row, Role.PLAYED_AT)
        if written and (clock := self.cell(row, Role.TIME)):
            # A workbook may give a date as midnight of that day.
            return parsed(f"{written.removesuffix(' 00:00:00')} {clock}")
        return written

    def _statistics(self, rows: list[Row]) -> set[int]:
        """The rows that sum up the games: by their word, or by what follows the last game."""
        seats, found = self.mapping.columns(*SEATS), set()
        for number, cells in rows:
            first = next(index for index, cell in enumerate(cells) if cell)
            is_a_label = first not in seats and self.mapping.roles[first] is not Role.GAME
            if self.is_transposed and not (cells[first].is_date or words.is_game(cells[first])):
                has_results = any(cells[c].is_result or cells[c].outcome for c in seats)
                is_summary = words.is_statistic(cells[first]) or not has_results
            else:
                is_summary = cells[first].word in words.SUMMARY and is_a_label
            if is_summary or self.options.answers.get(f"game.{cells[first].word}") == "no":
                found.add(number)
        key = next(iter([*self.columns(Role.PLAYED_AT), *self.label, *self.rounds]), None)
        if key and not self.is_transposed:
            games = [n for n, cells in rows if any(map(str.isdecimal, cells[key.index].words))]
            after = [row for row in rows if games and row.number > games[-1]]
            for index, (number, cells) in enumerate(after):
                follows_a_gap = number > (after[index - 1].number if index else games[-1]) + 1
                is_set_apart = follows_a_gap and self.mapping.roles[key.index] is Role.PLAYED_AT
                if number in found or (
                    cells[key.index] and (is_set_apart or words.is_statistic(cells[key.index]))
                ):
                    return found | {row.number for row in after[index:]}
        return found

    def rows(self) -> list[Row]:
        """Those that hold games."""
        rows = self.grid.body
        if self.options.answers.get("above") == "read":
            rows = [row for row in self.grid.above if sum(map(bool, row.cells)) > 1] + rows
        left_out = self._statistics(rows)
        players = self.mapping.columns(Role.RESULTS)
        games = [row for row in rows if row.number not in left_out]
        for index in range(max(len(games) - 4, 0), len(games)) if players else ():
            if not self._date(games[index]) and _adds_up(games[index], games[:index], players):
                self.totals_row = games.pop(index).number
                left_out.add(self.totals_row)
                break
        self.statistics = [row for row in rows if row.number in left_out]
        once = self.mapping.columns(Role.TABLE, Role.PLAYED_AT, Role.TIME, Role.ROUND)
        if self.shape is not Shape.ROWS:
            # A date may be written once a night. One empty cell alone is a slip, and is reported.
            undated = sum(not self._date(row) for row in games)
            is_a_habit = 3 * undated >= len(games) and undated + len(self.label) > 1
            once = self.mapping.columns(Role.PLAYED_AT) if is_a_habit else []
        for column in once:
            games = _filled_down(games, column)
        return games

    def _draft(self, row: Row, seats: list[Seat]) -> Draft:
        label = "".join(row.cells[column.index].label for column in self.label)
        within = " ".join(row.cells[column.index].label for column in self.rounds).strip()
        return Draft(seats, self._date(row), label, within)

    def read(self) -> None:
        """Where a row is a player, each is a draft of its own until `splitting` joins them."""
        rows = self.rows()
        seated = (
            self._row_per_player(rows) if self.shape is Shape.ROWS else self._row_per_table(rows)
        )
        last = max((index for index, cell in enumerate(self.grid.header) if cell), default=-1)
        may_overflow = self.mapping.roles[last] is not Role.IGNORED and last + 1 < self.grid.width
        for row, seats in seated:
            if seats := [own for seat in seats if (own := self._as_answered(seat))]:
                self.drafts.append(draft := self._draft(row, seats))
                if 0 < self.totals_row < row.number and not draft.date:
                    text = _(
                        "Row %(row)s holds the totals of those above it, so this may be no game."
                    )
                    draft.problems.append(Problem(row.number, text % {"row": self.totals_row}))
                # A ninth player under eight places, or 32,000 split at its comma.
                extra = row.cells[last + 1] if may_overflow else EMPTY
                is_lost = extra.isdecimal() or (extra and self.shape is Shape.PLACES)
                if (
                    is_lost
                    and self.grid.columns[last + 1] in self.left_out
                    and not self.grid.is_rectangular
                ):
                    text = _("%(cell)s is past the last column of the header.")
                    draft.problems.append(Problem(row.number, text % {"cell": quoted(extra)}))

    def _as_answered(self, seat: Seat) -> Seat | None:
        """None for someone who did not play, or is nobody."""
        answers, result = self.options.answers, seat.result
        if result.is_absent and not result.is_blank and not seat.won and result.plain != "x":
            return None
        if not answers:
            return seat
        meaning = "" if result.is_result else answers.get(f"word.{result.plain or '-'}")
        is_zero = answers.get("zero") == "absent" and result.number == 0
        if meaning == "absent" or is_zero or answers.get(name_question(seat.name)) == "no":
            return None
        return seat._replace(place=parsed("DNF"), score=EMPTY) if meaning == "unfinished" else seat

    def _row_per_player(self, rows: list[Row]) -> Iterator[tuple[Row, list[Seat]]]:
        score = Role.SCORE if self.mapping.has(Role.SCORE) else Role.RESULT
        roles = (Role.PLAYER, Role.PLACE, score, Role.KNOCKOUTS, Role.REBUYS)
        columns = [self._first.get(role) for role in roles]
        for row in rows:
            seat = Seat(row, *[EMPTY if c is None else row.cells[c] for c in columns])  # type: ignore[arg-type]
            is_total = not seat.place and seat.name.word in words.TOTAL
            if is_total and not self.cell(row, Role.ADJUSTMENT):
                self.statistics.append(row)
            elif seat.name or seat.result:
                yield row, [seat]

    def _row_per_table(self, rows: list[Row]) -> Iterator[tuple[Row, list[Seat]]]:
        seats = self.columns(*SEATS)
        shared = self.columns(Role.SCORE) if self.has_shared_scores else []
        own: dict[int, dict[str, int]] = {seat.index: {} for seat in seats}
        for role in OF_A_SEAT:
            columns = [column for column in self.columns(role) if column not in shared]
            for seat, column in proposing.owners(seats, columns).items():
                own[seat].setdefault("score" if role is Role.RESULT else role.value, column)
        in_cells = {Shape.PLAYERS: self._under_players, Shape.PLACES: self._in_places}
        seated = in_cells.get(self.shape, self._in_pairs)
        for row, found in seated(rows):
            beside = [
                seat._replace(**{name: row.cells[c] for name, c in own[seat.column].items()})
                if own[seat.column]
                else seat
                for seat in found
            ]
            if shared:
                scores = _shared_scores([row.cells[column.index] for column in shared])
                beside = [
                    seat._replace(score=score) for seat, score in zip(beside, scores, strict=True)
                ]
            # An empty seat may have 0 for its score.
            is_empty = [
                s.name.is_blank and (s.result.is_blank or s.result.number == 0) for s in beside
            ]
            yield row, [seat for seat, empty in zip(beside, is_empty, strict=True) if not empty]

    @property
    def has_shared_scores(self) -> bool:
        """Whether one cell holds both sides' scores, as 3-1."""
        scores = self.columns(Role.SCORE)
        are_two = self.mapping.roles.count(Role.PLAYER) == 2
        return are_two and bool(scores) and scores[0].mostly(lambda cell: cell.both_scores)

    def _in_pairs(self, rows: list[Row]) -> Iterator[tuple[Row, list[Seat]]]:
        columns = self.mapping.columns(Role.PLAYER)
        for row in rows:
            yield row, [Seat(row, row.cells[column], column=column) for column in columns]

    def _under_players(self, rows: list[Row]) -> Iterator[tuple[Row, list[Seat]]]:
        named = self.player_names()
        are_places = self.results_are() is Role.PLACE or self.mapping.has(Role.SCORE)
        kind = "place" if are_places else "score"
        for row in rows:
            played = [column for column in named if not row.cells[column].is_absent]
            yield row, [Seat(row, named[c], column=c, **{kind: row.cells[c]}) for c in played]  # type: ignore[arg-type]

    def _in_places(self, rows: list[Row]) -> Iterator[tuple[Row, list[Seat]]]:
        places, before = dict.fromkeys(self.mapping.columns(Role.UNFINISHED), parsed("DNF")), 0
        for column in self.columns(Role.FINISHER):
            before = words.place(column.header, before) or before + 1
            places[column.index] = parsed(str(before))
        written = {row.cells[column] for row in rows for column in places} - {EMPTY}
        alone = {cell.key for cell in written}
        # `Ada (10)` has a score, where most names have one. Alone, it is a second Ada.
        have_scores = 2 * sum(bool(_SCORED.fullmatch(cell[:300])) for cell in written) > len(
            written
        )
        for row in rows:
            filled = [
                c for c in sorted(places) if row.cells[c] and row.cells[c].plain not in _NOBODY
            ]
            seats = []
            for column in filled:
                skips = column + 1 in places and column + 1 not in filled and column < filled[-1]
                for name in _tied(row.cells[column], alone, skips):
                    scored = _SCORED.fullmatch(name[:300]) if have_scores else None
                    name, score = map(parsed, scored.groups()) if scored else (name, EMPTY)
                    seats.append(Seat(row, name, places[column], score, column=column))
            yield row, seats


def name_question(name: Cell) -> str:
    return f"player.{name.word or name.plain}"


def _tied(cell: Cell, alone: set[str], skips_a_place: bool) -> Iterator[Cell]:
    """`Ada & Bram` is a team's name, unless it leaves a place empty or each also plays alone."""
    for name in re.split("[,;\n、]", cell):
        parts = joined_names(name)
        are_several = skips_a_place or all(part.key in alone for part in parts)
        found = parts if are_several else [parsed(name.strip())]
        yield from (each for each in found if not each.is_blank)


def _shared_scores(cells: Cells) -> Cells:
    """Each side's score from one cell such as 3-1, or its sets won from several."""
    played = [cell for cell in cells if not cell.is_blank]
    sets = [[score.number for score in cell.both_scores] for cell in played]
    for cell, scores in zip(played, sets, strict=True):
        if not scores or None in scores:
            return [cell, cell]
    if not played:
        return [EMPTY, EMPTY]
    if len(cells) == 1:
        return list(played[0].both_scores)
    winners = Counter(scores.index(max(scores)) for scores in sets if len(set(scores)) == 2)  # type: ignore[type-var]
    return [parsed(str(winners[side])) for side in (0, 1)]
