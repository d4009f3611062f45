"""`make bench`, or `make bench ONLY="points serving"`. docs/performance.md gives the method."""

import os
import sys
import tempfile
from importlib import import_module
from pathlib import Path

import django
from django.core.management import call_command

from tests import needs

PARTS = [
    "points",
    "brackets",
    "swiss",
    "drawing",
    "serving",
    "night",
    "players",
    "live",
    "careers",
    "growth",
    "ratings",
    "publish",
    "starting",
    "seating",
    "slowest",
    "crashes",
]

if not needs.SHARED.exists():
    sys.exit("The benchmark needs the real results in ../shared.")
with tempfile.TemporaryDirectory() as folder:
    os.environ.pop("DATABASE_URL", None)
    os.environ["LEAGUENIGHT_DATA_DIR"] = f"{folder}/data"
    os.environ["DJANGO_SETTINGS_MODULE"] = "leaguenight.settings"
    django.setup()
    call_command("migrate", verbosity=0)
    for part in sys.argv[1:] or PARTS:
        print(f"\n{part.title()}")
        # Or the brackets that an earlier part left live would slow both sides of a ratio alike.
        call_command("flush", interactive=False)
        import_module(f"tests.bench.{part}").run(Path(folder))
