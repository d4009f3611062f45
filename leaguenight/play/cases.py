"""Players' reports, gathered by what they are about. Those on one target are a case."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from typing import NamedTuple

from django.db.models import Q
from django.utils.translation import gettext_noop

from brackets.tonight import BracketRow, bracket_rows
from league.errors import Refused
from league.history import phrases
from league.models import Entry, Season, Table
from league.models.reporting import Reporting
from league.models.rows import Person, Words, field_row, table_rows
from league.models.versions import digest
from leaguenight.play.models import RESEATED, PlayerReport
from leaguenight.play.targets import AtTable, GoingOut, InMatch, ReportTarget, Says


class ReportRow(NamedTuple):
    """A `PlayerReport`."""

    player: Person
    pk: int
    phone: int | None
    lineup: list[int]
    says: Says
    table: int | None
    bracket: int | None
    number: int
    entry: int | None


def _report_rows(which: Q) -> list[ReportRow]:
    found = PlayerReport.objects.filter(which)
    rows = found.values_list("player", "player__name", *ReportRow._fields[1:])
    return [ReportRow(Person(player, name), *values) for player, name, *values in rows]


def is_result(target: ReportTarget, code: str) -> bool:
    """Whether the side that had this code said what is now the result."""
    return bool(target.result) and code == digest((target.key, target.lineup, target.result))


class Side(NamedTuple):
    """Reports that agree. The first is the report, and the others confirm it."""

    target: ReportTarget
    reports: list[ReportRow]

    @property
    def says(self) -> Says:
        return self.reports[0].says

    @property
    def code(self) -> str:
        return digest((self.target.key, self.reports[0].lineup, self.says))

    @property
    def players(self) -> list[Person]:
        return [report.player for report in self.reports]

    @property
    def lines(self) -> list[str]:
        return [phrases.read(line) for line in self.target.lines(self.says)]

    @property
    def doubts(self) -> list[str]:
        return self.target.doubts(self.says)


@dataclass
class Case:
    target: ReportTarget
    reports: list[ReportRow]

    def __post_init__(self) -> None:
        """Reports from before the target changed are left out."""
        self.reports = [report for report in self.reports if self.target.has(report.lineup)]

    @classmethod
    def of(cls, target: ReportTarget) -> "Case":
        return cls(target, _report_rows(Q(**target.columns)))

    @cached_property
    def sides(self) -> list[Side]:
        agreeing = defaultdict(list)
        for report in self.reports:
            if report.says:
                agreeing[repr(report.says)].append(report)
        return [Side(self.target, reports) for reports in agreeing.values()]

    @property
    def disputers(self) -> list[Person]:
        return [report.player for report in self.reports if not report.says]

    @property
    def players(self) -> list[Person]:
        return [report.player for report in self.reports]

    @property
    def audience(self) -> set[int]:
        """The players who are shown it: those who have spoken, and those who may."""
        others = self.target.players if self.target.reporting != Reporting.OFF else []
        return {*others, *(player.pk for player in self.players)}

    @property
    def is_disputed(self) -> bool:
        return len(self.sides) > 1 or bool(self.disputers)

    @property
    def needs_organizer(self) -> bool:
        """One that is enough and still waits is one that the season's rules have refused."""
        return self.is_disputed or self.is_enough or self.target.reporting != Reporting.CONFIRMED

    @property
    def is_enough(self) -> bool:
        """Whether the players' word makes it the result."""
        if self.is_disputed or not self.sides:
            return False
        # One phone that takes two names in turn is still one witness.
        phones = {report.phone for report in self.reports}
        speakers = {player.pk for player in self.players}
        is_witnessed = len(phones) > 1 and not any(speakers <= side for side in self._partners)
        is_confirmed = self.target.reporting == Reporting.CONFIRMED and is_witnessed
        return is_confirmed or self.target.reporting == Reporting.TRUSTED

    @property
    def _partners(self) -> set[frozenset[int]]:
        return self.target.partners(self.sides[0].says) if self.sides else set()

    @property
    def needs_opponent(self) -> bool:
        """Whether there are partners, whose word does not confirm each other's."""
        return bool(self._partners)

    @property
    def version(self) -> str:
        """One more who agrees is no reason to look again."""
        return digest((sorted(side.code for side in self.sides), bool(self.disputers)))

    def side(self, code: str) -> Side | None:
        return next((side for side in self.sides if side.code == code), None)


class Reports(NamedTuple):
    waiting: list[Case]  # Oldest first.
    # By player and then by the report's id: why its match or field has gone on without it.
    dropped: dict[int, dict[int, Words]]
    tables: set[int]  # The ids of those that have a report.


def _why_dropped(report: ReportRow, target: ReportTarget | None) -> Words | None:
    if not target or not target.has(report.lineup):
        return Words(RESEATED)
    if not (cause := target.why_closed()) or (target.result and report.says == target.result):
        return None
    return Words(gettext_noop("Your report was dropped. %(cause)s"), {"cause": Words(cause)})


def read(which: Q, brackets: Mapping[int, BracketRow] | None = None) -> Reports:
    """`brackets` saves playing again those that the caller has read."""
    if not (rows := _report_rows(which)):
        return Reports([], {}, set())
    found = PlayerReport.objects.filter(which)
    if brackets is None:
        brackets = bracket_rows({row.bracket for row in rows if row.bracket})
    reported = Table.objects.filter(pk__in=found.values("table"))
    tables = {table.pk: table for table in table_rows(reported)}
    seasons = Season.objects.in_bulk({table.season_id for table in tables.values()})
    entries = Entry.objects.filter(pk__in=found.values("entry")).select_related("field__season")
    entry_of, row_of_field = entries.in_bulk(), cache(field_row)

    def target_of(report: ReportRow) -> ReportTarget | None:
        if report.table:
            return AtTable(table := tables[report.table], seasons[table.season_id])
        if report.entry:
            return GoingOut(entry := entry_of[report.entry], row_of_field(entry.field))
        assert report.bracket
        row = brackets[report.bracket]
        try:
            return InMatch(row.bracket, row.tournament.match(report.number), row.members)
        except Refused:  # The bracket has fewer matches by now.
            return None

    gathered = defaultdict(list)
    for row in rows:
        gathered[row.table, row.bracket, row.number, row.entry].append(row)
    reports = Reports([], {}, set(tables))
    for together in gathered.values():
        target = target_of(together[0])
        if target and not target.why_closed() and (case := Case(target, together)).sides:
            reports.waiting.append(case)
        for report in together:
            if why := _why_dropped(report, target):
                reports.dropped.setdefault(report.player.pk, {})[report.pk] = why
    return reports
