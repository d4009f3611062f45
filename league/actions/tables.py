"""Entering and mending tables."""

from collections.abc import Mapping, Sequence
from datetime import date, datetime
from decimal import Decimal
from typing import Any, NamedTuple
from uuid import UUID

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from league import guards
from league.actions import table_checks
from league.actions.conflicts import ChangedMeanwhile, Stale, as_stored
from league.actions.table_effects import Earlier, follow_through, store_void
from league.errors import Confirmation, Refused, Unconfirmed, require_confirmed
from league.history import events
from league.models import Player, Result, Season, Table, bulk, log, writing
from league.models.history import last_to_change
from league.models.prepared import prepared
from league.models.table import Occasion
from league.rules import names, scoring
from league.rules.scoring import DNF, NO_DETAILS, Details

SEAT_FIELDS = ("place", "did_not_finish", *Details._fields)

Places = Mapping[int, int]  # By player id. `scoring.DNF` did not finish.
AllDetails = Mapping[int, Details]  # By player id. Whoever is left out keeps what is stored.


class CheckedResult(NamedTuple):
    """A result that has passed its checks. `table` is as it would be saved."""

    table: Table
    places: Places
    is_stored: bool = False
    details: AllDetails = {}  # Everyone's.
    questions: Sequence[Unconfirmed] = ()  # It is saved only once these are confirmed.


class VoidedMeanwhile(Stale):
    def __init__(self, table: Table) -> None:
        message = _("Someone else has voided this table, so it gives no points.")
        super().__init__(message, who=last_to_change(table))


def _in_order(places: Mapping[int, int | None]) -> dict[int, int] | None:
    given = list(places.values())
    return None if None in given else dict(zip(places, scoring.finishes(given), strict=True))


def _says(
    table: Table, played_at: datetime, places: Places, details: AllDetails, occasion: Occasion
) -> bool:
    seats = table.seats
    return (
        table.status != Table.Status.OPEN
        and (table.played_at, table.occasion) == (played_at, occasion)
        and _in_order({seat.player_id: seat.order for seat in seats}) == _in_order(places)
        and all(seat.did_not_finish == (places[seat.player_id] == DNF) for seat in seats)
        and all(seat.details == details[seat.player_id] for seat in seats)
    )


def _completed(table: Table | None, places: Places, details: AllDetails | None) -> AllDetails:
    """Everyone's. Sides that have not changed keep their numbers, and others count from 1."""
    stored = {seat.player_id: seat.details for seat in table.seats} if table else {}
    known = stored | dict(details or {})
    told = {player: known.get(player, NO_DETAILS) for player in places}
    if table and table.is_bye:
        return dict.fromkeys(places, NO_DETAILS)
    if table_checks.partnerships(told) == table_checks.partnerships(stored):
        numbers = {player: own.side for player, own in stored.items()}
    else:
        sides = [side for side in table_checks.sides_of(told) if len(side) > 1]
        numbers = {player: number for number, side in enumerate(sides, 1) for player in side}
    return {player: own._replace(side=numbers.get(player)) for player, own in told.items()}


def _tidied(occasion: Occasion) -> Occasion:
    return Occasion(occasion.multiplier, names.tidy(occasion.game), names.tidy(occasion.venue))


def result_fields(places: Places, details: AllDetails) -> dict[int, dict[str, Any]]:
    """Each player's `Result`. Those who did not finish share the place after the last."""
    last = max((place for place in places.values() if place != DNF), default=0)
    finishers = sum(place != DNF for place in places.values())
    return {
        player: {
            "place": max(last, finishers) + 1 if place == DNF else place,
            "did_not_finish": place == DNF,
            **details.get(player, NO_DETAILS)._asdict(),
        }
        for player, place in places.items()
    }


def _require_listed(places: Places) -> None:
    if len(Player.listed().in_bulk(places)) < len(places):
        raise Refused(_("One of these players has just been merged or deleted. Choose them again."))


def _already_saved(stored: Table) -> Refused:
    message = _("This form was already saved, as %(saved)s. Your later change was not.")
    return Refused(message % {"saved": stored.describe()})


def _checked(
    table: Table, places: Places, details: AllDetails, occasion: Occasion
) -> CheckedResult:
    table.multiplier, table.game, table.venue = occasion
    table_checks.require_playable(table, len(places))
    _require_listed(places)
    if not table.is_final:
        table.season.require_open()
    if table.is_bye:
        return CheckedResult(table, dict.fromkeys(places, 1), details=details)
    season, stored = table.season, table.seats if table.pk else []
    table_checks.require_sides(season, places, details, stored)
    lacks_scores = season.point_system.lacks_scores(list(places.values()), list(details.values()))
    if lacks_scores and not table.is_final:
        raise Refused(_("This season's points come from the scores. Give each player's."))
    questions = table_checks.in_scores(season, places, details, stored)
    questions += table_checks.in_a_semi_final(table, places, stored)
    return CheckedResult(table, places, details=details, questions=questions)


@prepared
def _entered_with(season_id: int, token: UUID) -> QuerySet:
    return Table.objects.filter(season=season_id, token=token)


def check_entry(
    season: Season,
    played_at: datetime,
    places: Places,
    token: UUID,
    details: AllDetails | None = None,
    occasion: Occasion | None = None,
    since: int | None = None,
) -> CheckedResult:
    """All that `enter` checks. It writes nothing."""
    details = _completed(None, places, details)
    for table in _entered_with(season.pk, token):
        details = _completed(table, places, details)
        if not _says(table, table.played_at, places, details, _tidied(occasion or table.occasion)):
            raise _already_saved(table)
        return CheckedResult(table, places, is_stored=True, details=details)
    table = Table.starting(as_stored(season), played_at, token=token)
    checked = _checked(table, places, details, _tidied(occasion or table.occasion))
    same_game = table_checks.same_game(table, places, since)
    return checked._replace(questions=[*checked.questions, *same_game])


def enter(
    season: Season,
    played_at: datetime,
    places: Places,
    token: UUID,
    *,
    by: str,
    details: AllDetails | None = None,
    occasion: Occasion | None = None,
    since: int | None = None,
    confirm: Confirmation = False,
) -> Table:
    """A finished table. The same token again gives the same table."""
    with writing():
        checked = check_entry(season, played_at, places, token, details, occasion, since)
        require_confirmed(checked.questions, confirm)
        table = checked.table
        if checked.is_stored:
            return table
        table.save()
        _store_seats(table, places, checked.details, stored=[])
        log(by, events.TABLE_ENTERED(), table, after=table.state())
        follow_through(table, places, Earlier(), by=by)
        return table


def why_locked(table: Table) -> str:
    if not table.from_bracket:
        return ""
    return " ".join(guards.ask(guards.result_editing, table.season, table=table))


def require_editable(table: Table) -> None:
    if cause := why_locked(table):
        raise Refused(cause)


def require_unchanged(table: Table, version: str) -> None:
    if table.version != version:
        is_void = table.status == Table.Status.VOID
        raise VoidedMeanwhile(table) if is_void else ChangedMeanwhile(table)


def check_report(
    table: Table,
    played_at: datetime,
    places: Places,
    version: str,
    may_change_finalists: bool,
    details: AllDetails | None = None,
    occasion: Occasion | None = None,
) -> CheckedResult:
    """All that `report` checks. It writes nothing."""
    table = as_stored(table)
    require_editable(table)
    details, occasion = _completed(table, places, details), _tidied(occasion or table.occasion)
    is_same = _says(table, played_at, places, details, occasion)
    # A retry is no conflict, and nor are two people with the same news.
    if not is_same or table.status == Table.Status.VOID:
        require_unchanged(table, version)
    if is_same:
        return CheckedResult(table, places, is_stored=True, details=details)
    if not may_change_finalists:
        table_checks.require_same_finalists(table, places)
    table.played_at = played_at
    if table.status == Table.Status.OPEN:
        table.status = Table.Status.FINISHED
    return _checked(table, places, details, occasion)


def _store_seats(table: Table, places: Places, details: AllDetails, stored: list[Result]) -> None:
    """Call after saving the table, whose signal touches the ledger once for all of its seats."""
    due = result_fields(places, details)
    changed = []
    for seat in stored:
        if not (fields := due.pop(seat.player_id, None)):
            seat.delete()
        elif any(getattr(seat, name) != value for name, value in fields.items()):
            changed.append([*(fields[name] for name in SEAT_FIELDS), seat.pk])
    bulk.update_rows(Result, SEAT_FIELDS, changed, invalidates=())
    bulk.insert([Result(table=table, player_id=player, **due[player]) for player in due])


def report(
    table: Table,
    played_at: datetime,
    places: Places,
    version: str,
    *,
    by: str,
    may_change_finalists: bool = False,
    details: AllDetails | None = None,
    occasion: Occasion | None = None,
    confirm: Confirmation = False,
) -> Table:
    """Finishes or corrects a table. `version` is the one that the form showed."""
    with writing():
        checked = check_report(
            table, played_at, places, version, may_change_finalists, details, occasion
        )
        require_confirmed(checked.questions, confirm)
        if checked.is_stored:
            return checked.table
        stored, table = as_stored(table), checked.table
        before, was_open = stored.state(), stored.status == Table.Status.OPEN
        event = events.TABLE_REPORTED if was_open else events.TABLE_CORRECTED
        table.save()
        seats = list(table.results.all())
        _store_seats(table, checked.places, checked.details, seats)
        log(by, event(), table, before=before, after=table.state())
        follow_through(table, checked.places, Earlier.of(stored, seats), by=by)
        return table


def set_void(table: Table, void: bool, *, by: str) -> None:
    with writing():
        table = as_stored(table)
        require_editable(table)
        earlier = Earlier.of(table, table.seats)
        if void != earlier.is_void:
            store_void(table, void, by)
            follow_through(table, earlier.players, earlier, by=by)


def set_night_multiplier(season: Season, night: date, multiplier: Decimal, *, by: str) -> None:
    """For its tables so far and those to come. One with a multiplier of its own keeps that."""
    with writing():
        as_stored(season).require_open()
        if multiplier == (usual := season.multiplier_on(night)):
            return
        for table in season.tables.filter(night=night, multiplier=usual, is_final=False):
            table.multiplier = multiplier
            table.save()
        season.night_multipliers.update_or_create(night=night, defaults={"multiplier": multiplier})
        event = events.NIGHT_MULTIPLIED(season=season.mention(), times=scoring.plainly(multiplier))
        log(by, event, season)
