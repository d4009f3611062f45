"""Brings what earlier releases stored up to date, for the migrations and for backups alike.

A migration passes the models of its own day, so only their columns may be used here.
"""

import re
from typing import Any

from django.conf import settings
from django.db.models import Max

from league.rules import names

NAME_COLUMNS = {"name", "guest_name"}


def _tidied(text: str, column: str, pk: int) -> str:
    if not names.is_blank(text):
        return names.tidy(text)
    return f"Unnamed {pk}" if text and column in NAME_COLUMNS else ""


def _tidy(model: Any, *columns: str) -> None:
    for row in model.objects.values("pk", *columns):
        texts = {}
        for column in columns:
            text = _tidied(row[column], column, row["pk"])
            most = model._meta.get_field(column).max_length
            if not most or len(text) <= most:  # Tidying can lengthen it past what PostgreSQL takes.
                texts[column] = text
        if row | texts != row:
            model.objects.filter(pk=row["pk"]).update(**texts)


def _players(model: Any) -> None:
    taken = set(model.objects.values_list("key", flat=True))
    for pk, stored_name, stored_key in model.objects.order_by("pk").values_list(
        "pk", "name", "key"
    ):
        taken.remove(stored_key)
        name = _tidied(stored_name, "name", pk)
        while names.key(name) in taken:  # Only invisible characters told these two apart.
            name += "*"
        taken.add(names.key(name))
        model.objects.filter(pk=pk).update(
            name=name,
            key=names.key(name),
            bare_name=names.bare(name),
            is_anonymous=bool(re.fullmatch(rf"Anonymous {pk}\**", name)),
        )


def _roles(apps: Any) -> None:
    """Every account could keep score, as a new one still can."""
    scorekeeper = apps.get_model("league", "Scorekeeper")
    accounts = apps.get_model(settings.AUTH_USER_MODEL).objects.filter(scorekeeper=None)
    scorekeeper.objects.bulk_create(
        scorekeeper(user_id=pk) for pk in accounts.values_list("pk", flat=True)
    )


def league_of_release_1(apps: Any, schema_editor: Any = None) -> None:
    _players(apps.get_model("league", "Player"))
    _roles(apps)
    _tidy(apps.get_model("league", "Season"), "name")
    _tidy(apps.get_model("league", "Table"), "label")
    _tidy(apps.get_model("league", "Adjustment"), "reason")
    _tidy(apps.get_model("league", "Import"), "file_name")
    _tidy(apps.get_model("league", "Change"), "what", "before", "after")


def brackets_of_release_1(apps: Any, schema_editor: Any = None) -> None:
    _tidy(apps.get_model("brackets", "Bracket"), "name")
    _tidy(apps.get_model("brackets", "Entrant"), "guest_name")


def weeklies_of_release_2(apps: Any, schema_editor: Any = None) -> None:
    """It left a season's weekly brackets public when the season was made private.

    A bracket that was made or changed after that may be public on purpose, and stays so.
    """
    changes = apps.get_model("league", "Change").objects
    shown = apps.get_model("brackets", "Bracket").objects.filter(is_public=True)
    for bracket in shown.filter(counts_in__is_public=False):
        went_private = changes.filter(
            subject=f"league.season {bracket.counts_in_id}",
            facts__before__is_public=True,
            facts__after__is_public=False,
        )
        last_set = changes.filter(
            subject=f"brackets.bracket {bracket.pk}",
            kind__in=["bracket.made", "bracket.imported", "bracket.changed"],
        )
        if went_private.filter(pk__gt=last_set.aggregate(last=Max("pk", default=0))["last"]):
            shown.filter(pk=bracket.pk).update(is_public=False)
