"""Phones and their reports follow the league, by whichever way it is changed."""

from typing import Any

from django.db.models import QuerySet
from django.db.models.signals import post_delete, post_save, pre_delete, pre_save
from django.dispatch import receiver

from brackets.models import Bracket, Report
from league import guards
from league.models import Entry, Field, Player, Result, Season, Table
from league.models.base import began_with
from league.models.prepared import prepared
from leaguenight.play.actions import notices, phones, reports
from leaguenight.play.models import Notice, Phone, PlayerReport


def _changes(row: Any, field: str) -> bool:
    """Whether saving gives a stored row another value."""
    others = type(row).objects.filter(pk=row.pk).exclude(**{field: getattr(row, field)})
    return bool(row.pk and others.exists())


@receiver(post_save, sender=Player)
def player_leaves(instance: Player, raw: bool, **kwargs: Any) -> None:
    """A phone must not go on saying who an anonymized player is."""
    if instance.is_anonymous and not raw:
        phones.forget(instance)


@receiver(pre_delete, sender=Player)
def player_goes(instance: Player, **kwargs: Any) -> None:
    notices.tell(instance.phones.all(), Notice.NAME_DELETED)


@receiver(pre_save, sender=Table)
def table_closes_or_opens(instance: Table, raw: bool, **kwargs: Any) -> None:
    """A result ends any earlier notice. Reports must not come back if the table opens again."""
    if not (raw or instance.is_bye) and _changes(instance, "status"):
        is_void = instance.status == Table.Status.VOID
        notices.tell_at(
            instance, instance.results.values("player"), Notice.VOIDED if is_void else ""
        )
        notices.drop(instance.reports.all(), Notice.VOIDED if is_void else Notice.ENTERED)


@receiver(pre_delete, sender=Table)
def table_goes(instance: Table, **kwargs: Any) -> None:
    if not (instance.from_bracket or instance.is_bye):
        notices.tell_at(instance, instance.results.values("player"), Notice.CANCELLED)


@receiver(pre_save, sender=Result)
def seat_changes(instance: Result, raw: bool, **kwargs: Any) -> None:
    if raw or instance.table.status != Table.Status.OPEN:
        return
    stored = instance.pk and Result.objects.filter(pk=instance.pk).first()
    if stored and stored.player_id != instance.player_id:
        notices.tell_at(instance.table, [stored.player_id], Notice.UNSEATED)
    if not stored or (stored.player_id, stored.side) != (instance.player_id, instance.side):
        notices.drop(instance.table.reports.all(), Notice.RESEATED)


@receiver(pre_delete, sender=Result)
def seat_goes(instance: Result, origin: Any, **kwargs: Any) -> None:
    if began_with(origin, Result) and not instance.table.from_bracket:
        notices.tell_at(instance.table, [instance.player_id], Notice.UNSEATED)
        notices.drop(instance.table.reports.all(), Notice.RESEATED)


@receiver(pre_save, sender=Field)
def field_is_abandoned_or_resumed(instance: Field, raw: bool, **kwargs: Any) -> None:
    if not raw and _changes(instance, "is_abandoned"):
        notice = Notice.ABANDONED if instance.is_abandoned else ""
        notices.tell_at(instance, instance.entries.values("player"), notice)


@receiver(pre_delete, sender=Entry)
def entry_goes(instance: Entry, origin: Any, **kwargs: Any) -> None:
    if began_with(origin, Entry):
        notices.tell_at(instance.field, [instance.player_id], Notice.UNSEATED)


@receiver(pre_delete, sender=PlayerReport)
def report_goes_with_its_game(instance: PlayerReport, origin: Any, **kwargs: Any) -> None:
    if not began_with(origin, PlayerReport):
        notices.tell(Phone.objects.filter(player=instance.player_id), Notice.GAME_DELETED)


@prepared
def _said_of_match(bracket: int, number: int) -> QuerySet:
    return PlayerReport.objects.filter(bracket=bracket, number=number).values_list("id")


@receiver(post_delete, sender=Report)
def match_opens_again(instance: Report, **kwargs: Any) -> None:
    """What its players said before the organizer entered a result is no longer waiting."""
    if said := [pk for (pk,) in _said_of_match(instance.bracket_id, instance.number)]:
        notices.drop(PlayerReport.objects.filter(pk__in=said), Notice.ENTERED)


@receiver(post_save, sender=Season)
@receiver(post_save, sender=Bracket)
def reporting_may_change(instance: Any, created: bool, raw: bool, **kwargs: Any) -> None:
    """A report that waited under one choice may be enough under the next."""
    if not (created or raw):
        reports.accept_those_enough(instance)


@receiver(guards.reseating)
def reported_tables_keep_their_seats(season: Season, **kwargs: Any) -> list[int]:
    """A table that a player has reported is over."""
    return list(PlayerReport.objects.filter(table__season=season).values_list("table", flat=True))
