from argparse import ArgumentParser
from typing import Any

from brackets import actions
from brackets.models import Bracket
from league import names
from league.errors import Refused
from league.management.base import BY, LeagueCommand, called
from league.models import writing


class Command(LeagueCommand):
    help = "Reports or corrects a match."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("slug")
        parser.add_argument("number", type=int)
        parser.add_argument("--winner", required=True, metavar="NAME")
        parser.add_argument("--score", help="first slot first, such as 2-1 or --score=-1-0")
        parser.add_argument("--yes", action="store_true", help="clear later results if need be")

    def run(self, **options: Any) -> None:
        number, name = options["number"], options["winner"]
        with writing():
            bracket = called(Bracket, options["slug"])
            pairing = bracket.draw().playable(number)
            winner = next(
                (p for p in pairing.players if p and names.key(p.name) == names.key(name)), None
            )
            if not winner:
                raise Refused(
                    f"{name} is not in match {number}, which is {' v '.join(pairing.labels)}."
                )
            # Naming the same winner again, with no score, loses nothing.
            kept = pairing.score if winner == pairing.winner else ""
            score = kept if options["score"] is None else options["score"]
            played = actions.report(
                bracket, number, winner.id, score, by=BY, confirm=options["yes"]
            )
        self.stdout.write(f"{played}.")
