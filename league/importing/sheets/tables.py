"""Reads a file: finds its layout, checks that against it, and puts its seats into tables."""

import hashlib
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import datetime, tzinfo
from typing import NamedTuple

from django.utils.translation import gettext as _

from league.errors import Refused
from league.importing.sheets import (
    cells,
    column_checks,
    dates,
    grid,
    guessing,
    numbers,
    order,
    plays,
    seating,
    shapes,
    splitting,
    table_checks,
    worksheets,
)
from league.importing.sheets.cells import quoted
from league.importing.sheets.layout import Shape
from league.importing.sheets.options import Options
from league.importing.sheets.questions import Question, setting
from league.importing.sheets.sample import Sample
from league.importing.sheets.shapes import Seat
from league.importing.sheets.sheet import Problem, Sheet
from league.rules import names

Key = tuple[tuple[str, ...], datetime | None]


class _Page(NamedTuple):
    """A worksheet, once its columns are understood."""

    name: str  # Empty, where it is the only one that is read.
    sample: Sample
    seats: list[Seat]


def _group(
    sheet: Sheet, page: _Page, moments: Mapping[str, datetime | None]
) -> tuple[dict[Key, list[Seat]], set[Key]]:
    """Each table's seats, and the tables that may have lost a seat to an unreadable row."""
    seats, in_rows = page.seats, page.sample.layout.shape is Shape.ROWS
    needs_label = in_rows and any(seat.label for seat in seats)
    needs_date = any(moments)
    groups: dict[Key, list[Seat]] = defaultdict(list)
    strays = []
    for index, seat in enumerate(seats):
        moment = moments[seat.date]
        if seat.adjustment and not (seat.place or seat.score):
            seating.add_adjustment(sheet, seat, moment)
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
    # Wins and losses are places already.
    unread = {key: seats for key, seats in groups.items() if not any(s.place for s in seats)}
    odd = {key for key, seats in unread.items() if not (options.values or numbers.counts_up(seats))}
    # One slip in a sheet of places must not turn all of it upside down, as scores.
    if 2 * len(odd) < len(groups):
        for key, seats in unread.items():
            played = [seat for seat in seats if cells.number(seat.score) != 0]
            groups[key] = [seat._replace(place=seat.score, score="") for seat in played]
            if not groups[key]:
                del groups[key]
        return odd
    rows = [{cells.place(seat.score) or 0 for seat in seats} for seats in groups.values()]
    some_count_up = 3 * len(odd) <= 2 * len(rows)
    if rows and (some_count_up or all({1, 2} <= row for row in rows)):
        message = _("The rows read partly like places. Are these numbers places, or scores?")
        kinds = {"places": _("Places"), "scores": _("Scores")}
        raise Question(message, [setting(label, "values", kind) for kind, label in kinds.items()])
    return set()


def choose_sheet(sheets: Mapping[str, grid.Rows], options: Options) -> str:
    """The first, where each night has a worksheet."""
    return worksheets.chosen(sheets, options)[0]


def _from_plays(book: grid.Book, options: Options, zone: tzinfo) -> Sheet:
    """BG Stats says what each of its fields is, so nothing is guessed or set by hand."""
    chosen = plays.chosen(book.plays, options)
    # A fault is in the reader's language, and the file is the same in any.
    facts = [[seat._replace(fault="") for seat in seats] for seats in chosen.tables]
    digest = hashlib.sha256(repr(facts).encode()).hexdigest()
    decided_by = _("each play's winner, ranks and scores")
    sheet = Sheet(plays.layout(), digest, "", decided_by=decided_by, notes=chosen.notes)
    sheet.date_order = options.dates or dates.order_of([seats[0].date for seats in chosen.tables])
    for seats in chosen.tables:
        first = seats[0]
        played_at = dates.moment(first.date, sheet.date_order, zone)
        table = seating.table_of(seats, played_at, True, "point", Options())
        table.detail = names.key(table.extras.game)
        if not played_at:
            text = _("%(cell)s is not a date, with its year.") % {"cell": quoted(first.date)}
            table.problems.append(Problem(first.row, text))
        sheet.tables.append(table)
    return sheet


@contextmanager
def _naming(worksheet: str) -> Iterator[None]:
    """Says which of several worksheets a refusal is about."""
    try:
        yield
    except Refused as refusal:
        refusal.args = (worksheets.about(worksheet, str(refusal)),)
        raise


def _page(rows: grid.Rows, name: str, is_alone: bool, options: Options) -> _Page:
    rows = guessing.turned(rows, options)
    layout = guessing.layout(rows, options)
    unknown = set(map(cells.plain, options.ignored)) - set(map(cells.plain, layout.header))
    if unknown and is_alone and not options.reading:
        message = _("There is no column %(column)s to leave out.")
        raise Refused(message % {"column": quoted(min(unknown))})
    column_checks.check(rows, layout, options)
    seats = list(shapes.seats(rows, layout))
    if "played_at" not in layout.roles:
        date = options.played_at if is_alone else ""
        if date := date or worksheets.date_of(name, rows, layout, is_alone, options):
            seats = [seat._replace(date=date) for seat in seats]
    if not is_alone:
        seats = [seat._replace(worksheet=name, group=(*seat.group, name)) for seat in seats]
    return _Page("" if is_alone else name, Sample(rows, layout, options.ignored), seats)


def _seated(
    sheet: Sheet, page: _Page, moments: Mapping[str, datetime | None], options: Options
) -> tuple[dict[Key, list[Seat]], set[Key]]:
    """As `_group`, with the tables told apart and checked."""
    layout = page.sample.layout
    groups, doubtful = _group(sheet, page, moments)
    if layout.shape is Shape.ROWS and splitting.is_needed(page.sample):
        parts = splitting.split(page.sample, list(groups.values()), options)
        parted: dict[Key, list[Seat]] = {}
        for (group, moment), tables in zip(groups, parts, strict=True):
            keys = [((*group, str(number)), moment) for number in range(len(tables))]
            parted |= dict(zip(keys, tables, strict=True))
            if (group, moment) in doubtful:
                doubtful.update(keys)
        groups = parted
    table_checks.check(page.sample, list(groups.values()), options)
    for key, seats in groups.items():
        seats = shapes.with_winners(seats, layout) if "winner" in layout.roles else seats
        groups[key] = order.prepared(seats, options)
    return {key: seats for key, seats in groups.items() if seats}, doubtful


def _add_tables(
    sheet: Sheet, groups: dict[Key, list[Seat]], doubtful: set[Key], options: Options
) -> None:
    layout = sheet.layout
    odd = _read_as_places(groups, options) if layout.is_unlabelled else set()
    decimal = options.decimal or numbers.decimal_mark(list(groups.values()))
    if decimal == "point" and not options.decimal:
        sheet.doubtful_score = numbers.doubtful_score(list(groups.values()))
    in_columns = layout.shape is Shape.PLACES
    sheet.notes += order.reconcile(list(groups.values()), decimal, options, in_columns)
    by_scores = (
        _("scores, the lowest winning") if options.low_wins else _("scores, the highest winning")
    )
    for key, seated in groups.items():
        _group_name, played_at = key
        finished = [seat for seat in seated if not cells.is_unfinished(seat.place)]
        by_place = (
            any(seat.place for seat in finished)
            or not finished
            or ("place" in layout.roles and not any(seat.score for seat in finished))
        )
        if not by_place:
            sheet.decided_by = by_scores
        table = seating.table_of(seated, played_at, by_place, decimal, options)
        if key in doubtful:
            table.problems.append(
                Problem(table.row, _("A row that may belong to this table cannot be read."))
            )
        if key in odd and not table.problems:
            table.problems.append(
                Problem(table.row, _("Most rows hold places, but these do not count 1, 2, 3…"))
            )
        table.problems = _located(table.problems, seated[0].worksheet)
        sheet.tables.append(table)


def _located(problems: list[Problem], worksheet: str) -> list[Problem]:
    return [each._replace(text=worksheets.about(worksheet, each.text)) for each in problems]


def from_worksheet(
    sheets: Mapping[str, grid.Rows], name: str, options: Options, zone: tzinfo
) -> Sheet:
    """Where `name` is one night's worksheet, the other nights' are read with it."""
    if isinstance(sheets, grid.Book) and sheets.plays:
        return _from_plays(sheets, options, zone)
    chosen, pages = worksheets.read_with(name, sheets, options), []
    for each in chosen:
        with _naming(each if chosen[1:] else ""):
            pages.append(_page(sheets[each], each, not chosen[1:], options))
    text = "\n".join(",".join(row) for page in pages for row in page.sample.rows)
    digest, layout = hashlib.sha256(text.encode()).hexdigest(), pages[0].sample.layout
    shown = names.listed(chosen, most=4) if len(sheets) > 1 else ""
    sheet = Sheet(layout, digest, shown, decided_by=_("places"))
    if isinstance(sheets, grid.Book):
        sheet.notes += sheets.notes
    sheet.notes += worksheets.notes(sheets, chosen)
    written = list(dict.fromkeys(seat.date for page in pages for seat in page.seats))
    if not written:
        raise Refused(_("The file has a header, and no results below it."))
    sheet.date_order, moments = dates.read(written, options.dates, options.year, zone)
    if options.played_at and options.played_at not in moments:
        sheet.notes.append(_("The file has dates of its own, and they are used."))
    elif options.played_at and not moments[options.played_at]:
        message = _("%(cell)s is not a date, with its year.") % {"cell": quoted(options.played_at)}
        raise Question(message, asks="played_at", flag="--played-at WHEN")

    groups: dict[Key, list[Seat]] = {}
    doubtful: set[Key] = set()
    for page in pages:
        earlier = len(sheet.problems)
        with _naming(page.name):
            seated, held_back = _seated(sheet, page, moments, options)
        groups |= seated
        doubtful |= held_back
        sheet.problems[earlier:] = _located(sheet.problems[earlier:], page.name)
    if len(groups) == len(pages) == 1 and written == [""]:
        worksheets.ask_when_played(name, pages[0].sample.rows, layout)
    _add_tables(sheet, groups, doubtful, options)
    sheet.problems = list(dict.fromkeys(sheet.problems))
    return sheet


def read(content: bytes, options: Options, zone: tzinfo) -> Sheet:
    sheets = grid.read(content, options.encoding, options.separator)
    return from_worksheet(sheets, choose_sheet(sheets, options), options, zone)
