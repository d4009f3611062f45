"""Keeps each season's stored points equal to a replay of its results.

Before anything changes, `touch` unwinds the stored totals to that moment, while the rows that
made them are still there. As the write ends, the season is replayed from the earliest moment
touched, and only the rows that came out differently are written.
"""

import gc
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import UTC, date, datetime, time
from itertools import repeat
from typing import Any

from django.utils import timezone
from django.utils.translation import gettext as _

from league.errors import Refused
from league.ledger.facts import (
    BEGINNING,
    RESULT_COLUMNS,
    STANDING_COLUMNS,
    TABLE_COLUMNS,
    Facts,
    NightsFacts,
    Row,
    StoredTable,
    earlier_payouts,
    id_of,
    places_as_text,
    player_of,
    stored_tallies,
    unwind,
    working_of,
)
from league.models import Evening, Player, Result, Season, Standing, Table, versions, when
from league.models.bulk import insert_rows, update_rows
from league.models.moments import MORNING, night_of, timed
from league.models.writes import move, pending_replays
from league.rules import scoring, systems
from league.rules.ladder import Ladder
from league.rules.own_points import Unpayable
from league.rules.systems import System, Tallies, Tally

END = datetime(9999, 12, 30, tzinfo=UTC)

UNPRICED_TABLE = (False, None, None, None, "")
UNPRICED_RESULT = (None, None, None, None, None)


@contextmanager
def naming_faults(
    games: Sequence[scoring.Game], name_of: Mapping[int, str] | None = None
) -> Iterator[None]:
    """Says for whom, and at which table, a formula could not be worked out."""
    try:
        yield
    except Unpayable as cause:
        game = games[cause.game]
        found: Mapping[Any, object] = name_of or Player.objects.in_bulk(game.players)
        names = [str(found.get(player, player)) for player in game.players]
        message = _(
            "The formula cannot be worked out for %(player)s, at the table of %(when)s "
            "(%(players)s). %(cause)s"
        )
        values = {
            "player": names[cause.seat],
            "when": when(game.played_at),
            "players": ", ".join(names[:4]) + ("…" if len(names) > 4 else ""),
            "cause": cause,
        }
        raise Refused(message % values) from None


class Nights:
    """Counts a replay's payments onto the tallies night by night, noting the ranks after each."""

    def __init__(
        self, system: System, tallies: Tallies, facts: Facts, payments: Sequence[Any]
    ) -> None:
        self.numbers: dict[int, list[int]] = {}  # By game.
        self.ladders: dict[date, bytes] = {}
        self.ladder = systems.ladder_of(system, tallies)
        for night in sorted(facts.nights):
            moved: set[Any] = set()
            for index in facts.nights[night].games:
                game = facts.games[index]
                self.numbers[index] = systems.count_game(system, tallies, game, payments[index])
                moved.update(game.players)
            for adjustment in facts.nights[night].adjustments:
                systems.count_adjustment(tallies, adjustment)
                moved.add(adjustment.player)
            for player in moved:
                self.ladder.move(player, system.merit(tallies[player]))
            self.ladders[night] = self.ladder.packed()


@dataclass
class Differences:
    """The rows that a replay gives otherwise than they are stored. Updates end with their id."""

    tables: list[Row] = field(default_factory=list)
    results: list[Row] = field(default_factory=list)
    standings: list[Row] = field(default_factory=list)
    missing_standings: list[Row] = field(default_factory=list)
    stray_standings: list[int] = field(default_factory=list)
    evenings: list[Row] = field(default_factory=list)
    missing_evenings: list[Row] = field(default_factory=list)
    stray_evenings: list[int] = field(default_factory=list)
    stamps: set[str] = field(default_factory=set)
    players: set[int] = field(default_factory=set)  # Those whose pages differ.

    def __bool__(self) -> bool:
        return any(vars(self).values())

    def __str__(self) -> str:
        standings = len(self.standings) + len(self.missing_standings) + len(self.stray_standings)
        nights = len(self.evenings) + len(self.missing_evenings) + len(self.stray_evenings)
        rows = f"tables: {len(self.tables)}, results: {len(self.results)}, standings: {standings}"
        return f"{rows}, nights: {nights}" if nights else rows

    def compare(self, stored: StoredTable, table: Row, results: Iterable[Row]) -> None:
        table_id, working, seats = stored
        if working != table:
            self.tables.append((*table, table_id))
        found = len(self.results)
        for seat, result in zip(seats, results, strict=False):
            if working_of(seat) != result:
                self.results.append((*result, id_of(seat)))
        if working != table or len(self.results) > found:
            self.players.update(map(player_of, seats))

    def compare_standings(
        self, season: Season, tallies: Tallies, ladder: Ladder | None = None
    ) -> None:
        ladder = ladder or systems.ladder_of(season.point_system, tallies)
        due = {
            player: (*tally.row, places_as_text(tally.places), ladder.rank(player))
            for player, tally in tallies.items()
            if tally.has_entries
        }
        rows = season.standings.values_list("id", "player", *STANDING_COLUMNS, "places", "rank")
        for standing_id, player, *stored in rows:
            totals = due.pop(player, None)
            if totals == tuple(stored):
                continue
            if totals and totals[:-1] == tuple(stored[:-1]):
                self.stamps.add(versions.rank(player))
            else:
                self.players.add(player)
            if totals is None:
                self.stray_standings.append(standing_id)
            else:
                self.standings.append((*totals, standing_id))
        self.missing_standings = [(season.pk, player, *totals) for player, totals in due.items()]
        self.players.update(due)

    def compare_evenings(self, season: Season, first: date, ladders: dict[date, bytes]) -> None:
        due, last = dict(ladders), max(ladders, default=None)
        is_past_changed = False
        rows = season.evenings.filter(night__gte=first).values_list("id", "night", "ladder")
        for evening_id, night, stored in rows:
            ladder = due.pop(night, None)
            if ladder is None:
                self.stray_evenings.append(evening_id)
            elif ladder != bytes(stored):
                self.evenings.append((ladder, evening_id))
                is_past_changed |= night != last
        self.missing_evenings = [(season.pk, str(night), due[night]) for night in due]
        if is_past_changed or self.stray_evenings or self.missing_evenings:
            self.stamps.add(versions.nights(season.slug))

    def store(self) -> None:
        move([*self.stamps, *map(versions.player, self.players)])
        standing = [*STANDING_COLUMNS, "places", "rank"]
        update_rows(Table, TABLE_COLUMNS, self.tables, moves=())
        update_rows(Result, RESULT_COLUMNS, self.results, moves=())
        update_rows(Standing, standing, self.standings, moves=())
        update_rows(Evening, ["ladder"], self.evenings, moves=())
        standing = ["season_id", "player_id", *standing]
        insert_rows(Standing, standing, self.missing_standings, moves=())
        insert_rows(Evening, ["season_id", "night", "ladder"], self.missing_evenings, moves=())
        if self.stray_standings:
            Standing.objects.filter(pk__in=self.stray_standings).delete()
        if self.stray_evenings:
            Evening.objects.filter(pk__in=self.stray_evenings).delete()


def _began_before(season: Season, night: date, since: datetime) -> bool:
    earlier = {"night": night, "played_at__lt": since}
    tables = season.tables.filter(counts=True, **earlier)
    return tables.exists() or season.adjustments.filter(**earlier).exists()


@gc_paused()
def differences(
    season: Season, since: datetime = BEGINNING, tallies: Tallies | None = None
) -> Differences:
    """Replays a season from `since`, when `tallies` stood: by default, from nothing."""
    tallies = defaultdict(Tally) if tallies is None else tallies
    system = season.point_system
    found = Differences()
    facts = Facts(season.pk, season.rules, since)
    first_night = date.min if since == BEGINNING else night_of(timed(since))
    if first_night not in facts.nights and _began_before(season, first_night, since):
        facts.nights[first_night] = NightsFacts()

    replayed = Result.objects.filter(table__season=season, table__played_at__gte=since)
    earlier = earlier_payouts(system, season.pk, since, replayed.values("player"))
    with naming_faults(facts.games):
        prices, payments = system.pay(tallies, earlier, facts.games, facts.adjustments)
    nights = Nights(system, tallies, facts, payments)
    for index, (stored, price) in enumerate(zip(facts.priced, prices, strict=True)):
        payment = payments[index]
        table: Row = bool(payment), None, None, None, ""
        ranks: Iterable[int | None] = repeat(None)
        if price:
            table = (
                bool(payment),
                price.ranked,
                price.reversed_total,
                price.stake,
                price.basis.value,
            )
            ranks = price.ranks
        if payment:
            paid = payment.finishes, payment.payouts, payment.changes, nights.numbers[index]
            found.compare(stored, table, zip(ranks, *paid, strict=False))
        else:
            found.compare(stored, table, ((rank, None, None, None, None) for rank in ranks))
    for stored in facts.unpriced:
        found.compare(stored, UNPRICED_TABLE, repeat(UNPRICED_RESULT))
    found.compare_standings(season, tallies, nights.ladder)
    found.compare_evenings(season, first_night, nights.ladders)
    if found:
        found.stamps.add(versions.season(season.slug))
    return found


def with_its_midnight(moment: datetime) -> datetime:
    """A table dated without a time is earlier than the small hours, but of a later night."""
    local = moment.astimezone(timezone.get_default_timezone())
    if local.time() < MORNING:
        return datetime.combine(local, time.min, local.tzinfo).astimezone(UTC)
    return moment


class Replay:
    """A season that the open write has unwound, and will play forward as it ends."""

    def __init__(self, season_id: int) -> None:
        self.season_id = season_id
        self.since = END
        self.tallies = stored_tallies(season_id)

    def rewind(self, moment: datetime) -> None:
        if moment == BEGINNING:
            self.tallies.clear()
        elif (moment := with_its_midnight(moment)) < self.since:
            unwind(self.tallies, self.season_id, played_at__gte=moment, played_at__lt=self.since)
        self.since = min(moment, self.since)

    def __call__(self) -> None:
        if season := Season.objects.filter(pk=self.season_id).first():
            move([versions.season(season.slug)])
            differences(season, self.since, self.tallies).store()


def touch(season_id: int, moment: datetime = BEGINNING) -> None:
    """Call inside writing(), before changing anything in the season from this moment on."""
    replays = pending_replays()
    if season_id not in replays:
        replays[season_id] = Replay(season_id)
    replays[season_id].rewind(moment)


@contextmanager
def gc_paused() -> Iterator[None]:
    """Pauses the collector, whose passes would take two fifths of a long correction's time."""
    if not gc.isenabled():  # Whoever paused it will resume it.
        yield
        return
    gc.disable()
    try:
        yield
    finally:
        gc.enable()
