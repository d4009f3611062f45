"""Whatever a season and its sheet are like, it is read truly, or an answer leads to that."""

import pytest

from league.importing.options import merged
from tests.league.importing.samples import ZONE, reading
from tests.league.importing.seasons import ENCODINGS, SHAPES, Keeper, season

# A workbook is slow to read, so only one of these seeds writes one.
SEEDS = [seed for seed in range(30) if seed == 4 or ENCODINGS[seed % len(ENCODINGS)] != "xlsx"]


def tables_of(sheet):
    if sheet.problems or any(table.problems or not table.played_at for table in sheet.tables):
        return None
    return [
        (table.played_at.astimezone(ZONE).date(), dict(zip(table.names, table.places, strict=True)))
        for table in sheet.tables
    ]


def true_answers(content, truth, said):
    """What to say so that it is read truly, or None if no answers lead there."""
    found = reading(content, **said)
    if found.sheet:
        return said if tables_of(found.sheet) == truth else None
    for choice in getattr(found.refusal, "choices", ()):
        if (answers := true_answers(content, truth, merged(said, choice.said))) is not None:
            return answers
    return None


@pytest.mark.parametrize("shape", SHAPES)
def test_it_gives_the_true_tables_or_a_question_that_leads_to_them(shape):
    unasked = 0
    seeds = SEEDS[:4] if "worksheet" in shape else SEEDS
    for seed in seeds:
        keeper, games = Keeper(shape, seed), season(seed)
        said = true_answers(keeper.file(games), keeper.truth(games), keeper.options(games))
        # Uneven tables with neither numbers nor places may show nowhere where they end.
        is_hopeless = (
            shape == "scores without a game number" and not reading(keeper.file(games)).sheet
        )
        assert said is not None or is_hopeless, f"seed {seed}"
        unasked += said == keeper.options(games)
    assert 3 * unasked > len(seeds)
