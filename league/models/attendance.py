"""Who belongs to a season, and who has come to one of its nights."""

from django.db import models

from league.models import versions
from league.models.base import Stored
from league.models.player import Player
from league.models.season import Season


class Member(Stored):
    """Someone expected in a season, who is at hand before they have played in it."""

    season = models.ForeignKey(Season, models.CASCADE, related_name="members")
    player = models.ForeignKey(Player, models.CASCADE, related_name="memberships")

    class Meta:
        constraints = [models.UniqueConstraint("season", "player", name="one_membership")]

    def cache_keys(self) -> list[str]:
        return [versions.season(self.season.slug)]


class CheckIn(Stored):
    season = models.ForeignKey(Season, models.CASCADE, related_name="check_ins")
    night = models.DateField()
    player = models.ForeignKey(Player, models.CASCADE, related_name="check_ins")
    sits_out = models.BooleanField(default=False)
    # Fixed partners have the same number.
    side = models.PositiveIntegerField(null=True)

    cache_key = versions.ANY_WRITE

    class Meta:
        constraints = [models.UniqueConstraint("season", "night", "player", name="one_check_in")]
