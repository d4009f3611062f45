"""What saving a result would do, worked out from the rules, so that it holds up no writer."""

from collections.abc import Callable
from typing import NamedTuple

from league.actions import byes, dry_run, round_checks, table_checks, table_effects, tables
from league.actions.conflicts import as_stored
from league.actions.tables import CheckedResult
from league.ledger import standings
from league.ledger.facts import NEW_ID
from league.ledger.replay import Replay
from league.models import Player, Result, Table
from league.models.moments import night_of
from league.models.versions import digest
from league.models.writes import reading
from league.rules import names, scoring
from league.rules.systems import Tallies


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
        return digest((paid, changes))


def _seats(checked: CheckedResult) -> list[Result]:
    """In the order that they would be stored: those who were seated, then the others."""
    table, places = checked.table, checked.places
    fields = tables.result_fields(places, checked.details)
    seated = table.results.order_by("id").values_list("player", flat=True) if table.pk else []
    in_order = dict.fromkeys(player for player in [*seated, *places] if player in places)
    players = Player.objects.in_bulk(in_order)
    seats = [Result(player=players[player], **fields[player]) for player in in_order]
    return sorted(seats, key=lambda seat: places[seat.player_id])


def _byes_left(table: Table, stored: Table | None, seats: list[Result]) -> dict[int, scoring.Game]:
    """By the id of each bye that these seats would take away: what is left of it for a partner."""
    if not table.season.point_system.pays_byes:
        return {}
    earlier = table_effects.Earlier.of(stored, stored.seats) if stored else table_effects.Earlier()
    arrivals = table_effects.arrivals(table, [seat.player_id for seat in seats], earlier)
    games = {}
    for bye in byes.lost_by(arrivals, table):
        left = [player for player in bye.players if player not in arrivals]
        games[bye.pk] = scoring.Game(
            bye.played_at, left, [1] * len(left), None, bye.multiplier, bye.night, is_bye=True
        )
    return games


def _play(table: Table, seats: list[Result]) -> Tallies:
    """Gives the season's totals with this table in it, and puts what it pays on the seats."""
    season, table_id = table.season, table.pk or NEW_ID
    stored = as_stored(table) if table.pk else None
    replay = Replay(season.pk, min(table.played_at, (stored or table).played_at))
    game = scoring.Game(
        table.played_at,
        [seat.player_id for seat in seats],
        [seat.order or 0 for seat in seats],
        [seat.details for seat in seats],
        table.multiplier,
        night_of(table.played_at),
        table.is_bye,
    )
    is_paid = table.status == Table.Status.FINISHED and not table.is_final
    facts = replay.facts(season)
    facts.suppose({table_id: game if is_paid else None, **_byes_left(table, stored, seats)})
    if payment := replay.play(facts).payments.get(table_id):
        for index, seat in enumerate(seats):
            seat.finish = payment.finishes[index]
            seat.payout, seat.change = payment.payouts[index], payment.changes[index]
    return replay.tallies


def _champions(seats: list[Result]) -> str:
    if scoring.is_draw([seat.place for seat in seats]):
        return ""
    winners = [seat.player.name for seat in seats if seat.place == seats[0].place]
    return names.listed(sorted(winners, key=names.bare))


@reading()
def of_result(check: Callable[[], CheckedResult]) -> Preview:
    """`check` is `tables.check_entry` or `tables.check_report`, which refuse as saving would."""
    checked = check()
    table, season = checked.table, checked.table.season
    seats = table.seats if checked.is_stored else _seats(checked)
    before = after = dry_run.outcome_of(season)
    if not checked.is_stored:
        name_of = {line.player_id: line.name for line in before.lines}
        name_of |= {seat.player_id: seat.player.name for seat in seats}
        lines = standings.ranked_lines(_play(table, seats), name_of, season.rules)
        final, finalists, champions = table.leads_to or table, before.finalists, before.champions
        if final.names_the_champion and final.status != Table.Status.VOID:
            others = table_checks.players_of_its_cut(final, without=table)
            finalists = len(others.keys() | checked.places.keys())
            champions = _champions(seats) if table == final else champions
        after = dry_run.outcome_with(season, lines, finalists, champions)
    effects = dry_run.Effects()
    effects.add(season, before, after)
    warnings = [
        *map(str, checked.questions),
        round_checks.doubled_in_round(table, list(checked.places)),
    ]
    return Preview(seats, effects, list(filter(None, warnings)))
