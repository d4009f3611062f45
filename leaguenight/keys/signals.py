from typing import Any

from django.db.models.signals import post_save
from django.dispatch import receiver

from league.models import Player
from leaguenight.keys.models import Answer


@receiver(post_save, sender=Player)
def _forget_names(instance: Player, **kwargs: Any) -> None:
    """A kept answer may hold the name. Its row stays, so that a retry still saves nothing."""
    if instance.is_anonymous:
        Answer.objects.update(body="")
