"""A layout's headers, and the first cells below each of them."""

from collections.abc import Callable, Iterable
from itertools import islice

from league.importing.sheets import cells, dates, headers
from league.importing.sheets.grid import Rows
from league.importing.sheets.layout import Layout
from league.rules import names

SAMPLE_ROWS = 200


class Sample:
    def __init__(self, rows: Rows, layout: Layout, ignored: Iterable[str] = ()) -> None:
        self.rows, self.layout = rows, layout
        self.header, self.roles = layout.header, layout.roles
        left_out = {cells.plain(header) for header in ignored}
        self.ignored = {c for c, text in enumerate(self.header) if cells.plain(text) in left_out}
        self.words = [
            "" if c in self.ignored else headers.word(t) for c, t in enumerate(self.header)
        ]

    def values(self, column: int, most: int = 20) -> list[str]:
        below = islice(self.rows, self.layout.header_index + 1, None)
        filled = (row[column] for row in below if column < len(row))
        return list(islice((cell for cell in filled if not cells.is_blank(cell)), most))

    def cell(self, row: int, column: int) -> str:
        """In a row as a spreadsheet numbers it."""
        return "".join(self.rows[row - 1][column : column + 1])

    def first(self, column: int) -> tuple[int, str]:
        """The first filled cell of a column, and its row as a spreadsheet numbers it."""
        start = self.layout.header_index + 1
        for number, row in enumerate(islice(self.rows, start, None), start + 1):
            if column < len(row) and not cells.is_blank(row[column]):
                return number, row[column]
        return start, ""

    def mostly(self, column: int, test: Callable[[str], object]) -> bool:
        values = self.values(column)
        return bool(values) and 2 * sum(bool(test(value)) for value in values) >= len(values)

    def holds_names(self, column: int) -> bool:
        def is_a_name(cell: str) -> bool:
            return not (cells.is_result(cell) or cells.is_absent(cell) or dates.is_date(cell))

        return self.mostly(column, is_a_name)

    def holds_outcomes(self, column: int) -> bool:
        values = self.values(column)
        return bool(values) and all(map(cells.outcome, values))

    def holds_dates(self, column: int) -> bool:
        """Also without their year. 24.03 is a score, unless it stands first, under no name."""
        is_bare = column == 0 and not self.words[column]
        return self.mostly(
            column, lambda cell: dates.is_day(cell) or (is_bare and dates.is_padded_day(cell))
        )

    def columns(self, words: Iterable[str]) -> list[int]:
        present = (word for word in words if word in self.words)
        return [c for word in present for c, found in enumerate(self.words) if found == word]

    def unused(self) -> list[int]:
        """Apart from those that the user has left out by name."""
        taken = self.layout.used | self.ignored
        return [column for column in range(len(self.header)) if column not in taken]

    def unexplained_names(self) -> list[int]:
        """The unused columns of text, under headers that we do not know."""
        unknown = (c for c in self.unused() if self.words[c] not in headers.NOT_PLAYERS)
        return [c for c in unknown if self.holds_names(c) and not self.holds_outcomes(c)]

    def listed(self, columns: Iterable[int]) -> str:
        headed = (cells.quoted(self.header[c]) for c in columns if self.header[c])
        return names.listed(headed, most=20)

    def called(self, column: int) -> str:
        return self.listed([column]) or f"#{column + 1}"
