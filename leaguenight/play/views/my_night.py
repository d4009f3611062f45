"""One player's night, read as their page asks for it."""

from functools import cached_property
from typing import Any, NamedTuple

from django.db.models import Q
from django.urls import reverse
from django.utils.translation import gettext as _

from league.models import Result, Table
from league.models.reporting import Reporting
from league.rules import ladder
from league.views import explaining
from leaguenight.play.actions import playing
from leaguenight.play.actions.phones import Visit
from leaguenight.play.cases import Case, waiting, why_outdated
from leaguenight.play.models import PlayerReport
from leaguenight.play.views.whereabouts import Mate, Whereabouts


class Call(NamedTuple):
    """Somewhere to be now. A phone rings when the key is new to it."""

    key: str
    words: str


class Rank(NamedTuple):
    now: int | None
    before: int | None  # Going into tonight.
    hundredths: int

    @property
    def climbed(self) -> int:
        return self.before - self.now if self.before and self.now else 0


class Offer(NamedTuple):
    """A form in which they can report."""

    link: str
    is_reported: bool
    opponent: str = ""


class MyNight:
    def __init__(self, visit: Visit, where: Whereabouts) -> None:
        self.player, self.night, self.season = visit.player, visit.night, visit.night.season
        self.field, self.brackets = where

    @cached_property
    def presence(self) -> str:
        return playing.presence(self.season, self.player) if self.season else ""

    @cached_property
    def _seats(self) -> list[Result]:
        if not self.season:
            return []
        # With a join instead, SQLite walks all of their results.
        tonight = self.season.tables.filter(night=self.night.night).order_by()
        seats = self.player.results.filter(table__in=tonight)
        return list(seats.select_related("table").order_by("table__played_at", "table"))

    @cached_property
    def table(self) -> Table | None:
        """The latest that is still being played."""
        tables = [seat.table for seat in self._seats if seat.table.status == Table.Status.OPEN]
        return tables[-1] if tables else None

    @cached_property
    def results(self) -> list[Result]:
        return [seat for seat in self._seats if seat.table.status == Table.Status.FINISHED]

    @cached_property
    def mates(self) -> list[Mate]:
        """Everyone at their table, in the order of their seats."""
        if not self.table:
            return self.field.mates if self.field else []
        seated = self.table.results.order_by("id").values_list("player__name", "player")
        return [Mate(seat, name, player) for seat, (name, player) in enumerate(seated, 1)]

    @property
    def seat(self) -> int | None:
        return next((mate.seat for mate in self.mates if mate.player == self.player.pk), None)

    @property
    def table_title(self) -> str:
        if self.table:
            return self.table.title
        if self.field and self.field.chair:
            return _("Table %(number)s") % {"number": self.field.chair.table}
        return ""

    @cached_property
    def worth(self) -> dict[str, Any]:
        if not self.season or not self.mates or (self.table and self.table.is_final):
            return {}
        seats = self.field.entered if self.field and not self.table else len(self.mates)
        if not self.season.rules.allows(seats):
            return {}
        table = self.table or Table(stake=self.field.stake if self.field else None)
        return explaining.of(self.season).by_place(self.season, table, seats)

    @cached_property
    def rank(self) -> Rank | None:
        """A private season's standings are not tonight's, so a phone is not shown them."""
        if not self.season or not self.season.is_public:
            return None
        standings = self.season.standings.filter(player=self.player)
        if not (standing := standings.values_list("rank", "hundredths").first()):
            return None
        earlier = self.season.night_ranks.filter(night__lt=self.night.night).order_by("-night")
        packed = earlier.values_list("ladder", flat=True).first()
        now, hundredths = standing
        return Rank(now, ladder.rank_in(bytes(packed or b""), self.player.pk), hundredths)

    @cached_property
    def call(self) -> Call | None:
        if self.table:
            return Call(f"table {self.table.pk}", self.table_title)
        if self.field and self.field.chair:
            key = f"field {self.field.field} {self.field.chair.table} {self.field.since}"
            return Call(key, self.table_title)
        for entry in self.brackets:
            if (match := entry.match) and match.is_on:
                key = f"match {entry.bracket} {match.round} {match.version} {match.station}"
                return Call(key, match.station or _("Play %(name)s") % {"name": match.opponent})
        return None

    @property
    def is_idle(self) -> bool:
        """In nothing that says where they are."""
        return not (self.call or any(entry.is_in for entry in self.brackets))

    @property
    def _season_takes_reports(self) -> bool:
        return bool(self.season and self.season.reporting != Reporting.OFF)

    @cached_property
    def _own_reports(self) -> list[PlayerReport]:
        return list(PlayerReport.objects.filter(player=self.player))

    @cached_property
    def dropped(self) -> list[str]:
        """Why, for each of their reports that its game has gone on without."""
        shown = {case.matter.key for case in self.cases if self.player in case.players}
        causes = {why_outdated(own) for own in self._own_reports if own.about not in shown}
        return sorted(causes - {""})

    @cached_property
    def cases(self) -> list[Case]:
        """The reports that are waiting at their table or match, and wherever they have made one."""
        which = Q()
        for own in self._own_reports:
            which |= Q(
                table=own.table_id, bracket=own.bracket_id, number=own.number, entry=own.entry_id
            )
        if self._season_takes_reports and self.table:
            which |= Q(table=self.table)
        if self._season_takes_reports and self.field and self.field.chair:
            mates = [mate.player for mate in self.field.mates]
            which |= Q(entry__field=self.field.field, entry__player__in=mates)
        for entry in self.brackets:
            if entry.may_report:
                which |= Q(bracket=entry.bracket, number__in=entry.may_report)
        return [case for case in waiting(which) if case.matter.is_of(self.night)] if which else []

    @cached_property
    def offers(self) -> list[Offer]:
        reported, offers = {case.matter.key for case in self.cases}, []
        if self._season_takes_reports and self.table:
            link = reverse("play_report_table", args=[self.table.pk])
            offers.append(Offer(link, f"table-{self.table.pk}" in reported))
        for entry in self.brackets:
            if (match := entry.match) and match.number in entry.may_report:
                link = reverse("play_report_match", args=[entry.bracket, match.number])
                is_reported = f"match-{entry.bracket}-{match.number}" in reported
                offers.append(Offer(link, is_reported, match.opponent))
        return offers

    @property
    def may_go_out(self) -> bool:
        has_said_so = any(case.matter.owner == self.player.pk for case in self.cases)
        is_in = bool(self.field and self.field.chair)
        return self._season_takes_reports and is_in and not has_said_so
