"""A rating that learns how much of a game is luck. docs/ratings.md explains it to a player.

Four estimates run side by side, each taking skill to be spread differently. The rating is their
mean, weighted by how well each has forecast the games so far.
"""

from collections.abc import Sequence
from copy import copy
from functools import lru_cache
from itertools import combinations
from math import exp, log, sqrt
from operator import mul
from typing import NamedTuple

START = 1500
UNIT = 400 / log(10)  # In points. An estimate's own unit is the logarithm of the odds.
SPREADS = (0.25, 0.5, 1.0, 2.0)
DRIFT = 0.05  # How far skill may change from one game to the next, as a share of its spread.
CHECKPOINT = 100  # Games.


class Game(NamedTuple):
    """Each side's players, and its place. Someone who plays alone is a side of one."""

    sides: tuple[tuple[int, ...], ...]
    places: tuple[int, ...]


class Step(NamedTuple):
    """What a game did to a player's rating."""

    player: int
    place: int
    before: float
    move: float
    expected_place: float  # Among the sides.


def chance(rating: float, other: float) -> float:
    """That the first finishes ahead."""
    return 1 / (1 + exp((other - rating) / UNIT))


class _Estimate:
    def __init__(self, spread: float) -> None:
        self.spread, self.loss = spread, 0.0
        self.means: dict[int, float] = {}
        self.variances: dict[int, float] = {}

    def __copy__(self) -> "_Estimate":
        twin = _Estimate(self.spread)
        twin.loss, twin.means, twin.variances = self.loss, dict(self.means), dict(self.variances)
        return twin

    def learn(self, game: Game) -> None:
        means, variances, (sides, places) = self.means, self.variances, game
        count = len(sides)
        strengths = [exp(sum([means.get(p, 0.0) for p in side]) / len(side)) for side in sides]
        surprise, information, loss = [0.0] * count, [0.0] * count, 0.0
        for a, b in combinations(range(count), 2):
            if places[b] < places[a]:
                a, b = b, a
            forecast = strengths[a] / (strengths[a] + strengths[b])
            doubt = forecast * (1 - forecast)
            if places[a] == places[b]:
                missed, loss = 0.5 - forecast, loss - log(doubt) / 2
            else:
                missed, loss = 1 - forecast, loss - log(forecast)
            surprise[a] += missed
            surprise[b] -= missed
            information[a] += doubt
            information[b] += doubt
        weight = 3 / (count + 1)  # The pairs of one game are not independent results.
        self.loss += loss * 2 * weight / count
        prior, drift = self.spread**2, (DRIFT * self.spread) ** 2
        for side, missed, doubt in zip(sides, surprise, information, strict=True):
            share = 1 / len(side)
            for player in side:
                variance = 1 / (1 / variances.get(player, prior) + weight * doubt * share**2)
                means[player] = means.get(player, 0.0) + variance * weight * missed * share
                variances[player] = variance + drift


class Replay:
    """The ratings after some games, and the steps that led to them."""

    def __init__(self) -> None:
        self._estimates = [_Estimate(spread) for spread in SPREADS]
        self._weights = [1 / len(SPREADS)] * len(SPREADS)
        self.steps: list[list[Step]] = []  # For each game.
        # Pairs of sides who differed in both rating and place, and how many the higher-rated won.
        self.pairs = self.foreseen = 0

    def rating(self, player: int) -> float:
        means = [estimate.means.get(player, 0.0) for estimate in self._estimates]
        mean: float = sum(map(mul, self._weights, means))
        return START + UNIT * mean

    def margin(self, player: int) -> float:
        """The standard deviation of a rating, for someone who has played."""
        mean = (self.rating(player) - START) / UNIT
        squares = [e.variances[player] + (e.means[player] - mean) ** 2 for e in self._estimates]
        return UNIT * sqrt(sum(map(mul, self._weights, squares)))

    def after(self, games: Sequence[Game]) -> "Replay":
        later = copy(self)
        later._estimates, later.steps = list(map(copy, self._estimates)), list(self.steps)
        for game in games:
            later._play(game)
        return later

    def _play(self, game: Game) -> None:
        sides, places = game
        before = {player: self.rating(player) for side in sides for player in side}
        rated = [sum([before[player] for player in side]) / len(side) for side in sides]
        expected = [1.0] * len(sides)
        for a, b in combinations(range(len(sides)), 2):
            ahead = chance(rated[a], rated[b])
            expected[a] += 1 - ahead
            expected[b] += ahead
            if places[a] != places[b] and ahead != 0.5:
                self.pairs += 1
                self.foreseen += (ahead > 0.5) == (places[a] < places[b])
        for estimate in self._estimates:
            estimate.learn(game)
        # Before the weights change, so that a win is never shown as a loss.
        steps = [
            Step(player, place, before[player], self.rating(player) - before[player], due)
            for side, place, due in zip(sides, places, expected, strict=True)
            for player in side
        ]
        self.steps.append(steps)
        least = min(estimate.loss for estimate in self._estimates)
        merits = [exp(least - estimate.loss) for estimate in self._estimates]
        self._weights = [merit / sum(merits) for merit in merits]


@lru_cache(maxsize=4)
def _up_to_checkpoint(games: tuple[Game, ...]) -> Replay:
    return Replay().after(games)


def replay(games: Sequence[Game]) -> Replay:
    """A new result leaves the earlier games as they were, so most need not be played again."""
    settled = len(games) - len(games) % CHECKPOINT
    start = _up_to_checkpoint(tuple(games[:settled])) if settled else Replay()
    return start.after(games[settled:])
