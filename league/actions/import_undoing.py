"""An undo takes back an import's rules, but for what the tables entered here need to count."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from django.db.models import Count

from league.models import Import, Result, Season
from league.models.season import OWN_RULES


class Needs(NamedTuple):
    """Of the tables that were entered here, and count."""

    sizes: set[int]
    results: set[int]
    lack_scores: bool


def needs(source: Import) -> Needs:
    results = Result.objects.filter(
        table__season=source.season, table__source=None, table__counts=True
    )
    sizes = results.values("table").annotate(seats=Count("id")).values_list("seats", flat=True)
    unscored = results.filter(score=None, did_not_finish=False)
    return Needs(set(sizes), set(results.values_list("id", flat=True)), unscored.exists())


def restore_rules(season: Season, before: Mapping[str, Any], needed: Needs) -> None:
    """Saves nothing."""
    paid_by = {rule: getattr(season, rule) for rule in ["system", *OWN_RULES]}
    for rule, value in before.items():
        setattr(season, rule, value)
    season.clean_fields()
    season.min_seats = min([season.min_seats, *needed.sizes])
    season.max_seats = max([season.max_seats, *needed.sizes])
    if season.needs_scores and needed.lack_scores:
        for rule, value in paid_by.items():
            setattr(season, rule, value)


def to_empty(
    season: Season, filled: Mapping[str, list[int]], needed: Needs
) -> Mapping[str, list[int]]:
    """What the import filled in, less the scores without which such a table would not count."""
    if not (season.needs_scores and "score" in filled):
        return filled
    return {**filled, "score": [seat for seat in filled["score"] if seat not in needed.results]}
