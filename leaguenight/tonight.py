"""Tonight in the whole league, read once for each change.

The organizer's page, the TV, the home page and each phone show a slice of it. They all share one
object, so it holds no translated text, and nobody changes it.
"""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import date, datetime, time
from functools import cached_property
from typing import NamedTuple

from django.db.models import Q, QuerySet
from django.utils import timezone

from brackets.models import Bracket, UnderWay
from brackets.tonight import BracketRow, bracket_rows
from league.ledger.facts import stored_tallies, unwind
from league.ledger.standings import StoredRanks, stored_ranks
from league.models import Season, reading, versions
from league.models.accounts import digest_of
from league.models.moments import this_night
from league.models.prepared import prepared
from league.models.rows import FieldRow, Person
from league.rules import stakes
from league.rules.systems import board_of
from league.tonight import SeatingPlan, read_plans
from league.web.cache import cached
from leaguenight.play import cases
from leaguenight.play.cases import Case, Reports
from leaguenight.play.models import Phone, PhoneAccess, PlayerReport, notice_tonight

MOST_CLAIMS = 50


class Claim(NamedTuple):
    """A phone that asks for a name which another phone holds."""

    access: int
    phone: int
    player: Person


class PhoneRow(NamedTuple):
    """A `Phone` that is in tonight's game."""

    player: Person
    access: PhoneAccess
    notice: str
    told_at: datetime | None

    @property
    def tonights_notice(self) -> str:
        return notice_tonight(self.notice, self.told_at)


@dataclass(frozen=True)
class Tonight:
    """Nothing here makes a query."""

    date: date
    plans: dict[int, SeatingPlan]  # Every season's, by its id.
    brackets: dict[int, BracketRow]  # By id, newest first. See `_brackets_to_read`.
    live: set[int]  # The ids of the brackets that have been played tonight, and are not over.
    accesses: list[PhoneAccess]
    phones: dict[str, PhoneRow]  # By the digest of its secret.
    claims: list[Claim]
    reports: Reports
    # These two are read only for the seasons that are open to phones.
    ranks: dict[int, StoredRanks]  # By the season's id, if it is public.
    field_stakes: dict[int, int]  # By the field's id, in a season with stakes.

    @cached_property
    def season_brackets(self) -> dict[int, list[BracketRow]]:
        """By the season's id: its playoffs and weeklies that began tonight, or are not over."""
        found = defaultdict(list)
        for row in self.brackets.values():
            began = row.bracket.night or date.min
            if began == self.date or (began < self.date and not row.tournament.is_over):
                for season in row.bracket.season_ids:
                    found[season].append(row)
        return dict(found)

    def under_way(self, seasons: Iterable[Season]) -> list[SeatingPlan]:
        """The plans of those seasons that are playing, or have a result tonight."""
        plans = filter(None, (self.plans.get(season.pk) for season in seasons))
        return [plan for plan in plans if plan.is_playing or plan.finished_tables]

    def being_played(self, season: Season | None = None) -> list[BracketRow]:
        """One season's brackets, or the whole league's."""
        rows = [row for pk, row in self.brackets.items() if pk in self.live]
        return [row for row in rows if not season or season.pk in row.bracket.season_ids]

    def access_to(self, host: Season | Bracket) -> PhoneAccess | None:
        """A season's bracket is played in that season's night."""
        season = host.pk if isinstance(host, Season) else host.counts_in_id or host.season_id
        own = [access for access in self.accesses if access.host == host]
        shared = [access for access in self.accesses if season and access.season_id == season]
        return next(iter(own + shared), None)

    def phone_with(self, secret: str) -> PhoneRow | None:
        return self.phones.get(digest_of(secret)) if secret else None

    def claims_to(self, access: PhoneAccess) -> list[Claim]:
        return [claim for claim in self.claims if claim.access == access.pk][:MOST_CLAIMS]

    @cached_property
    def cases_of(self) -> dict[int, list[Case]]:
        """By player: the waiting reports that they have made, or may answer."""
        found = defaultdict(list)
        for case in self.reports.waiting:
            for player in case.audience:
                found[player].append(case)
        return dict(found)


@prepared
def _seasons() -> QuerySet:
    return Season.objects.all()


@prepared
def _live_brackets(night: date) -> QuerySet:
    return UnderWay.objects.filter(night=night).values_list("bracket")


@prepared
def _new_or_reported(midnight: datetime) -> QuerySet:
    is_new = Q(began_at__gte=midnight) & ~Q(season=None, counts_in=None)
    is_reported = Q(pk__in=PlayerReport.objects.values("bracket"))
    return Bracket.objects.filter(is_new | is_reported).values_list("id")


@prepared
def _on_phones(season: int) -> QuerySet:
    return Bracket.objects.filter(Q(season=season) | Q(counts_in=season, table=None)).values_list(
        "id"
    )


def _brackets_to_read(night: date, live: set[int], accesses: list[PhoneAccess]) -> set[int]:
    """Those that are live, a season's that began tonight, and any that a phone may show.

    Whether an old playoff is over is known only by playing it through, so each one of a season
    that is open to phones is read.
    """
    midnight = datetime.combine(night, time.min, timezone.get_default_timezone())
    found = live | {pk for (pk,) in _new_or_reported(midnight)}
    for access in accesses:
        if access.season_id:
            found.update(pk for (pk,) in _on_phones(access.season_id))
        if access.bracket_id:
            found.add(access.bracket_id)
    return found


def _stake(row: FieldRow) -> int:
    """If nobody else enters. A field has no table, and so no stored stake, until it ends."""
    season = row.field.season
    tallies = unwind(stored_tallies(season.pk), season.pk, since=row.field.played_at)
    return stakes.price(season.rules, board_of(tallies), list(row.play.since)).stake


def _phones(accesses: list[PhoneAccess]) -> dict[str, PhoneRow]:
    by_id = {access.pk: access for access in accesses}
    named = Phone.objects.filter(let_into__in=by_id, player__isnull=False)
    rows = named.values_list("digest", "player", "player__name", "let_into", "notice", "told_at")
    return {
        digest: PhoneRow(Person(player, name), by_id[access], notice, told_at)
        for digest, player, name, access, notice, told_at in rows
    }


def _claims(accesses: list[PhoneAccess]) -> list[Claim]:
    asking = Phone.objects.filter(let_into__in=accesses, claims__isnull=False).order_by("id")
    rows = asking.values_list("let_into", "id", "claims", "claims__name")
    return [Claim(access, phone, Person(*player)) for access, phone, *player in rows]


@reading()
def _read() -> Tonight:
    night, accesses = this_night(), PhoneAccess.live()
    live = {pk for (pk,) in _live_brackets(night)}
    wanted = _brackets_to_read(night, live, accesses)
    brackets = bracket_rows(wanted) if wanted else {}
    reports = cases.read(Q(), brackets)
    plans = {pk: replace(plan, fixed=reports.tables) for pk, plan in read_plans(_seasons()).items()}
    ranks = {}
    field_stakes: dict[int, int] = {}
    for season in filter(None, (access.season for access in accesses)):
        if season.is_public:  # A private season's standings are not tonight's to show.
            ranks[season.pk] = stored_ranks(season, night)
        if season.point_system.has_stakes:
            field_stakes |= {row.field.pk: _stake(row) for row in plans[season.pk].field_rows}
    phones, claims = (_phones(accesses), _claims(accesses)) if accesses else ({}, [])
    return Tonight(
        night, plans, brackets, live, accesses, phones, claims, reports, ranks, field_stakes
    )


def current() -> Tonight:
    """Not for an action: inside a write, it would lack what that write has changed."""
    return cached("tonight", [versions.ANY_WRITE], _read)
