"""The `leaguenight` command, which is also `manage.py`."""

import gc
import io
import os
import sys

from django.core.exceptions import ImproperlyConfigured
from django.core.management import BaseCommand, ManagementUtility


class _Commands(ManagementUtility):
    """What is loaded at the start lasts until the end, so the collector need never look at it."""

    def execute(self) -> None:
        gc.disable()
        super().execute()

    def fetch_command(self, subcommand: str) -> BaseCommand:
        command = super().fetch_command(subcommand)
        gc.freeze()
        gc.enable()
        return command


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "leaguenight.settings")
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Exports hold names in any script, whatever the terminal's locale.
        sys.stdout.reconfigure(encoding="utf-8")
    try:
        # Django would hide a bad setting behind "Unknown command".
        __import__(os.environ["DJANGO_SETTINGS_MODULE"])
        _Commands().execute()
    except ImproperlyConfigured as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
