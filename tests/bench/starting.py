"""Commands that have little to do but start, beside the last release."""

from functools import partial

from tests.bench import releases
from tests.bench.measure import compare, seconds
from tests.bench.publish import YEAR, bring

COMMANDS = ["standings", "verify", "export_results"]


def run(folder):
    with releases.both(folder / "starting") as leagues:
        for league in leagues:
            bring(league, YEAR.read_bytes())
        for name in COMMANDS:
            words = [name] if name == "verify" else [name, "club"]
            times = seconds(*(partial(league.run, *words) for league in leagues), runs=9)
            compare(f"Starting `{name}`, beside {releases.LAST}", *times, at_least=2)
