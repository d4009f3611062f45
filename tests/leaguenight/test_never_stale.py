"""After any write, every public page is what a fresh drawing would be.

A short run takes three writes, and the long runs every write and every form.
SEED=2 gives another order, and other dice.
"""

import os
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from inspect import isgeneratorfunction
from random import Random

import pytest
import time_machine
from django.db import connection

from league.errors import Refused
from tests.helpers import is_replayed
from tests.leaguenight.test_every_form import address as address
from tests.leaguenight.test_every_form import filled_in, given, save
from tests.leaguenight.walks import WALKS
from tests.leaguenight.watching import Spectators
from tests.leaguenight.writes import WRITES, Club
from tests.needs import long_run

SEED = int(os.environ.get("SEED", 1))
IN_A_ROW, TRIES = 5, 10
SHUFFLED = Random(SEED).sample(WRITES, len(WRITES))
RUNS = [SHUFFLED[start : start + IN_A_ROW] for start in range(0, len(WRITES), IN_A_ROW)]
SHORT_RUN = [write for write in SHUFFLED if not isgeneratorfunction(write)][:3]


@pytest.fixture
def club(transactional_db):
    with time_machine.travel(datetime(2026, 2, 2, 21, tzinfo=UTC), tick=False) as clock:
        yield Club(Random(SEED), clock)


def carry_out(write, club, spectators):
    for step, _ in enumerate(write(club) or (), 1):
        spectators.require_fresh(f"step {step} of {write.__name__}")
        spectators.hold()
        club.clock.shift(timedelta(minutes=1))
    spectators.require_fresh(write.__name__)
    spectators.hold()


@pytest.mark.parametrize(
    "run",
    [SHORT_RUN, *(pytest.param(run, marks=long_run) for run in RUNS)],
    ids=lambda run: ",".join(w.__name__ for w in run),
)
def test_no_sequence_of_writes_leaves_a_page_stale(club, run):
    spectators = Spectators()
    for write in run:
        for _ in range(TRIES):
            club.clock.shift(timedelta(minutes=1))
            with suppress(Refused):
                carry_out(write, club, spectators)
                break
        else:
            carry_out(write, club, spectators)  # This time, a refusal fails the test.
    assert is_replayed()


@long_run
@pytest.mark.parametrize("walk", WALKS, ids=lambda walk: f"{walk.route}, {walk.buttons[-1]}")
def test_no_form_leaves_a_page_stale(organizer, walk, address):
    sender = walk.phone() if walk.phone else organizer
    form = filled_in(sender, walk, address, given(walk.entered))
    spectators = Spectators()
    save(sender, form)
    spectators.require_fresh(walk.route)


def test_a_write_that_invalidates_nothing_is_found(club):
    spectators = Spectators()
    with connection.cursor() as cursor:
        cursor.execute("UPDATE league_player SET name = 'Adeline' WHERE name = 'Ada'")
    stale = spectators.stale()
    assert {"/seasons/spring/", "/brackets/free/", "what pages share"} <= stale.keys()
    assert "/seasons/spring/rules/" not in stale
