from argparse import ArgumentParser
from decimal import Decimal
from typing import Any

from brackets.actions.stages import staged_tournament
from brackets.models import Bracket
from league.management.base import called
from league.management.listing import FORMATS, ListingCommand
from league.models import reading
from league.rules.scoring import plainly

HEADER = ["pool", "rank", "entrant", "played", "won", "drawn", "lost", "points"]
HEADER += ["scored", "conceded", "decided_by"]


class Command(ListingCommand):
    help = "Prints the standings of a bracket's pools or Swiss."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("slug")
        parser.add_argument("--format", choices=FORMATS, default="table")

    def run(self, **options: Any) -> None:
        with reading():
            bracket = called(Bracket, options["slug"])
            tournament = staged_tournament(bracket)
        rows = [
            [
                *(pool.name, line.rank, line.entrant.name),
                *(line.played, line.won, line.drawn, line.lost, Decimal(plainly(line.points))),
                *(line.scored, line.conceded, line.decided_by and line.decided_by.tiebreak.value),
            ]
            for pool in tournament.pools
            for line in pool.lines
        ]
        self.print_rows(bracket.name, HEADER, rows, options["format"])
