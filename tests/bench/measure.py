import gc
import statistics
import time
import tracemalloc
from itertools import count
from uuid import uuid4

from django.utils import timezone

from league.actions import tables
from league.files import cells
from league.importing import storing
from league.importing.memory import Reader
from league.importing.plan import Plan
from league.importing.reading import File
from league.importing.season_rules import season_for
from league.models import writing
from tests import needs

HISTORY = needs.SHARED / "results/club_history.csv"
BY = "The benchmark"
numbers = count()


def seconds(*works, runs=5):
    """Each one's median time. They take turns, so that a busy moment falls on them alike."""
    times = [[] for _ in works]
    for _ in range(runs):
        for work, taken in zip(works, times, strict=True):
            gc.collect()
            began = time.perf_counter()
            work()
            taken.append(time.perf_counter() - began)
    return [statistics.median(taken) for taken in times]


def peak_memory(work):
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def show(what, value, detail, *, at_least=None, at_most=None):
    holds = value >= at_least if at_least else value <= at_most
    target = f"at least {at_least}" if at_least else f"at most {at_most}"
    print(
        f"  {what:58} {value:7.2f}  {target:13} {'ok' if holds else 'MISSED':6} {detail}",
        flush=True,
    )


def compare(what, ours, theirs, **target):
    """With `at_least` the ratio is of speeds, and with `at_most` of times."""
    ratio = theirs / ours if "at_least" in target else ours / theirs
    show(what, ratio, f"{ours * 1000:,.1f} ms beside {theirs * 1000:,.1f} ms", **target)


def read(content):
    cells.parsed.cache_clear()
    return Reader(File(content), {}).reading.require_sheet()


def imported(content):
    sheet = read(content)
    with writing():
        plan = Plan(sheet, season_for(f"club-{next(numbers)}", {}))
        storing.carry_out(plan, "results.csv", by=BY)
    return plan.season


def reverse_first_table(season):
    table = season.tables.first()
    places = {seat.player_id: place for place, seat in enumerate(table.seats[::-1], 1)}
    tables.report(table, table.played_at, places, table.version, by=BY)


def newest_table_saver(season):
    places = {seat.player_id: seat.place for seat in season.tables.last().seats}
    return lambda: tables.enter(season, timezone.now(), places, uuid4(), by=BY)
