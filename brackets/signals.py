"""Keeps the brackets' rules when the league changes: it answers `league/guards.py`."""

from collections.abc import Collection
from datetime import date
from typing import Any

from django.db.models.signals import pre_delete
from django.dispatch import receiver
from django.utils.translation import gettext as _

from brackets import ratings
from brackets.actions.counting import recount
from brackets.models import Bracket
from brackets.weekly import yet_to_count
from league import guards
from league.actions.players import merge_undone
from league.actions.seasons import RunningGame
from league.actions.table_checks import has_most_of
from league.models import Player, Season, Table


@receiver(pre_delete, sender=Bracket)
def bracket_goes(instance: Bracket, **kwargs: Any) -> None:
    """Its result goes with it, since nothing else could correct that."""
    Table.objects.filter(bracket=instance.pk).delete()


@receiver(merge_undone)
def entries_go_back(player: Player, **kwargs: Any) -> None:
    """A bracket that ended during the merge gave its place to the player who was kept."""
    for bracket in Bracket.objects.filter(entrants__player=player, table__isnull=False):
        recount(bracket)


@receiver(guards.season_ending)
def must_be_over_first(season: Season, **kwargs: Any) -> list[str]:
    message = _("%(bracket)s counts here, and is not over. Finish or delete it first.")
    return [message % {"bracket": bracket} for bracket in yet_to_count(season)]


@receiver(guards.rules_changing)
def must_still_count(season: Season, **kwargs: Any) -> list[RunningGame]:
    message = _("%(bracket)s is still being played, and would give no points.")
    return [
        RunningGame(bracket.entrants.count(), message % {"bracket": bracket})
        for bracket in yet_to_count(season)
    ]


@receiver(guards.result_entering)
def must_count_once(
    season: Season, players: Collection[int], nights: tuple[date, date], **kwargs: Any
) -> list[Bracket]:
    running = [bracket for bracket in yet_to_count(season) if bracket.night in nights]
    return [bracket for bracket in running if has_most_of(players, bracket.entrants)]


@receiver(guards.result_editing)
def follows_its_matches(table: Table, **kwargs: Any) -> list[str]:
    message = _(
        "This result is the final ranks of %(bracket)s. To change it, correct a match there."
    )
    return [message % {"bracket": bracket} for bracket in Bracket.objects.filter(table=table)]


@receiver(guards.previewing)
def keeps_its_size(season: Season, **kwargs: Any) -> list[int]:
    return [len(players) for players in season.brackets.values_list("qualifiers", flat=True)]


@receiver(guards.balancing)
def ratings_of_players(season: Season, **kwargs: Any) -> list[tuple[int, float]]:
    return list(ratings.of_players(season.rating).items())
