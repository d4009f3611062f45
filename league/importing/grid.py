"""A worksheet's cells under one header row, and what each column is made of."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Sequence
from decimal import Decimal
from itertools import accumulate, islice, pairwise, zip_longest
from typing import NamedTuple

from django.utils.functional import cached_property

from league.files import limits
from league.files.text import Rows, quoted
from league.importing import words
from league.importing.cells import EMPTY, Cell, digest, parsed
from league.importing.mapping import Role
from league.importing.options import Options
from league.rules import names

Cells = list[Cell]
HEADER_WITHIN = 30
SAMPLE = 300  # So many different cells show what a column is made of.


class Row(NamedTuple):
    number: int  # As a spreadsheet has it.
    cells: Cells


class Column:
    def __init__(self, grid: "Grid", index: int) -> None:
        self.grid, self.index, self.header = grid, index, grid.header[index]

    @cached_property
    def cells(self) -> Cells:
        return [row.cells[self.index] for row in self.grid.body]

    @cached_property
    def filled(self) -> Cells:
        return [cell for cell in self.cells if not cell.is_blank]

    @cached_property
    def sample(self) -> dict[Cell, int]:
        """Its first different cells, and how often it has each."""
        return dict(islice(Counter(self.filled).items(), SAMPLE))

    @cached_property
    def numbers(self) -> list[Decimal]:
        return [cell.number for cell in self.filled if cell.number is not None]

    @cached_property
    def names(self) -> set[str]:
        return {cell.key for cell in self.sample if cell.is_name}

    def mostly(self, test: Callable[[Cell], object]) -> bool:
        passing = sum(count for cell, count in self.sample.items() if test(cell))
        return 2 * passing >= sum(self.sample.values()) > 0

    @cached_property
    def holds_outcomes(self) -> bool:
        return bool(self.sample) and all(cell.outcome for cell in self.sample)

    @cached_property
    def holds_results(self) -> bool:
        """One word may stand for absence, in however many rows."""
        others = {cell.plain for cell in self.sample if not (cell.is_result or cell.is_absent)}
        has_some = any(cell.is_result for cell in self.sample)
        return has_some and (len(others) < 2 or self.mostly(lambda cell: cell.plain not in others))

    @cached_property
    def holds_names(self) -> bool:
        return self.mostly(lambda cell: cell.is_name)

    @cached_property
    def holds_dates(self) -> bool:
        """Statistics may follow them. 24.03 and 3-10 are dates only in a first, unnamed column."""
        is_bare = self.index == 0 and not self.header

        def is_date(cell: Cell) -> bool:
            return cell.is_date or (is_bare and bool(cell.date) and len(cell) in (4, 5))

        return self.mostly(is_date) or sum(map(is_date, self.filled[:2])) == 2

    @property
    def title(self) -> str:
        """What an option calls it: its header, or its number where that would be unclear."""
        is_unique = [cell.plain for cell in self.grid.header].count(self.header.plain) == 1
        return names.tidy(self.header) if self.header and is_unique else f"#{self.index + 1}"

    @property
    def example(self) -> dict[str, object]:
        """For a message."""
        rows = (row for row in self.grid.body if not row.cells[self.index].is_blank)
        number, cells = next(rows, (self.grid.header_row, self.grid.header))
        return {"column": quoted(self.title), "row": number, "cell": quoted(cells[self.index])}


def listed(columns: Iterable[Column]) -> str:
    return names.listed((quoted(column.title) for column in columns), most=20)


class Grid:
    def __init__(self, rows: Sequence[Cells], header_row: int) -> None:
        self.rows, self.header_row = rows, header_row
        filled = [Row(number, row) for number, row in enumerate(rows, 1) if any(row)]
        self.width = max(map(len, rows))
        limits.check(cells=self.width * len(filled))
        self.is_rectangular = all(len(row.cells) == self.width for row in filled)
        padding = [EMPTY] * self.width
        filled = [Row(number, row + padding[len(row) :]) for number, row in filled]
        self.header = next((cells for number, cells in filled if number == header_row), padding)
        self.above = [row for row in filled if row.number < header_row]
        self.body = [row for row in filled if row.number > header_row and row.cells != self.header]
        self.columns = [Column(self, index) for index in range(self.width)]

    def called(self, title: str) -> Column | None:
        """By its header, or as `#3`."""
        wanted = parsed(title)
        tests: list[Callable[[Column], object]] = [
            lambda column: column.header.plain == wanted.plain,
            lambda column: f"#{column.index + 1}" == title,
            lambda column: column.header.word == wanted.word != "",
        ]
        return next((column for test in tests for column in self.columns if test(column)), None)


def header_digests(header: Cells) -> list[str]:
    """How a season remembers headers, which may be names. Repeats are counted apart."""
    seen: Counter[str] = Counter()
    digests = []
    for cell in header:
        seen[cell.plain] += 1
        digests.append(digest(f"{seen[cell.plain]} {cell.plain}"))
    return digests


def top_rows(rows: Sequence[Cells]) -> list[Row]:
    """Where a header may be."""
    filled = (Row(number, row) for number, row in enumerate(rows, 1) if any(row))
    return list(islice(filled, HEADER_WITHIN))


def _heads(cell: Cell, below: Cells) -> int:
    """How much speaks for a cell as a header: its word, and cells of another kind below it."""
    filled = [each for each in below if not each.is_absent]
    over_names = 2 * sum(each.is_name for each in filled) > len(filled)
    if over_names and words.place(cell):
        return 2
    is_other_kind = cell.is_name and bool(filled) and not over_names
    is_a_word = cell.is_name and words.is_known(cell) and cell not in below
    return is_other_kind + is_a_word


def find_header(rows: Sequence[Cells], wanted: Collection[str] = ()) -> int:
    """The first row that is nearly as like a header as any. It is 0 if the likeliest has results."""
    top, named = top_rows(rows), {parsed(title).plain for title in wanted}
    points = []
    for index, row in enumerate(top):
        columns = zip_longest(*(each.cells for each in top[index : index + 9]), fillvalue=EMPTY)
        heading = [_heads(cell, below) + 2 * (cell.plain in named) for cell, *below in columns]
        is_a_title = sum(map(bool, row.cells)) == 1
        points.append(-1 if is_a_title else sum(heading))
    best = max(points)
    number, cells = next(
        row for row, own in zip(top, points, strict=True) if own == best or 3 * own > 2 * best > 0
    )
    has_results = any(cell.is_result or cell.is_date for cell in cells)
    return 0 if best == 0 and has_results else number


def _under_one_header(rows: list[Cells]) -> list[Cells]:
    """`Ada` above `Score` and `Place` becomes `Ada Score` and `Ada Place`, in the lower row."""
    results = [*words.OF_ROLE[Role.PLACE], *words.OF_ROLE[Role.SCORE]]
    for index, (upper, lower) in enumerate(pairwise(rows[:HEADER_WITHIN])):
        counts = Counter(cell.word for cell in lower if cell.word)
        result = next((word for word in results if counts[word] > 1), None)
        # In "1st, Score, 2nd, Score" the players' columns are in the lower row already.
        if not result or any(
            words.place(cell) or words.is_seat(cell) or cell.word in words.OF_ROLE[Role.PLAYER]
            for cell in lower
        ):
            continue
        above = (upper + [EMPTY] * len(lower))[: len(lower)]
        spread = list(accumulate(above, lambda left, cell: cell or left))  # As if merged.
        owners = [owner for owner, cell in zip(spread, lower, strict=True) if cell.word == result]
        if all(owners) and len(set(owners)) == len(owners):
            header = [
                parsed(f"{owner} {cell}".strip()) if counts[cell.word] > 1 else cell or own
                for owner, own, cell in zip(spread, above, lower, strict=True)
            ]
            return [*rows[:index], [], header, *rows[index + 2 :]]
    return rows


def game_columns(header: Cells) -> list[int]:
    """Those that are headed as games are, by a date, `Week 3` or a bare number."""
    return [
        index
        for index, cell in enumerate(header)
        if cell.is_date or words.is_game(cell) or cell.isdecimal()
    ]


def _row_of_games(rows: list[Cells]) -> int | None:
    """The row that has games along the top, with names before them and results below."""
    top = [row for row in top_rows(rows) if any(row.cells[1:])]
    wide = max((sum(map(bool, row.cells)) for row in top), default=0) / 2
    for number, header in [row for row in top if sum(map(bool, row.cells)) > wide][:1]:
        games = game_columns(header)
        if len(games) < 2 or any(cell.is_result for cell in header[: games[0]]):
            continue
        columns = Grid(rows[: number + HEADER_WITHIN], number).columns
        before = [column for column in columns[: games[0]] if column.holds_names]
        is_a_list = any(len(column.names) == len(column.filled) > 1 for column in before)
        says_when = any(
            c.holds_dates or c.header.word in words.OF_ROLE[Role.TABLE] for c in columns
        )
        have_results = not any(columns[index].holds_names for index in games)
        # Numbered rounds beside their total are the parts of one game, as at a quiz.
        are_rounds = all(header[c].isdecimal() or header[c].word.startswith("r") for c in games)
        has_total = any(words.has(cell, words.OF_ROLE[Role.SCORE]) for cell in header)
        is_results = all(header[c].isdecimal() for c in games) and header[games[0]] != "1"
        if (
            is_a_list
            and have_results
            and not (says_when or is_results or (are_rounds and has_total))
        ):
            return number
    return None


def _transposed(rows: list[Cells], header_row: int, options: Options) -> list[Cells]:
    filled = list(filter(any, rows[header_row - 1 :]))
    limits.check(columns=len(filled), cells=len(filled) * max(map(len, filled)))
    columns = Grid(filled, 1).columns
    named = [column for column in columns if column.holds_names] or columns
    people = next((c for c in named if c.header.word in words.OF_ROLE[Role.PLAYER]), named[0])
    left_out = {parsed(h).plain for h, role in options.columns.items() if role is Role.IGNORED}
    games = [c for c in columns if c is not people and c.header.plain not in left_out]
    corner = "Date" if any(column.header.is_date for column in games) else "Game"
    # Each keeps its place, so that a message's row is the column's number.
    turned = [
        [c.header, *c.cells] if c in games and c.index > people.index else [] for c in columns
    ]
    turned[people.index] = [parsed(corner), *people.cells]
    return turned


def arranged(text_rows: Rows, options: Options) -> tuple[list[Cells], bool]:
    """The rows as they are read, and whether each was a column, as for a column per game."""
    rows = [list(map(parsed, row)) for row in text_rows]
    header_row = None if options.answers.get("rows") == "tables" else _row_of_games(rows)
    if options.transpose and not header_row:
        top = top_rows(rows)
        header_row = next((row for row in top if any(row.cells[1:])), top[0]).number
    if header_row:
        return _transposed(rows, header_row, options), True
    return _under_one_header(rows), False
