from argparse import ArgumentParser
from typing import Any

from league import ledger
from league.errors import Refused
from league.history import events
from league.ledger.differences import Differences
from league.management.base import BY, LeagueCommand
from league.models import Season, bulk, log, reading, writing


def _log_repair(season: Season, found: Differences) -> None:
    wrong = events.wrong_rows(**found.counts)
    what = events.POINTS_REPAIRED(season=season.mention())
    log(BY, what, season, before=wrong, after=events.all_correct())


class Command(LeagueCommand):
    help = "Replays every season from its results, and checks the stored points against that."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--repair", action="store_true", help="mend what is wrong")

    def run(self, **options: Any) -> None:
        wrong = ""
        with writing() if options["repair"] else reading():
            # A table of one row, such as the lock's, never uses its sequence.
            is_behind = any(highest > 1 for highest in bulk.behind().values())
            if options["repair"]:
                bulk.catch_up()  # First, since a repair adds a line to the history.
                if is_behind:
                    self.say("PostgreSQL's counters of ids were too low, and are repaired.")
            elif is_behind:
                wrong = "PostgreSQL's counters of ids are too low, so saving fails."
            if not Season.objects.exists():
                self.say("This league has no seasons yet.")
            for season in Season.objects.all():
                found = ledger.wrong_rows(season)
                if not found:
                    self.stdout.write(f"{season.slug}: correct")
                elif options["repair"]:
                    found.store()
                    _log_repair(season, found)
                    self.stdout.write(f"{season.slug}: repaired ({found})")
                else:
                    wrong = "The stored points differ from the results."
                    self.stdout.write(f"{season.slug}: differs from a replay ({found})")
        if wrong:
            raise Refused(wrong, "verify --repair")
