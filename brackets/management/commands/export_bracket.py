from argparse import ArgumentParser
from typing import Any

from brackets.challonge.writing import write_tournament
from brackets.models import Bracket
from league.management.base import LeagueCommand, called
from league.models import reading


class Command(LeagueCommand):
    help = "Prints a bracket in the shape of Challonge's v1 API."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("slug")

    def run(self, **options: Any) -> None:
        with reading():
            bracket = called(Bracket, options["slug"])
            tournament, private = bracket.tournament(), not bracket.is_public
            self.stdout.write(write_tournament(bracket.name, tournament, bracket.began_at, private))
