"""Telling a phone why something went from its page. It shows the latest notice, until OK."""

from collections.abc import Collection

from django.db.models import QuerySet
from django.utils import timezone

from league.models import Field, Table
from league.models.moments import this_night
from leaguenight.play.models import Phone, PlayerReport


def tell(phones: QuerySet[Phone], notice: str) -> None:
    """An empty notice takes back an earlier one. One by one, as `update` invalidates every page."""
    for phone in phones if notice else phones.exclude(notice=""):
        phone.notice, phone.told_at = notice, timezone.now()
        phone.save(update_fields=["notice", "told_at"])


def tell_at(game: Table | Field, players: Collection[int] | QuerySet, notice: str) -> None:
    """Only tonight's games are on a phone's page."""
    if game.night == this_night():
        tell(Phone.objects.filter(player__in=players, let_into__season=game.season_id), notice)


def drop(reports: QuerySet[PlayerReport], notice: str) -> None:
    """Deletes reports that will never count, and tells those who made them."""
    if players := list(reports.values_list("player", flat=True)):
        tell(Phone.objects.filter(player__in=players), notice)
        reports.delete()
