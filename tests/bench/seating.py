from random import Random
from statistics import mean

from league.rules import seating
from tests.bench.measure import seconds
from tests.league.simulation import simulated_season


def run(folder):
    for method in ("balanced", "random"):
        seasons = [simulated_season(method, seed) for seed in range(10)]
        repeats, worthless = map(mean, zip(*seasons, strict=True))
        print(f"  {method}: {repeats:.1f} repeated pairs and {worthless:.1f} worthless tables")
    strength = {player: player for player in range(200)}
    [taken] = seconds(lambda: seating.balanced(strength, [5] * 40, {}, {}, Random()))
    print(f"  200 players are seated in {taken:.2f} s")
