"""Reads a file as its season's last one was read, but for what the organizer says now.

Memory is never taken on trust. Roles follow their headers, an earlier answer is given only to a
question that this file raises, and where it would change a file that raises none, we ask.
"""

import json
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from league.files import text
from league.history import events
from league.importing.cells import digest
from league.importing.dates import ORDERS
from league.importing.grid import header_digests
from league.importing.mapping import Role
from league.importing.options import Options, Question, Said, answer, merged
from league.importing.reading import File, Reading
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


class Reader:
    """One file, for one season. `reading` is how it went."""

    def __init__(
        self, file: File, said: Said, season: Season | None = None, forgets: bool = False
    ) -> None:
        self.file, self.said = file, said
        self.memory = Memory.of(season) if season and not forgets else Memory()
        self.known_names = set(Player.objects.values_list("key", flat=True)) if season else set()
        # The season's own rule is neither said nor remembered, since it may be changed.
        self.ruled = {"low_wins": True} if season and season.lowest_score_wins else {}
        self.fits = False  # Whether it has the columns that the season remembers.
        self.lasting = self._lasting()
        self.recalled: Said = {}
        self.reading = self._doubting()
        if isinstance(question := self.reading.refusal, Question) and question.choices:
            self.reading.refusal = self._without_dead_ends(question, self.recalled, DEEPEST)
        self.reading.notes[:0] = self._new_columns()

    def _read(self, recalled: Said, said: Said | None = None) -> Reading:
        options = Options.of(recalled, self.said if said is None else said, self.ruled)
        return self.file.read(
            replace(options, earlier_roles=self.memory.roles, known_names=self.known_names)
        )

    def _lasting(self) -> Said:
        """The remembered options, if with them the file has the remembered columns."""
        lasting = dict(self.memory.options)
        if self.file.is_bg_stats:
            self.fits = bool(self.memory.choices or lasting)
            return _only(["games"], lasting)
        if not self.memory.roles:
            return {}
        content = self.file.content
        if (
            "encoding" in lasting
            and not content.isascii()
            and text.encoding_of(content).lower().startswith("utf")
        ):
            del lasting["encoding"]
        resaved = {name: value for name, value in lasting.items() if name != "separator"}
        for recalled in [lasting, resaved][: 1 + ("separator" in lasting)]:
            options = replace(Options.of(recalled, self.said), earlier_roles=self.memory.roles)
            pages = self.file.pages(options)
            if any(page.is_remembered for page in pages.values()):
                self.fits = True
                # A new worksheet may be the next night's, so none is passed over unasked.
                others = [name for name in pages if digest(name) not in self.memory.other_sheets]
                is_chosen = len(others) == 1 < len(pages) and not options.every_sheet
                return {**recalled, "sheet": others[0]} if is_chosen else recalled
        return {}

    def _answering(self, recalled: Said, said: Said | None = None) -> tuple[Reading, Said]:
        """Each question that was answered last time gets the same answer, and a note."""
        recalled, notes = merged(self.lasting, recalled), []
        while True:
            reading = self._read(recalled, said)
            asked = reading.refusal
            given: Said = {}
            if isinstance(asked, Question) and self.fits:
                if asked.asks == "year" and self.memory.first_date == _first_date(reading):
                    given = {"year": self.memory.year}
                for choice in asked.choices:
                    # What could be left out of the old columns says nothing of a new one.
                    is_stale = "none" in choice.said.get("answers", {}).values() and self._has_new(
                        reading
                    )
                    if _digests(choice.said) <= set(self.memory.choices) and not (
                        given or is_stale
                    ):
                        given = choice.said
                        message = _("%(question)s As last time: “%(answer)s”.")
                        notes.append(message % {"question": asked, "answer": choice.label})
            if merged(recalled, given) == recalled:
                reading.notes += notes
                return reading, recalled
            recalled = merged(recalled, given)

    def _doubting(self) -> Reading:
        """Asks, where what was meant last time would change this file's tables."""
        reading, self.recalled = self._answering({})
        said = reading.options.answers.get("memory")
        # A sheet with other columns may still be of a game that the lowest score wins.
        doubted = self.memory.meanings if self.fits else _only(["low_wins"], self.memory.options)
        if not doubted or said == "drop":
            return reading
        as_before, recalled = self._answering(doubted)
        row = _first_difference(reading, as_before)
        if said == "keep" or (self.memory.overrules and self.fits) or not row:
            self.recalled, as_before.notes = recalled, as_before.notes if row else reading.notes
            return as_before
        if not reading.sheet:
            return reading
        # Translators: “what” is a list, of such as “the year” and “that the lowest score wins”.
        message = _(
            "Last time you told us %(what)s. By itself, this file reads otherwise, "
            "from row %(row)s on. Does that still hold?"
        )
        choices = [
            answer(_("Yes, read it as last time"), "memory", "keep"),
            answer(_("No, this file is different"), "memory", "drop"),
        ]
        what = ", ".join(str(WORDS[name]) for name in doubted)
        return replace(
            reading, sheet=None, refusal=Question(message % {"what": what, "row": row}, choices)
        )

    def _without_dead_ends(self, question: Question, given: Said, depth: int) -> Question:
        """Each answer is tried, and offered only if it leads on to a table."""

        def leads_on(said: Said, depth: int) -> bool:
            reading = self._read(self.recalled, said)
            if reading.sheet:
                return any(
                    len(table.names) > 1 and all(problem.remedy for problem in table.problems)
                    for table in reading.sheet.tables
                )
            asked = reading.refusal
            if not isinstance(asked, Question) or not (asked.choices or asked.asks):
                return False
            later = (leads_on(merged(said, choice.said), depth - 1) for choice in asked.choices)
            return bool(asked.asks) or depth == 0 or any(later)

        choices = [c for c in question.choices if leads_on(merged(self.said, c.said), depth)]
        return Question(str(question), choices, question.asks)

    def _has_new(self, reading: Reading) -> bool:
        header = reading.page.grid.header if reading.page else []
        return not self.memory.roles.keys() >= set(header_digests(header))

    def _new_columns(self) -> list[str]:
        page = self.reading.page
        if not (page and self.memory.roles) or self.said.get("roles"):
            return []
        if not self.fits:
            return [_("This file has other columns than the season's last one.")]
        message = _("The column %(column)s is new. Its role is “%(role)s”.")
        columns = zip(
            page.grid.header, header_digests(page.grid.header), page.mapping.roles, strict=True
        )
        return [
            message % {"column": text.quoted(header), "role": role.label}
            for header, known_as, role in columns
            if header and known_as not in self.memory.roles
        ]

    def remembered(self) -> list[str]:
        """What it took from the season's memory, in words."""
        has_roles = self.fits and self.reading.page and not self.said.get("roles")
        taken = [name for name in self.recalled if name == "answers" or name not in self.said]
        return [str(WORDS[name]) for name in ["columns"] * bool(has_roles) + taken]

    def to_remember(self) -> dict[str, Any]:
        """For the season, once this file is imported."""
        reading, used = self.reading, merged(self.recalled, self.said)
        answers = {key: value for key, value in reading.options.answers.items() if key != "memory"}
        roles = {}
        if page := reading.page:
            if page.decided.intersection(page.mapping.columns(Role.PLACE)):
                answers.setdefault("order", "places")  # Naming them says that the places decide.
            for column in page.columns(Role.RESULTS):
                if column.index in page.decided:
                    answers[f"player.{column.header.word}"] = "yes"
            undecided = page.columns(Role.IGNORED)
            undecided = [
                c
                for c in undecided
                if c.index not in page.decided and not (used.get("roles") and c.filled)
            ]
            roles = {
                known_as: "" if column in undecided else str(page.mapping.roles[column.index])
                for column, known_as in zip(
                    page.grid.columns, header_digests(page.grid.header), strict=True
                )
            }
        meanings = _only(["values", "decimal"], used)
        # Next week's dates may not show their order.
        orders = [
            o for o in ORDERS if self.fits and _digests({"dates": o}) <= set(self.memory.choices)
        ]
        order = reading.require_sheet().date_order or "".join(orders[:1])
        memory = Memory(
            roles,
            [
                digest(name)
                for name in reading.book.worksheets
                if used.get("sheet") and name not in reading.pages
            ],
            _only(LASTING, used),
            _only(
                ["values", "decimal", "answers"], {**meanings, "answers": _only(CHANGING, answers)}
            ),
            choices=sorted(_digests({**meanings, "answers": answers, "dates": order})),
            year=reading.options.year or None,
            first_date=_first_date(reading),
        )
        if memory.meanings:
            self.memory, self.fits, self.lasting = memory, True, {}
            unaided, _recalled = self._answering({}, _only([*LASTING, "played_at", "sheet"], used))
            memory = memory._replace(overrules=bool(_first_difference(reading, unaided)))
        return memory._asdict()
