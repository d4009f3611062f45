"""The one replay, which keeps each season's stored points equal to what its results give.

Before anything changes, `touch` unwinds the stored totals to that moment, while the rows that
made them are still there. As the write ends, the season is played forward from the earliest moment
touched, and only the rows that came out differently are written. A preview plays the same way,
with its change laid over the facts, and writes nothing.
"""

import gc
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import UTC, date, datetime, time
from typing import Any

from django.utils import timezone
from django.utils.translation import gettext as _

from league.errors import Refused
from league.ledger.differences import Differences
from league.ledger.facts import (
    BEGINNING,
    END,
    Facts,
    Row,
    earlier_payouts,
    standing_rows,
    tallies_in,
    unwind,
)
from league.models import Player, Season, versions, when
from league.models.moments import MORNING, night_of, timed
from league.models.prepared import by_id
from league.models.writes import invalidate, pending_replays
from league.rules import systems
from league.rules.ladder import Ladder, Totals
from league.rules.own_points import Unpayable
from league.rules.scoring import Game, Payment
from league.rules.stakes import Price


@dataclass
class Played:
    """What a replay gives. The first three are by table id."""

    prices: dict[int, Price | None]
    payments: dict[int, Payment | None]
    ladder: Ladder
    # How many tables each seat's player had then played.
    numbers: dict[int, list[int]] = field(default_factory=dict)
    nights: dict[date, Row] = field(default_factory=dict)  # The ladder and totals, packed.


@contextmanager
def gc_paused() -> Iterator[None]:
    """A replay makes rows by the hundred thousand, and no cycles for the collector to find."""
    if not gc.isenabled():  # Whoever paused it will resume it.
        yield
        return
    gc.disable()
    try:
        yield
    finally:
        gc.enable()


def _unpayable(cause: Unpayable, game: Game, name_of: Mapping[int, str] | None) -> Refused:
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
    return Refused(message % values)


def _with_its_midnight(moment: datetime) -> datetime:
    """A table dated without a time is earlier than the small hours, but of a later night."""
    local = moment.astimezone(timezone.get_default_timezone())
    if local.time() < MORNING:
        return datetime.combine(local, time.min, local.tzinfo).astimezone(UTC)
    return moment


class Replay:
    """A season's totals, unwound to the moment `since`, from where `play` takes them forward."""

    def __init__(self, season_id: int, moment: datetime = BEGINNING) -> None:
        self.season_id, self.since = season_id, END
        # Only a replay writes the standings, so it need not read them again as it ends.
        self.standings = standing_rows(season_id) if moment != BEGINNING else []
        self.tallies = tallies_in(self.standings)
        self.rewind(moment)

    def rewind(self, moment: datetime) -> None:
        if moment == BEGINNING:
            self.tallies.clear()
        elif (moment := _with_its_midnight(moment)) < self.since:
            unwind(self.tallies, self.season_id, since=moment, until=self.since)
        self.since = min(moment, self.since)

    def facts(self, season: Season) -> Facts:
        return Facts(self.season_id, season.rules, self.since)

    def play(self, facts: Facts, name_of: Mapping[int, str] | None = None) -> Played:
        """Moves `tallies` to the season's end. `name_of` is for players who are not stored yet."""
        system, games = facts.system, list(facts.games.values())
        players = {player for game in games for player in game.players}
        earlier = earlier_payouts(system, self.season_id, self.since, players)
        try:
            prices, payments = system.pay(self.tallies, earlier, games, facts.adjustments)
        except Unpayable as cause:
            raise _unpayable(cause, games[cause.game], name_of) from None
        played = Played(
            dict(zip(facts.games, prices, strict=True)),
            dict(zip(facts.games, payments, strict=True)),
            systems.ladder_of(system, self.tallies),
        )
        self._count_night_by_night(facts, played)
        return played

    def _count_night_by_night(self, facts: Facts, played: Played) -> None:
        tallies, system = self.tallies, facts.system
        tables_on, adjustments_on = defaultdict(list), defaultdict(list)
        for table_id, game in facts.games.items():
            if payment := played.payments[table_id]:
                tables_on[game.night].append((table_id, game, payment))
        for adjustment in facts.adjustments:
            adjustments_on[adjustment.night].append(adjustment)
        totals = self._totals()
        for night in sorted({*tables_on, *adjustments_on}):
            moved: set[Any] = set()
            for table_id, game, payment in tables_on[night]:
                played.numbers[table_id] = systems.count_game(system, tallies, game, payment)
                moved.update(game.players)
            for adjustment in adjustments_on[night]:
                systems.count_adjustment(tallies, adjustment)
                moved.add(adjustment.player)
            for player in moved:
                played.ladder.move(player, system.rank_key(tallies[player]))
                totals[player] = tallies[player].hundredths
            played.nights[night] = played.ladder.packed(), totals.packed()

    def _totals(self) -> Totals:
        return Totals.of({player: tally.hundredths for player, tally in self.tallies.items()})

    def _began_earlier(self, season: Season, night: date) -> bool:
        earlier = {"night": night, "played_at__lt": self.since}
        tables = season.tables.filter(counts=True, **earlier)
        return tables.exists() or season.adjustments.filter(**earlier).exists()

    @gc_paused()
    def differences(self, season: Season) -> Differences:
        """Plays it forward, and compares what that gives with what is stored."""
        facts = self.facts(season)
        first_night = date.min if self.since == BEGINNING else night_of(timed(self.since))
        nights: dict[date, Row] = {}
        # A night that began before `since` keeps its ranks even if nothing is left of its end.
        if not facts.has_night(first_night) and self._began_earlier(season, first_night):
            ladder = systems.ladder_of(facts.system, self.tallies)
            nights[first_night] = ladder.packed(), self._totals().packed()
        played = self.play(facts)
        found = Differences(season)
        for table_id, stored in facts.stored.items():
            price, payment = played.prices.get(table_id), played.payments.get(table_id)
            found.compare_table(table_id, stored, price, payment, played.numbers.get(table_id, ()))
        stored_standings = standing_rows(season.pk) if self.since == BEGINNING else self.standings
        found.compare_standings(stored_standings, self.tallies, played.ladder)
        found.compare_nights(first_night, nights | played.nights)
        return found

    def store(self) -> None:
        if season := by_id(Season, self.season_id):
            invalidate([versions.season(season.slug)])
            self.differences(season).store()


def touch(season_id: int, moment: datetime = BEGINNING) -> None:
    """Call inside writing(), before changing anything in the season from this moment on."""
    replays = pending_replays()
    if season_id in replays:
        replays[season_id].rewind(moment)
    else:
        replays[season_id] = Replay(season_id, moment)


def wrong_rows(season: Season) -> Differences:
    """How what is stored differs from a replay of the whole season."""
    return Replay(season.pk).differences(season)
