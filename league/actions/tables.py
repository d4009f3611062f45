"""Entering and mending tables and adjustments."""

from collections.abc import Callable, Mapping
from datetime import datetime
from decimal import Decimal
from typing import TypeVar
from uuid import UUID

from django.db import transaction

from league import scoring, standings
from league.errors import Refused
from league.models import Adjustment, Player, Season, Stored, Table, record, writing

T = TypeVar("T")
Places = Mapping[int, int]  # By player id.


class ChangedMeanwhile(Refused):
    def __init__(self, stored: Stored) -> None:
        noun = stored._meta.verbose_name
        super().__init__(
            f"Someone else has changed this {noun}. It now reads: {stored.describe()}."
        )


def rehearse(
    seasons: list[Season], action: Callable[[], T]
) -> tuple[T, dict[Season, list[standings.Move]]]:
    """Does an action and rolls it back, so that a preview can never differ from the real thing."""
    with transaction.atomic():
        before = {season: standings.leaderboard(season) for season in seasons}
        result = action()
        moves = {s: standings.moves(before[s], standings.leaderboard(s)) for s in seasons}
        transaction.set_rollback(True)
    return result, moves


def _in_order(places: Mapping[int, int | None]) -> dict[int, int] | None:
    given = list(places.values())
    return None if None in given else dict(zip(places, scoring.finishes(given), strict=True))


def _says(table: Table, played_at: datetime, places: Places) -> bool:
    stored = {seat.player_id: seat.place for seat in table.seats}
    same = table.played_at == played_at and _in_order(stored) == _in_order(places)
    return same and table.status != Table.Status.OPEN


def _require_playable(table: Table, places: Places) -> None:
    if not table.is_final and (problem := table.season.seats_problem(len(places))):
        raise Refused(problem)
    if Player.listed().filter(pk__in=places).count() < len(places):
        raise Refused("One of these players has just been merged or deleted. Choose them again.")


def enter(season: Season, played_at: datetime, places: Places, token: UUID, *, by: str) -> Table:
    """A finished table. The same token again gives the same table."""
    with writing():
        table: Table | None = season.tables.filter(token=token).first()
        if table:
            if _in_order({seat.player_id: seat.place for seat in table.seats}) != _in_order(places):
                raise Refused(
                    f"This form was already saved, as {table.describe()}. "
                    "Correct that table, or tap Start again for a new one."
                )
            return table
        table = Table(season=season, played_at=played_at, token=token)
        _require_playable(table, places)
        table.save()
        for player, place in places.items():
            table.results.create(player_id=player, place=place)
        record(by, "Entered a table", after=table.describe())
        return table


def _locked(table: Table) -> Table:
    fresh: Table | None = Table.objects.select_related("season").filter(pk=table.pk).first()
    if fresh:
        return fresh
    raise Refused("Someone else has deleted this table.")


def report(table: Table, played_at: datetime, places: Places, version: str, *, by: str) -> Table:
    """Finishes or corrects a table. `version` is the one that the form was drawn from."""
    with writing():
        table = _locked(table)
        if _says(table, played_at, places):  # A retry, or nothing was changed.
            return table
        if table.version != version:
            raise ChangedMeanwhile(table)
        _require_playable(table, places)
        before, was_open = table.describe(), table.status == Table.Status.OPEN
        table.played_at = played_at
        if was_open:
            table.status = Table.Status.FINISHED
        table.save()
        table.results.exclude(player__in=places).delete()
        for player, place in places.items():
            table.results.update_or_create(player_id=player, defaults={"place": place})
        record(
            by, "Reported a result" if was_open else "Corrected a table", before, table.describe()
        )
        return table


def set_void(table: Table, void: bool, *, by: str) -> None:
    with writing():
        table = _locked(table)
        if void == (table.status == Table.Status.VOID):
            return
        before, seats = table.describe(), table.seats
        played = bool(seats) and all(seat.place for seat in seats)
        restored = Table.Status.FINISHED if played else Table.Status.OPEN
        table.status = Table.Status.VOID if void else restored
        table.save()
        record(by, "Voided a table" if void else "Restored a table", before, table.describe())


def adjust(
    season: Season,
    player: Player,
    points: Decimal,
    reason: str,
    played_at: datetime,
    token: UUID,
    *,
    by: str,
) -> None:
    with writing():
        if not season.adjustments.filter(token=token).exists():
            made = Adjustment(
                season=season, player=player, reason=reason, played_at=played_at, token=token
            )
            made.points = points
            made.save()
            record(by, "Added an adjustment", after=made.describe())


def cancel_adjustment(adjustment_id: int, *, by: str) -> None:
    with writing():
        for adjustment in Adjustment.objects.filter(pk=adjustment_id):
            record(by, "Cancelled an adjustment", before=adjustment.describe())
            adjustment.delete()
