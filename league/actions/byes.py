"""Giving a round's byes, and keeping them in step with its tables. Call under the write lock."""

from collections.abc import Collection, Sequence
from datetime import datetime
from decimal import Decimal

from league import ledger
from league.history import events
from league.models import Result, Season, Table, bulk, log
from league.models.moments import night_of
from league.models.rows import TableRow, table_rows
from league.rules.seating import Sides


def give(
    season: Season, moment: datetime, sides: Sides, multiplier: Decimal | None = None
) -> list[int]:
    """One for each of these, which is a player or a side. Gives their ids."""
    if not sides:
        return []
    ledger.touch(season.pk, moment)
    night = night_of(moment)
    multiplier = season.multiplier_on(night) if multiplier is None else multiplier
    shared = {"played_at": moment, "night": night, "multiplier": multiplier}
    bulk.insert([Table(season=season, is_bye=True, **shared) for _side in sides])
    of_round = season.tables.filter(played_at=moment, is_bye=True)
    ids = list(of_round.values_list("id", flat=True))[-len(sides) :]
    byes = zip(ids, sides, strict=True)
    bulk.insert([Result(table_id=pk, player_id=one, place=1) for pk, side in byes for one in side])
    return ids


def _set_void(ids: Sequence[int], void: bool, by: str) -> None:
    event = events.TABLE_VOIDED if void else events.TABLE_RESTORED
    for bye in Table.objects.filter(pk__in=ids):
        before = bye.state()
        bye.status = Table.Status.VOID if void else Table.Status.FINISHED
        bye.save()
        log(by, event(), bye, before=before, after=bye.state())


def _its_round(table: Table) -> list[TableRow]:
    """Empty unless there are byes for it to change."""
    if table.is_bye or table.is_final or not table.season.is_played_in_rounds:
        return []
    of_round = table.season.tables.filter(played_at=table.played_at, is_final=False)
    return table_rows(of_round) if of_round.filter(is_bye=True).exists() else []


def _held_by(players: Collection[int], rows: list[TableRow]) -> list[TableRow]:
    byes = [row for row in rows if row.is_bye and row.is_finished]
    return [bye for bye in byes if any(player in players for player in bye.players)]


def lost_by(arrivals: Collection[int], table: Table) -> list[TableRow]:
    """The byes that `follow` would take from these players."""
    return _held_by(arrivals, _its_round(table)) if arrivals else []


def follow(table: Table, arrivals: Collection[int], *, by: str, is_restored: bool = False) -> None:
    """After this table has changed or gone. `arrivals` give up their byes for a seat in its round.

    Nobody else does: a night that was imported without times is all one round.
    The byes are void with the round's last table, and are restored with the first.
    """
    if not (rows := _its_round(table)):
        return
    season, moment = table.season, table.played_at
    games = [row for row in rows if not row.is_bye and row.status != Table.Status.VOID]
    seated = {player for game in games for player in game.players}
    byes = [row for row in rows if row.is_bye and row.is_finished]
    lost = _held_by(arrivals, byes) if games else byes
    _set_void([bye.pk for bye in lost], True, by)
    for bye in lost if games else []:  # A partner who is still left over keeps theirs.
        give(season, moment, [[p] for p in bye.players if p not in arrivals], bye.multiplier)
    if is_restored and len(games) == 1:
        placed, due = seated.union(*(bye.players for bye in byes)), []
        for row in reversed(rows):
            if row.is_bye and placed.isdisjoint(row.players):
                placed.update(row.players)
                due.append(row.pk)
        _set_void(due, False, by)
