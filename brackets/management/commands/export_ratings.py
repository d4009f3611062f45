from argparse import ArgumentParser
from decimal import Decimal
from typing import Any

from django.utils import timezone

from brackets import ratings
from brackets.management.options import rating_called
from league.exporting import Cell, as_csv
from league.management.base import LeagueCommand
from league.models import reading
from league.rules.scoring import DNF


class Command(LeagueCommand):
    help = "Prints each player's rating before each rated game, as CSV."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name")

    def run(self, **options: Any) -> None:
        with reading():
            rating = rating_called(options["name"])
        rows: list[list[Cell]] = [["game", "played_at", "player", "place", "rating_before"]]
        for number, (played, steps) in enumerate(rating.history(), 1):
            at = "" if played.at == ratings.UNDATED else timezone.localtime(played.at).isoformat()
            finished = [step.place for step in steps if step.place != DNF]
            last = max([len(finished), *finished]) + 1
            for step in steps:
                name, before = rating.people[step.player], Decimal(f"{step.before:.2f}")
                rows.append([number, at, name, min(step.place, last), before])
        self.stdout.write(as_csv(rows), ending="")
