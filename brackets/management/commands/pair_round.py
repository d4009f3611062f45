from argparse import ArgumentParser
from typing import Any

from brackets.actions.stages import pair_round
from brackets.models import Bracket
from league.management.base import BY, LeagueCommand, called


class Command(LeagueCommand):
    help = "Pairs the next Swiss round."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("slug")
        parser.add_argument(
            "--again", action="store_true", help="the last one, if it has no result"
        )
        parser.add_argument("--yes", action="store_true", help="even if that reopens the bracket")

    def run(self, **options: Any) -> None:
        bracket = called(Bracket, options["slug"])
        tournament = pair_round(bracket, by=BY, again=options["again"], confirm=options["yes"])
        number = tournament.last_round
        for pairing in tournament.matches:
            if pairing.match.round == number:
                self.stdout.write(str(pairing))
        for entrant in tournament.on_a_bye:
            self.stdout.write(f"{entrant.name} has a bye.")
        self.say(f"Paired round {number} of {tournament.opening.rounds}.")
        for pairing in tournament.rematches:
            self.say(f"No pairing avoids every rematch. Match {pairing.number} is one.")
