"""Reads a file, from its bytes to its tables. Nothing here needs a database."""

import hashlib
import heapq
import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from itertools import chain
from typing import Any

from django.utils import timezone
from django.utils.translation import gettext as _

from league.errors import Refused
from league.files import dates, kinds, spreadsheets
from league.files.cells import EMPTY, Cell
from league.files.spreadsheets import Book
from league.files.text import Rows, quoted
from league.importing import grid, grouping, proposing, ranking, seats, sides, tables, worksheets
from league.importing.checks import (
    date_order,
    left_out,
    needed,
    neighbours,
    overruled,
    player_names,
)
from league.importing.mapping import BEHIND, DECIDING, SEATS, ColumnMapping, Role, Shape
from league.importing.options import Options, Question, option
from league.importing.page import Draft, Page, Problem
from league.importing.tables import Sheet
from league.ledger.replay import gc_paused
from league.rules import names, scoring

# A file that has lost one of these is another kind of sheet than the season remembers.
ESSENTIAL = {*SEATS, *DECIDING, Role.TABLE, Role.ROUND, Role.PLAYED_AT} - {*BEHIND}


def _remembered_roles(rows: list[list[Cell]], earlier: Mapping[str, str]) -> dict[int, Any]:
    """By each row that has the season's essential headers, the roles of its columns."""
    found = {}
    for number, cells in [*grid.top_rows(rows), (0, [EMPTY] * len(rows[0]))] if earlier else ():
        digests = enumerate(grid.header_digests(cells))
        roles = {column: Role(earlier[each]) for column, each in digests if earlier.get(each)}
        if roles and ESSENTIAL.intersection(earlier.values()) <= set(roles.values()):
            found[number] = roles
    return found


def page_of(text_rows: Rows, options: Options) -> Page:
    rows, is_stacked = grid.in_one_list(text_rows, options)
    rows, is_transposed = grid.arranged(rows, options)
    if not 0 <= options.header_row <= len(rows):
        raise Refused(_("The file has no row %(row)s.") % {"row": options.header_row})
    known = _remembered_roles(rows, options.earlier_roles)
    found = (
        grid.top_rows(rows)[0].number if is_transposed else grid.find_header(rows, options.columns)
    )
    cells = grid.Grid(rows, options.header_row or next(iter(known), found))
    said = {c.index: role for title, role in options.columns.items() if (c := cells.called(title))}
    remembered = known.get(cells.header_row, {})
    if options.roles:
        roles = dict(enumerate(options.roles)) | said
        mapping = ColumnMapping.of(cells.header_row, roles, cells.width)
    else:
        mapping = proposing.propose(cells, said, remembered, options)
    decided = {*said, *(column for column, role in remembered.items() if role is Role.IGNORED)}
    return Page(cells, mapping, options, decided, is_transposed, is_stacked, bool(remembered))


def _ask(*checks: Iterable[Question]) -> None:
    for question in chain(*checks):
        raise question


@contextmanager
def _naming(page: Page) -> Iterator[None]:
    """Says which of several worksheets a refusal is about."""
    try:
        yield
    except Refused as refusal:
        refusal.args = (worksheets.about(page.name, str(refusal)),)
        raise


def _add_moments(drafts: list[Draft], options: Options) -> str:
    """Gives each its moment, or a problem. Returns the order of day and month."""
    written = list(dict.fromkeys(draft.date for draft in drafts))
    dated = [cell.date for cell in written if cell.date]
    yearless = [cell for cell in written if cell.date and not cell.date.has_year]
    # A slip among whole dates is its row's problem.
    if 2 * len(yearless) > len(dated) and not 1900 <= options.year <= 2200:
        message = _("Dates such as %(date)s have no year. In which year is the first of them?")
        raise Question(message % {"date": quoted(yearless[0])}, asks="year")
    order = options.dates or date_order.order_of(written, timezone.localdate())
    found = dates.moments(dated, order or "dmy", options.year, timezone.get_default_timezone())
    moments = {cell: found.get(cell.date) for cell in written if cell.date}
    for draft in drafts if any(written) else ():
        draft.played_at = moments.get(draft.date)
        if not draft.played_at:
            text = _("%(cell)s is not a date, with its year.") % {"cell": quoted(draft.date)}
            if draft.date == options.played_at != "":
                raise Question(text, asks="played_at")
            text = text if draft.date else _("The date is missing.")
            draft.problems.append(Problem(draft.row, text))
    return order


def _decimal_mark(pages: Collection[Page], drafts: list[Draft], separator: str) -> str:
    """The mark that reads more scores. Where both do, it asks if anything speaks for the comma."""
    scores = {seat.score for draft in drafts for seat in draft.seats}
    point, comma = (sum(s.numbers[mark] is not None for s in scores) for mark in ("point", "comma"))
    if point != comma:
        return "point" if point > comma else "comma"
    unclear = {score for score in scores if score.numbers["point"] != score.numbers["comma"]}
    if not unclear:
        return "point"
    # A 0,50 or a 0.50 in any column shows the sheet's habit.
    others = [cell for page in pages for column in page.grid.columns for cell in column.sample]
    by_point, by_comma = (
        {c for c in others if c.numbers[m] is not None} for m in ("point", "comma")
    )
    has_points = by_point > by_comma or all(page.grid.is_standard for page in pages)

    def may_have_commas(score: Cell) -> bool:
        """Semicolons go with decimal commas, and few write 42.300 for 42.3."""
        if separator == ";" or re.search(r"\.\d\d0", score):
            return True
        return not has_points and ("." in score or by_comma > by_point)

    doubted = set(filter(may_have_commas, unclear))
    for draft in drafts:
        row: list[Cell] = [seat.score for seat in draft.seats if not seat.place]
        one, other = ([score.numbers[mark] or 0 for score in row] for mark in ("point", "comma"))
        if scoring.finishes(one) != scoring.finishes(other):
            doubted = unclear.intersection(row)
            break
    if not doubted:
        return "point"
    if separator == ";" and by_comma > by_point:
        return "comma"
    message = _("In scores such as %(score)s, is the decimal mark a point or a comma?")
    marks = {"point": _("Point: 1,234.5"), "comma": _("Comma: 1.234,5")}
    choices = [option(label, "decimal", mark) for mark, label in marks.items()]
    raise Question(message % {"score": quoted(min(doubted))}, choices)


def _gather(page: Page, sheet: Sheet) -> None:
    """Leaves the page with one checked draft for each table."""
    if page.shape is Shape.ROWS:
        page.drafts = sides.grouped(page, tables.without_adjustments(page, sheet))
    page.byes = sides.add_sides(page)
    if page.ranks_alone:
        sheet.leaves_sides_out = True
        sheet.notes.append(_("Partners are ranked alone, each by their own result."))
    for draft in page.drafts:
        draft.seats = ranking.prepared(page, draft.seats)
    if page.are_opposed:
        page.drafts = grouping.without_mirrors(page)
    if page.drafts:
        _ask(left_out.questions(page), player_names.questions(page), neighbours.questions(page))
    if not (page.drafts and neighbours.are_places(page)):
        return
    for draft in (draft for draft in page.drafts if not draft.seats[0].place):
        if not (page.options.values or ranking.count_up(seat.score for seat in draft.seats)):
            text = _("Most rows hold places, but these do not count 1, 2, 3…")
            draft.problems.append(Problem(draft.row, text))
        played = (seat for seat in draft.seats if seat.score.number != 0)
        draft.seats = [seat._replace(place=seat.score, score=EMPTY) for seat in played]
    page.drafts = [draft for draft in page.drafts if draft.seats]


def _add_tables(page: Page, decimal: str, sheet: Sheet) -> None:
    _ask(overruled.questions(page, overruled.evidence(page, decimal)))
    if labels := dict.fromkeys(map(quoted, page.statistics.values())):
        sheet.notes.append(_("Left out, as no games: %(rows)s.") % {"rows": names.listed(labels)})
    for draft in page.drafts:
        draft.seats = ranking.decided(draft.seats, decimal, page.options)
    for draft in heapq.merge(page.drafts, page.byes, key=lambda draft: draft.row):
        table = tables.table_on(page, draft, decimal)
        if not table.problems and any(own.side for own in table.details):
            sides.share_results(table, page.options)
        table.problems = [
            p._replace(text=worksheets.about(page.name, p.text)) for p in table.problems
        ]
        sheet.tables.append(table)


def _sheet_of(pages: dict[str, Page], options: Options, separator: str) -> Sheet:
    text = "\n".join(",".join(row) for page in pages.values() for row in page.grid.rows)
    sheet = Sheet(hashlib.sha256(text.encode(errors="replace")).hexdigest())
    for name, page in pages.items():
        page.name = name if len(pages) > 1 else ""
        with _naming(page):
            _ask(left_out.side_by_side(page), needed.questions(page))
            page.drafts = list(seats.drafts(page))
            if not page.is_dated:
                date = worksheets.date_of(name, page, is_alone=len(pages) == 1)
                for draft in page.drafts:
                    draft.date = date
            elif options.played_at:
                sheet.notes.append(_("The file has dates of its own, and they are used."))
    if not (drafts := [draft for page in pages.values() for draft in page.drafts]):
        raise Refused(_("The file has a header, and no results below it."))
    sheet.date_order = _add_moments(drafts, options)
    for page in pages.values():
        with _naming(page):
            _gather(page, sheet)
    drafts = [draft for page in pages.values() for draft in page.drafts]
    if len(drafts) == len(pages) == 1 and not drafts[0].date:
        worksheets.ask_when_played(name, page)
    decimal = options.decimal or _decimal_mark(pages.values(), drafts, separator)
    for page in pages.values():
        with _naming(page):
            _add_tables(page, decimal, sheet)
    what = _("scores, the lowest winning") if options.low_wins else _("scores, the highest winning")
    what = _("places") if all(any(seat.place for seat in d.seats) for d in drafts) else what
    sheet.understood = _("%(shape)s, by %(what)s") % {"shape": _(page.shape), "what": what}
    return sheet


@dataclass
class Reading:
    """As far as reading a file got. It ends with either a `sheet` or a `refusal`."""

    options: Options
    book: Book = field(default_factory=Book)
    pages: dict[str, Page] = field(default_factory=dict)  # Those that are read, by their names.
    games: dict[str, int] = field(default_factory=dict)  # A BG Stats export's, with their plays.
    notes: list[str] = field(default_factory=list)
    sheet: Sheet | None = None
    refusal: Refused | None = None

    @property
    def page(self) -> Page | None:
        return next(iter(self.pages.values()), None)

    def require_sheet(self) -> Sheet:
        if not self.sheet:
            raise self.refusal or Refused(_("The file is empty."))
        return self.sheet


class File:
    """It may be read in several ways, and is taken apart only once for each."""

    def __init__(self, content: bytes) -> None:
        self.content = content
        self.is_bg_stats = kinds.of(content) is kinds.Kind.BG_STATS
        self._books: dict[tuple[str, str], Book] = {}
        self._plays: Any = None
        self._last: Reading | None = None

    def book(self, options: Options) -> Book:
        if (how := (options.encoding, options.separator)) not in self._books:
            self._books[how] = spreadsheets.read(self.content, *how)
        return self._books[how]

    @gc_paused()
    def read(self, options: Options) -> Reading:
        """Looking for its season reads it in the same way several times running."""
        if self.is_bg_stats:
            options = replace(options, earlier_roles={}, known_names=())
        if not (self._last and self._last.options == options):
            reading = self._last = Reading(options)
            try:
                reading.sheet = (self._read_plays if self.is_bg_stats else self._read_book)(reading)
                reading.notes += dict.fromkeys(reading.sheet.notes)
            except Refused as refusal:
                reading.refusal = refusal
        return replace(self._last, notes=list(self._last.notes))

    def _read_plays(self, reading: Reading) -> Sheet:
        from league.importing import bgstats  # pydantic is slow to load.

        self._plays = self._plays or bgstats.plays_in(self.content)
        reading.games = bgstats.games(self._plays)
        sheet, plays, drafts = bgstats.drafts_of(self._plays, reading.options)
        sheet.date_order = _add_moments(drafts, reading.options)
        sheet.tables = list(map(bgstats.table_of, plays, drafts))
        return sheet

    def _read_book(self, reading: Reading) -> Sheet:
        options = reading.options
        if options.games:
            raise Refused(_("Games can be chosen only for an export of BG Stats."))
        book = reading.book = self.book(options)
        if book.guessed_encoding:
            note = _("The text is not Unicode. It was read as %(name)s: do the names look right?")
            reading.notes.append(note % {"name": book.guessed_encoding})
        pages = {name: page_of(rows, options) for name, rows in book.worksheets.items()}
        reading.pages = {
            name: pages[name] for name in worksheets.chosen(pages, book.hidden, options)
        }
        if unread := names.listed(quoted(name) for name in pages if name not in reading.pages):
            note = _("Worksheets read: %(read)s. Left out: %(unread)s.")
            read = names.listed(map(quoted, reading.pages), most=4)
            reading.notes.append(note % {"read": read, "unread": unread})
        if any(page.is_stacked for page in reading.pages.values()):
            note = _("Games side by side are read one below the other, and rows are counted so.")
            reading.notes.append(note)
        for title in options.columns:
            if not any(page.is_transposed or page.grid.called(title) for page in pages.values()):
                raise Refused(_("There is no column %(column)s.") % {"column": quoted(title)})
        return _sheet_of(reading.pages, options, book.separator)
