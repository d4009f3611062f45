"""Random seasons in each shape are imported week by week, while their sheets are corrected."""

from collections import Counter
from datetime import timedelta
from random import Random

import pytest

from league.importing import storing, undoing
from league.importing.memory import Reader
from league.importing.plan import Plan
from league.importing.reading import File
from league.importing.season_rules import season_for
from league.models import Season, Table, writing
from tests.helpers import is_replayed
from tests.league.importing import seasons
from tests.league.importing.samples import ZONE
from tests.league.importing.test_random_seasons import true_answers
from tests.needs import IN_CI

pytestmark = pytest.mark.django_db
SEEDS = 12 if IN_CI else 1
RULES = {"min_seats": 3, "max_seats": 8, "system": "own", "formula": "10 - place"}
THE_FILE_IS_RIGHT = {"changed": "corrected", "missing": "removed"}
SHAPES = [shape for shape in seasons.SHAPES if shape != "one game"]


def edited(games, random):
    """One game is corrected, inserted or deleted, the newest as often as any other."""
    games, index = list(games), random.choice([random.randrange(len(games)), len(games) - 1])
    game = games[index]
    names, scores = list(game.scores), list(game.scores.values())
    edit = random.choice(["swap", "score", "scores", "player", "date", "insert", "delete"])
    if edit == "swap":
        names[0], names[-1] = names[-1], names[0]
    elif edit == "score":
        scores[-1] = max(scores) + 1
    elif edit in ("scores", "insert"):
        scores = random.sample(range(8, 99), len(names))
    elif edit == "player":
        names[-1] = random.choice([name for name in seasons.NAMES if name not in names])
    elif edit == "date":
        game = game._replace(day=game.day + timedelta(1))
    game = game._replace(scores=dict(zip(names, scores, strict=True)))
    games[index : index + (edit != "insert")] = [] if edit == "delete" else [game]
    games.sort(key=lambda game: game.day)
    return [game._replace(number=number) for number, game in enumerate(games, 1)]


def counted(truth):
    return Counter((day, frozenset(places.items())) for day, places in truth)


def stored():
    tables = Table.objects.filter(counts=True).prefetch_related("results__player")
    return counted(
        (table.night, {seat.player.name: seat.place for seat in table.results.all()})
        for table in tables
    )


def bring(content, said, answers):
    """Whether it was imported, with no question open."""
    reader = Reader(File(content), said, Season.objects.first(), forgets=True)
    with writing():
        plan = Plan(reader.reading.require_sheet(), season_for("spring", RULES), answers)
        if not plan.undecided:
            storing.carry_out(plan, "results", by="A test")
    return not plan.undecided


@pytest.mark.parametrize("seed", range(SEEDS))
@pytest.mark.parametrize("shape", SHAPES)
def test_the_season_ends_as_the_last_file_or_a_question_is_open(shape, seed, settings):
    settings.TIME_ZONE = ZONE.key
    random, keeper = Random(f"{shape} {seed}"), seasons.Keeper(shape, seed)
    keeper.encoding = "utf-8"  # A workbook is slow to read.
    played, games, last = seasons.season(seed, 8), [], 0
    for week in range(3, 9 if "worksheet" not in shape else 5):
        games = edited(games, random) if games else games
        grown = seasons.season(seed, week) if random.random() < 0.7 or not games else []
        games += [
            game._replace(number=len(games) + n)
            for n, game in enumerate(played[last : len(grown)], 1)
        ]
        last, content, before = max(last, len(grown)), keeper.file(games), stored()
        said = true_answers(content, keeper.truth(games), keeper.options(games))
        if said is None:
            continue
        if not bring(content, said, {}):
            assert bring(content, said, THE_FILE_IS_RIGHT)
            undoing.undo(undoing.last_import().pk, by="A test")
            assert stored() == before
            bring(content, said, THE_FILE_IS_RIGHT)
        assert stored() == counted(keeper.truth(games)), f"week {week}"
    assert stored()
    assert is_replayed()
