"""Random seasons in each shape are imported, and then grown or corrected and imported again."""

from collections import Counter
from random import Random

import pytest
from django.utils import timezone

from league.errors import Refused
from league.importing import import_plan, storing
from league.importing.sheets import tables
from league.importing.sheets.options import Options
from league.models import Season, night_of, writing
from tests.helpers import is_replayed
from tests.league.sheets import seasons
from tests.needs import IN_CI

pytestmark = pytest.mark.django_db
SEEDS = 12 if IN_CI else 1
RULES = {"min_seats": 3, "max_seats": 8, "system": "own", "formula": "10 - place"}


def corrected(games, random):
    """One game, half of them or all have other scores, another player, or a name mended."""
    games = list(games)
    for index in random.sample(range(len(games)), random.choice([1, len(games) // 2, len(games)])):
        names, scores = list(games[index].scores), list(games[index].scores.values())
        absent = [name for name in seasons.NAMES if name not in names]
        slip = random.choice(["swapped", "score", "player"])
        if slip == "swapped":
            names[0], names[-1] = names[-1], names[0]
        elif slip == "score":
            scores[-1] += 100
        else:
            names[-1] = random.choice(absent)
        games[index] = games[index]._replace(scores=dict(zip(names, scores, strict=True)))
    return games


def counted(truth):
    return Counter((day, frozenset(places.items())) for day, places in truth)


def stored():
    return counted(
        (table.night, {seat.player.name: seat.place for seat in table.results.all()})
        for table in Season.objects.get().tables.prefetch_related("results__player")
    )


def understood(sheet):
    if sheet.problems or any(table.problems or not table.played_at for table in sheet.tables):
        return None
    return counted(
        (night_of(table.played_at), dict(zip(table.names, table.places, strict=True)))
        for table in sheet.tables
    )


def read(keeper, games):
    options = Options(**keeper.options(games))
    return tables.read(keeper.file(games), options, timezone.get_default_timezone())


def bring(sheet, **choices):
    with writing():
        plan = import_plan.plan(sheet, import_plan.season_for("spring", RULES), **choices)
        storing.carry_out(plan, "results", by="A test", skip_invalid=not choices)


def copies(shape, seed):
    """The first season from this seed on whose copies are read rightly, without a question."""
    for attempt in range(seed * 100, seed * 100 + 100):
        random, keeper = Random(f"{shape} {attempt}"), seasons.Keeper(shape, attempt)
        nights = random.randint(2, 5)
        first = seasons.season(attempt, nights)
        grown = seasons.season(attempt, nights + random.choice([0, 1, 3]))
        second = corrected(first, random) + grown[len(first) :]
        try:
            sheets = [read(keeper, games) for games in (first, grown, second)]
        except Refused:
            continue
        truths = [counted(keeper.truth(games)) for games in (first, grown, second)]
        if list(map(understood, sheets)) == truths:
            return sheets, truths
    raise AssertionError(f"No season with {shape} was read.")


@pytest.mark.parametrize("seed", range(SEEDS))
@pytest.mark.parametrize("shape", seasons.SHAPES)
def test_no_game_counts_twice(shape, seed):
    (first, grown, second), (at_first, once_grown, once_corrected) = copies(shape, seed)
    bring(first)
    bring(grown)
    assert stored() == once_grown
    if once_grown != at_first:
        storing.undo(storing.last_import().pk, by="A test")

    # Unless it is asked for, nothing that is stored changes, and only the new games are added.
    if second.tables[len(first.tables) :]:
        bring(second)
        assert stored() == once_grown
    bring(second, take_changed=True)
    assert stored() == once_corrected
    assert is_replayed()
