"""What is stored beside a bracket's results, and follows from them. Call these under the lock.

That is which match is at which station, its result in a season, and whether it is live tonight.
"""

from collections.abc import Iterable, Iterator, Sequence
from datetime import date

from django.db import connection
from django.db.models import QuerySet
from django.dispatch import Signal
from django.utils import timezone

from brackets.actions.counting import may_be_over, recount
from brackets.engine import calls
from brackets.engine.play import Pairing
from brackets.engine.structure import build
from brackets.models import Bracket, Call, UnderWay
from brackets.shortcuts import headcount, open_match, report_count, reported_numbers
from league.actions.conflicts import as_stored
from league.models import versions
from league.models.bulk import insert_rows, update_rows
from league.models.moments import this_night
from league.models.prepared import first_value, prepared
from league.models.writes import invalidate

CALL_COLUMNS = ("station_id", "number", "side", "first_id", "second_id", "at")

# Sent inside the write, with the `bracket` and its new `calls`.
matches_called = Signal()


def update_derived(bracket: Bracket, played: Pairing | None = None) -> None:
    """The last step of every action that changes who plays whom, or who won.

    `played` is the match, if all that changed is its first result.
    """
    call_next_matches(bracket, played)
    recount(bracket)
    _update_live(bracket)


@prepared
def _under_way(bracket: int, night: date) -> QuerySet:
    return UnderWay.objects.filter(bracket=bracket, night=night).values_list("id")


def mark_live(bracket: Bracket) -> None:
    if not _under_way(bracket.pk, this_night()):
        UnderWay.objects.update_or_create(bracket=bracket, defaults={"night": this_night()})


def _update_live(bracket: Bracket) -> None:
    """Reseeding alone does not make a bracket live."""
    if may_be_over(bracket) and bracket.tournament().is_over:
        UnderWay.objects.filter(bracket=bracket).delete()
        invalidate([versions.SITE])  # It has a champion, or another one.
    elif report_count(bracket):
        mark_live(bracket)


def _row(call: calls.Call) -> tuple[object, ...]:
    return *call[:-1], connection.ops.adapt_datetimefield_value(call.at)


def save_calls(bracket: Bracket, before: dict[calls.Call, int], after: list[calls.Call]) -> None:
    """Writes what differs. `before` has each call's id. A station keeps its row."""
    gone = {pk: call for call, pk in before.items() if call not in after}
    spare = {call.station: pk for pk, call in gone.items() if call.station}
    changed, added = [], []
    for call in after:
        if call in before:
            continue
        if call.station and (pk := spare.get(call.station)):
            del gone[pk]
            changed.append((*_row(call), pk))
        else:
            added.append((bracket.pk, *_row(call)))
    if gone:
        bracket.calls.filter(pk__in=gone).delete()
    if changed:
        update_rows(Call, CALL_COLUMNS, changed, invalidates=bracket.play_keys())
    if added:
        insert_rows(Call, ("bracket_id", *CALL_COLUMNS), added, invalidates=bracket.play_keys())
    if any(call.station and call not in before for call in after):
        mark_live(bracket)
    # A call whose match only has a new number is no new call.
    earlier = {(call.station, call.at, call.players) for call in before}
    if new := [c for c in after if c.station and (c.station, c.at, c.players) not in earlier]:
        matches_called.send(Bracket, bracket=bracket, calls=new)


def _waiting(bracket: Bracket, made: Sequence[calls.Call]) -> Iterator[Pairing]:
    """An elimination's queue, a match at a time, so that a large bracket is not played through."""
    matches = build(headcount(bracket).entrants, bracket.format)
    out_of_queue = {call.number for call in made}
    for number in calls.unblocked(matches, reported_numbers(bracket)):
        if number in out_of_queue:
            continue
        if not (pairing := open_match(bracket, number)):
            # A forfeit comes before every match that it has opened, so none has been passed over.
            yield from bracket.tournament().open
            return
        yield pairing


@prepared
def _calls_by_itself(bracket: int) -> QuerySet:
    return Bracket.objects.filter(pk=bracket).values_list("calls_by_itself")


def call_next_matches(bracket: Bracket, played: Pairing | None = None) -> None:
    """Frees the stations whose match is over, and calls the next matches to them.

    `played` is a first result, which leaves every other call as it was.
    """
    if not (stations := bracket.station_list()):
        return
    before = bracket.call_ids()
    waiting: Iterable[Pairing]
    if played and not bracket.opens_with:
        after = calls.without(before, played)
        waiting = _waiting(bracket, after)
    else:
        waiting = as_stored(bracket).tournament().open
        after = calls.still_open(list(before), waiting)
    if first_value(_calls_by_itself(bracket.pk)):
        after = calls.fill_free_stations(stations, after, waiting, timezone.now(), earlier=before)
    save_calls(bracket, before, after)
