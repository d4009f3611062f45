"""Many brackets as they stand, in four queries however many there are."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

from django.db.models import QuerySet

from brackets.engine import opening, play
from brackets.engine.stages import StagedTournament
from brackets.models import ENTRANT_NAME, Bracket, Entrant, Fixture, Report


class Loaded(NamedTuple):
    bracket: Bracket
    tournament: play.Tournament
    players: dict[int, int | None]  # Ids, by entrant id. A guest has None.


def by_bracket(rows: QuerySet, *columns: Any) -> dict[int, list[Any]]:
    found = defaultdict(list)
    for bracket_id, *row in rows.values_list("bracket", *columns):
        found[bracket_id].append(row)
    return found


def tournaments_of(brackets: QuerySet[Bracket]) -> Iterator[Loaded]:
    entrants = by_bracket(
        Entrant.objects.filter(bracket__in=brackets).order_by("position"),
        *("player", "elimination_seed", "id", ENTRANT_NAME, "seed", "withdrawn"),
    )
    results = by_bracket(
        Report.objects.filter(bracket__in=brackets), "number", *play.Report._fields
    )
    fixtures = by_bracket(
        Fixture.objects.filter(bracket__in=brackets).order_by("id"), *opening.Fixture._fields
    )
    for bracket in brackets:
        lineup, players, seeds = [], {}, {}
        for player_id, elimination_seed, *row in entrants[bracket.pk]:
            lineup.append(entrant := play.Entrant(*row))
            players[entrant.id] = player_id
            if elimination_seed:
                seeds[elimination_seed] = entrant.id
        if len(lineup) < 2:  # A program may have stored one without entrants.
            continue
        reports = {number: play.Report(*row) for number, *row in results[bracket.pk]}
        tournament: play.Tournament
        if stage := bracket.opening:
            met = [opening.Fixture(*row) for row in fixtures[bracket.pk]]
            went_on = [seeds[seed] for seed in sorted(seeds)]
            tournament = StagedTournament(lineup, bracket.format, reports, stage, met, went_on)
        else:
            tournament = play.Tournament(lineup, bracket.format, reports)
        yield Loaded(bracket, tournament, players)
