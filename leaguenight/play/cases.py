"""The reports that are waiting, gathered by what they are about."""

import hashlib
from collections import defaultdict
from contextlib import suppress
from functools import cache
from typing import NamedTuple

from django.db.models import Q
from django.utils.translation import gettext as _

from brackets.models import Bracket
from league.errors import Refused
from league.history import phrases
from league.models import Player, Season, Table
from league.models.reporting import Reporting
from leaguenight.play import matters
from leaguenight.play.matters import AtTable, GoingOut, InMatch, Matter, Says
from leaguenight.play.models import Notice, PlayerReport


def _digest(value: object) -> str:
    return hashlib.sha256(repr(value).encode()).hexdigest()[:16]


def is_result(matter: Matter, code: str) -> bool:
    """Whether the side that had this code said what is now the result."""
    return bool(matter.result) and code == _digest((matter.key, matter.lineup, matter.result))


class Side(NamedTuple):
    """Reports that agree. The first is the report, and the others confirm it."""

    matter: Matter
    reports: list[PlayerReport]

    @property
    def says(self) -> Says:
        return self.reports[0].says

    @property
    def code(self) -> str:
        return _digest((self.matter.key, self.reports[0].lineup, self.says))

    @property
    def players(self) -> list[Player]:
        return [report.player for report in self.reports]

    @property
    def lines(self) -> list[str]:
        return [phrases.read(line) for line in self.matter.lines(self.says)]


class Case:
    def __init__(self, matter: Matter, reports: list[PlayerReport]) -> None:
        """Reports from before the matter changed are left out."""
        self.matter = matter
        self.reports = [report for report in reports if matter.has(report.lineup)]
        agreeing = defaultdict(list)
        for report in self.reports:
            if report.says:
                agreeing[repr(report.says)].append(report)
        self.sides = [Side(matter, reports) for reports in agreeing.values()]
        self.disputers = [report.player for report in self.reports if not report.says]

    @classmethod
    def of(cls, matter: Matter) -> "Case":
        reports = PlayerReport.objects.filter(**matter.columns).select_related("player")
        return cls(matter, list(reports))

    @property
    def players(self) -> list[Player]:
        return [report.player for report in self.reports]

    @property
    def is_disputed(self) -> bool:
        return len(self.sides) > 1 or bool(self.disputers)

    @property
    def needs_organizer(self) -> bool:
        """One that is settled and still waits is one that the season's rules have refused."""
        return self.is_disputed or self.is_settled or self.matter.reporting != Reporting.CONFIRMED

    @property
    def is_settled(self) -> bool:
        """Whether the players' word is enough."""
        if self.is_disputed or not self.sides:
            return False
        # One phone that takes two names in turn is still one witness.
        phones = {report.phone_id for report in self.reports}
        is_confirmed = self.matter.reporting == Reporting.CONFIRMED and len(phones) > 1
        return is_confirmed or self.matter.reporting == Reporting.TRUSTED

    @property
    def version(self) -> str:
        """One more who agrees is no reason to look again."""
        return _digest((sorted(side.code for side in self.sides), bool(self.disputers)))

    def side(self, code: str) -> Side | None:
        return next((side for side in self.sides if side.code == code), None)


def waiting(which: Q) -> list[Case]:
    """Oldest first. Each bracket and field is played through once."""
    found = PlayerReport.objects.filter(which)
    gathered = defaultdict(list)
    for report in found.select_related("player", "bracket", "entry__field__season"):
        gathered[report.table_id, report.bracket_id, report.number, report.entry_id].append(report)
    if not gathered:
        return []
    reported = Table.objects.filter(pk__in=found.values("table")).select_related("season")
    tables = {table.pk: table for table in reported.with_seats()}
    draw_of, play_of = cache(lambda bracket: bracket.draw()), cache(lambda field: field.play())

    def matter_of(report: PlayerReport) -> Matter:
        if report.bracket:
            return InMatch(report.bracket, draw_of(report.bracket).match(report.number))
        if report.entry:
            return GoingOut(report.entry, play_of(report.entry.field))
        assert report.table_id
        return AtTable(tables[report.table_id])

    cases = []
    for reports in gathered.values():
        with suppress(Refused):  # The bracket has fewer matches by now.
            cases.append(Case(matter_of(reports[0]), reports))
    return [case for case in cases if case.sides and not case.matter.why_closed()]


def waiting_in(host: Season | Bracket) -> list[Case]:
    if isinstance(host, Bracket):
        return waiting(Q(bracket=host.pk))
    in_brackets = Q(bracket__season=host) | Q(bracket__counts_in=host)
    return waiting(Q(table__season=host) | Q(entry__field__season=host) | in_brackets)


def why_outdated(report: PlayerReport) -> str:
    """A match or a field goes on without deleting its reports. Empty if this one is not lost."""
    try:
        matter = matters.named(report.about)
    except Refused:  # The bracket has fewer matches by now.
        return str(Notice.RESEATED.label)
    if not matter.has(report.lineup):
        return str(Notice.RESEATED.label)
    if not (cause := matter.why_closed()) or (matter.result and report.says == matter.result):
        return ""
    return _("Your report was dropped. %(cause)s") % {"cause": cause}
