"""Entering and mending tables."""

from collections.abc import Collection, Mapping, Sequence
from datetime import date, datetime
from decimal import Decimal
from typing import Any, NamedTuple
from uuid import UUID

from django.db.models import QuerySet
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from league import guards
from league.actions import byes, cuts, table_checks
from league.actions.conflicts import ChangedMeanwhile, Stale, as_stored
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


class Earlier(NamedTuple):
    """A table before it was changed. A new one had nobody."""

    players: Collection[int] = ()
    played_at: datetime | None = None
    is_void: bool = False

    @classmethod
    def of(cls, table: Table, seats: list[Result]) -> "Earlier":
        players = {seat.player_id for seat in seats}
        return cls(players, table.played_at, table.status == Table.Status.VOID)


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


def require_playable(table: Table, seats: int) -> None:
    """`table` is as it would be saved."""
    table_checks.require_sound(table, seats)
    if table.is_bye:
        if not 1 <= seats <= table.season.side_size:
            raise Refused(_("A bye is for one player, or for one side."))
    elif not table.is_final and (problem := table.season.seats_problem(seats)):
        raise Refused(problem)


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
    require_playable(table, len(places))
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


@prepared
def _seats_of_a_round(season_id: int, moment: datetime) -> QuerySet:
    tables = Table.objects.filter(season=season_id, played_at=moment, is_final=False)
    seats = Result.objects.filter(table__in=tables.exclude(status=Table.Status.VOID))
    return seats.values_list("table", "player", "table__is_bye")


def doubled_in_round(table: Table, players: Collection[int] | None = None) -> str:
    """A warning, if someone at this table, or one of `players`, is at another of its round."""
    if table.status == Table.Status.VOID or table.is_final:
        return ""
    seats = _seats_of_a_round(table.season_id, table.played_at)
    if players is None:
        players = [player for at, player, _is_bye in seats if at == table.pk]
    # A bye is void once its player has a seat, so it doubles only another bye.
    others = [(at, player) for at, player, is_bye in seats if table.is_bye or not is_bye]
    elsewhere = {player for at, player in others if at != table.pk}
    if not (doubled := elsewhere.intersection(players)):
        return ""
    twice = list(Player.objects.in_bulk(doubled).values())
    warning = ngettext(
        "%(names)s is also at another table of this round, and so has two results in it.",
        "%(names)s are also at other tables of this round, and so have two results in it.",
        len(twice),
    )
    return warning % {"names": names.listed(twice)}


def require_no_alias(players: list[Player]) -> None:
    """A merge leaves an alias at a void table where both of its names sat."""
    for player in players:
        if player.merged_into:
            message = _("%(alias)s has since been merged into %(kept)s. Correct the table first.")
            raise Refused(message % {"alias": player, "kept": player.merged_into})


def _seated_elsewhere(table: Table) -> set[int]:
    """Those at another table of its round. A bye is no seat."""
    seats = _seats_of_a_round(table.season_id, table.played_at)
    return {player for at, player, is_bye in seats if at != table.pk and not is_bye}


def arrivals(table: Table, players: Collection[int], earlier: Earlier) -> set[int]:
    """Those of its players who had no seat in its round before the change."""
    if table.status == Table.Status.VOID or not table.season.is_played_in_rounds:
        return set()
    has_stayed = earlier.played_at == table.played_at and not earlier.is_void
    if not (new := set(players).difference(earlier.players if has_stayed else ())):
        return new
    return new - _seated_elsewhere(table)


def _require_no_seat(bye: Table, players: Collection[int]) -> None:
    if bye.import_key:  # A night that was imported without times is all one round.
        return
    if seated := _seated_elsewhere(bye).intersection(players):
        message = _("%(player)s has a seat in this round. Correct or void that table first.")
        raise Refused(message % {"player": Player.objects.get(pk=min(seated))})


def follow_through(table: Table, players: Collection[int], earlier: Earlier, *, by: str) -> None:
    """Brings a table's byes and its cut into step, after any change to it or its deletion."""
    is_void = table.status == Table.Status.VOID
    if not table.is_final:
        is_restored = earlier.is_void and not is_void
        if is_restored and table.is_bye:
            _require_no_seat(table, players)
        byes.follow(table, arrivals(table, players, earlier), by=by, is_restored=is_restored)
    elif table.leads_to_id:
        cuts.send_winners_on(table.leads_to_id, earlier.players, by=by)
    elif is_void != earlier.is_void and (semi_finals := list(table.semi_finals.with_seats())):
        for semi_final in semi_finals:
            is_too_late = table.status == Table.Status.FINISHED and not _is_played(semi_final)
            if is_void != (semi_final.status == Table.Status.VOID) and not is_too_late:
                _set_void(semi_final, is_void, by)
        cuts.send_winners_on(table.pk, by=by)


def _is_played(table: Table) -> bool:
    seats = table.seats
    return bool(seats) and all(seat.order for seat in seats)


def _set_void(table: Table, void: bool, by: str) -> None:
    before = table.state()
    if void:
        table.status = Table.Status.VOID
    else:
        table.status = Table.Status.FINISHED if _is_played(table) else Table.Status.OPEN
        players = [seat.player for seat in table.seats]
        table_checks.require_sound(table, len(players))
        require_no_alias(players)
    table.save()
    event = events.TABLE_VOIDED if void else events.TABLE_RESTORED
    log(by, event(), table, before=before, after=table.state())


def set_void(table: Table, void: bool, *, by: str) -> None:
    with writing():
        table = as_stored(table)
        require_editable(table)
        earlier = Earlier.of(table, table.seats)
        if void != earlier.is_void:
            _set_void(table, void, by)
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
