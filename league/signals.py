"""Signals apply the points. A receiver only tells the ledger which moment is about to change,
or the write which cache versions to invalidate.

Fixtures (`raw`) bring their own ledger. `update` and `bulk_create` send no signals: call
`ledger.touch` before them, or run `verify --repair` after.
"""

from typing import Any

from django.apps import apps
from django.contrib.auth.models import User
from django.db.models import Model
from django.db.models.signals import post_save, pre_delete, pre_save
from django.dispatch import receiver
from django.utils.translation import gettext as _

from league import ledger
from league.errors import Refused
from league.models import (
    Adjustment,
    Result,
    Scorekeeper,
    Season,
    Stored,
    Table,
    versions,
)
from league.models.base import began_with
from league.models.prepared import by_id
from league.models.writes import invalidate


def _touch(entry: Table | Adjustment | None) -> None:
    if entry is None:
        return
    # The final table is played after the season closes.
    if getattr(entry, "is_final", False):
        invalidate([versions.SITE])  # Every page links to the champions, once there is one.
    elif season := by_id(Season, entry.season_id):
        season.require_open()
    ledger.touch(entry.season_id, entry.played_at)


def _stored(entry: Any) -> Any:
    """The row as it is in the database: the instance may be stale, or already edited."""
    return by_id(type(entry), entry.pk)


@receiver(pre_save)
def row_changes(instance: Model, raw: bool, **kwargs: Any) -> None:
    if raw and isinstance(instance, Stored):  # A fixture is saved outside any write.
        versions.renew([versions.SITE, versions.ANY_WRITE])
    elif isinstance(instance, Stored):
        invalidate(instance.cache_keys())


def row_goes(instance: Stored, origin: Any, **kwargs: Any) -> None:
    if began_with(origin, type(instance)):
        invalidate(instance.cache_keys())


# One by one: with a receiver for all models, Django would fetch every row that it deletes.
for model in apps.get_models():
    if issubclass(model, Stored):
        pre_delete.connect(row_goes, sender=model)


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
    if not began_with(origin, Season):
        _touch(_stored(instance) if origin is instance else instance)


@receiver(pre_save, sender=Result)
def result_changes(instance: Result, raw: bool, **kwargs: Any) -> None:
    if not raw:
        stored = _stored(instance)
        for table_id in {instance.table_id, stored and stored.table_id}:
            _touch(by_id(Table, table_id))


@receiver(pre_delete, sender=Result)
def result_goes(instance: Result, origin: Any, **kwargs: Any) -> None:
    if not began_with(origin, Season, Table):
        for table in Table.objects.filter(results=instance.pk):
            _touch(table)


@receiver(post_save, sender=User)
def account_is_made(instance: User, created: bool, **kwargs: Any) -> None:
    """However it was made, a new account keeps score until it is given another role."""
    if created:
        Scorekeeper.objects.get_or_create(user=instance)
