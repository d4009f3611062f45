"""Carries out an import, all or nothing, and undoes the last one."""

from collections.abc import Callable, Mapping
from datetime import datetime
from typing import Any

from django.db import connection
from django.db.models import Min
from django.utils.translation import gettext as _

from league import ledger
from league.actions import players
from league.errors import Refused
from league.history import events, phrases
from league.importing import import_changes, import_filling, import_names, import_undoing
from league.importing.import_keys import adjustment_key, name_key, round_key, table_key
from league.importing.import_plan import SETTINGS, Plan
from league.importing.sheets.sheet import SheetTable
from league.models import (
    Adjustment,
    Import,
    Player,
    Result,
    Season,
    Table,
    log,
    night_of,
    writing,
)
from league.models.bulk import analyze, insert_rows
from league.models.table import Occasion
from league.rules import names
from league.rules.scoring import DNF, Details

CHUNK = 1000
MANY_TABLES = 100
TABLE_COLUMNS = ("season_id", "source_id", "played_at", "night", "label", "import_key")
FINISHED = {"status": "finished", "is_final": False, "counts": False, "basis": ""}


def _counts(plan: Plan) -> phrases.Fact:
    return events.import_counts(
        tables=len(plan.tables), players=len(plan.new_names()), adjustments=len(plan.adjustments)
    )


def summary(plan: Plan) -> str:
    return phrases.read(_counts(plan))


def _filled(plan: Plan) -> phrases.Fact:
    return events.import_filled(tables=len(plan.filling.tables), fields=list(plan.filling.values))


def filled_in(plan: Plan) -> str:
    """Such as "scores at 3 earlier tables", or nothing."""
    return phrases.read(_filled(plan)) if plan.filling.tables else ""


def taken(plan: Plan) -> str:
    """Such as "the file's version of 2 tables", or nothing."""
    return phrases.read(events.import_taken(tables=len(plan.taken))) if plan.taken else ""


def require_valid(plan: Plan, skip_invalid: bool) -> None:
    if not plan.season.pk and plan.season.name_problem():
        message = _("There is already a season called %(name)s, so nothing was imported.")
        raise Refused(message % {"name": plan.season}, "--name NAME")
    if plan.problems and not skip_invalid:
        raise Refused(_("The file has problems, so nothing was imported."))
    if plan.problems and not (plan.tables or plan.adjustments or plan.already_there or plan.taken):
        raise Refused(_("No table in the file is valid, so nothing was imported."))
    if plan.has_news:
        plan.season.require_open()


def _insert(source: Import, tables: list[tuple[SheetTable, datetime]], ids: dict[str, int]) -> None:
    ops = connection.ops
    rows = [
        (
            source.season_id,
            source.pk,
            ops.adapt_datetimefield_value(moment),
            ops.adapt_datefield_value(night_of(moment)),
            table.label,
            table_key(table),
            *import_filling.occasion_of(table),
            *FINISHED.values(),
        )
        for table, moment in tables
    ]
    insert_rows(Table, [*TABLE_COLUMNS, *Occasion._fields, *FINISHED], rows)
    # We hold the write lock, so the newest ids are these tables'.
    newest = list(Table.objects.order_by("-id").values_list("id", flat=True)[: len(rows)])
    for table_id, (table, _moment) in zip(reversed(newest), tables, strict=True):
        if table.round:
            source.rounds.setdefault(round_key(table), []).append(table_id)
    results = [
        (table_id, ids[name_key(name)], place, order == DNF, *details)
        for table_id, (table, _moment) in zip(reversed(newest), tables, strict=True)
        for name, place, order, details in zip(
            table.names, table.places, table.orders, table.details, strict=True
        )
    ]
    insert_rows(
        Result, ["table_id", "player_id", "place", "did_not_finish", *Details._fields], results
    )


def _insert_tables(
    source: Import, plan: Plan, ids: dict[str, int], progress: Callable[[int], None]
) -> None:
    moments = plan.moments()
    if moments:
        ledger.touch(source.season_id, min(moments))
    dated = list(zip(plan.tables, moments, strict=True))
    for start in range(0, len(dated), CHUNK):
        _insert(source, dated[start : start + CHUNK], ids)
        progress(min(start + CHUNK, len(dated)))
    if source.rounds:
        source.save(update_fields=["rounds"])
    if len(dated) > MANY_TABLES:
        analyze(Player, Table, Result)


def _log(source: Import, plan: Plan, stored: Season | None, *, by: str) -> None:
    season, before = plan.season, None
    after = [events.import_added(counts=_counts(plan))]
    if plan.filling.tables:
        after.append(events.import_filled_in(filled=_filled(plan)))
    if plan.taken:
        after.append(events.import_took(taken=events.import_taken(tables=len(plan.taken))))
    if stored and source.rules_before:
        before = stored.state()
    if source.made_season or source.rules_before:
        after.append(season.state())
    what = events.IMPORTED(file=source.mention(), season=season.mention())
    log(by, what, season, before=before, after=phrases.sentences(parts=after))


def _as_text(value: object) -> str | None:
    return None if value is None else str(value)


def carry_out(
    plan: Plan,
    file_name: str,
    *,
    by: str,
    skip_invalid: bool = False,
    progress: Callable[[int], None] = lambda tables: None,
    reading: Mapping[str, Any] | None = None,
) -> None:
    """Make the plan inside the same `writing()`, so that nobody adds its tables in between.

    The season remembers `reading` for its next file. Without one, it keeps what it has.
    """
    require_valid(plan, skip_invalid)
    season = plan.season
    with writing():
        stored = Season.objects.filter(pk=season.pk).first()
        changed = [r for r in SETTINGS if stored and getattr(stored, r) != getattr(season, r)]
        if stored and not (plan.has_news or changed):
            return
        season.save()
        new = [
            Player(name=name, key=key, bare_name=names.bare(name))
            for key, name in plan.new_names().items()
        ]
        Player.objects.bulk_create(new)
        ids = {key: player.pk for key, player in plan.known.items()}
        ids |= {player.key: player.pk for player in new}
        earlier = (not plan.forgets and Import.latest_of(season)) or Import()
        source = Import.objects.create(
            season=season,
            file_name=file_name[:255],
            digest=plan.sheet.digest,
            made_season=not stored,
            made_players=[player.pk for player in new],
            rules_before={rule: _as_text(getattr(stored, rule)) for rule in changed},
            filled=plan.filling.store(season),
            reading=reading or earlier.reading,
            players=import_names.to_store(earlier.players, plan.sheet, ids),
        )
        import_changes.take(source, plan.taken, ids)
        _insert_tables(source, plan, ids, progress)
        for entry in plan.adjustments:
            Adjustment.objects.create(
                season=season,
                source=source,
                import_key=adjustment_key(entry),
                player_id=ids[name_key(entry.name)],
                played_at=entry.played_at,
                hundredths=entry.hundredths,
                reason=entry.reason,
            )
        _log(source, plan, stored, by=by)


def last_import() -> Import | None:
    return Import.objects.select_related("season").order_by("id").last()


def undo(import_id: int, *, by: str) -> None:
    """Removes what the import added, and what has since been changed in those tables with it."""
    with writing():
        source = last_import()
        if not source or source.pk != import_id:
            raise Refused(_("Only the last import can be undone, and this is no longer the last."))
        season, tables = source.season, source.table_set.all()
        season.require_open()
        what = events.IMPORT_UNDONE(file=source.mention(), season=season.mention())
        before = events.tables_of_file(count=tables.count())
        log(by, what, season, before=before, after=events.none_of_them())
        if earliest := tables.aggregate(at=Min("played_at"))["at"]:
            ledger.touch(season.pk, earliest)
        needs = import_undoing.needs(source)
        import_changes.give_back(source)
        import_undoing.restore_rules(season, import_undoing.rules_to_restore(source), needs)
        import_filling.take_back(season, import_undoing.to_empty(season, source.filled, needs))
        tables.delete()
        source.adjustment_set.all().delete()
        source.delete()
        season.save()
        if source.made_season and not import_undoing.is_in_use(season):
            season.delete()
        players.delete_unused(Player.objects.filter(pk__in=source.made_players))
