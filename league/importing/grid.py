"""A worksheet's cells under one header row, and what each column is made of."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Sequence
from decimal import Decimal
from itertools import accumulate, islice, pairwise, zip_longest
from typing import Any, NamedTuple

from django.utils.functional import cached_property

from league.files import limits
from league.files.cells import EMPTY, Cell, digest, parsed
from league.files.limits import HEADER_WITHIN
from league.files.text import Rows, quoted
from league.importing import blocks, words
from league.importing.blocks import Cells
from league.importing.mapping import Role
from league.importing.options import Options
from league.rules import names

SAMPLE = 300  # So many different cells show what a column is made of.
DITTO = {'"', "''", "“", "”", "„", "〃", "同上"}  # The same as above.


class Row(NamedTuple):
    number: int  # As a spreadsheet has it.
    cells: Cells

    @property
    def lone_cell(self) -> Cell:
        """Its only text, as a title has. Empty if there is more."""
        filled = filter(None, self.cells)
        first = next(filled, EMPTY)
        return EMPTY if next(filled, None) else first


class Column:
    def __init__(self, index: int, title: str, header: Cell, body: list[Row]) -> None:
        self.index, self.header, self.body = index, header, body
        self.title = title  # For options: its header, or its number where that would be unclear.
        self.filled = [row.cells[index] for row in body if not row.cells[index].is_blank]
        # Its first different cells, and how often it has each.
        self.sample = dict(islice(Counter(self.filled).items(), SAMPLE))
        self.names = {cell.key for cell in self.sample if cell.is_name}
        self.holds_outcomes = bool(self.sample) and all(cell.outcome for cell in self.sample)
        # One word may stand for absence, in however many rows.
        others = {cell.plain for cell in self.sample if not (cell.is_result or cell.is_absent)}
        self.holds_results = any(cell.is_result for cell in self.sample) and (
            len(others) < 2 or self.mostly(lambda cell: cell.plain not in others)
        )
        self.holds_names = self.mostly(lambda cell: cell.is_name) and not self.holds_results
        # Statistics may follow the dates. 24.03 is one only in a first column without a header.
        is_bare = index == 0 and not header
        dates = {c for c in self.sample if c.is_date or (is_bare and len(c) in (4, 5) and c.date)}
        starts_dated = len(self.filled) > 1 and dates.issuperset(self.filled[:2])
        self.holds_dates = starts_dated or self.mostly(dates.__contains__)

    def mostly(self, test: Callable[[Cell], object]) -> bool:
        passing = sum(count for cell, count in self.sample.items() if test(cell))
        return 2 * passing >= sum(self.sample.values()) > 0

    def is_headed(self, role: Role) -> bool:
        return self.header.word in words.OF_ROLE[role]

    @cached_property
    def numbers(self) -> list[Decimal]:
        return [cell.number for cell in self.filled if cell.number is not None]

    @property
    def example(self) -> dict[str, Any]:
        """For a message."""
        rows = (row.number for row in self.body if not row.cells[self.index].is_blank)
        cell = quoted("".join(self.filled[:1]))
        return {"column": quoted(self.title), "row": next(rows, 1), "cell": cell}


def titles(columns: Iterable[Column]) -> list[str]:
    return [column.title for column in columns]


def listed(columns: Iterable[Column]) -> str:
    return names.listed(map(quoted, titles(columns)), most=20)


def _repeats(header: Cells, row: Cells) -> bool:
    """A header may stand again over the next game, perhaps with a column more or less."""
    shared = 0
    for one, other in zip(header, row, strict=False):
        if one and other and one.plain != other.plain:
            return False
        shared += bool(one and other)
    return shared > 1 or row == header


class Grid:
    def __init__(self, rows: Sequence[Cells], header_row: int) -> None:
        self.rows, self.header_row, self.width = rows, header_row, max(map(len, rows))
        filled = [Row(number, row) for number, row in enumerate(rows, 1) if any(row)]
        limits.check(cells=self.width * len(filled))
        self.is_ragged = any(len(row.cells) < self.width for row in filled)
        padding = [EMPTY] * self.width
        if self.is_ragged:
            filled = [Row(number, row + padding[len(row) :]) for number, row in filled]
        self.header = next((cells for number, cells in filled if number == header_row), padding)
        self.above = [row for row in filled if row.number < header_row]
        self.headers = {row.number for row in filled if _repeats(self.header, row.cells)}
        self.body = [row for row in filled[len(self.above) :] if row.number not in self.headers]
        # The night's date may stand in the header's corner.
        self.corner = self.header[0] if self.header[0].is_date else EMPTY
        counts = Counter(cell.plain for cell in self.header)
        self.columns = []
        for index, cell in enumerate(self.header):
            title = names.tidy(cell) if cell and counts[cell.plain] == 1 else f"#{index + 1}"
            self.columns.append(Column(index, title, cell, self.body))
        # Our own export has these, and their meaning is fixed.
        self.is_standard = {"table", "playedat", "player", "place"} <= {c.word for c in self.header}

    def called(self, title: str) -> Column | None:
        """By its header, or as `#3`."""
        wanted = parsed(title)
        found = [column for column in self.columns if column.header.plain == wanted.plain]
        found += [column for column in self.columns if f"#{column.index + 1}" == title]
        found += [column for column in self.columns if column.header.word == wanted.word != ""]
        return found[0] if found else None


def header_digests(header: Cells) -> list[str]:
    """How a season remembers headers, which may be names. Repeats are counted apart."""
    seen: Counter[str] = Counter()
    digests = []
    for cell in header:
        seen[cell.plain] += 1
        digests.append(digest(f"{seen[cell.plain]} {cell.plain}"))
    return digests


def top_rows(rows: Sequence[Cells]) -> list[Row]:
    """Where a header may be. A single cell is a title, unless there is nothing else."""
    filled = (Row(number, row) for number, row in enumerate(rows, 1) if any(row))
    top = list(islice(filled, HEADER_WITHIN))
    return [row for row in top if sum(map(bool, row.cells)) > 1] or top


def _heads(cell: Cell, below: Cells, has_places: bool) -> int:
    """How much speaks for a cell as a header: its word, and cells of another kind below it."""
    is_a_place = has_places and words.place(cell)
    if is_a_place and 2 * sum(each.is_name for each in below) > sum(map(bool, below)):
        return 2
    if not cell.is_name or cell in below:
        return 0
    return words.is_known(cell) + any(each.is_result or each.is_date for each in below)


def find_header(rows: Sequence[Cells], wanted: Collection[str]) -> int:
    """The first row that is nearly as like a header as any, or 0 if all of them hold results."""
    top, named = top_rows(rows), {parsed(title).plain for title in wanted}
    points = {}
    for index, (number, cells) in enumerate(top):
        under = (row.cells for row in top[index : index + 9] if not _repeats(cells, row.cells))
        columns = zip_longest(cells, *under, fillvalue=EMPTY)
        # Without a first place, its numbers are scores that happen to stand above some words.
        has_places = 1 in map(words.place, cells)
        points[number] = sum(
            _heads(cell, below, has_places) + 2 * (cell.plain in named) for cell, *below in columns
        )
    if best := max(points.values()):
        found = next(row.cells for row in top if 3 * points[row.number] > 2 * best)
        return next(row.number for row in top if _repeats(found, row.cells))
    return 0 if any(cell.is_result or cell.is_date for cell in top[0].cells) else top[0].number


def _as_if_merged(left: Cell, cell: Cell) -> Cell:
    return cell or left


def _over_names(upper: Cell, lower: Cell) -> Cell:
    """`1st` says more than the `Name` below it."""
    is_a_place = words.place(upper) and lower.word in words.OF_ROLE[Role.PLAYER]
    return upper if is_a_place else lower or upper


def _under_one_header(rows: list[Cells]) -> list[Cells]:
    """`Ada` above `Score` and `Place` becomes `Ada Score` and `Ada Place`, in the lower row."""
    results = [*words.OF_ROLE[Role.PLACE], *words.OF_ROLE[Role.SCORE]]
    for index, (upper, lower) in enumerate(pairwise(rows[:HEADER_WITHIN])):
        counts = Counter(cell.word for cell in lower if cell.word)
        result = next((word for word in results if counts[word] > 1), None)
        # In "1st, Score, 2nd, Score" the players' columns are in the lower row already.
        has_people = any(word in counts for word in words.OF_ROLE[Role.PLAYER])
        if not result or any(words.place(c) or words.is_seat(c) for c in lower):
            continue
        if has_people and any(c.number is not None or words.is_game_label(c) for c in upper):
            continue  # It is a row of results, or names the games below it.
        above = (upper + [EMPTY] * len(lower))[: len(lower)]
        spread = list(accumulate(above, _as_if_merged))
        owners = [owner for owner, cell in zip(spread, lower, strict=True) if cell.word == result]
        if all(owners) and len(set(owners)) == len(owners):
            header = [
                parsed(f"{owner} {cell}".strip())
                if counts[cell.word] > 1 and not has_people
                else _over_names(own, cell)
                for owner, own, cell in zip(spread, above, lower, strict=True)
            ]
            return [*rows[:index], [], header, *rows[index + 2 :]]
    return rows


def _places_beside(games: list[Column], columns: list[Column]) -> Column | None:
    """Under each game there may be its players, with 1st, 2nd, 3rd… down the side."""
    counting = (c for c in columns if [cell.place for cell in c.filled[:3]] == [1, 2, 3])
    are_named = games and all(c.holds_names == (c in games) for c in columns if c.filled)
    return next((c for c in counting if are_named and c.index < games[0].index), None)


def _has_a_column_per_game(columns: list[Column]) -> bool:
    """Games along the top, with a list of names beside them and results below."""
    games = [column for column in columns if words.is_game_label(column.header)]
    if len(games) < 2 or any(column.holds_names for column in games):
        return len(games) > 1 and _places_beside(games, columns) is not None
    before = [*columns[: games[0].index], columns[-1]]
    is_a_list = any(len(column.names) > max(len(column.filled) - 3, 1) for column in before)
    others = (column for column in columns if not words.is_game_label(column.header))
    says_when = any(column.holds_dates or column.is_headed(Role.TABLE) for column in others)
    # Numbered rounds beside their total are the parts of one game, as at a quiz.
    are_rounds = all(c.header.isdecimal() or c.header.word.startswith("r") for c in games)
    has_total = any(words.has(column.header, words.OF_ROLE[Role.SCORE]) for column in columns)
    # Bare numbers that do not count up are a row of results, in a file without a header.
    numbers = [column.header for column in games if column.header.isdecimal()]
    is_a_result = numbers != [str(number) for number in range(1, len(numbers) + 1)]
    return is_a_list and not (says_when or is_a_result or (are_rounds and has_total))


def _transposed(columns: list[Column], options: Options) -> list[Cells]:
    """The names come first. The others keep their order, and before the names only games do."""
    named = [column for column in columns if column.holds_names] or columns
    places = _places_beside([c for c in columns if words.is_game_label(c.header)], columns)
    people = places or next((c for c in named if c.is_headed(Role.PLAYER)), named[0])
    limits.check(columns=len(people.body))
    ignored = {parsed(each).plain for each, role in options.columns.items() if role is Role.IGNORED}
    corner = parsed("Date" if any(column.header.is_date for column in columns) else "Game")
    rows = [[corner, *(row.cells[people.index] for row in people.body)]]
    for column in (column for column in columns if column is not people):
        may_be_a_game = column.index > people.index or words.is_game_label(column.header)
        has_results = column.holds_outcomes or column.holds_names == bool(places)
        is_kept = may_be_a_game and has_results and column.header.plain not in ignored
        rows.append([column.header, *(r.cells[column.index] for r in column.body)] * is_kept)
    return rows


def in_one_list(text_rows: Rows, options: Options) -> tuple[list[Cells], bool]:
    """The rows as one list, and whether its blocks stood side by side."""
    rows = [list(map(parsed, row)) for row in text_rows]
    for upper, row in pairwise(rows):
        if not DITTO.isdisjoint(row):
            row[: len(upper)] = [a if c in DITTO else c for a, c in zip(upper, row, strict=False)]
    stacked = blocks.one_below_the_other(rows, options.answers.get("beside") == "games")
    return blocks.under_the_first_header(stacked or rows), bool(stacked)


def arranged(rows: list[Cells], options: Options) -> tuple[list[Cells], bool]:
    """The rows as they are read, and whether each was a column, as for a column per game."""
    widths = {number: sum(map(bool, cells)) for number, cells in top_rows(rows)}
    first = next(number for number, width in widths.items() if 2 * width > max(widths.values()))
    if options.transpose:
        return _transposed(Grid(rows, first).columns, options), True
    # A row of words, such as each game's venue, may stand above the games.
    second, third = (rows[n] if n < len(rows) else [] for n in (first, first + 1))
    may_head = any(second) and not any(c.is_result for c in second)
    below = [first + 1] if may_head and not any(cell.is_date for cell in third) else []
    for number in [] if "rows" in options.answers else [first, *below]:
        if _has_a_column_per_game(Grid(rows[: number + HEADER_WITHIN], number).columns):
            return _transposed(Grid(rows, number).columns, options), True
    return _under_one_header(rows), False
