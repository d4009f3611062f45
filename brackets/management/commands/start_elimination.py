from argparse import ArgumentParser
from typing import Any

from brackets.actions.stages import staged_tournament, start_elimination
from brackets.models import Bracket
from league.errors import Refused
from league.management.base import BY, LeagueCommand, called
from league.models import writing
from league.rules import names


class Command(LeagueCommand):
    help = "Seeds the elimination from the pools or the Swiss."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("slug")
        parser.add_argument(
            "--choose",
            action="append",
            default=[],
            metavar="NAME",
            help="who goes on, of those level at the cut; repeatable",
        )

    def run(self, **options: Any) -> None:
        with writing():
            bracket = called(Bracket, options["slug"])
            level = [line.entrant for cut in staged_tournament(bracket).cuts for line in cut.level]
            ids = {names.key(entrant.name): entrant.id for entrant in level}
            for name in options["choose"]:
                if names.key(name) not in ids:
                    raise Refused(f"{names.shown(name)} is not level with anyone at a cut.")
            chosen = [ids[names.key(name)] for name in options["choose"]]
            tournament = start_elimination(bracket, chosen, by=BY)
        name_of = {entrant.id: entrant.name for entrant in tournament.entrants}
        for seed, entrant in enumerate(tournament.went_on, 1):
            self.stdout.write(f"{seed}. {name_of[entrant]}")
