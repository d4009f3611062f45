"""What a first result needs to know of a bracket, without playing the whole of it through."""

from typing import NamedTuple

from django.db.models import Count, Q, QuerySet

from brackets.engine import opening as openings
from brackets.engine import play
from brackets.engine.stages import opening_match
from brackets.engine.structure import Side, Slot, build
from brackets.models import ENTRANT_COLUMNS, Bracket, Entrant, Report
from league.models.prepared import first_value, prepared


class Headcount(NamedTuple):
    entrants: int = 0
    withdrawn: int = 0


@prepared
def _headcount(bracket: int) -> QuerySet:
    entrants = Entrant.objects.filter(bracket=bracket).values("bracket")
    gone = Count("id", filter=Q(withdrawn=True))
    counted: QuerySet = entrants.annotate(all=Count("id"), gone=gone)
    return counted.values_list("all", "gone")


def headcount(bracket: Bracket) -> Headcount:
    return Headcount(*next(iter(_headcount(bracket.pk)), ()))


@prepared
def _report_count(bracket: int) -> QuerySet:
    reports = Report.objects.filter(bracket=bracket).values("bracket")
    counted: QuerySet = reports.annotate(all=Count("id"))
    return counted.values_list("all")


def report_count(bracket: Bracket) -> int:
    return first_value(_report_count(bracket.pk)) or 0


@prepared
def _reported_numbers(bracket: int) -> QuerySet:
    return Report.objects.filter(bracket=bracket).values_list("number")


def reported_numbers(bracket: Bracket) -> set[int]:
    return {number for (number,) in _reported_numbers(bracket.pk)}


@prepared
def _player_ids(first: int, second: int) -> QuerySet:
    return Entrant.objects.filter(pk__in=[first, second]).values_list("id", "player")


def player_ids(pairing: play.Pairing) -> dict[int, int | None]:
    """By entrant id. Both entrants must be known, and a guest has None."""
    return dict(_player_ids(*(entrant.id for entrant in pairing.players if entrant)))


@prepared
def _report(bracket: int, number: int) -> QuerySet:
    return Report.objects.filter(bracket=bracket, number=number).values_list(*play.Report._fields)


@prepared
def _entrant_with_id(pk: int) -> QuerySet:
    return Entrant.objects.filter(pk=pk).values_list(*ENTRANT_COLUMNS)


@prepared
def _entrant_at(bracket: int, position: int) -> QuerySet:
    entrants = Entrant.objects.filter(bracket=bracket, position=position)
    return entrants.values_list(*ENTRANT_COLUMNS)


def _entrant_in(bracket: Bracket, slot: Slot) -> play.Entrant | None:
    if not slot.source:
        return play.Entrant(*_entrant_at(bracket.pk, slot.seed)[0])
    if not (fed := _report(bracket.pk, slot.source.number)):
        return None
    return play.Entrant(*_entrant_with_id(play.Report(*fed[0]).sends_on(slot.loser))[0])


def _in_elimination(bracket: Bracket, number: int) -> play.Pairing | None:
    size = headcount(bracket).entrants
    matches = build(size, bracket.format) if size else ()
    if not 1 <= number <= len(matches) or (match := matches[number - 1]).side is Side.RESET:
        return None
    first, second = (_entrant_in(bracket, slot) for slot in match.slots)
    return play.Pairing(match, (first, second), play.State.OPEN)


def _in_opening(bracket: Bracket, opening: openings.Opening, number: int) -> play.Pairing | None:
    fixtures = bracket.fixtures.exclude(second=None).order_by("id")
    if not 1 <= number <= fixtures.count():
        return None
    fixture = openings.Fixture(*fixtures.values_list(*openings.Fixture._fields)[number - 1])
    first, second = (
        play.Entrant(*_entrant_with_id(pk)[0]) for pk in (fixture.first, fixture.second) if pk
    )
    match = opening_match(opening, number, fixture, (first, second))
    return play.Pairing(match, (first, second), play.State.OPEN)


def open_match(bracket: Bracket, number: int) -> play.Pairing | None:
    """Reads only the rows that lead to it. None means that the caller must ask `tournament()`."""
    if opening := bracket.opening:
        pairing = _in_opening(bracket, opening, number)
    else:
        pairing = _in_elimination(bracket, number)
    if not pairing or _report(bracket.pk, number):
        return None
    return pairing if all(one and not one.withdrawn for one in pairing.players) else None
