"""Whatever a season and its sheet are like, it is read truly or asked about."""

import pytest

from league.importing.sheets.questions import Question
from tests.league.sheets.samples import ZONE, read
from tests.league.sheets.seasons import ENCODINGS, SHAPES, Keeper, season

# A workbook is slow to read, so only one of these seeds writes one.
SEEDS = [seed for seed in range(30) if seed == 4 or ENCODINGS[seed % len(ENCODINGS)] != "xlsx"]


def reading(keeper, games):
    """Its tables, or None where the import stops for the user."""
    try:
        sheet = read(keeper.file(games), **keeper.options(games))
    except Question:
        return None
    if sheet.problems:  # Among columns of games, a stray one is named as having no date.
        assert keeper.shape == "a column per game"
        assert all(any(stray in p.text for stray in keeper.strays) for p in sheet.problems)
        return None
    assert [problem for table in sheet.tables for problem in table.problems] == []
    return [
        (table.played_at.astimezone(ZONE).date(), dict(zip(table.names, table.places, strict=True)))
        for table in sheet.tables
    ]


@pytest.mark.parametrize("shape", SHAPES)
def test_it_gives_the_true_tables_or_a_question(shape):
    questions = 0
    seeds = SEEDS[:4] if "worksheet" in shape else SEEDS
    for seed in seeds:
        keeper, games = Keeper(shape, seed), season(seed)
        found = reading(keeper, games)
        assert found in (None, keeper.truth(games)), f"seed {seed}"
        questions += found is None
    assert 2 * questions < len(seeds)
