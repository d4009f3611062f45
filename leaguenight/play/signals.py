from typing import Any

from django.db.models.signals import post_save
from django.dispatch import receiver

from league.models import Player
from leaguenight.play.actions import phones


@receiver(post_save, sender=Player)
def player_leaves(instance: Player, raw: bool, **kwargs: Any) -> None:
    """A phone must not go on saying who an anonymized player is."""
    if instance.is_anonymous and not raw:
        phones.forget(instance)
