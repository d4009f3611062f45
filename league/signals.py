"""Signals apply the points. A receiver only tells the ledger which moment is about to change,
or the write which stamps to move.

Fixtures (`raw`) bring their own ledger. `update` and `bulk_create` send no signals: call
`ledger.touch` before them, or run `verify --repair` after.
"""

from typing import Any

from django.apps import apps
from django.contrib.auth.models import User
from django.db.models import Model, QuerySet
from django.db.models.signals import post_save, pre_delete, pre_save
from django.dispatch import receiver
from django.utils.translation import gettext as _

from league import ledger
from league.errors import Refused
from league.models import (
    Adjustment,
    Field,
    Result,
    Revision,
    Scorekeeper,
    Season,
    Stored,
    Table,
    versions,
)
from league.models.writes import move


def _touch(entry: Table | Adjustment | None) -> None:
    if entry is None:
        return
    # The final table is played after the season closes.
    if getattr(entry, "is_final", False):
        move([versions.EVERYTHING])  # Every page links to the champions, once there is one.
    else:
        for closed in Season.objects.filter(pk=entry.season_id, is_closed=True):
            closed.require_open()
    ledger.touch(entry.season_id, entry.played_at)


def _stored(entry: Any) -> Any:
    """The row as it is in the database: the instance may be stale, or already edited."""
    return type(entry).objects.filter(pk=entry.pk).first() if entry.pk else None


def _began_with(origin: Model | QuerySet, *models: type[Model]) -> bool:
    return issubclass(origin.model if isinstance(origin, QuerySet) else type(origin), models)


@receiver(pre_save)
def fixture_loads(instance: Model, raw: bool, **kwargs: Any) -> None:
    if raw and isinstance(instance, Stored):
        Revision.advance()


@receiver(pre_save)
def row_changes(instance: Model, raw: bool, **kwargs: Any) -> None:
    if raw or not isinstance(instance, Stored):
        return
    move(instance.stamps())
    if stored := _stored(instance):  # It may be leaving one player or bracket for another.
        move(stored.stamps())


def row_goes(instance: Stored, origin: Any, **kwargs: Any) -> None:
    if _began_with(origin, type(instance)):
        move(instance.stamps())


# One by one: with a receiver for all models, Django would fetch every row that it deletes.
for model in apps.get_models():
    if issubclass(model, Stored):
        pre_delete.connect(row_goes, sender=model)


def _renumber_rounds(table: Table) -> None:
    later = {"season": table.season_id, "night": table.night, "played_at__gt": table.played_at}
    if Table.objects.filter(**later).exists():
        move([versions.accounts(table.season.slug)])


def _round_of(table: Table) -> object:
    return table.season_id, table.played_at, table.is_final


@receiver(pre_save, sender=Table)
def table_changes_round(instance: Table, raw: bool, **kwargs: Any) -> None:
    if raw:
        return
    stored = _stored(instance)
    if not stored:
        _renumber_rounds(instance)
    elif _round_of(stored) != _round_of(instance):
        move([versions.EVERYTHING])


@receiver(pre_save, sender=Season)
def rules_change(instance: Season, raw: bool, **kwargs: Any) -> None:
    if not raw and (stored := _stored(instance)) and stored.rules != instance.rules:
        if instance.is_closed:
            stored.require_open()
        ledger.touch(instance.pk)


@receiver(pre_delete, sender=Season)
def season_goes(instance: Season, **kwargs: Any) -> None:
    if instance.is_closed:
        message = _("%(season)s is closed. Reopen it before deleting it.")
        raise Refused(message % {"season": instance})


@receiver(pre_save, sender=Table)
@receiver(pre_save, sender=Adjustment)
def entry_changes(instance: Table | Adjustment, raw: bool, **kwargs: Any) -> None:
    if not raw:
        _touch(stored := _stored(instance))
        _touch(instance)
        if stored:  # With update_fields, it may take one's season and keep the other's time.
            ledger.touch(instance.season_id, stored.played_at)
            ledger.touch(stored.season_id, instance.played_at)


@receiver(pre_delete, sender=Table)
@receiver(pre_delete, sender=Adjustment)
def entry_goes(instance: Table | Adjustment, origin: Any, **kwargs: Any) -> None:
    if not _began_with(origin, Season):
        stored = _stored(instance) if origin is instance else instance
        _touch(stored)
        if isinstance(stored, Table):
            _renumber_rounds(stored)


@receiver(pre_save, sender=Result)
def result_changes(instance: Result, raw: bool, **kwargs: Any) -> None:
    if not raw:
        stored = _stored(instance)
        for table in Table.objects.filter(pk__in=[instance.table_id, stored and stored.table_id]):
            _touch(table)
            seat = instance.table_id, instance.player_id
            is_moved = stored and (stored.table_id, stored.player_id) != seat
            if is_moved or (not stored and table.status == Table.Status.OPEN):
                move(table.stamps())


@receiver(pre_delete, sender=Result)
def result_goes(instance: Result, origin: Any, **kwargs: Any) -> None:
    if not _began_with(origin, Season, Table):
        for table in Table.objects.filter(results=instance.pk):
            _touch(table)
            move(table.stamps())


@receiver(post_save, sender=User)
def account_is_made(instance: User, created: bool, **kwargs: Any) -> None:
    """However it was made, a new account keeps score until it is given another role."""
    if created:
        Scorekeeper.objects.get_or_create(user=instance)


@receiver(pre_save, sender=Field)
def field_starts_or_ends(instance: Field, raw: bool, **kwargs: Any) -> None:
    """The leaderboard says that a field is running, and shows none of its taps."""
    if raw:
        return
    stored = _stored(instance)
    if not stored or (stored.is_running, stored.night) != (instance.is_running, instance.night):
        move([versions.season(instance.season.slug)])


@receiver(pre_delete, sender=Field)
def field_goes(instance: Field, **kwargs: Any) -> None:
    move([versions.season(instance.season.slug)])
