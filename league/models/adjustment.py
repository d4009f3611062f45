"""Points that an organizer gives or takes by hand."""

from decimal import Decimal

from django.db import models
from django.utils.translation import gettext, gettext_noop
from django.utils.translation import gettext_lazy as _

from league.formats import decimals
from league.history import phrases
from league.models import versions
from league.models.player import Player
from league.models.season import Season
from league.models.table import Dated
from league.rules import scoring


@phrases.phrase("points_for")
def _points_for(points: str, player: phrases.Fact, id: int | None) -> str:
    values = {"points": decimals(points), "player": phrases.read(player)}
    return gettext("%(points)s for %(player)s") % values


_adjustment_state = phrases.Phrase(
    "adjustment", gettext_noop("%(points)s, %(season)s, %(when)s: %(reason)s")
)


class Adjustment(Dated):
    season = models.ForeignKey(
        Season, models.CASCADE, related_name="adjustments", verbose_name=_("season")
    )
    player = models.ForeignKey(
        Player, models.PROTECT, related_name="adjustments", verbose_name=_("player")
    )
    hundredths = models.BigIntegerField(editable=False)
    reason = models.CharField(
        _("reason"), max_length=200, help_text=_("Shown on the player's public page.")
    )

    free_text = ("reason",)

    cache_key = versions.ANY_WRITE  # The ledger invalidates the season.

    class Meta:
        ordering = ["played_at", "id"]
        verbose_name = _("adjustment")
        verbose_name_plural = _("adjustments")

    def __str__(self) -> str:
        return phrases.read(self.mention())

    @property
    def points(self) -> Decimal:
        return scoring.as_points(self.hundredths)

    @points.setter
    def points(self, points: Decimal | str | int) -> None:
        self.hundredths = scoring.as_hundredths(points)

    def mention(self) -> phrases.Fact:
        return _points_for(points=f"{self.points:+}", player=self.player.mention(), id=self.pk)

    def state(self) -> phrases.Fact:
        return _adjustment_state(
            points=self.mention(),
            season=self.season.mention(),
            when=self.moment(),
            reason=phrases.text(text=self.reason),
        )
