from typing import Any

from django.db.models.signals import post_delete, post_save
from django.dispatch import receiver

from brackets.models import Report
from league.models import Player, Table
from leaguenight.play.actions import phones
from leaguenight.play.models import PlayerReport


@receiver(post_save, sender=Player)
def player_leaves(instance: Player, raw: bool, **kwargs: Any) -> None:
    """A phone must not go on saying who an anonymized player is."""
    if instance.is_anonymous and not raw:
        phones.forget(instance)


@receiver(post_save, sender=Table)
def table_closes(instance: Table, created: bool, raw: bool, **kwargs: Any) -> None:
    """Its players' reports must not come back if it is opened again."""
    if instance.status != Table.Status.OPEN and not (created or raw):
        PlayerReport.objects.filter(table=instance).delete()


@receiver(post_delete, sender=Report)
def match_opens_again(instance: Report, **kwargs: Any) -> None:
    """What its players said before the organizer entered a result is no longer waiting."""
    PlayerReport.objects.filter(bracket=instance.bracket_id, number=instance.number).delete()
