"""Which of a workbook's worksheets hold the results: one, or one for each night."""

import shlex
from collections.abc import Mapping
from contextlib import suppress

from django.utils.translation import gettext as _

from league.errors import Refused
from league.importing.sheets import cells, dates, guessing, headers
from league.importing.sheets.grid import Rows
from league.importing.sheets.layout import Layout, Shape
from league.importing.sheets.options import Options
from league.importing.sheets.questions import Choice, Question, answer, setting
from league.rules import names


def _layout(rows: Rows, options: Options) -> Layout | None:
    try:
        return guessing.layout(guessing.turned(rows, options), options)
    except Refused:
        return None


def _is_a_night(name: str) -> bool:
    return bool(dates.within(name)) or headers.is_game(name)


def _names_no_game(layout: Layout) -> bool:
    """Such a worksheet may be one game, or the standings."""
    return layout.shape is Shape.ROWS and not layout.roles.keys() & {"table", "played_at"}


def _question(sheets: Mapping[str, Rows], found: Mapping[str, Layout]) -> Question:
    choices = [
        Choice(names.tidy(name), {"sheet": name}, f"--sheet {shlex.quote(name)}")
        for name in found or sheets
    ]
    flag = "--sheet NAME"
    if len({layout.shape for layout in found.values()}) == 1 < len(found):
        choices.append(setting(_("Each of these has games of its own"), "every_sheet"))
        flag += ", or --every-sheet if each has games of its own"
    message = _("Which worksheet holds the results? There are %(worksheets)s.")
    listed = names.listed(map(cells.quoted, sheets))
    return Question(message % {"worksheets": listed}, choices, flag=flag)


def chosen(sheets: Mapping[str, Rows], options: Options) -> list[str]:
    if len(sheets) == 1 and (not options.sheet or "" in sheets):
        return list(sheets)
    if options.sheet:
        named = [name for name in sheets if cells.plain(name) == cells.plain(options.sheet)]
        if len(named) != 1:
            raise _question(sheets, {})
        return named
    layouts = {name: _layout(rows, options) for name, rows in sheets.items()}
    found = {name: layout for name, layout in layouts.items() if layout}
    if results := {n: each for n, each in found.items() if not headers.is_standings(n)}:
        found = results
    if options.every_sheet and found:
        return list(found)
    nights = [name for name in sheets if _is_a_night(name)]
    logs = [name for name, layout in found.items() if not _names_no_game(layout)]
    if len(nights) > 1 and found and found.keys() <= set(nights):
        # A night with games that we cannot read is refused, and not passed over.
        return [name for name in nights if name in found or sum(map(any, sheets[name])) > 2]
    if len(found) == 1 or (len(logs) == 1 and not nights):
        return logs or list(found)
    raise _question(sheets, found)


def read_with(name: str, sheets: Mapping[str, Rows], options: Options) -> list[str]:
    with suppress(Question):
        if name in (together := chosen(sheets, options)):
            return together
    return [name]


def notes(sheets: Mapping[str, Rows], read: list[str]) -> list[str]:
    unread = [cells.quoted(name) for name in sheets if name not in read]
    if not (unread and read[1:]):
        return []
    return [_("Worksheets left out: %(worksheets)s.") % {"worksheets": names.listed(unread)}]


def about(worksheet: str, text: str) -> str:
    if not worksheet:
        return text
    message = _("On the worksheet %(worksheet)s: %(text)s")
    return message % {"worksheet": cells.quoted(worksheet), "text": text}


def _title_date(rows: Rows, layout: Layout) -> str:
    found = {dates.within(cell) for row in rows[: layout.header_index] for cell in row} - {""}
    return found.pop() if len(found) == 1 else ""


def date_of(name: str, rows: Rows, layout: Layout, is_alone: bool, options: Options) -> str:
    """A night's date as it is written: in the worksheet's name, or else in its title."""
    title, named, said = _title_date(rows, layout), dates.within(name), options.answers.get("dates")
    if said == "none" or (is_alone and not _is_a_night(name)):
        return ""
    date = title if dates.is_date(title) and not dates.is_date(named) else named or title
    if date and is_alone and not said and not _names_no_game(layout):
        message = _("The worksheet is dated %(date)s. Were all its tables played then?")
        choices = [
            answer(_("Yes, use this date"), "dates", "worksheet"),
            answer(_("Import the tables without dates"), "dates", "none"),
        ]
        raise Question(message % {"date": cells.quoted(date)}, choices)
    return date


def ask_when_played(name: str, rows: Rows, layout: Layout) -> None:
    """For an undated table alone, which nothing would tell from next week's."""
    if _names_no_game(layout) and not _is_a_night(name):
        title = _title_date(rows, layout)
        titled = Choice(title, {"played_at": title}, f"--played-at {shlex.quote(title)}")
        choices = [titled] if title else []
        message = _(
            "No column says which table a row belongs to, or when it was played. "
            "If the file is one game, when was that?"
        )
        raise Question(message, choices, asks="played_at", flag="--played-at WHEN")
