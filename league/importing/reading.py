"""Reads a file, from its bytes to its tables. Nothing here needs a database."""

import hashlib
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from typing import Any

from django.utils import timezone
from django.utils.translation import gettext as _

from league.errors import Refused
from league.files import kinds, spreadsheets
from league.files.spreadsheets import Book
from league.files.text import quoted
from league.importing import dates, proposing, ranking, splitting, tables, worksheets
from league.importing.cells import Cell
from league.importing.checks import (
    date_order,
    left_out,
    needed,
    neighbours,
    overruled,
    player_names,
)
from league.importing.grid import Cells, Grid, arranged, find_header, header_digests, top_rows
from league.importing.mapping import DECIDING, SEATS, ColumnMapping, Role, Shape
from league.importing.options import Options, Question, option
from league.importing.seats import Draft, Page, Problem
from league.importing.tables import FileAdjustment, Sheet
from league.ledger.replay import gc_paused
from league.rules import names, scoring

# A file that has lost one of these is another kind of sheet than the season remembers.
ESSENTIAL = {*SEATS, *DECIDING, Role.TABLE, Role.ROUND, Role.PLAYED_AT} - {Role.UNFINISHED}


def remembered_header(rows: list[Cells], earlier: dict[str, str] | Any) -> int | None:
    """The row with the most of the season's headers, if it has all that are essential."""
    top = {number: header_digests(cells) for number, cells in top_rows(rows)} if earlier else {}
    top[0] = header_digests([Cell()] * max(map(len, rows)))
    kept = {
        number: [earlier[each] for each in digests if earlier.get(each)]
        for number, digests in top.items()
    }
    number = max(kept, key=lambda number: len(kept[number]))
    return number if earlier and ESSENTIAL & set(earlier.values()) <= set(kept[number]) else None


def page_of(text_rows: list[list[str]], options: Options) -> Page:
    rows, is_transposed = arranged(text_rows, options)
    if not 0 <= options.header_row <= len(rows):
        raise Refused(_("The file has no row %(row)s.") % {"row": options.header_row})
    known = remembered_header(rows, options.earlier_roles)
    if known is not None:
        header_row = known
    else:
        header_row = (
            top_rows(rows)[0].number if is_transposed else find_header(rows, options.columns)
        )
    grid = Grid(rows, options.header_row or header_row)
    said = {
        column.index: role
        for title, role in options.columns.items()
        if (column := grid.called(title))
    }
    earlier = [options.earlier_roles.get(each) for each in header_digests(grid.header)]
    remembered = {
        c: Role(role) for c, role in enumerate(earlier) if role and known == grid.header_row
    }
    if options.roles:
        mapping = ColumnMapping.of(
            grid.header_row, dict(enumerate(options.roles)) | said, grid.width
        )
    else:
        mapping = proposing.propose(grid, said, remembered, options)
    decided = {*said, *(column for column, role in remembered.items() if role is Role.IGNORED)}
    page = Page(grid, mapping, options, decided)
    page.is_transposed, page.is_remembered = is_transposed, bool(remembered)
    return page


def _ask(*checks: Iterable[Question]) -> None:
    for questions in checks:
        for question in questions:
            raise question


@contextmanager
def _naming(page: Page) -> Iterator[None]:
    """Says which of several worksheets a refusal is about."""
    try:
        yield
    except Refused as refusal:
        refusal.args = (worksheets.about(page.name, str(refusal)),)
        raise


def date_drafts(drafts: list[Draft], options: Options) -> str:
    """Gives each its moment, or a problem. Returns the order of day and month."""
    written = list(dict.fromkeys(draft.date for draft in drafts))
    dated = [cell.date for cell in written if cell.date]
    yearless = [cell for cell in written if cell.date and not cell.date.has_year]
    # A slip among whole dates is its row's problem.
    if 2 * len(yearless) > len(dated) and not 1900 <= options.year <= 2200:
        message = _("Dates such as %(date)s have no year. In which year is the first of them?")
        raise Question(message % {"date": quoted(yearless[0])}, asks="year")
    order = options.dates or date_order.order_of(written, timezone.localdate())
    moments = dates.moments(dated, order or "dmy", options.year, timezone.get_default_timezone())
    for draft in drafts if any(written) else ():
        draft.played_at = moments.get(draft.date.date) if draft.date.date else None
        if not draft.played_at:
            text = _("%(cell)s is not a date, with its year.") % {"cell": quoted(draft.date)}
            if draft.date and draft.date == options.played_at:
                raise Question(text, asks="played_at")
            draft.problems.append(
                Problem(draft.row, text if draft.date else _("The date is missing."))
            )
    return order


def which_decimal_mark(score: str) -> Question:
    message = _("In scores such as %(score)s, is the decimal mark a point or a comma?")
    marks = {"point": _("Point: 1,234.5"), "comma": _("Comma: 1.234,5")}
    choices = [option(label, "decimal", mark) for mark, label in marks.items()]
    return Question(message % {"score": quoted(score)}, choices)


def _decimal_mark(drafts: list[Draft], scores: set[Cell]) -> str:
    """The mark that reads more scores. Where both do, it matters only if it changes a place."""
    point, comma = (sum(s.numbers[mark] is not None for s in scores) for mark in ("point", "comma"))
    if point != comma:
        return "point" if point > comma else "comma"
    unclear = {score for score in scores if score.numbers["point"] != score.numbers["comma"]}
    for draft in drafts if unclear else ():
        row = [
            seat.score for seat in draft.seats if not seat.place and seat.score.number is not None
        ]
        one, other = ([score.numbers[mark] or 0 for score in row] for mark in ("point", "comma"))
        if scoring.finishes(one) != scoring.finishes(other):
            raise which_decimal_mark(min(unclear.intersection(row)))
    return "point"


def _doubtful_score(scores: set[Cell]) -> str:
    """Nobody writes 42.300 for 42.3, unless other scores show that the point is decimal."""
    dotted = [score for score in scores if "." in score and not score.is_numeric]
    if any(score.numbers["comma"] is None for score in dotted):
        return ""
    return min((score for score in dotted if re.search(r"\.\d\d0", score)), default="")


def _gather(page: Page, sheet: Sheet) -> None:
    """Leaves the page with one checked draft for each table."""
    if page.shape is Shape.ROWS:
        seated = []
        for draft in page.drafts:
            if draft.seats[0].result or not page.cell(draft.seats[0].row, Role.ADJUSTMENT):
                seated.append(draft)
            elif isinstance(entry := tables.adjustment_on(page, draft), FileAdjustment):
                sheet.adjustments.append(entry)
            else:
                sheet.problems.append(entry)
        page.drafts = splitting.join(page, seated)
        page.drafts = splitting.split(page)
    for draft in page.drafts:
        draft.seats = ranking.prepared(page, draft.seats)
    if not page.drafts:
        return
    _ask(left_out.questions(page), player_names.questions(page), neighbours.questions(page))
    if neighbours.are_places(page):
        for draft in (draft for draft in page.drafts if not draft.seats[0].place):
            if not (page.options.values or ranking.count_up(seat.score for seat in draft.seats)):
                text = _("Most rows hold places, but these do not count 1, 2, 3…")
                draft.problems.append(Problem(draft.row, text))
            draft.seats = ranking.as_places(draft.seats)
        page.drafts = [draft for draft in page.drafts if draft.seats]


def _add_tables(page: Page, decimal: str, sheet: Sheet) -> None:
    evidence = overruled.evidence(page, decimal)
    _ask(overruled.questions(page, evidence))
    sheet.notes += overruled.notes(page, evidence)
    if page.statistics:
        message = _("Left out, as no games: %(rows)s.")
        labels = (next(filter(None, row.cells)) for row in page.statistics)
        sheet.notes.append(message % {"rows": names.listed(map(quoted, dict.fromkeys(labels)))})
    for draft in page.drafts:
        draft.seats = ranking.decided(draft.seats, decimal, page.options)
        table = tables.table_on(page, draft, decimal)
        table.problems = [
            p._replace(text=worksheets.about(page.name, p.text)) for p in table.problems
        ]
        sheet.tables.append(table)


def _sheet_of(pages: dict[str, Page], options: Options) -> Sheet:
    text = "\n".join(",".join(row) for page in pages.values() for row in page.grid.rows)
    sheet = Sheet(hashlib.sha256(text.encode(errors="replace")).hexdigest())
    for name, page in pages.items():
        page.name = name if len(pages) > 1 else ""
        with _naming(page):
            _ask(needed.questions(page))
            page.read()
            if not page.mapping.has(Role.PLAYED_AT):
                date = worksheets.date_of(name, page, is_alone=len(pages) == 1)
                page.drafts = (
                    [replace(draft, date=date) for draft in page.drafts] if date else page.drafts
                )
            elif options.played_at:
                sheet.notes.append(_("The file has dates of its own, and they are used."))
    if not (drafts := [draft for page in pages.values() for draft in page.drafts]):
        raise Refused(_("The file has a header, and no results below it."))
    sheet.date_order = date_drafts(drafts, options)
    for page in pages.values():
        with _naming(page):
            _gather(page, sheet)
    drafts = [draft for page in pages.values() for draft in page.drafts]
    if len(drafts) == len(pages) == 1 and not drafts[0].date:
        worksheets.ask_when_played(name, page)
    scores = {seat.score for draft in drafts for seat in draft.seats}
    decimal = options.decimal or _decimal_mark(drafts, scores)
    if decimal == "point" and not options.decimal:
        sheet.doubtful_score = _doubtful_score(scores)
    for page in pages.values():
        with _naming(page):
            _add_tables(page, decimal, sheet)
    by_scores = (
        _("scores, the lowest winning") if options.low_wins else _("scores, the highest winning")
    )
    has_places = all(any(seat.place for seat in draft.seats) for draft in drafts)
    sheet.understood = _("%(shape)s, by %(what)s") % {
        "shape": page.shape.label,
        "what": _("places") if has_places else by_scores,
    }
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

    def book(self, options: Options) -> Book:
        how = options.encoding, options.separator
        if how not in self._books:
            self._books[how] = spreadsheets.read(self.content, *how)
        return self._books[how]

    def pages(self, options: Options) -> dict[str, Page]:
        """It gives none for a file that cannot be read so."""
        with suppress(Refused):
            return {
                name: page_of(rows, options) for name, rows in self.book(options).worksheets.items()
            }
        return {}

    @gc_paused()
    def read(self, options: Options) -> Reading:
        reading = Reading(options)
        try:
            reading.sheet = (
                self._plays_of(reading) if self.is_bg_stats else self._worksheets_of(reading)
            )
            reading.notes += reading.sheet.notes
        except Refused as refusal:
            reading.refusal = refusal
        return reading

    def _plays_of(self, reading: Reading) -> Sheet:
        from league.importing import bgstats  # pydantic is slow to load.

        self._plays = self._plays or bgstats.plays_in(self.content)
        reading.games = bgstats.games(self._plays)
        sheet, drafts = bgstats.drafts_of(self._plays, reading.options)
        sheet.date_order = date_drafts([draft for _play, draft in drafts], reading.options)
        sheet.tables = [bgstats.table_of(play, draft) for play, draft in drafts]
        return sheet

    def _worksheets_of(self, reading: Reading) -> Sheet:
        options = reading.options
        if options.games:
            raise Refused(_("Games can be chosen only for an export of BG Stats."))
        book = reading.book = self.book(options)
        if book.guessed_encoding:
            message = _(
                "The text is not Unicode, and was read as %(name)s. If the names look wrong, choose its text encoding."
            )
            reading.notes.append(message % {"name": book.guessed_encoding})
        pages = {name: page_of(rows, options) for name, rows in book.worksheets.items()}
        reading.pages = {
            name: pages[name] for name in worksheets.chosen(pages, book.hidden, options)
        }
        if unread := [quoted(name) for name in pages if name not in reading.pages]:
            reading.notes.append(
                _("Worksheets left out: %(worksheets)s.") % {"worksheets": names.listed(unread)}
            )
        for title in options.columns:
            if not any(p.is_transposed or p.grid.called(title) for p in reading.pages.values()):
                raise Refused(_("There is no column %(column)s.") % {"column": quoted(title)})
        return _sheet_of(reading.pages, options)
