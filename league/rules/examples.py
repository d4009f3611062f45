"""What each place would get at a made-up table, to show rules as they are chosen."""

from collections.abc import Sequence
from decimal import Decimal
from typing import NamedTuple

from django.utils.translation import gettext as _

from league.rules import own_points, scoring, stakes
from league.rules.scoring import Details, Rules

USUAL_TABLE, USUAL_FIELD = 4, 20
USUAL_SCORE = Decimal(50)
MOST_LINES = 8


class ExamplePlace(NamedTuple):
    place: int
    payout: int
    details: Details = scoring.NO_DETAILS
    highest_payout: int | None = None  # Under stakes, where `payout` is the first night's.


class Example(NamedTuple):
    players: int
    lines: list[ExamplePlace]  # The top places, and the last.
    names: frozenset[str] = frozenset()  # Those that the formula uses.
    problem: str = ""
    rules: Rules = Rules()


def _shortened(lines: list[ExamplePlace]) -> list[ExamplePlace]:
    return lines if len(lines) <= MOST_LINES else [*lines[: MOST_LINES - 1], lines[-1]]


def _scores(players: int, total: Decimal | None) -> list[Decimal]:
    """Round numbers, evenly spread and highest first, that add up to the total."""
    total = USUAL_SCORE * players if total is None else total
    mean = Decimal(round(total / players))
    step = Decimal(10 ** max((mean or USUAL_SCORE).adjusted() - 1, 0))
    scores = [mean + step * (players + 1 - 2 * place) for place in range(1, players + 1)]
    scores[0] += total - sum(scores)
    return scores


def stake_by_side(rules: Rules, stake: int, players: int) -> Sequence[int]:
    """What each side's players are paid, first to last."""
    paid = stakes.pay(rules, stakes.Board({}), range(players), rules.example_places(players), stake)
    return paid.payouts[:: rules.side_size]


def _of_stakes(rules: Rules) -> Example:
    players = rules.nearest_table(USUAL_TABLE)
    opening = max(rules.opening_stake(players), rules.minimum_stake(players))
    first_night = stake_by_side(rules, opening, players)
    highest = stake_by_side(rules, rules.point_factor(players), players)
    lines = [
        ExamplePlace(side + 1, payout, highest_payout=highest[side])
        for side, payout in enumerate(first_night)
    ]
    return Example(players, _shortened(lines))


def _of_own_points(rules: Rules, lowest_score_wins: bool) -> Example:
    payer = own_points.Payer(rules)
    names = payer.formula.names
    usual = USUAL_FIELD if "players" in names else USUAL_TABLE
    players = rules.nearest_table(max(usual, len(payer.place_points) * rules.side_size))
    places = rules.example_places(players)
    last = places[-1]
    scores = sorted(_scores(last, rules.table_total), reverse=not lowest_score_wins)
    knockouts = {1: min(last - 1, 3)}
    details = [
        Details(scores[place - 1], knockouts.get(place, 0), int(place == last), side=place)
        for place in places
    ]
    try:
        sums = payer.sums(places, details)
    except own_points.Unpayable as cause:
        message = _("It cannot be worked out for place %(place)s of %(players)s. %(cause)s")
        values = {"place": places[cause.seat], "players": players, "cause": cause}
        return Example(players, [], names, message % values)
    lines = [
        ExamplePlace(places[seat], sums[seat].payout, details[seat])
        for seat in range(0, players, rules.side_size)
    ]
    return Example(players, _shortened(lines), names)


def example_of(rules: Rules, lowest_score_wins: bool = False) -> Example:
    if rules.system == "own":
        return _of_own_points(rules, lowest_score_wins)._replace(rules=rules)
    return _of_stakes(rules)._replace(rules=rules)
