"""Carries out an import, all or nothing."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from typing import Any

from django.db import connection
from django.utils.translation import gettext as _

from league import ledger
from league.actions import seasons
from league.actions.tables import SEAT_FIELDS
from league.errors import Refused
from league.files.cells import digest
from league.history import events, phrases
from league.importing.plan import Plan
from league.importing.season_rules import SETTINGS
from league.importing.tables import name_key
from league.importing.versions import Version
from league.models import (
    Adjustment,
    EarlierSeat,
    EarlierTable,
    Import,
    Player,
    Result,
    Season,
    Table,
    log,
    night_of,
    writing,
)
from league.models.bulk import analyze, insert_rows, update_rows
from league.models.table import Occasion
from league.models.writes import apply_points
from league.rules import names
from league.rules.scoring import Details

CHUNK, MANY_TABLES = 1000, 100
TABLE_FIELDS = ("played_at", "label", "import_key", *Occasion._fields)
FINISHED = {"status": "finished", "is_final": False, "counts": False, "basis": ""}
Values = tuple[Any, ...]


def added(plan: Plan) -> phrases.Fact:
    return events.import_counts(
        tables=len(plan.added), players=len(plan.new_players()), adjustments=len(plan.adjustments)
    )


def _filled_in(plan: Plan) -> dict[str, dict[Any, Any]]:
    """By field, the new values: by table id, or by table and player."""
    found: dict[str, dict[Any, Any]] = defaultdict(dict)
    for old, new in plan.filled.items():
        facts: list[Any] = [(old.id, old.occasion, new.occasion)]
        facts += [((old.id, p), own.details, new.seats[p].details) for p, own in old.seats.items()]
        for where, before, after in facts:
            for name, value in after._asdict().items():
                if value != getattr(before, name):
                    found[name][where] = value
    return found


def other_changes(plan: Plan) -> list[phrases.Fact]:
    """Besides what it adds, each as a sentence for the history."""
    done = []
    if plan.filled:
        filled = events.import_filled(tables=len(plan.filled), fields=list(_filled_in(plan)))
        done.append(events.import_filled_in(filled=filled))
    if plan.corrected:
        done.append(events.import_took(taken=events.import_taken(tables=len(plan.corrected))))
    if plan.removed:
        done.append(events.import_removed(tables=len(plan.removed)))
    return done


def require_valid(plan: Plan, skip_invalid: bool) -> None:
    for season in (part.season for part in plan.parts):
        if not season.pk and season.name_problem():
            message = _("There is already a season called %(name)s, so nothing was imported.")
            raise Refused(message % {"name": season}, "--name NAME")
    if plan.problems and not skip_invalid:
        raise Refused(_("The file has problems, so nothing was imported."))
    if plan.undecided and not skip_invalid:
        raise Refused(_("The file has changed since it was imported, so nothing was imported."))
    if plan.problems and not (plan.has_news or plan.already_there):
        raise Refused(_("No table in the file is valid, so nothing was imported."))
    if plan.closed and not (plan.has_news or plan.stored):
        message = _("All its tables are in %(season)s already, so nothing was imported.")
        raise Refused(message % {"season": names.listed(plan.closed)}, "--answer closed=add")
    for season in plan.closed_to_it:
        season.require_open()


def _table_values(new: Version) -> Values:
    return new.played_at, new.label, new.key, *new.occasion


def _seat_values(new: Version, ids: Mapping[int, int]) -> dict[int, Values]:
    return {
        ids.get(p, p): (own.place, own.did_not_finish, *own.details) for p, own in new.seats.items()
    }


def _with_its_night(values: Values) -> Values:
    ops, (played_at, *others) = connection.ops, values
    return (
        ops.adapt_datefield_value(night_of(played_at)),
        ops.adapt_datetimefield_value(played_at),
        *others,
    )


def _result_ids(season_id: int) -> dict[tuple[int, int], int]:
    rows = Result.objects.filter(table__season=season_id).values_list("table", "player", "id")
    return {(table, player): pk for table, player, pk in rows}


def rewrite(
    season_id: int, tables: Mapping[int, Values], seats: Mapping[int, Mapping[int, Values]]
) -> None:
    """By table id, the values of `TABLE_FIELDS`, and by player those of `SEAT_FIELDS`."""
    ledger.touch(season_id)
    rows = [(*_with_its_night(values), pk) for pk, values in tables.items()]
    update_rows(Table, ["night", *TABLE_FIELDS], rows)
    due = {
        (table, player): values for table, own in seats.items() for player, values in own.items()
    }
    staying = []  # A player who stays keeps their row.
    for where, pk in _result_ids(season_id).items():
        if where in due:
            staying.append((*due.pop(where), pk))
        elif where[0] in tables:
            Result.objects.filter(pk=pk).delete()
    update_rows(Result, SEAT_FIELDS, staying)
    insert_rows(
        Result, ["table_id", "player_id", *SEAT_FIELDS], [(*at, *own) for at, own in due.items()]
    )


def _correct(source: Import, plan: Plan, ids: Mapping[int, int]) -> None:
    """Gives stored tables the file's version, and keeps the earlier one for an undo."""
    earlier = EarlierTable.objects.bulk_create(
        EarlierTable(
            source=source,
            table_id=old.id,
            **dict(zip(TABLE_FIELDS, _table_values(old), strict=True)),
        )
        for old in plan.corrected
    )
    seats = [
        (version.pk, player, *values)
        for version, old in zip(earlier, plan.corrected, strict=True)
        for player, values in _seat_values(old, {}).items()
    ]
    insert_rows(EarlierSeat, ["table_id", "player_id", *SEAT_FIELDS], seats)
    news = plan.corrected.values()
    rewrite(
        source.season_id,
        {new.id: _table_values(new) for new in news},
        {new.id: _seat_values(new, ids) for new in news},
    )


def _fill_in(source: Import, plan: Plan) -> None:
    ledger.touch(source.season_id)
    result_ids = _result_ids(source.season_id)
    for name, values in _filled_in(plan).items():
        rows = [(value, result_ids.get(where, where)) for where, value in values.items()]
        update_rows(Result if name in Details._fields else Table, [name], rows)
        source.filled[name] = [pk for _value, pk in rows]


def _insert(source: Import, tables: list[Version], ids: Mapping[int, int]) -> None:
    shared = {"season_id": source.season_id, "source_id": source.pk, **FINISHED}
    rows = [(*shared.values(), new.is_bye, *_with_its_night(_table_values(new))) for new in tables]
    insert_rows(Table, [*shared, "is_bye", "night", *TABLE_FIELDS], rows)
    # We hold the write lock, so the newest ids are these tables'.
    newest = list(Table.objects.order_by("-id").values_list("id", flat=True)[: len(rows)])
    results = []
    for pk, new in zip(reversed(newest), tables, strict=True):
        results += [(pk, player, *values) for player, values in _seat_values(new, ids).items()]
        if new.round:
            source.rounds.setdefault(new.round, []).append(pk)
    insert_rows(Result, ["table_id", "player_id", *SEAT_FIELDS], results)


def set_status(season_id: int, table_ids: list[int], status: str) -> None:
    if table_ids:
        ledger.touch(season_id)
        update_rows(Table, ["status"], [(status, pk) for pk in table_ids])


def _make_players(plan: Plan) -> dict[int, int]:
    """Their ids, by those that they have in the plan."""
    new_names = plan.new_players()
    made = [
        Player(name=name, key=name_key(name), bare_name=names.bare(name))
        for name in new_names.values()
    ]
    Player.objects.bulk_create(made)
    return {planned: player.pk for planned, player in zip(new_names, made, strict=True)}


def _write(
    source: Import, plan: Plan, ids: Mapping[int, int], progress: Callable[[int], None]
) -> None:
    season = plan.season
    stored_ids = {key: ids.get(plan.ids[key], plan.ids[key]) for key in plan.spelled}
    source.players |= {digest(key): pk for key, pk in stored_ids.items() if pk > 0}
    if plan.filled:
        _fill_in(source, plan)
    if plan.corrected:
        _correct(source, plan, ids)
    set_status(season.pk, source.removed, "void")
    if plan.added:
        ledger.touch(season.pk, min(new.played_at for new in plan.added))
    for start in range(0, len(plan.added), CHUNK):
        _insert(source, chunk := plan.added[start : start + CHUNK], ids)
        progress(len(chunk))
    for entry in plan.adjustments:
        Adjustment.objects.create(
            season=season,
            source=source,
            import_key=entry.key,
            player_id=stored_ids[name_key(entry.name)],
            played_at=entry.played_at,
            hundredths=entry.hundredths,
            reason=entry.reason,
        )
    source.save()


def carry_out(
    plan: Plan,
    file_name: str,
    *,
    by: str,
    skip_invalid: bool = False,
    progress: Callable[[int], None] = lambda tables: None,
    memory: Mapping[str, Any] | None = None,
) -> None:
    """Make the plan inside the same `writing()`, so that nobody adds its tables in between.

    The season keeps `memory` for its next file. Without one, it keeps what it has.
    """
    require_valid(plan, skip_invalid)
    with writing():
        last = (not plan.forgets and Import.latest_of(plan.season)) or Import()
        ids = _make_players(plan)
        done: list[int] = []
        for part in plan.parts:
            season = part.season
            stored = Season.objects.filter(pk=season.pk).first()
            before = {rule: getattr(stored or season, rule) for rule in SETTINGS}
            before = {rule: old for rule, old in before.items() if old != getattr(season, rule)}
            # The next file is read as the last year remembers.
            remembers = done and part is plan.parts[-1] and not season.is_closed
            if stored and not (part.has_news or part.closes or before or remembers):
                continue
            season.save()
            source = Import.objects.create(
                season=season,
                file_name=file_name[:255],
                digest=plan.sheet.digest,
                made_season=not stored,
                made_players=[] if done else list(ids.values()),
                rules_before={
                    rule: None if old is None else str(old) for rule, old in before.items()
                },
                earlier=[*sorted(plan.comparison.imports), *done],
                removed=[old.id for old in part.removed],
                kept=part.kept,
                reading=memory or last.reading,
                players=last.players,
                year=part.year,
                closed_season=part.closes,
            )
            done.append(source.pk)
            if plan.years:
                source.series, source.first_part = plan.years.series, done[0]
            _write(source, part, ids, progress)
            after = [events.import_added(counts=added(part)), *other_changes(part)]
            after += [season.state()] if before or not stored else []
            what = events.IMPORTED(file=source.mention(), season=season.mention())
            state = stored.state() if stored and before else None
            log(by, what, season, before=state, after=phrases.sentences(parts=after))
        if len(plan.added) > MANY_TABLES:
            analyze(Player, Table, Result)
        for part in (part for part in plan.parts if part.closes):
            apply_points()
            seasons.set_closed(part.season, True, by=by)
