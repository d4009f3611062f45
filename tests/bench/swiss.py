import statistics
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from random import Random

from django.db import connection

from brackets.actions import results
from brackets.actions.stages import pair_round
from tests.bench.brackets import created, fetcher, play_some, visitor, write_nothing
from tests.bench.measure import BY, compare, seconds

RUNS = 3


def ready_for_round(number, entrants, draws=0):
    bracket = created(entrants, opens_with="swiss", swiss_rounds=number)
    dice = Random(number)
    for played in range(1, number):
        if played > 1:
            pair_round(bracket, by=BY)
        play_some(bracket, dice, draws=draws)
    return bracket


def pairer(number, entrants, draws=0):
    waiting = [ready_for_round(number, entrants, draws) for _ in range(RUNS)]
    return lambda: pair_round(waiting.pop(), by=BY)


def longest_waits(work, *others):
    """Each of the `others` is done over and over in a thread of its own, while `work` runs."""
    is_done = threading.Event()

    def longest(other):
        times = []
        while not (times and is_done.is_set()):
            began = time.perf_counter()
            other()
            times.append(time.perf_counter() - began)
            is_done.wait(0.01)
        connection.close()
        return max(times)

    with ThreadPoolExecutor() as threads:
        waits = [threads.submit(longest, other) for other in others]
        try:
            work()
        finally:
            is_done.set()
        return [wait.result() for wait in waits]


def holds_up_nobody():
    """Writers take turns, so the measure is an everyday write in a Swiss of that size."""
    page, pair = fetcher(visitor(), "/healthz"), pairer(5, 1000)
    page()  # The first request loads the site.
    waits = [longest_waits(pair, page, write_nothing) for _ in range(RUNS)]
    bracket = ready_for_round(5, 1000)
    losers = [(match.number, match.loser.id) for match in bracket.tournament().matches]
    [correcting] = seconds(lambda: results.report(bracket, *losers.pop(), by=BY, confirm=True))
    for who, longest in zip(["A page", "A writer"], zip(*waits, strict=True), strict=True):
        what = f"{who}'s longest wait meanwhile: times a correction"
        compare(what, statistics.median(longest), correcting, at_most=5)


def run(folder):
    for number in (2, 8):
        times = seconds(pairer(number, 256), lambda: created(1024), runs=RUNS)
        compare(f"Pair round {number} of 256: times creating 1,024", *times, at_most=3)
    times = seconds(pairer(5, 1000), pairer(5, 1024), runs=RUNS)
    compare("Pair round 5 of 1,000: times one of 1,024", *times, at_most=10)
    times = seconds(pairer(11, 999, draws=0.15), pairer(11, 1024), runs=RUNS)
    compare("Pair round 11 of 999, with draws: times one of 1,024", *times, at_most=10)
    holds_up_nobody()
