from argparse import ArgumentParser
from typing import Any

from brackets.actions import results
from brackets.actions.stages import going_on_notice
from brackets.engine.outcomes import Outcome
from brackets.models import Bracket
from league.management.base import BY, LeagueCommand, called
from league.models import writing


class Command(LeagueCommand):
    help = "Reports or corrects a match."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("slug")
        parser.add_argument("number", type=int)
        outcome = parser.add_mutually_exclusive_group(required=True)
        outcome.add_argument("--winner", metavar="NAME")
        outcome.add_argument("--draw", action="store_true", help="in a pool or a Swiss round")
        parser.add_argument("--score", help="first slot first, such as 2-1 or --score=-1-0")
        parser.add_argument(
            "--yes",
            action="store_true",
            help="even if it clears results, reopens a counted bracket or has the loser ahead",
        )

    def run(self, **options: Any) -> None:
        number = options["number"]
        with writing():
            bracket = called(Bracket, options["slug"])
            before = bracket.tournament()
            pairing = before.playable(number)
            winner, score, drawn = Outcome.named(pairing, options["winner"], options["score"])
            played = results.report(
                bracket, number, winner, score, by=BY, confirm=options["yes"], drawn=drawn
            )
            after = bracket.tournament() if pairing.report else before
        self.stdout.write(f"{played}.")
        if (champion := after.champion) != before.champion:
            self.say(f"The champion is now {champion.name if champion else 'undecided'}.")
        if notice := going_on_notice(after):
            self.say(notice)
