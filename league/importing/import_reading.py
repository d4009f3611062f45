"""Reads a file as its season's last one was read, but for what the user says now.

Memory is never taken on trust. Roles follow their headers, an earlier answer is given only to a
question that this file raises, and where it would change a file that raises none, we ask.
"""

import codecs
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import zip_longest
from typing import Any

from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from league.errors import Refused
from league.importing import import_memory
from league.importing.import_memory import Memory, Said, merged
from league.importing.sheets import cells, following, grid, guessing, reading, tables
from league.importing.sheets.layout import Shape
from league.importing.sheets.options import Options
from league.importing.sheets.questions import Question, answer
from league.importing.sheets.sheet import Sheet
from league.models import Season

QUESTION = "memory"
_LASTING = ("low_wins", "reentries", "encoding", "separator", "transpose", "every_sheet", "games")
_MEANINGS = ("values", "decimal", "answers")
# The answers that change tables. The others only let a check pass.
_CHANGING = ("order", "ties", "tables", "zero", "plays")
_WORDS = {
    "low_wins": gettext_lazy("that the lowest score wins"),
    "reentries": gettext_lazy("to keep a repeated player's best finish"),
    "decimal": gettext_lazy("the decimal mark"),
    "values": gettext_lazy("whether the numbers are places or scores"),
    "encoding": gettext_lazy("the text encoding"),
    "separator": gettext_lazy("the separator"),
    "transpose": gettext_lazy("that each column is a game"),
    "every_sheet": gettext_lazy("to read every worksheet"),
    "games": gettext_lazy("the choice of games"),
    "year": gettext_lazy("the year"),
    "dates": gettext_lazy("the order of day and month"),
    "answers": gettext_lazy("your answers"),
}


def _only(names: Collection[str], said: Said) -> dict[str, Any]:
    return {name: value for name, value in said.items() if name in names and value}


@dataclass
class Attempt:
    """As far as reading a file got. It ends with either a `sheet` or a `refusal`."""

    said: Said
    memory: Memory
    recalled: dict[str, Any] = field(default_factory=dict)
    options: Options = field(default_factory=Options)
    book: grid.Book = field(default_factory=grid.Book)
    name: str | None = None
    fits: bool = False  # Whether it has the columns that the season remembers.
    drops_new_columns: bool = False
    notes: list[str] = field(default_factory=list)
    sheet: Sheet | None = None
    refusal: Refused | None = None

    def require_sheet(self) -> Sheet:
        if not self.sheet:
            raise self.refusal or Refused(_("The file is empty."))
        return self.sheet

    def glance(self) -> guessing.Glance | None:
        if self.name is None:
            return None
        return guessing.glance(self.book[self.name], self.options)

    def remembered(self) -> list[str]:
        """What it took from the season's memory, in words."""
        has_roles = self.fits and not (self.said.get("reading") or self.book.plays)
        taken = [name for name in self.recalled if name == "answers" or name not in self.said]
        return [*([_("the columns")] if has_roles else []), *(str(_WORDS[name]) for name in taken)]

    def first_difference(self, other: "Attempt") -> int | None:
        """The row from which the two have other tables."""
        if not (self.sheet and other.sheet):
            return 1
        for pair in zip_longest(self.sheet.tables, other.sheet.tables):
            one, another = (table and (table.lines, table.problems) for table in pair)
            if one != another:
                return min(table.row for table in pair if table)
        return None


class File:
    """It may be tried in several ways, and is taken apart only once for each."""

    def __init__(self, content: bytes) -> None:
        self.content = content
        self._books: dict[tuple[str, str], grid.Book] = {}

    def _book(self, options: Options) -> grid.Book:
        how = options.encoding, options.separator
        if how not in self._books:
            self._books[how] = grid.read(self.content, *how)
        return self._books[how]

    def _is_unicode(self) -> bool:
        with suppress(UnicodeDecodeError):
            return not self.content.decode().isascii()
        return self.content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))

    def fitting(self, memory: Memory, said: Said) -> tuple[dict[str, int], dict[str, Any]]:
        """The header's row in each worksheet with the remembered columns, and by which options."""
        lasting = dict(memory.options)
        if "encoding" in lasting and self._is_unicode():
            del lasting["encoding"]
        resaved = _only(set(lasting) - {"separator"}, lasting)
        for recalled in (lasting, resaved) if memory.roles else ():
            with suppress(Refused):
                options = Options.from_json(merged(recalled, said))
                found = {
                    name: following.header_index(memory.roles, guessing.turned(rows, options))
                    for name, rows in self._book(options).items()
                }
                if fitting := {name: index for name, index in found.items() if index is not None}:
                    return fitting, recalled
        return {}, {}

    def read(self, said: Said, season: Season | None = None, forgets: bool = False) -> Attempt:
        memory = Memory() if forgets else import_memory.of(season)
        # The season's own rule is neither said nor remembered, since it may be changed.
        ruled = {"low_wins": True} if season and season.lowest_score_wins else {}
        return replace(self._checked({**said, **ruled}, memory), said=said)

    def _checked(self, said: Said, memory: Memory) -> Attempt:
        """Asks, where what was meant last time would change this file's tables."""
        settled = said.get("answers", {}).get(QUESTION)
        attempt = self._answering(said, memory, {})
        # A sheet with other columns may still be of a game that the lowest score wins.
        doubted = memory.meanings if attempt.fits else _only({"low_wins"}, memory.options)
        if not doubted or settled == "drop":
            return attempt
        as_before = self._answering(said, memory, doubted)
        if settled == "keep" or (memory.overrules and attempt.fits):
            return as_before
        if not attempt.sheet:
            return attempt
        if not (row := attempt.first_difference(as_before)):
            as_before.notes = attempt.notes
            return as_before
        # Translators: “what” is a list, of such as “the year” and “that the lowest score wins”.
        message = _(
            "Last time you told us %(what)s. By itself, this file reads otherwise, "
            "from row %(row)s on. Does that still hold?"
        )
        what = ", ".join(str(_WORDS[name]) for name in doubted)
        choices = [
            answer(_("Yes, read it as last time"), QUESTION, "keep"),
            answer(_("No, this file is different"), QUESTION, "drop"),
        ]
        question = Question(message % {"what": what, "row": row}, choices, row)
        return replace(attempt, sheet=None, refusal=question)

    def _answering(self, said: Said, memory: Memory, recalled: Said) -> Attempt:
        """Each question that was answered last time gets the same answer, and a note."""
        notes: list[str] = []
        while True:
            attempt = self._attempt(said, memory, recalled)
            asked = attempt.refusal
            choices = asked.choices if isinstance(asked, Question) and attempt.fits else []
            choice = next(filter(memory.would_choose, choices), None)
            given = choice.options.get("answers", {}) if choice else {}
            # What could be left out of the old columns says nothing of a new one.
            is_stale = attempt.drops_new_columns and "none" in given.values()
            if not choice or is_stale or merged(recalled, choice.options) == recalled:
                attempt.notes += notes
                return attempt
            recalled = merged(recalled, choice.options)
            message = _("%(question)s As last time: “%(answer)s”.")
            notes.append(message % {"question": asked, "answer": choice.label})

    def _attempt(self, said: Said, memory: Memory, recalled: Said) -> Attempt:
        attempt = Attempt(said, memory, dict(recalled))
        try:
            name, zone = self._prepare(attempt), timezone.get_default_timezone()
            attempt.sheet = tables.from_worksheet(attempt.book, name, attempt.options, zone)
            attempt.notes += attempt.sheet.notes
        except Refused as refusal:
            attempt.refusal = refusal
        return attempt

    def _prepare(self, attempt: Attempt) -> str:
        """Settles its options, and gives the worksheet's name."""
        memory = attempt.memory
        fitting, lasting = self.fitting(memory, attempt.said)
        attempt.recalled |= lasting
        if memory.roles and not fitting:
            attempt.notes.append(_("This file has other columns than the season's last one."))
        attempt.options = options = Options.from_json(merged(attempt.recalled, attempt.said))
        attempt.book = self._book(options)
        if attempt.book.plays:
            attempt.name, attempt.fits = "", bool(fitting)
            return ""

        likely = [name for name in fitting if cells.digest(name) not in memory.other_sheets]
        # A new worksheet may be the next night's, so none is passed over unasked.
        unknown = [name for name in attempt.book if cells.digest(name) not in memory.other_sheets]
        if len(likely) == len(unknown) == 1 and not (options.sheet or options.every_sheet):
            attempt.options = options = replace(options, sheet=likely[0])
        attempt.name = name = tables.choose_sheet(attempt.book, options)
        rows = guessing.turned(attempt.book[name], options)
        if name in fitting and options.shape in (None, memory.shape):
            _follow(attempt, rows, fitting[name])
        if made := attempt.options.reading:
            made = following.amended(made, rows, attempt.options)
            attempt.options = replace(attempt.options, reading=made)
        return name

    def memory_of(self, attempt: Attempt) -> dict[str, Any]:
        """What the season is to remember, once the attempt's sheet is imported."""
        sheet, options, name = attempt.require_sheet(), attempt.options, attempt.name or ""
        used, rows = options.as_json(), guessing.turned(attempt.book[name], options)
        answers = {key: value for key, value in options.answers.items() if key != QUESTION}
        if "place" in options.columns:  # Naming it says that the places decide.
            answers.setdefault("order", "places")
        # Next week's dates may not show their order.
        chosen = {**_only(_MEANINGS, used), "answers": answers, "dates": sheet.date_order}
        if not sheet.date_order and attempt.fits:
            orders = ({"dates": order} for order in ("dmy", "mdy"))
            known = set(attempt.memory.choices)
            chosen |= next((each for each in orders if import_memory.marks_of(each) <= known), {})
        passed_over = [each for each in attempt.book if each != name]
        memory = Memory(
            following.roles_of(sheet.layout, rows, options),
            str(sheet.layout.shape),
            [cells.digest(each) for each in passed_over if options.sheet],
            _only(_LASTING, merged(attempt.recalled, attempt.said)),
            _only(_MEANINGS, {**used, "answers": _only(_CHANGING, options.answers)}),
            choices=sorted(import_memory.marks_of(chosen)),
            year=options.year,
            first_date=following.first_date(name, rows, reading.of(sheet.layout)),
        )
        if memory.meanings:
            unaided = self._answering(_only({"played_at", "sheet", "low_wins"}, used), memory, {})
            memory = memory._replace(overrules=bool(attempt.first_difference(unaided)))
        return memory._asdict()


def _follow(attempt: Attempt, rows: grid.Rows, index: int) -> None:
    memory, options = attempt.memory, attempt.options
    followed = following.follow(memory.roles, Shape(memory.shape), rows, index, options)
    attempt.fits, attempt.drops_new_columns = True, followed.drops_new_columns
    if not options.reading:
        attempt.notes += followed.notes
        if not followed.is_guessed:
            options = replace(options, reading=followed.reading)
    starts_alike = memory.first_date == following.first_date(attempt.name, rows, followed.reading)
    if memory.year and starts_alike and not options.year:
        attempt.recalled["year"] = memory.year
        options = replace(options, year=memory.year)
    attempt.options = options
