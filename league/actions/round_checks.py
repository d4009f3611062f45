"""Checks that nobody has two results in one round."""

from collections.abc import Collection
from datetime import datetime

from django.db.models import QuerySet
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from league.errors import Refused
from league.models import Player, Result, Table
from league.models.prepared import prepared
from league.rules import names


@prepared
def _seats_of_a_round(season_id: int, moment: datetime) -> QuerySet:
    tables = Table.objects.filter(season=season_id, played_at=moment, is_final=False)
    seats = Result.objects.filter(table__in=tables.exclude(status=Table.Status.VOID))
    return seats.values_list("table", "player", "table__is_bye")


def doubled_in_round(table: Table, players: Collection[int] | None = None) -> str:
    """A warning, if someone at this table, or one of `players`, is at another of its round."""
    if table.status == Table.Status.VOID or table.is_final:
        return ""
    seats = _seats_of_a_round(table.season_id, table.played_at)
    if players is None:
        players = [player for at, player, _is_bye in seats if at == table.pk]
    # A bye is void once its player has a seat, so it doubles only another bye.
    others = [(at, player) for at, player, is_bye in seats if table.is_bye or not is_bye]
    elsewhere = {player for at, player in others if at != table.pk}
    if not (doubled := elsewhere.intersection(players)):
        return ""
    twice = list(Player.objects.in_bulk(doubled).values())
    warning = ngettext(
        "%(names)s is also at another table of this round, and so has two results in it.",
        "%(names)s are also at other tables of this round, and so have two results in it.",
        len(twice),
    )
    return warning % {"names": names.listed(twice)}


def seated_elsewhere(table: Table) -> set[int]:
    """Those at another table of its round. A bye is no seat."""
    seats = _seats_of_a_round(table.season_id, table.played_at)
    return {player for at, player, is_bye in seats if at != table.pk and not is_bye}


def require_no_seat(bye: Table, players: Collection[int]) -> None:
    if bye.import_key:  # A night that was imported without times is all one round.
        return
    if seated := seated_elsewhere(bye).intersection(players):
        message = _("%(player)s has a seat in this round. Correct or void that table first.")
        raise Refused(message % {"player": Player.objects.get(pk=min(seated))})
