"""A worksheet with its mapping: which of its rows hold games, and what each says of its table."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from datetime import datetime
from itertools import pairwise
from typing import NamedTuple

from django.utils.translation import gettext as _

from league.files.cells import EMPTY, Cell, Outcome, date_within, parsed
from league.importing import proposing, words
from league.importing.grid import Column, Grid, Row, header_digests
from league.importing.mapping import OF_A_SEAT, SEATS, ColumnMapping, Role, Shape
from league.importing.options import Options, Question, answers

ONCE = (
    Role.TABLE,
    Role.PLAYED_AT,
    Role.TIME,
    Role.ROUND,
)  # These may be written once for many rows.


class Problem(NamedTuple):
    row: int
    text: str
    remedy: str = ""  # "reentries", or a number of seats, where an option mends it.

    def __str__(self) -> str:
        return _("Row %(row)s: %(problem)s") % {"row": self.row, "problem": self.text}


class Seat(NamedTuple):
    row: Row
    name: Cell
    place: Cell = EMPTY
    score: Cell = EMPTY
    knockouts: Cell = EMPTY
    rebuys: Cell = EMPTY
    side: str = ""  # Partners have the same.
    column: int = 0  # The name's.
    won: Outcome | None = None

    @property
    def result(self) -> Cell:
        return self.place or self.score


class Section(NamedTuple):
    """Rows in different ones are never one table."""

    heading: Cell = EMPTY
    start: int = 0  # Only where no column tells the games apart.


UNDIVIDED = Section()


@dataclass(slots=True)
class Draft:
    """The seats that seem to be one table."""

    seats: list[Seat]
    date: Cell
    label: str = ""
    round: str = ""
    played_at: datetime | None = None
    problems: list[Problem] = field(default_factory=list)
    is_bye: bool = False

    @property
    def row(self) -> int:
        return self.seats[0].row.number


def _adds_up(row: Row, above: list[Row], columns: list[int]) -> bool:
    sums = [round(float(sum(each.cells[c].number or 0 for each in above)), 3) for c in columns]
    own = [round(float(row.cells[column].number or 0), 3) for column in columns]
    return len(above) > 1 and any(sums) and own == sums


def _subtotals(rows: list[Row], players: list[int], dates: Iterable[Cell]) -> Iterator[int]:
    """Rows that start with a word, and add up those since the last such row or new date."""
    run: list[Row] = []
    night = EMPTY
    for row, date in zip(rows, dates, strict=True):
        if date.date and date != night:
            run, night = [], date
        said = next((c for c in row.cells[: min(players)] if c and not c.is_date), EMPTY)
        if said.is_name and not any(map(str.isdecimal, said)):
            yield from [row.number] * _adds_up(row, run, players)
            run = []
        else:
            run.append(row)


def _dates_from_headings(grid: Grid) -> dict[int, Cell]:
    """By row, where a line such as `Week 2, 11 March` stands over each night's games."""
    found, date = {}, grid.corner
    for row in [*grid.above, *grid.body]:
        if heading := row.lone_cell and date_within(row.lone_cell):
            date = heading
        elif date and not row.lone_cell and row.number > grid.header_row:
            found[row.number] = date
    # One date above the header is the worksheet's title.
    titles = {grid.corner, *(date_within(row.lone_cell) for row in grid.above)}
    return {} if titles.issuperset(found.values()) else found


def _filled_down(rows: list[Row], column: int, first: Cell = EMPTY) -> list[Row]:
    """Merged cells, and tidy typists, give a value once for all the rows below it."""
    cells = [row.cells[column] for row in rows]
    if all(cells) or any(upper == lower != "" for upper, lower in pairwise(cells)):
        return rows
    filled, last = [], first
    for number, row in rows:
        last = row[column] or last
        filled.append(Row(number, [*row[:column], last, *row[column + 1 :]]))
    return filled


@dataclass
class Page:
    grid: Grid
    mapping: ColumnMapping
    options: Options
    decided: set[int]  # The columns whose roles the organizer has named.
    is_transposed: bool
    is_stacked: bool  # Its games stood side by side.
    is_remembered: bool
    name: str = ""  # Only where several worksheets are read.
    # The rows that are left out, by their numbers, each with the cell that says what it is.
    statistics: dict[int, Cell] = field(default_factory=dict)
    totals_row: int = 0  # One of those, which has no label.
    drafts: list[Draft] = field(default_factory=list)
    byes: list[Draft] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.shape, roles = self.mapping.shape, self.mapping.roles
        self.first = {role: roles.index(role) for role in set(roles)}
        # By us, and not by the organizer.
        spare = self.columns(Role.IGNORED)
        self.left_out = [c for c in spare if c.filled and c.index not in self.decided]
        # Many sheets tell their tables apart under "Game", by number or by name.
        games = [column for column in self.columns(Role.GAME) if column.is_headed(Role.TABLE)]
        labels, rounds = [*self.columns(Role.TABLE), *games], self.columns(Role.ROUND)
        if self.shape is Shape.ROWS:
            labels += rounds
        self.label, self.rounds = labels[:1], labels[1:] if self.shape is Shape.ROWS else rounds
        # The column that says which game a row is, or that it is none.
        keys = [*self.columns(Role.PLAYED_AT), *self.label, *self.rounds]
        keys += [column for column in spare if column.index == 0 and self.shape is Shape.PLAYERS]
        self.key = keys[0].index if keys else None
        parts = {column.header.word: column.index for column in self.columns(Role.PLAYED_AT)}
        self.date_parts = (
            [parts[w] for w in words.DATE_PARTS] if {*words.DATE_PARTS} == {*parts} else []
        )

        # Ada's column is headed "Ada", or "Ada points" if most of the others are headed so.
        players = self.columns(Role.RESULTS)
        owned = {c.index: found for c in players if (found := words.owned(c.header))}
        owned = owned if 2 * len(owned) > len(players) else {}
        self.players = {
            c.index: owned[c.index][0] if c.index in owned else c.header for c in players
        }
        kinds = Counter(role for _name, role, _rank in owned.values())
        self.has_places = self.mapping.has(Role.SCORE) or 2 * kinds[Role.PLACE] > len(owned)
        # Whether no header says if its numbers are places or scores.
        self.is_unlabelled = not owned if players else self.mapping.has(Role.RESULT)
        # Two sides may share their columns: one with 3-1, or some for each set.
        scores = self.columns(Role.SCORE) if roles.count(Role.PLAYER) == 2 else []
        are_sets = scores and (len(scores) > 2 or scores[0].mostly(lambda cell: cell.sets))
        self.shared_scores = scores if are_sets else []
        self.are_opposed = proposing.are_opposed(self.columns(Role.PLAYER))
        is_settled = Role.PLAYED_AT in self.first or self.options.answers.get("dates") == "none"
        self.headed = {} if is_settled else _dates_from_headings(self.grid)
        self.is_dated = Role.PLAYED_AT in self.first or bool(self.headed)
        self.sections = self._sections()
        # Such a worksheet may be one game, or the standings.
        is_divided = self.label or self.is_dated or self.sections
        self.is_one_list = self.shape is Shape.ROWS and not is_divided

        # By each column of names, its partners' columns. They come in the same order.
        named, partners = self.mapping.columns(Role.PLAYER), self.mapping.columns(Role.PARTNER)
        each = len(partners) // max(len(named), 1)
        self.partners = {c: partners[n * each :][:each] for n, c in enumerate(named) if each}
        known_as = header_digests(self.grid.header)
        of_sides = {known_as[c] for c in self.mapping.columns(Role.SIDE, Role.PARTNER)}
        self.ranks_alone = bool(of_sides) and self.shape is Shape.ROWS
        self.ranks_alone &= self.options.leaves_sides_out(of_sides <= {*self.options.earlier_roles})

    def columns(self, *roles: Role) -> list[Column]:
        return [self.grid.columns[index] for index in self.mapping.columns(*roles)]

    def cell(self, row: Row, role: Role) -> Cell:
        return row.cells[self.first[role]] if role in self.first else EMPTY

    def date(self, row: Row) -> Cell:
        written = self.headed.get(row.number) or self.cell(row, Role.PLAYED_AT)
        if self.date_parts:
            year, month, day = (row.cells[column].label for column in self.date_parts)
            written = parsed(("-" if month.isdecimal() else " ").join([year, month, day]))
        if written and (clock := self.cell(row, Role.TIME)):
            # A workbook may give a date as midnight of that day.
            return parsed(f"{written.removesuffix(' 00:00:00')} {clock}")
        return written

    def _statistics(self, rows: list[Row]) -> set[int]:
        """The rows that sum up the games: by their label, or as what follows the last game."""
        seats, labels, found = self.mapping.columns(*SEATS), {}, set()
        said = self.options.answers
        for row in rows:
            number, cells = row
            label = labels[number] = EMPTY if self.key is None else cells[self.key]
            first = next(filter(None, cells))
            label = label or (cells[0] if self.is_transposed else EMPTY)
            is_summary = (
                label or (EMPTY if cells.index(first) in seats else first)
            ).word in words.SUMMARY
            if self.is_transposed and not words.is_game_label(label):
                has_results = any(cells[seat].is_result or cells[seat].outcome for seat in seats)
                is_summary = words.is_statistic(label) or not has_results
            called = (label, self.section(row).heading) if said else ()
            if is_summary or any(said.get(f"game.{each.word}") == "no" for each in called):
                found.add(number)
        last = next((n for n in reversed(labels) if any(map(str.isdecimal, labels[n]))), 0)
        for number in (number for number in labels if number > last > 0 and not self.is_transposed):
            is_set_apart = number - 1 not in labels or words.is_statistic(labels[number])
            if number in found or (
                labels[number] and is_set_apart and Role.PLAYED_AT in self.first
            ):
                return found | {later for later in labels if later >= number}
        return found

    def _heading(self, row: Row) -> Cell:
        """A line of text over some games, which no column holds as their number or date."""
        if not (text := row.lone_cell) or row.number + 1 in self.grid.headers:
            return text
        is_a_value = self.mapping.roles[row.cells.index(text)] in ONCE
        return text if not is_a_value and (date_within(text) or words.is_game(text)) else EMPTY

    def _sections(self) -> dict[int, Section]:
        """By row, if headings or repeats of the header divide the games."""
        found, section = {}, UNDIVIDED
        for row in [*self.grid.above, *self.grid.body]:
            if heading := self._heading(row):
                section = Section(heading, section.start)
            elif self.key is None and row.number - 1 in self.grid.headers:
                section = Section(section.heading, row.number)
            if row.number > self.grid.header_row:
                found[row.number] = section
        return found if len(set(found.values())) > 1 else {}

    def _is_a_heading(self, row: Row) -> bool:
        """Or a remark, where a result would stand."""
        text = row.lone_cell
        is_a_remark = text.is_name and self.mapping.roles[row.cells.index(text)] in OF_A_SEAT
        return is_a_remark or bool(text and self._heading(row))

    def section(self, row: Row) -> Section:
        return self.sections.get(row.number, UNDIVIDED)

    def _dates_stand_once(self, games: list[Row]) -> bool:
        """For a night's games. One empty cell alone is a slip, and is reported."""
        undated = [row.number for row in games if not self.date(row)]
        if len(undated) + len(self.label) < 2 or 3 * len(undated) >= len(games):
            return len(undated) + len(self.label) > 1
        said, column = self.options.answers.get("undated"), self.first.get(Role.PLAYED_AT)
        if said or not undated or column is None or _filled_down(games, column) is games:
            return said == "above"
        message = _("Row %(row)s has no date. Was it played on the date above?")
        choices = answers("undated", above=_("Yes"), slip=_("It is a slip, to list as a problem"))
        raise Question(message % {"row": undated[0]}, choices)

    def rows(self) -> list[Row]:
        """Those that hold games. It notes the others as `statistics`."""
        rows = self.grid.body
        if self.options.answers.get("above") == "read":
            rows = [row for row in self.grid.above if sum(map(bool, row.cells)) > 1] + rows
        headings = {row.number for row in rows if self._is_a_heading(row)}
        left_out = headings | self._statistics([row for row in rows if row.number not in headings])
        if self.players:
            left_out.update(_subtotals(rows, [*self.players], map(self.date, rows)))
        games = [row for row in rows if row.number not in left_out]
        # Averages may follow the totals, and so may more games.
        for index in range(max(len(games) - 4, 0), len(games) if self.players else 0):
            if not self.date(games[index]) and _adds_up(
                games[index], games[:index], [*self.players]
            ):
                self.totals_row = games.pop(index).number
                break
        left_out.add(self.totals_row)
        left_out -= {r.number for r in rows if r.number in headings and self._heading(r)}  # Read.
        self.statistics = {n: next(filter(None, cells)) for n, cells in rows if n in left_out}
        once = self.mapping.columns(*ONCE)
        if self.shape is not Shape.ROWS:
            once = self.mapping.columns(Role.PLAYED_AT) if self._dates_stand_once(games) else []
        for column in once:
            games = _filled_down(games, column, EMPTY if column else self.grid.corner)
        return games
