"""Reads a file as its season's last one was read, but for what the organizer says now.

Memory is never taken on trust. Roles follow their headers, an earlier answer is given only to a
question that this file raises, and where it would change a file that raises none, we ask.
"""

import json
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from copy import copy
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from league.errors import Refused
from league.files import text
from league.files.cells import digest
from league.files.dates import ORDERS
from league.history import events
from league.importing.grid import header_digests
from league.importing.mapping import Role
from league.importing.options import Choice, Options, Question, Said, answers, merged
from league.importing.reading import File, Reading, page_of
from league.models import Import, Player, Season, log, writing

LASTING = ("low_wins", "reentries", "encoding", "separator", "transpose", "every_sheet", "games")
# The answers that change tables. The others only let a check pass.
CHANGING = ("order", "ties", "tables", "zero", "plays")
DEEPEST = 2  # How many questions ahead an answer is tried.
WORDS = {
    "columns": gettext_lazy("the columns"),
    "low_wins": gettext_lazy("that the lowest score wins"),
    "reentries": gettext_lazy("to keep a repeated player's best finish"),
    "decimal": gettext_lazy("the decimal mark"),
    "values": gettext_lazy("whether the numbers are places or scores"),
    "encoding": gettext_lazy("the text encoding"),
    "separator": gettext_lazy("the separator"),
    "transpose": gettext_lazy("that each column is a game"),
    "every_sheet": gettext_lazy("to read every worksheet"),
    "sheet": gettext_lazy("the worksheet"),
    "games": gettext_lazy("the choice of games"),
    "year": gettext_lazy("the year"),
    "dates": gettext_lazy("the order of day and month"),
    "answers": gettext_lazy("your answers"),
}


class Memory(NamedTuple):
    """An import's stored `reading`. Whatever may hold somebody's name is a digest."""

    # By each header's digest. An empty role was nobody's decision, so it is proposed again.
    roles: Mapping[str, str] = {}
    other_sheets: Sequence[str] = ()  # The worksheets that were passed over.
    options: Said = {}  # They hold for as long as the columns do.
    meanings: Said = {}  # Options that say what the cells mean. The next file may differ.
    overrules: bool = False  # Whether the last file did, and the organizer kept to them.
    choices: Sequence[str] = ()  # The answers to give, if we are asked again.
    year: int | None = None
    first_date: str = ""  # The year is this date's, and no other's.
    reads_sides: bool = False  # Not if the organizer said so, or an earlier release read it.

    @classmethod
    def of(cls, season: Season) -> "Memory":
        last = Import.latest_of(season)
        kept = last.reading if last else {}
        return cls(**{name: kept[name] for name in cls._fields if name in kept})


def forget(season: Season, *, by: str) -> None:
    """The next file is read as if it were the first."""
    with writing():
        last = Import.latest_of(season)
        if last and (last.reading or last.players):
            last.reading, last.players = {}, {}
            last.save()
            log(by, events.READING_FORGOTTEN(season=season.mention()), season)


def _digests(said: Said) -> set[str]:
    """One for each option, and for each answer among them."""
    pairs = [(name, value) for name, value in said.items() if name != "answers"]
    pairs += [(f"answer {name}", value) for name, value in said.get("answers", {}).items()]
    return {digest(json.dumps(pair)) for pair in pairs}


def _only(names: Collection[str], said: Said) -> dict[str, Any]:
    return {name: value for name, value in said.items() if name in names and value}


def _first_date(reading: Reading) -> str:
    """Without a column of dates, they are in the worksheets' names."""
    dated = reading.page.columns(Role.PLAYED_AT) if reading.page else []
    return digest(next(iter(dated[0].filled if dated else reading.pages), ""))


def _first_difference(one: Reading, other: Reading) -> int:
    """The row from which the two have other tables, or 0."""
    if not (one.sheet and other.sheet) or len(one.sheet.tables) != len(other.sheet.tables):
        return 1
    pairs = zip(one.sheet.tables, other.sheet.tables, strict=True)
    return next((a.row for a, b in pairs if (a.seats, a.problems) != (b.seats, b.problems)), 0)


def _obstacle(read: Callable[[Said], Reading], said: Said, depth: int = DEEPEST) -> str | None:
    """None, if this leads to a table. Otherwise a problem that is in the way, if there is one."""
    reading = read(said)
    if reading.sheet:
        tables = (table for table in reading.sheet.tables if table.names[1:])
        stops = [next((str(p) for p in t.problems if not p.remedy), None) for t in tables]
    elif not isinstance(asked := reading.refusal, Question):
        return ""
    elif asked.asks or (asked.choices and not depth):
        return None
    else:
        stops = []
        for choice in asked.choices:
            stops.append(_obstacle(read, merged(said, choice.said), depth - 1))
            if stops[-1] is None:
                break
    return None if None in stops else next(filter(None, stops), "")


class Reader:
    """One file, for one season. `reading` is how it went."""

    def __init__(
        self,
        file: File,
        said: Said,
        season: Season | None = None,
        forgets: bool = False,
        side_size: int = 0,
    ) -> None:
        """`side_size` is one that the import is about to set."""
        self.file, self.said = file, said
        self.memory = Memory.of(season) if season and not forgets else Memory()
        self.known_names = set(Player.objects.values_list("key", flat=True)) if season else set()
        # The season's own rule is neither said nor remembered, since it may be changed.
        self.ruled = {"low_wins": True} if season and season.lowest_score_wins else {}
        self.side_size = side_size or (season.side_size if season else 1)
        lasting = self._lasting()
        self.fits = lasting is not None  # Whether it has the columns that the season remembers.
        self.reading, self.recalled = self._doubting(lasting or {})
        if isinstance(asked := self.reading.refusal, Question):
            # Each answer is tried, so that none that is offered is a dead end.
            read = partial(self._read, self.recalled)
            stops = [_obstacle(read, merged(said, choice.said)) for choice in asked.choices]
            choices = [c for c, stop in zip(asked.choices, stops, strict=True) if stop is None]
            message = str(asked)
            if (stop := next(filter(None, stops), "")) and not (choices or asked.asks):
                message += " " + _("No answer would give a table yet. %(why)s") % {"why": stop}
            self.reading.refusal = Question(message, choices, asked.asks)
        self.reading.notes[:0] = self._column_notes()

    def _options(self, *steps: Said) -> Options:
        options = Options.of(*steps, self.ruled)
        left_sides_out = self.memory != Memory() and not self.memory.reads_sides
        return replace(
            options,
            earlier_roles=self.memory.roles,
            known_names=self.known_names,
            side_size=self.side_size,
            left_sides_out=left_sides_out and self.side_size == 1,
        )

    def _read(self, recalled: Said, said: Said) -> Reading:
        return self.file.read(self._options(recalled, said))

    def _lasting(self) -> Said | None:
        """The remembered options, if with them the file has the remembered columns."""
        lasting, content = dict(self.memory.options), self.file.content
        if self.file.is_bg_stats:
            return _only(["games"], lasting) if self.memory.choices else None
        if "encoding" in lasting and text.is_unicode(content) and not content.isascii():
            del lasting["encoding"]
        options = self._options(lasting, self.said)
        with suppress(Refused):
            worksheets = self.file.book(options).worksheets if self.memory.roles else {}
            if any(page_of(rows, options).is_remembered for rows in worksheets.values()):
                # A new worksheet may be the next night's, so none is passed over unasked.
                others = [n for n in worksheets if digest(n) not in self.memory.other_sheets]
                return lasting | (
                    {"sheet": others[0]} if len(others) == 1 < len(worksheets) else {}
                )
        return None

    def _answering(self, recalled: Said, said: Said) -> tuple[Reading, Said]:
        """Each question that was answered last time gets the same answer, and a note."""
        reading = self._read(recalled, said)
        if not (isinstance(asked := reading.refusal, Question) and self.fits):
            return reading, recalled
        choices = [c for c in asked.choices if _digests(c.said) <= set(self.memory.choices)]
        if self._new_columns(reading):  # What could be left out before says nothing of these.
            choices = [choice for choice in choices if not choice.flag.endswith("=none")]
        if asked.asks == "year" and self.memory.first_date == _first_date(reading):
            choices = [Choice(str(self.memory.year), {"year": self.memory.year}, "")]
        if not choices or (more := merged(recalled, choices[0].said)) == recalled:
            return reading, recalled
        answered = self._answering(more, said)
        if "worksheets" in choices[0].said.get("answers", {}):
            passed_over = reading.book.worksheets.keys() - answered[0].pages
            if not set(map(digest, passed_over)) <= set(self.memory.other_sheets):
                return reading, recalled  # The answer was not about this worksheet.
        reading, recalled = answered
        message = _("%(question)s As last time: “%(answer)s”.")
        reading.notes.append(message % {"question": asked, "answer": choices[0].label})
        return reading, recalled

    def _doubting(self, lasting: Said) -> tuple[Reading, Said]:
        """Asks, where what was meant last time would change this file's tables."""
        reading, recalled = self._answering(lasting, self.said)
        said = reading.options.answers.get("memory")
        # A sheet with other columns may still be of a game that the lowest score wins.
        doubted = self.memory.meanings if self.fits else _only(["low_wins"], self.memory.options)
        if not doubted or said == "drop":
            return reading, recalled
        as_before = self._answering(merged(lasting, doubted), self.said)
        if not (row := _first_difference(reading, as_before[0])):
            return reading, as_before[1]
        if said == "keep" or (self.memory.overrules and self.fits):
            return as_before
        # Translators: “what” is a list, of such as “the year” and “that the lowest score wins”.
        message = _(
            "Last time you told us %(what)s. By itself, this file reads otherwise, "
            "from row %(row)s on. Does that still hold?"
        )
        message %= {"what": ", ".join(str(WORDS[name]) for name in doubted), "row": row}
        choices = answers("memory", keep=_("Yes, as last time"), drop=_("No, this file differs"))
        refusal = reading.refusal or Question(message, choices)
        return replace(reading, sheet=None, refusal=refusal), recalled

    def _new_columns(self, reading: Reading) -> list[int]:
        known_as = header_digests(reading.page.grid.header) if reading.page else []
        return [column for column, each in enumerate(known_as) if each not in self.memory.roles]

    def _column_notes(self) -> Iterator[str]:
        if not (page := self.reading.page) or not self.memory.roles or self.said.get("roles"):
            return
        if not self.fits:
            yield _("This file has other columns than the season's last one.")
        for column in self._new_columns(self.reading) if self.fits else ():
            header, role = text.quoted(page.grid.columns[column].title), page.mapping.roles[column]
            message = _("The column %(column)s is new. Its role is “%(role)s”.")
            yield message % {"column": header, "role": role.label}

    def remembered(self) -> list[str]:
        """What it took from the season's memory, in words."""
        has_roles = self.fits and self.reading.page and not self.said.get("roles")
        taken = [name for name in self.recalled if name == "answers" or name not in self.said]
        return [str(WORDS[name]) for name in ["columns"] * bool(has_roles) + taken]

    def to_remember(self) -> dict[str, Any]:
        """For the season, once this file is imported."""
        reading, used, roles = self.reading, merged(self.recalled, self.said), {}
        given = {key: value for key, value in used.get("answers", {}).items() if key != "memory"}
        if page := reading.page:
            for column, known_as in enumerate(header_digests(page.grid.header)):
                role, is_named = page.mapping.roles[column], column in page.decided
                is_by_hand = used.get("roles") and page.grid.columns[column].filled
                roles[known_as] = role if role is not Role.IGNORED or is_named or is_by_hand else ""
                # Naming a column answers what would be asked of it.
                if is_named and role is Role.PLACE:
                    given.setdefault("order", "places")
                if is_named and role is Role.RESULTS:
                    given[f"player.{page.grid.header[column].word}"] = "yes"
        meanings = _only(["values", "decimal"], used)
        # Next week's dates may not show their order.
        earlier = (
            order for order in ORDERS if _digests({"dates": order}) <= {*self.memory.choices}
        )
        order = reading.require_sheet().date_order or (next(earlier, "") if self.fits else "")
        has_chosen = used.get("sheet") or "worksheets" in given
        passed_over = reading.book.worksheets.keys() - reading.pages if has_chosen else ()
        memory = Memory(
            roles,
            sorted(map(digest, passed_over)),
            _only(LASTING, used),
            meanings | _only(["answers"], {"answers": _only(CHANGING, given)}),
            choices=sorted(_digests({**meanings, "answers": given, "dates": order})),
            year=reading.options.year or None,
            first_date=_first_date(reading),
            reads_sides=not reading.require_sheet().leaves_sides_out,
        )
        if memory.meanings:
            next_time = copy(self)
            next_time.memory, next_time.fits = memory, True
            unaided = next_time._answering({}, _only([*LASTING, "played_at", "sheet"], used))[0]
            memory = memory._replace(overrules=bool(_first_difference(reading, unaided)))
        return memory._asdict()
