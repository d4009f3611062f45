from random import Random
from statistics import mean

from league.rules import dealing
from tests.bench.measure import compare, seconds, show
from tests.league.simulation import PEER, simulated_season, swiss_event

EVENTS = 50


def _beside_the_peer():
    for (players, rounds), (their_repeats, their_spread, most_repeats) in PEER.items():
        events = [swiss_event(players, rounds, seed) for seed in range(EVENTS)]
        repeats, spread = mean(e.repeated_pairs for e in events), mean(e.spread for e in events)
        what = f"Swiss, {players} players and {rounds} rounds"
        show(f"{what}: repeated pairs", repeats, f"the peer {their_repeats}", at_most=most_repeats)
        show(f"{what}: spread", spread, f"the peer {their_spread}", at_most=their_spread)


def _two_hundred():
    """The fifth round of one event, by either method."""
    event, sizes = swiss_event(200, 4, seed=0), [4] * 50

    def seat(method):
        return lambda: dealing.Dealer(method, event.so_far, Random()).deal(event.points, sizes)

    swiss, balanced = seconds(seat("swiss"), seat("balanced"))
    compare("Seating 200: Swiss beside Balanced", swiss, balanced, at_most=2)


def run(folder):
    for method in ("balanced", "random"):
        seasons = [simulated_season(method, seed) for seed in range(10)]
        repeats, worthless = map(mean, zip(*seasons, strict=True))
        print(f"  {method}: {repeats:.1f} repeated pairs and {worthless:.1f} worthless tables")
    _beside_the_peer()
    _two_hundred()
