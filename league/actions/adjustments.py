"""Adding and cancelling adjustments: points that no table paid."""

from datetime import datetime
from decimal import Decimal

from django.utils.translation import gettext as _

from league.actions.conflicts import as_stored
from league.errors import Refused
from league.history import events
from league.models import Adjustment, Player, Season, log, writing


def adjust(
    season: Season,
    player: Player,
    points: Decimal,
    reason: str,
    played_at: datetime,
    *,
    by: str,
) -> None:
    with writing():
        made = Adjustment(season=season, player=player, reason=reason, played_at=played_at)
        made.points = points
        if as_stored(player).merged_into_id:
            raise Refused(_("This player has just been merged. Choose them again."))
        made.save()
        log(by, events.ADJUSTMENT_ADDED(), made, after=made.state())


def cancel_adjustment(adjustment_id: int, *, by: str) -> None:
    with writing():
        if adjustment := Adjustment.objects.filter(pk=adjustment_id).first():
            log(by, events.ADJUSTMENT_CANCELLED(), adjustment, before=adjustment.state())
            adjustment.delete()
