import json
import statistics
import subprocess
from pathlib import Path

from brackets import actions
from brackets.engine.structure import build
from brackets.models import Bracket
from tests.bench import measure
from tests.bench.measure import BY, compare, seconds

ENTRANTS, REPORTS = 1024, 41


def created(entrants):
    build.cache_clear()
    bracket = Bracket(name="Cup", slug=f"cup-{next(measure.numbers)}")
    actions.create(bracket, [f"G{seed}" for seed in range(entrants)], by=BY)
    return bracket


def reporter(bracket):
    """Reports one more open match each time that it is called."""
    waiting = iter(bracket.draw().open)

    def report():
        pairing = next(waiting)
        actions.report(bracket, pairing.number, pairing.players[0].id, "2-1", by=BY)

    return report


def run(folder):
    peer = ["node", Path(__file__).with_name("peer.js"), folder / "peer.json", ENTRANTS, REPORTS]
    creating, *reporting = json.loads(subprocess.check_output(list(map(str, peer))))
    [ours] = seconds(lambda: created(ENTRANTS))
    compare("Create 1,024: times as fast as brackets-manager", ours, creating, at_least=50)
    [ours] = seconds(reporter(created(ENTRANTS)), runs=REPORTS)
    theirs = statistics.median(reporting)
    compare("Report a result: times as fast as brackets-manager", ours, theirs, at_least=2)
