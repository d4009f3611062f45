"""Entering and mending tables and adjustments."""

from collections.abc import Collection, Mapping
from datetime import datetime
from decimal import Decimal
from typing import NamedTuple, TypeVar
from uuid import UUID

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from league import events, names, scoring
from league.actions import finals
from league.actions.conflicts import ChangedMeanwhile as ChangedMeanwhile
from league.actions.conflicts import Stale, as_stored
from league.actions.rehearsal import rehearse as rehearse
from league.errors import Refused
from league.models import Adjustment, Player, Result, Season, Table, log, writing
from league.models.history import last_to_change

T = TypeVar("T")
Places = Mapping[int, int]  # By player id.


class Report(NamedTuple):
    """A result that has passed its checks. `table` is as it would be saved."""

    table: Table
    places: Places
    is_stored: bool = False


class VoidedMeanwhile(Stale):
    def __init__(self, table: Table) -> None:
        message = _("Someone else has voided this table, so it gives no points.")
        super().__init__(message, who=last_to_change(table))


def _in_order(places: Mapping[int, int | None]) -> dict[int, int] | None:
    given = list(places.values())
    return None if None in given else dict(zip(places, scoring.finishes(given), strict=True))


def _says(table: Table, played_at: datetime, places: Places) -> bool:
    stored = {seat.player_id: seat.place for seat in table.seats}
    same = table.played_at == played_at and _in_order(stored) == _in_order(places)
    return same and table.status != Table.Status.OPEN


def require_playable(table: Table, seats: int) -> None:
    """`table` is as it would be saved."""
    finals.require_sound(table, seats)
    if not table.is_final and (problem := table.season.seats_problem(seats)):
        raise Refused(problem)


def _require_listed(places: Places) -> None:
    if Player.listed().filter(pk__in=places).count() < len(places):
        raise Refused(_("One of these players has just been merged or deleted. Choose them again."))


def _already_saved(stored: Table | Adjustment) -> Refused:
    message = _("This form was already saved, as %(saved)s. Your later change was not.")
    return Refused(message % {"saved": stored.describe()})


def _checked(table: Table, places: Places) -> Report:
    require_playable(table, len(places))
    _require_listed(places)
    if not table.is_final:
        table.season.require_open()
    return Report(table, places)


def check_entry(season: Season, played_at: datetime, places: Places, token: UUID) -> Report:
    """All that `enter` checks. It writes nothing."""
    if table := season.tables.filter(token=token).first():
        if not _says(table, table.played_at, places):
            raise _already_saved(table)
        return Report(table, places, is_stored=True)
    return _checked(Table(season=as_stored(season), played_at=played_at, token=token), places)


def enter(season: Season, played_at: datetime, places: Places, token: UUID, *, by: str) -> Table:
    """A finished table. The same token again gives the same table."""
    with writing():
        checked = check_entry(season, played_at, places, token)
        table = checked.table
        if checked.is_stored:
            return table
        table.save()
        for player, place in places.items():
            table.results.create(player_id=player, place=place)
        log(by, events.TABLE_ENTERED(), table, after=table.state())
        return table


def require_unchanged(table: Table, version: str) -> None:
    if table.version != version:
        is_void = table.status == Table.Status.VOID
        raise VoidedMeanwhile(table) if is_void else ChangedMeanwhile(table)


def check_report(
    table: Table, played_at: datetime, places: Places, version: str, may_change_finalists: bool
) -> Report:
    """All that `report` checks. It writes nothing."""
    table = as_stored(table)
    is_same = _says(table, played_at, places)
    # A retry is no conflict, and nor are two people with the same news.
    if not is_same or table.status == Table.Status.VOID:
        require_unchanged(table, version)
    if is_same:
        return Report(table, places, is_stored=True)
    if not may_change_finalists:
        finals.require_same_finalists(table, places)
    table.played_at = played_at
    if table.status == Table.Status.OPEN:
        table.status = Table.Status.FINISHED
    return _checked(table, places)


def report(
    table: Table,
    played_at: datetime,
    places: Places,
    version: str,
    *,
    by: str,
    may_change_finalists: bool = True,
) -> Table:
    """Finishes or corrects a table. `version` is the one that the form was drawn from."""
    with writing():
        checked = check_report(table, played_at, places, version, may_change_finalists)
        if checked.is_stored:
            return checked.table
        stored, table = as_stored(table), checked.table
        before, was_open = stored.state(), stored.status == Table.Status.OPEN
        event = events.TABLE_REPORTED if was_open else events.TABLE_CORRECTED
        table.save()
        table.results.exclude(player__in=places).delete()
        for player, place in places.items():
            table.results.update_or_create(player_id=player, defaults={"place": place})
        log(by, event(), table, before=before, after=table.state())
        return table


def doubled_in_round(table: Table, players: Collection[int] | None = None) -> str:
    """A warning, if someone at this table, or one of `players`, is at another of its round."""
    if table.status == Table.Status.VOID or table.is_final:
        return ""
    others = table.season.tables.filter(played_at=table.played_at, is_final=False)
    others = others.exclude(pk=table.pk).exclude(status=Table.Status.VOID)
    seated = table.results.values("player") if players is None else players
    again = Result.objects.filter(table__in=others, player__in=seated)
    twice = Player.objects.filter(pk__in=again.values("player"))
    if not twice:
        return ""
    warning = ngettext(
        "%(names)s is also at another table of this round, and so has two results in it.",
        "%(names)s are also at other tables of this round, and so have two results in it.",
        len(twice),
    )
    return warning % {"names": names.listed(twice)}


def require_no_alias(players: list[Player]) -> None:
    """A merge leaves an alias at a void table where both of its names sat."""
    for player in players:
        if player.merged_into:
            message = _("%(alias)s has since been merged into %(kept)s. Correct the table first.")
            raise Refused(message % {"alias": player, "kept": player.merged_into})


def set_void(table: Table, void: bool, *, by: str) -> None:
    with writing():
        table = as_stored(table)
        if void == (table.status == Table.Status.VOID):
            return
        before, seats = table.state(), table.seats
        if void:
            table.status = Table.Status.VOID
        else:
            played = bool(seats) and all(seat.place for seat in seats)
            table.status = Table.Status.FINISHED if played else Table.Status.OPEN
            finals.require_sound(table, len(seats))
            require_no_alias([seat.player for seat in seats])
        table.save()
        event = events.TABLE_VOIDED if void else events.TABLE_RESTORED
        log(by, event(), table, before=before, after=table.state())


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
    """The same token again adds nothing."""
    with writing():
        made = Adjustment(
            season=season, player=player, reason=reason, played_at=played_at, token=token
        )
        made.points = points
        if stored := season.adjustments.filter(token=token).first():
            if (stored.player, stored.points) != (player, made.points):
                raise _already_saved(stored)
            return
        if as_stored(player).merged_into_id:
            raise Refused(_("This player has just been merged. Choose them again."))
        made.save()
        log(by, events.ADJUSTMENT_ADDED(), made, after=made.state())


def cancel_adjustment(adjustment_id: int, *, by: str) -> None:
    with writing():
        if adjustment := Adjustment.objects.filter(pk=adjustment_id).first():
            log(by, events.ADJUSTMENT_CANCELLED(), adjustment, before=adjustment.state())
            adjustment.delete()
