"""Undoes the last import, but keeps what it did not make, and whatever that needs to count."""

from collections import defaultdict
from typing import Any

from django.db.models import Count, Min, Q, QuerySet
from django.utils.translation import gettext as _

from league import ledger
from league.actions import players
from league.actions.seasons import running_games, set_closed
from league.actions.tables import SEAT_FIELDS
from league.errors import Refused
from league.history import events
from league.importing.storing import TABLE_FIELDS, rewrite, set_status
from league.models import (
    Change,
    EarlierSeat,
    Import,
    Player,
    Result,
    Season,
    Stored,
    Table,
    log,
    writing,
)
from league.models.bulk import update_rows
from league.models.history import subject_of
from league.models.season import OF_RATING, OWN_RULES
from league.models.table import Occasion


def last_import() -> Import | None:
    return Import.objects.select_related("season").order_by("id").last()


def _changes_to(season: Season) -> QuerySet[Change]:
    return Change.objects.filter(kind=events.SEASON_CHANGED.kind, subject=subject_of(season))


def _restore_rules(source: Import, entered: QuerySet[Result]) -> None:
    """Saves nothing. A rule that the organizer has changed since is theirs, and stays."""
    season, rules = source.season, dict(source.rules_before)
    for change in _changes_to(season).filter(made_at__gte=source.made_at):
        before, after = (change.facts[side]["rules"] for side in ("before", "after"))
        rules = {rule: old for rule, old in rules.items() if before.get(rule) == after.get(rule)}
    paid_by = {rule: getattr(season, rule) for rule in ["system", *OWN_RULES]}
    for rule, value in rules.items():
        setattr(season, rule, value)
    season.clean_fields()

    running = [game.size for game in running_games(season)]
    sizes = [
        *entered.values("table").annotate(seats=Count("id")).values_list("seats", flat=True),
        *running,
    ]
    season.min_seats, season.max_seats = (
        min([season.min_seats, *sizes]),
        max([season.max_seats, *sizes]),
    )
    unscored = entered.filter(table__counts=True, score=None, did_not_finish=False)
    if season.needs_scores and (running or unscored.exists()):
        for rule, value in paid_by.items():
            setattr(season, rule, value)


def _empty_what_was_filled(source: Import, entered: QuerySet[Result]) -> None:
    blanks = Occasion()._asdict()
    needed = set(entered.values_list("id", flat=True)) if source.season.needs_scores else set()
    for name, ids in source.filled.items():
        ledger.touch(source.season_id)
        rows = [(blanks.get(name), pk) for pk in ids if name != "score" or pk not in needed]
        update_rows(Table if name in blanks else Result, [name], rows)


def _bring_back_earlier_versions(source: Import) -> None:
    seats: dict[int, dict[int, Any]] = defaultdict(dict)
    rows = EarlierSeat.objects.filter(table__source=source).order_by("id")
    for table, player, *values in rows.values_list("table__table", "player", *SEAT_FIELDS):
        seats[table][player] = values
    # A table may have been moved to another season since.
    for season in Season.objects.filter(
        tables__in=source.earlier_tables.values("table")
    ).distinct():
        season.require_open()
        earlier = source.earlier_tables.filter(table__season=season)
        tables = {pk: tuple(values) for pk, *values in earlier.values_list("table", *TABLE_FIELDS)}
        rewrite(season.pk, tables, {pk: seats[pk] for pk in tables})
    void = set(source.season.tables.filter(status="void").values_list("id", flat=True))
    set_status(source.season_id, [pk for pk in source.removed if pk in void], "finished")


def _is_in_use(season: Season) -> bool:
    """Whether anyone has put anything in it, or changed its settings."""
    relations: Any = Season._meta.related_objects
    return _changes_to(season).exists() or any(
        relation.related_model.objects.filter(**{relation.field.name: season}).exists()
        for relation in relations
        if issubclass(relation.related_model, Stored)
    )


def _only_set_the_rating(source: Import) -> bool:
    """That is all that an import can do to a closed year."""
    rows = source.table_set, source.adjustment_set, source.earlier_tables
    has_results = source.filled or source.removed or any(each.exists() for each in rows)
    return not has_results and set() < source.rules_before.keys() <= set(OF_RATING)


def _undo_in_its_season(source: Import, by: str) -> None:
    season, tables = source.season, source.table_set.all()
    if source.closed_season and season.is_closed:
        set_closed(season, False, by=by)
    if not _only_set_the_rating(source):
        season.require_open()
    what = events.IMPORT_UNDONE(file=source.mention(), season=season.mention())
    before = events.tables_of_file(count=tables.count())
    log(by, what, season, before=before, after=events.none_of_them())
    if earliest := tables.aggregate(at=Min("played_at"))["at"]:
        ledger.touch(season.pk, earliest)
    will_count = Q(table__counts=True) | Q(table__status=Table.Status.OPEN, table__is_final=False)
    entered = Result.objects.filter(will_count, table__season=season, table__source=None)
    _restore_rules(source, entered)
    _empty_what_was_filled(source, entered)
    _bring_back_earlier_versions(source)
    tables.delete()
    source.adjustment_set.all().delete()
    source.delete()
    season.save()
    if source.made_season and not _is_in_use(season):
        season.delete()
    players.delete_unused(Player.objects.filter(pk__in=source.made_players))


def undo(import_id: int, *, by: str) -> None:
    """Removes what the import added, and what has since been changed in those tables with it."""
    with writing():
        source = last_import()
        if not source or source.pk != import_id:
            raise Refused(_("Only the last import can be undone, and this is no longer the last."))
        for part in reversed(source.parts()):
            _undo_in_its_season(part, by)
