"""What the ledger stores of a season, so that no page has to replay it."""

from django.db import models

from league.models.player import Player
from league.models.season import Season


class Standing(models.Model):
    """A player's totals in a season. Only the ledger writes them."""

    season = models.ForeignKey(Season, models.CASCADE, related_name="standings")
    player = models.ForeignKey(Player, models.CASCADE, related_name="standings")
    hundredths = models.BigIntegerField()
    tables = models.IntegerField()
    wins = models.IntegerField()
    adjustments = models.IntegerField()
    finishes = models.IntegerField(default=0, db_default=0)  # Added up. A bye is no finish.
    byes = models.IntegerField(default=0, db_default=0)
    places = models.TextField(blank=True, default="")  # For countback: see `places_as_text`.
    rank = models.IntegerField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint("season", "player", name="one_standing")]


class NightRanks(models.Model):
    """A season's ranks and totals after one night. Only the ledger writes them."""

    season = models.ForeignKey(Season, models.CASCADE, related_name="night_ranks", db_index=False)
    night = models.DateField()
    # Each is packed as `league/rules/ladder.py` says.
    ladder = models.BinaryField()
    totals = models.BinaryField(default=b"")

    class Meta:
        constraints = [models.UniqueConstraint("season", "night", name="one_evening")]
