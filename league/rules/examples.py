"""What each place would get at a made-up table, to show rules as they are chosen."""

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


def _shortened(lines: list[ExamplePlace]) -> list[ExamplePlace]:
    return lines if len(lines) <= MOST_LINES else [*lines[: MOST_LINES - 1], lines[-1]]


def _allowed(players: int, rules: Rules) -> int:
    return max(rules.min_seats, min(players, rules.max_seats))


def _scores(players: int, total: Decimal | None) -> list[Decimal]:
    """Round numbers, evenly spread and highest first, that add up to the total."""
    total = USUAL_SCORE * players if total is None else total
    mean = Decimal(round(total / players))
    step = Decimal(10 ** max((mean or USUAL_SCORE).adjusted() - 1, 0))
    scores = [mean + step * (players + 1 - 2 * place) for place in range(1, players + 1)]
    scores[0] += total - sum(scores)
    return scores


def _of_stakes(rules: Rules) -> Example:
    players = _allowed(USUAL_TABLE, rules)
    opening = max(rules.opening_stake(players), rules.minimum_stake(players))
    first_night = stakes.payouts(opening, players)
    highest = stakes.payouts(rules.point_factor(players), players)
    lines = [
        ExamplePlace(seat + 1, first_night[seat], highest_payout=highest[seat])
        for seat in range(players)
    ]
    return Example(players, _shortened(lines))


def _of_own_points(rules: Rules, lowest_score_wins: bool) -> Example:
    payer = own_points.Payer(rules)
    names = payer.formula.names
    usual = USUAL_FIELD if "players" in names else USUAL_TABLE
    players = _allowed(max(usual, len(payer.place_points)), rules)
    scores = sorted(_scores(players, rules.table_total), reverse=not lowest_score_wins)
    knockouts = {1: min(players - 1, 3)}
    rebuys = {players: 1}
    places = range(1, players + 1)
    details = [
        Details(score, knockouts.get(place, 0), rebuys.get(place, 0))
        for place, score in zip(places, scores, strict=True)
    ]
    try:
        sums = payer.sums(places, details)
    except own_points.Unpayable as cause:
        message = _("It cannot be worked out for place %(place)s of %(players)s. %(cause)s")
        values = {"place": cause.seat + 1, "players": players, "cause": cause}
        return Example(players, [], names, message % values)
    lines = [ExamplePlace(seat + 1, sums[seat].payout, details[seat]) for seat in range(players)]
    return Example(players, _shortened(lines), names)


def example_of(rules: Rules, lowest_score_wins: bool = False) -> Example:
    if rules.system == "own":
        return _of_own_points(rules, lowest_score_wins)
    return _of_stakes(rules)
