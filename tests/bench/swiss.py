from random import Random

from brackets.actions import making
from brackets.actions.stages import pair_round
from brackets.actions.storing import insert_reports
from brackets.models import Bracket
from league.models import writing
from tests.bench import measure
from tests.bench.brackets import created
from tests.bench.measure import BY, compare, seconds

ENTRANTS, ROUNDS, RUNS = 256, 8, 5


def ready_for_round(number):
    bracket = Bracket(name="Swiss", slug=f"swiss-{next(measure.numbers)}", opens_with="swiss")
    bracket.swiss_rounds, dice = ROUNDS, Random(number)
    making.create(bracket, [f"G{seed}" for seed in range(ENTRANTS)], by=BY)
    for played in range(1, number):
        if played > 1:
            pair_round(bracket, by=BY)
        won = [
            match.won_by(dice.choice(match.players).id, "2-1")
            for match in bracket.tournament().open
        ]
        with writing():
            insert_reports(bracket, {match.number: match.report for match in won})
    return bracket


def pairer(number):
    waiting = [ready_for_round(number) for _ in range(RUNS)]
    return lambda: pair_round(waiting.pop(), by=BY)


def run(folder):
    for number in (2, ROUNDS):
        times = seconds(pairer(number), lambda: created(1024), runs=RUNS)
        compare(f"Pair round {number} of 256: times creating 1,024", *times, at_most=3)
