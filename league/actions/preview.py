"""What saving a result would do, worked out from the rules, so that it holds up no writer."""

import hashlib
from collections.abc import Callable
from datetime import datetime
from itertools import groupby
from operator import itemgetter
from typing import Any, NamedTuple

from league import ledger
from league.actions import dry_run, tables
from league.actions.tables import Report
from league.ledger import facts, standings
from league.ledger.facts import stored_tallies, unwind
from league.models import Player, Result, Table, bulk
from league.models.moments import night_of
from league.models.writes import reading
from league.rules import names, scoring
from league.rules.scoring import Details
from league.rules.systems import Tallies, play


class Preview(NamedTuple):
    seats: list[Result]  # Winner first. They are not for saving.
    effects: dry_run.Effects
    warnings: list[str]

    @property
    def amounts(self) -> str:
        """Equal for two previews that pay the same. Ranks are left out: any result moves them."""
        moves = [move for moved in self.effects.moves.values() for move in moved if move.change]
        paid = sorted((seat.player_id, seat.payout) for seat in self.seats)
        changes = sorted((move.after.player_id, move.change) for move in moves)
        return hashlib.sha256(repr((paid, changes)).encode()).hexdigest()[:16]


def _seats(report: Report) -> list[Result]:
    """In the order that they would be stored: those who were seated, then the others."""
    table, places = report.table, report.places
    fields = tables.result_fields(places, report.details)
    seated = table.results.order_by("id").values_list("player", flat=True) if table.pk else []
    in_order = dict.fromkeys(player for player in [*seated, *places] if player in places)
    players = Player.objects.in_bulk(in_order)
    seats = [Result(player=players[player], **fields[player]) for player in in_order]
    return sorted(seats, key=lambda seat: places[seat.player_id])


def _games(table: Table, seats: list[Result], since: datetime) -> dict[int | None, scoring.Game]:
    """The games that would count from a moment on, by their tables' ids, in order of entry."""
    others = Result.objects.filter(
        table__season=table.season, table__played_at__gte=since, table__counts=True
    ).exclude(table=table.pk or 0)
    games: dict[int | None, scoring.Game] = {}
    about = "table", "table__played_at", "table__multiplier", "table__night"
    rows = others.order_by("table").values_list(*about, "player", facts.ORDER, *Details._fields)
    for (pk, moment, multiplier, night), run in groupby(rows, itemgetter(slice(len(about)))):
        players, places, *columns = zip(*(row[len(about) :] for row in run), strict=True)
        details = list(map(Details, *columns))
        games[pk] = scoring.Game(moment, players, places, details, multiplier, night)
    is_paid = table.status == Table.Status.FINISHED and not table.is_final
    if is_paid and table.season.rules.allows(len(seats)):
        games[table.pk] = scoring.Game(
            table.played_at,
            [seat.player_id for seat in seats],
            [seat.order or 0 for seat in seats],
            [seat.details for seat in seats],
            table.multiplier,
            night_of(table.played_at),
        )
    return {pk: games[pk] for pk in sorted(games, key=lambda pk: (pk is None, pk))}


def _play(table: Table, seats: list[Result]) -> Tallies:
    """Gives the season's totals with this table in it, and puts what it pays on the seats."""
    season = table.season
    stored_at = season.tables.filter(pk=table.pk).values_list("played_at", flat=True)
    since = ledger.with_its_midnight(min([table.played_at, *stored_at]))
    tallies = unwind(stored_tallies(season.pk), season.pk, played_at__gte=since)
    later = season.adjustments.filter(played_at__gte=since)
    adjustments = [
        scoring.Adjusted(*row) for row in later.values_list("played_at", "player", "hundredths")
    ]
    games = _games(table, seats, since)
    in_order = list(games.values())
    players: Any = {player for game in in_order for player in game.players}
    if len(players) > bulk.MOST_BY_ID:
        players = season.standings.values("player")
    earlier = facts.earlier_payouts(season.point_system, season.pk, since, players)
    with ledger.naming_faults(in_order):
        paid = play(season.rules, tallies, in_order, adjustments, earlier)
    if payment := dict(zip(games, paid.payments, strict=True)).get(table.pk):
        for index, seat in enumerate(seats):
            seat.finish = payment.finishes[index]
            seat.payout, seat.change = payment.payouts[index], payment.changes[index]
    return tallies


def _champions(seats: list[Result]) -> str:
    if scoring.is_draw([seat.place for seat in seats]):
        return ""
    winners = [seat.player.name for seat in seats if seat.place == seats[0].place]
    return names.listed(sorted(winners, key=names.bare))


@reading()
def of_result(check: Callable[[], Report]) -> Preview:
    """`check` is `tables.check_entry` or `tables.check_report`, which refuse as saving would."""
    report = check()
    table, season = report.table, report.table.season
    seats = table.seats if report.is_stored else _seats(report)
    before = after = dry_run.outlook(season)
    if not report.is_stored:
        name_of = {line.player_id: line.name for line in before.lines}
        name_of |= {seat.player_id: seat.player.name for seat in seats}
        lines = standings.ranked_lines(_play(table, seats), name_of, season.rules)
        if table.is_final and table.status == Table.Status.FINISHED:
            after = dry_run.outlook_with(season, lines, len(seats), _champions(seats))
        else:
            after = dry_run.outlook_with(season, lines, before.finalists, before.champions)
    effects = dry_run.Effects()
    effects.add(season, before, after)
    warnings = [*map(str, report.questions), tables.doubled_in_round(table, list(report.places))]
    return Preview(seats, effects, list(filter(None, warnings)))
