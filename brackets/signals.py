"""Keeps a bracket's result in its season right through changes that are not the bracket's own."""

from typing import Any

from django.db.models.signals import pre_delete
from django.dispatch import receiver

from brackets.actions.counting import recount
from brackets.models import Bracket
from league.actions.players import merge_undone
from league.models import Player, Table


@receiver(pre_delete, sender=Bracket)
def bracket_goes(instance: Bracket, **kwargs: Any) -> None:
    """Its result goes with it, since nothing else could correct that."""
    Table.objects.filter(bracket=instance.pk).delete()


@receiver(merge_undone)
def entries_go_back(player: Player, **kwargs: Any) -> None:
    """A bracket that ended during the merge gave its place to the player who was kept."""
    for bracket in Bracket.objects.filter(entrants__player=player, table__isnull=False):
        recount(bracket)
