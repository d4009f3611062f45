from argparse import ArgumentParser
from typing import Any

from league.exporting import as_csv, results_rows, rule_flags
from league.management.base import LeagueCommand, called
from league.models import Season, reading


class Command(LeagueCommand):
    help = "Prints a season as the standard results file."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("slug")

    def run(self, **options: Any) -> None:
        with reading():
            season = called(Season, options["slug"])
            text = as_csv(results_rows(season))
        self.stdout.write(text, ending="")
        self.say("This file holds the results, and no rules.")
        if flags := rule_flags(season):
            self.say(f"For the same standings, import this with: {flags}")
