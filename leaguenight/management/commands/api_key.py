from argparse import ArgumentParser
from typing import Any

from league.errors import Refused
from league.management.base import BY, LeagueCommand
from league.rules import names
from leaguenight.keys import actions
from leaguenight.keys.models import ApiKey


class Command(LeagueCommand):
    help = "Prints a new key for the write API, once, or revokes one."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name", help="the history shows it beside the key's changes")
        parser.add_argument("--revoke", action="store_true", help="revoke the key of this name")

    def run(self, **options: Any) -> None:
        name = options["name"]
        if not options["revoke"]:
            self.stdout.write(actions.make(name, by=BY))
        elif key := actions.called(name):
            actions.revoke(key.pk, by=BY)
            self.say(f"The key {key} no longer works.")
        else:
            known = ", ".join(ApiKey.objects.values_list("name", flat=True)) or "none yet"
            raise Refused(f"There is no key “{names.shown(name)}”. The keys are: {known}.")
