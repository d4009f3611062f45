"""An undo takes back an import's rules, but for what the tables entered here need to count."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from django.db.models import Count, Q, QuerySet

from league.actions.seasons import running_games
from league.history import events
from league.models import Change, Import, Result, Season, Stored, Table
from league.models.history import subject_of
from league.models.season import OWN_RULES


class Needs(NamedTuple):
    """Of the tables, fields and brackets that were entered here, and count or will."""

    sizes: set[int]
    results: set[int]
    lack_scores: bool


def needs(source: Import) -> Needs:
    season = source.season
    will_count = Q(table__counts=True) | Q(table__status=Table.Status.OPEN, table__is_final=False)
    results = Result.objects.filter(will_count, table__season=season, table__source=None)
    sizes = set(results.values("table").annotate(seats=Count("id")).values_list("seats", flat=True))
    running = [game.size for game in running_games(season)]
    unscored = results.filter(table__counts=True, score=None, did_not_finish=False)
    ids = set(results.values_list("id", flat=True))
    return Needs(sizes | set(running), ids, bool(running) or unscored.exists())


def _changes_to(season: Season) -> QuerySet[Change]:
    return Change.objects.filter(kind=events.SEASON_CHANGED.kind, subject=subject_of(season))


def rules_to_restore(source: Import) -> dict[str, Any]:
    """A rule that the organizer has changed since is theirs, and stays."""
    rules = dict(source.rules_before)
    for change in _changes_to(source.season).filter(made_at__gte=source.made_at):
        before, after = (change.facts[side]["rules"] for side in ("before", "after"))
        rules = {rule: old for rule, old in rules.items() if before.get(rule) == after.get(rule)}
    return rules


def is_in_use(season: Season) -> bool:
    """Whether anyone has put anything in it, or changed its settings."""
    relations: Any = Season._meta.related_objects
    return _changes_to(season).exists() or any(
        relation.related_model.objects.filter(**{relation.field.name: season}).exists()
        for relation in relations
        if issubclass(relation.related_model, Stored)
    )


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
