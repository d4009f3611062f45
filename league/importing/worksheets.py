"""Which of a workbook's worksheets hold the results, and the dates in their names and titles."""

from django.utils.translation import gettext as _

from league.errors import Refused
from league.files.cells import EMPTY, Cell, date_within, fullest_date, parsed
from league.files.text import quoted
from league.importing import words
from league.importing.checks import needed
from league.importing.options import Options, Question, answers, option, transposing
from league.importing.page import Page
from league.rules import names


def _title_date(page: Page) -> Cell:
    titles = (
        row for row in page.grid.above if not any(words.has(c, words.SAVED) for c in row.cells)
    )
    above = (cell for row in titles for cell in row.cells)
    found = {page.grid.corner, *map(date_within, above)} - {EMPTY}
    return found.pop() if len(found) == 1 else EMPTY


def _is_a_night(name: str) -> bool:
    return bool(date_within(name)) or words.is_game(parsed(name))


def _has_results(page: Page) -> bool:
    try:
        return not any(needed.questions(page))
    except Refused:
        return False


def _size(page: Page) -> int:
    """How many results it could hold."""
    return sum(len(column.numbers) for column in page.grid.columns)


def chosen(pages: dict[str, Page], hidden: list[str], options: Options) -> list[str]:
    if "" in pages or (len(pages) == 1 and not options.sheet):
        return list(pages)
    if named := [name for name in pages if names.key(name) == names.key(options.sheet) != ""]:
        return named[:1]
    found = [name for name, page in pages.items() if _has_results(page)]
    found = [name for name in found if not words.has(parsed(name), words.STANDINGS)] or found
    unseen = [n for n in found if n in hidden and (_is_a_night(n) or not pages[n].is_one_list)]
    if unseen and not (options.sheet or "hidden" in options.answers):
        message = _("The worksheet %(name)s is hidden, and holds results. Do they count?")
        choices = answers("hidden", read=_("Yes, read it too"), skip=_("No, leave it out"))
        raise Question(message % {"name": quoted(unseen[0])}, choices)
    seen = [name for name in pages if name not in hidden or options.answers.get("hidden") == "read"]
    found = [name for name in found if name in seen]
    nights = [name for name in seen if _is_a_night(name)]
    logs = [name for name in found if not pages[name].is_one_list]
    # A small list without dates, such as the blinds, may be easier to read than the games.
    if len(found) == 1 and not (options.every_sheet or nights or pages[found[0]].is_dated):
        larger = [name for name in seen if _size(pages[name]) > _size(pages[found[0]])]
        found = logs = [n for n in larger if not words.has(parsed(n), words.STANDINGS)] + found
    dated = [name for name in found if name in nights or _title_date(pages[name])]
    if not options.sheet:
        if dated and "worksheets" in options.answers:
            return dated
        if len(seen) == 1 or (found and options.every_sheet):
            return found or seen
        if len(nights) > 1 and found and set(found) <= set(nights):
            # A night with games that we cannot read is refused, and not passed over.
            return [name for name in nights if name in found or len(pages[name].grid.body) > 1]
        if len(found) == 1 or (len(logs) == 1 and not nights and {*dated} <= {*logs}):
            return logs or found
    choices = [option(name, "sheet", name) for name in map(names.tidy, found or seen)]
    if len(found) > 1 and not options.sheet:
        choices.append(option(_("Each of these has games of its own"), "every_sheet"))
        if 1 < len(dated) < len(found):
            label = _("Each that has a date: %(worksheets)s")
            label %= {"worksheets": names.listed(map(quoted, dated), most=4)}
            choices += answers("worksheets", dated=label)
    message = _("Which worksheet holds the results? There are %(worksheets)s.")
    raise Question(message % {"worksheets": names.listed(map(quoted, seen))}, choices)


def about(worksheet: str, text: str) -> str:
    message = _("On the worksheet %(worksheet)s: %(text)s")
    return message % {"worksheet": quoted(worksheet), "text": text} if worksheet else text


def date_of(name: str, page: Page, is_alone: bool) -> Cell:
    """For a worksheet without a column of dates: the option's, or that in its name or title."""
    said = page.options.answers.get("dates")
    if is_alone and page.options.played_at:
        return parsed(page.options.played_at)
    if said == "none":
        return EMPTY
    date = fullest_date([date_within(name), _title_date(page)])
    if date and is_alone and not said and not (page.is_one_list and _is_a_night(name)):
        message = _("The worksheet is dated %(date)s. Were all its tables played then?")
        choices = answers("dates", worksheet=_("Yes"), none=_("Import the tables without dates"))
        raise Question(message % {"date": quoted(date)}, choices)
    return date


def ask_when_played(name: str, page: Page) -> None:
    """For an undated table alone, which nothing would tell from next week's."""
    if page.is_one_list and not _is_a_night(name):
        choices = [transposing()] if sum(map(words.is_game_label, page.grid.header)) > 1 else []
        message = _(
            "No column says which table a row belongs to, or when it was played. "
            "If the file is one game, when was that?"
        )
        raise Question(message, choices, asks="played_at")
