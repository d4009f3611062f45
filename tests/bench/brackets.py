import json
import statistics
import subprocess
from pathlib import Path

from brackets.actions import calls, making
from brackets.actions import results as bracket_results
from brackets.engine.structure import build
from brackets.models import Bracket
from league.models import writing
from tests.bench import measure
from tests.bench.measure import BY, compare, seconds

ENTRANTS, CREATIONS, REPORTS = 1024, 3, 41
STATIONS = 16


def created(entrants):
    build.cache_clear()
    bracket = Bracket(name="Cup", slug=f"cup-{next(measure.numbers)}")
    making.create(bracket, [f"G{seed}" for seed in range(entrants)], by=BY)
    return bracket


def reporter(bracket):
    """Reports one more open match each time that it is called."""
    waiting = iter(bracket.tournament().open)

    def report():
        pairing = next(waiting)
        bracket_results.report(bracket, pairing.number, pairing.players[0].id, "2-1", by=BY)

    return report


def with_stations():
    """In the first round, and again once 900 results are in."""
    plain, staffed = created(ENTRANTS), created(ENTRANTS)
    calls.name_stations(staffed, str(STATIONS), by=BY)
    for when, played in ("", 0), (", mid-way", 900):
        for bracket in plain, staffed:
            play_on(bracket, played)
        ours, without = seconds(reporter(staffed), reporter(plain), runs=REPORTS)
        compare(f"A report with 16 stations{when}: times one without", ours, without, at_most=2)


def play_on(bracket, results):
    while (missing := results - bracket.reports.count()) > 0:
        with writing():
            for pairing in bracket.tournament().open[:missing]:
                bracket_results.report(bracket, pairing.number, pairing.players[0].id, by=BY)


def run(folder):
    with_stations()
    peer = ["node", Path(__file__).with_name("peer.js"), folder, ENTRANTS, CREATIONS, REPORTS]
    stores = json.loads(subprocess.check_output(list(map(str, peer))))
    [creating] = seconds(lambda: created(ENTRANTS), runs=CREATIONS)
    [reporting] = seconds(reporter(created(ENTRANTS)), runs=REPORTS)
    for what, work, ours, target in [
        ("Create 1,024", "creating", creating, 50),
        ("Report a result", "reporting", reporting, 2),
    ]:
        on_disk, in_memory = (statistics.median(stores[s][work]) for s in ("JSON", "memory"))
        compare(f"{what}: times as fast as brackets-manager", ours, on_disk, at_least=target)
        # It has no target: that store saves nothing.
        detail = f"{ours * 1000:,.1f} ms beside {in_memory * 1000:,.1f} ms"
        print(f"  {'  and as its in-memory store':58} {in_memory / ours:7.2f}  {'':20} {detail}")
