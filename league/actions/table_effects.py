"""What a change to one table does to others: its round's byes, and its cut.

Call under the write lock, except for `arrivals`, which only reads and serves the preview too.
"""

from collections.abc import Collection
from datetime import datetime
from typing import NamedTuple

from league.actions import byes, cuts, round_checks, table_checks
from league.history import events
from league.models import Result, Table, log


class Earlier(NamedTuple):
    """A table before it was changed. A new one had nobody."""

    players: Collection[int] = ()
    played_at: datetime | None = None
    is_void: bool = False

    @classmethod
    def of(cls, table: Table, seats: list[Result]) -> "Earlier":
        players = {seat.player_id for seat in seats}
        return cls(players, table.played_at, table.status == Table.Status.VOID)


def arrivals(table: Table, players: Collection[int], earlier: Earlier) -> set[int]:
    """Those of its players who had no seat in its round before the change."""
    if table.status == Table.Status.VOID or not table.season.is_played_in_rounds:
        return set()
    has_stayed = earlier.played_at == table.played_at and not earlier.is_void
    if not (new := set(players).difference(earlier.players if has_stayed else ())):
        return new
    return new - round_checks.seated_elsewhere(table)


def follow_through(table: Table, players: Collection[int], earlier: Earlier, *, by: str) -> None:
    """Brings a table's byes and its cut into step, after any change to it or its deletion."""
    is_void = table.status == Table.Status.VOID
    if not table.is_final:
        is_restored = earlier.is_void and not is_void
        if is_restored and table.is_bye:
            round_checks.require_no_seat(table, players)
        byes.follow(table, arrivals(table, players, earlier), by=by, is_restored=is_restored)
    elif table.leads_to_id:
        cuts.send_winners_on(table.leads_to_id, earlier.players, by=by)
    elif is_void != earlier.is_void and (semi_finals := list(table.semi_finals.with_seats())):
        for semi_final in semi_finals:
            is_too_late = table.status == Table.Status.FINISHED and not _is_played(semi_final)
            if is_void != (semi_final.status == Table.Status.VOID) and not is_too_late:
                store_void(semi_final, is_void, by)
        cuts.send_winners_on(table.pk, by=by)


def _is_played(table: Table) -> bool:
    seats = table.seats
    return bool(seats) and all(seat.order for seat in seats)


def store_void(table: Table, void: bool, by: str) -> None:
    before = table.state()
    if void:
        table.status = Table.Status.VOID
    else:
        table.status = Table.Status.FINISHED if _is_played(table) else Table.Status.OPEN
        players = [seat.player for seat in table.seats]
        table_checks.require_sound(table, len(players))
        table_checks.require_no_alias(players)
    table.save()
    event = events.TABLE_VOIDED if void else events.TABLE_RESTORED
    log(by, event(), table, before=before, after=table.state())
