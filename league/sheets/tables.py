"""Puts a sheet's seats together as tables, and names whatever is wrong with each."""

import hashlib
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime, tzinfo
from decimal import Decimal
from typing import NamedTuple

from league import names, scoring
from league.errors import Refused
from league.sheets import cells, dates, extras, grid, guessing, numbers, plays, shapes
from league.sheets.cells import quoted
from league.sheets.extras import NO_EXTRAS, Extras
from league.sheets.layout import Layout, Shape
from league.sheets.options import Options as Options
from league.sheets.shapes import Seat
from league.translation import gettext as _

MAX_ADJUSTMENT = 10**7
UNFINISHED = Decimal("Infinity")  # Sorts after any place or score.


class Problem(NamedTuple):
    row: int
    text: str
    # Set where an option mends it: "reentries", "as_new", or "seats" with their count.
    kind: str = ""
    seats: int = 0

    def __str__(self) -> str:
        return _("Row %(row)s: %(problem)s") % {"row": self.row, "problem": self.text}


@dataclass(slots=True)
class SheetTable:
    row: int
    label: str
    played_at: datetime | None
    names: list[str]
    places: list[int]
    problems: list[Problem]
    # What tells it from another game with the same places: its scores and, undated, its number.
    detail: str = ""
    extras: Extras = NO_EXTRAS
    unfinished: int = 0  # How many did not finish. They share the last place.

    @property
    def orders(self) -> list[int]:
        """Its places as the rules take them."""
        if not self.unfinished:
            return self.places
        finishers = len(self.places) - self.unfinished
        return [place if place <= finishers else scoring.DNF for place in self.places]

    @property
    def details(self) -> Sequence[scoring.Details]:
        return self.extras.details or [scoring.NO_DETAILS] * len(self.names)

    @property
    def has_scores(self) -> bool:
        return any(own.score is not None for own in self.extras.details)

    @property
    def lines(self) -> list[tuple[int | None, str, str]]:
        """For a preview: each place, name and score, winner first. Who did not finish has none."""
        seats = zip(self.orders, self.names, self.details, strict=True)
        return [
            (None if order == scoring.DNF else order, name, scoring.plainly(own.score))
            for order, name, own in sorted(seats, key=lambda seat: seat[0])
        ]

    @property
    def seats(self) -> list[tuple[int, str]]:
        return sorted(zip(self.places, self.names, strict=True), key=lambda seat: seat[0])


class SheetAdjustment(NamedTuple):
    row: int
    played_at: datetime
    name: str
    hundredths: int
    reason: str


@dataclass
class Sheet:
    layout: Layout
    # Of its cells, to know the same file when it comes with other options.
    digest: str
    # Its name, where the workbook has others.
    worksheet: str
    tables: list[SheetTable] = field(default_factory=list)
    adjustments: list[SheetAdjustment] = field(default_factory=list)
    # Of rows that belong to no table.
    problems: list[Problem] = field(default_factory=list)
    date_order: str = ""
    decided_by: str = "places"
    # A score such as 42.300, whose point may group thousands. It is quoted.
    doubtful_score: str = ""
    # What was noticed, and needs no answer.
    notes: list[str] = field(default_factory=list)

    def explain(self) -> list[tuple[str, str]]:
        if not self.worksheet:
            return self.layout.explain()
        return [(_("worksheet"), names.tidy(self.worksheet)), *self.layout.explain()]


@cells.remembered
def _name_and_key(cell: str) -> tuple[str, str]:
    name = names.checked(cells.unguard(cell))
    return name, names.key(name)


def _name(cell: str) -> tuple[str, str, str]:
    """A cell's name and key, or its fault. That is in one reader's language, so it is not kept."""
    try:
        name, key = _name_and_key(cell)
    except Refused as refusal:
        return "", "", str(refusal)
    return name, key, ""


def _ranking(seat: Seat, by_place: bool, decimal: str, low_wins: bool) -> Decimal | str:
    """A value that sorts the winner first, or what is wrong."""
    cell = seat.place if by_place else seat.score
    if cells.is_unfinished(seat.place or seat.score):
        return UNFINISHED
    value = cells.place(cell) if by_place else cells.number(cell, decimal)
    if value is not None:
        return value if by_place or low_wins else -value
    if cell:
        message = _("%(cell)s is not a place.") if by_place else _("%(cell)s is not a score.")
    elif by_place:
        message = _("The place of %(name)s is missing.")
    else:
        message = _("The score of %(name)s is missing.")
    return message % {"cell": quoted(cell), "name": quoted(seat.name)}


def _table(
    seats: list[Seat], played_at: datetime | None, by_place: bool, decimal: str, options: Options
) -> SheetTable:
    # By each player's key.
    best: dict[str, Decimal] = {}
    spelled: dict[str, str] = {}
    entries: dict[str, list[Seat]] = defaultdict(list)
    problems = []
    for seat in seats:
        name, key, fault = _name(seat.name)
        value = _ranking(seat, by_place, decimal, options.low_wins)
        if fault:
            problems.append(Problem(seat.row, fault))
        if isinstance(value, str):
            problems.append(Problem(seat.row, value))
        elif key in best and not options.reentries:
            text = _("%(name)s is at this table twice.") % {"name": name}
            problems.append(Problem(seat.row, text, "reentries"))
        elif key and (key not in best or value < best[key]):
            best[key] = value
            spelled[key] = name
            entries[key].insert(0, seat)
        elif key:
            entries[key].append(seat)
    problems += dict.fromkeys(Problem(seat.row, seat.fault) for seat in seats if seat.fault)
    values = list(best.values())
    if by_place and len(values) >= 8 and values == [*range(1, len(values) // 2 + 1)] * 2:
        text = _("The places start again, as at a second table. Give each table a number.")
        problems.append(Problem(seats[0].row, text))
    places = scoring.finishes(values)
    seated = list(spelled.values())
    detail = "" if by_place else repr(sorted(map(float, values)))
    label = seats[0].label[:40]
    if not played_at:
        detail += label  # As written, because the keys of earlier imports were made so.
    table = SheetTable(seats[0].row, names.tidy(label), played_at, seated, places, problems, detail)
    table.extras = extras.of_table(entries.values(), decimal)
    table.unfinished = values.count(UNFINISHED)
    return table


def _adjustment(sheet: Sheet, seat: Seat, played_at: datetime | None) -> None:
    name, _key, fault = _name(seat.name)
    points = cells.number(seat.adjustment)
    points = cells.number(seat.adjustment, "comma") if points is None else points
    if points is None or abs(points) >= MAX_ADJUSTMENT:
        text = _("%(cell)s is not a number of points.") % {"cell": quoted(seat.adjustment)}
        sheet.problems.append(Problem(seat.row, text))
    elif fault or not played_at:
        sheet.problems.append(Problem(seat.row, fault or _("An adjustment needs a date.")))
    else:
        reason = names.tidy(cells.unguard(seat.reason))[:200]
        hundredths = scoring.as_hundredths(points)
        sheet.adjustments.append(SheetAdjustment(seat.row, played_at, name, hundredths, reason))


Key = tuple[tuple[str, ...], datetime | None]


def _group(
    sheet: Sheet, seats: list[Seat], moments: Mapping[str, datetime | None]
) -> tuple[dict[Key, list[Seat]], set[Key]]:
    """Each table's seats, and the tables that may have lost a seat to an unreadable row."""
    in_rows = sheet.layout.shape is Shape.ROWS
    needs_label = in_rows and any(seat.label for seat in seats)
    needs_date = any(moments)
    groups: dict[Key, list[Seat]] = defaultdict(list)
    strays = []
    for index, seat in enumerate(seats):
        moment = moments[seat.date]
        if seat.adjustment and not (seat.place or seat.score):
            _adjustment(sheet, seat, moment)
        elif needs_date and not moment:
            if seat.date:
                text = _("%(cell)s is not a date, with its year.") % {"cell": quoted(seat.date)}
            else:
                text = _("The date is missing.")
            sheet.problems.append(Problem(seat.row, text))
            strays.append(index)
        elif needs_label and not seat.label:
            sheet.problems.append(Problem(seat.row, _("The table number is missing.")))
            strays.append(index)
        else:
            groups[seat.group, moment].append(seat)

    doubtful: set[Key] = set()
    by_group = defaultdict(list)
    for group, moment in groups:
        by_group[group].append((group, moment))
    for index in strays:
        stray = seats[index]
        beside = {(s.group, moments[s.date]) for s in seats[max(index - 1, 0) : index + 2]}
        if stray.label or not needs_label:
            same_number = by_group[stray.group]
            if len(same_number) == 1:
                doubtful.update(same_number)
            else:
                doubtful.update((group, at) for group, at in beside if group == stray.group)
        else:
            doubtful.update((group, at) for group, at in beside if at == moments[stray.date])
    return groups, doubtful


def _read_as_places(groups: dict[Key, list[Seat]], options: Options) -> set[Key]:
    """Turns the scores into places, if that is what they are. Gives the tables that do not fit."""
    if options.values == "scores" or (options.low_wins and not options.values):
        return set()
    odd = {key for key, seats in groups.items() if not (options.values or numbers.counts_up(seats))}
    # One slip in a sheet of places must not turn all of it upside down, as scores.
    if 2 * len(odd) < len(groups):
        for key, seats in list(groups.items()):
            played = [seat for seat in seats if cells.number(seat.score) != 0]
            groups[key] = [seat._replace(place=seat.score, score="") for seat in played]
            if not groups[key]:
                del groups[key]
        return odd
    rows = [{cells.place(seat.score) or 0 for seat in seats} for seats in groups.values()]
    some_count_up = 3 * len(odd) <= 2 * len(rows)
    if rows and (some_count_up or all({1, 2} <= row for row in rows)):
        message = _("The rows read partly like places. Are these numbers places, or scores?")
        raise Refused(message, "--values places or --values scores")
    return set()


def choose_sheet(sheets: Mapping[str, grid.Rows], options: Options) -> str:
    if len(sheets) == 1 and (not options.sheet or "" in sheets):
        return next(iter(sheets))
    if options.sheet:
        found = [name for name in sheets if cells.plain(name) == cells.plain(options.sheet)]
    else:
        found = [name for name, rows in sheets.items() if _has_results(rows, options)]
    if len(found) != 1:
        message = _("Which worksheet holds the results? There are %(worksheets)s.")
        raise Refused(message % {"worksheets": names.listed(map(quoted, sheets))}, "--sheet NAME")
    return found[0]


def _has_results(rows: grid.Rows, options: Options) -> bool:
    try:
        guessing.layout(guessing.turned(rows, options), options)
    except Refused:
        return False
    return True


def _from_plays(book: grid.Book, options: Options, zone: tzinfo) -> Sheet:
    """BG Stats says what each of its fields is, so nothing is guessed or set by hand."""
    chosen = plays.chosen(book.plays, options)
    digest = hashlib.sha256(repr(chosen.tables).encode()).hexdigest()
    decided_by = _("each play's winner, ranks and scores")
    sheet = Sheet(plays.layout(), digest, "", decided_by=decided_by, notes=chosen.notes)
    sheet.date_order = options.dates or dates.order_of([seats[0].date for seats in chosen.tables])
    for seats in chosen.tables:
        first = seats[0]
        played_at = dates.moment(first.date, sheet.date_order, zone)
        table = _table(seats, played_at, True, "point", Options())
        table.detail = names.key(table.extras.game)
        if not played_at:
            text = _("%(cell)s is not a date, with its year.") % {"cell": quoted(first.date)}
            table.problems.append(Problem(first.row, text))
        sheet.tables.append(table)
    return sheet


def from_worksheet(
    sheets: Mapping[str, grid.Rows], name: str, options: Options, zone: tzinfo
) -> Sheet:
    if isinstance(sheets, grid.Book) and sheets.plays:
        return _from_plays(sheets, options, zone)
    rows = guessing.turned(sheets[name], options)
    layout = guessing.layout(rows, options)
    if unknown := set(map(cells.plain, options.ignored)) - set(map(cells.plain, layout.header)):
        message = _("There is no column %(column)s to leave out.")
        raise Refused(message % {"column": quoted(min(unknown))})
    digest = hashlib.sha256("\n".join(map(",".join, rows)).encode()).hexdigest()
    sheet = Sheet(layout, digest, name if len(sheets) > 1 else "", decided_by=_("places"))
    if isinstance(sheets, grid.Book):
        sheet.notes += sheets.notes
    seats = list(shapes.seats(rows, sheet.layout))
    if not seats:
        raise Refused(_("The file has a header, and no results below it."))
    written = list(dict.fromkeys(seat.date for seat in seats))
    sheet.date_order = options.dates or dates.order_of(written)
    moments = {text: dates.moment(text, sheet.date_order, zone) for text in written}
    groups, doubtful = _group(sheet, seats, moments)

    odd = _read_as_places(groups, options) if layout.is_unlabelled else set()
    decimal = options.decimal or numbers.decimal_mark(list(groups.values()))
    if decimal == "point" and not options.decimal:
        sheet.doubtful_score = numbers.doubtful_score(list(groups.values()))
    by_scores = (
        _("scores, the lowest winning") if options.low_wins else _("scores, the highest winning")
    )
    for key, seated in groups.items():
        _group_name, played_at = key
        finished = [seat for seat in seated if not cells.is_unfinished(seat.place)]
        by_place = (
            any(seat.place for seat in finished)
            or not finished
            or ("place" in sheet.layout.roles and not any(seat.score for seat in finished))
        )
        if not by_place:
            sheet.decided_by = by_scores
        table = _table(seated, played_at, by_place, decimal, options)
        if key in doubtful:
            table.problems.append(
                Problem(table.row, _("A row that may belong to this table cannot be read."))
            )
        if key in odd and not table.problems:
            table.problems.append(
                Problem(table.row, _("Most rows hold places, but these do not count 1, 2, 3…"))
            )
        sheet.tables.append(table)
    sheet.problems = list(dict.fromkeys(sheet.problems))
    return sheet


def read(content: bytes, options: Options, zone: tzinfo) -> Sheet:
    sheets = grid.read(content, options.encoding, options.separator)
    return from_worksheet(sheets, choose_sheet(sheets, options), options, zone)
