"""What a final table must be. Every page, and the admin, asks here."""

from collections.abc import Collection

from django.utils.translation import gettext as _

from league.errors import Refused
from league.models import Season, Table
from league.scoring import FEWEST_SEATS

MOST_FINALISTS = 12


def final_of(season: Season) -> Table | None:
    finals = season.tables.filter(is_final=True).exclude(status=Table.Status.VOID)
    return finals.last()


def require_sound(table: Table, seats: int) -> None:
    """`table` is as it would be saved. A void final names no champion, so it may be anything."""
    if not table.is_final or table.status == Table.Status.VOID:
        return
    if not FEWEST_SEATS <= seats <= MOST_FINALISTS:
        message = _("A final table seats %(fewest)s to %(most)s players.")
        raise Refused(message % {"fewest": FEWEST_SEATS, "most": MOST_FINALISTS})
    others = table.season.tables.filter(is_final=True).exclude(status=Table.Status.VOID)
    if others.exclude(pk=table.pk).exists():
        message = _("%(season)s already has a final table. Void it to have another.")
        raise Refused(message % {"season": table.season})


def require_same_finalists(table: Table, players: Collection[int]) -> None:
    """For a scorekeeper: who plays in the final is the organizer's to say."""
    if table.is_final and set(players) != {seat.player_id for seat in table.seats}:
        raise Refused(_("Only an organizer can change who plays at the final table."))
