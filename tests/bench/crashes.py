"""A lost, doubled or half-applied write fails an assertion, and so ends the benchmark."""

from tests.processes.finals_night import FinalsNight, killed_imports
from tests.processes.harness import League
from tests.processes.postgres import Postgres

KILLS = 50  # On each database.


def run(folder):
    with Postgres() as postgres:
        for name, url in {"SQLite": lambda: "", "PostgreSQL": postgres.new_database}.items():
            with League(folder / f"{name}-night", DATABASE_URL=url()) as league:
                night = FinalsNight(league, [league.serve("--workers", 2)])
                tables, early = night.play(400, KILLS), night.entered_between_crashes
                print(f"  {name}: {KILLS} server kills, {tables} tables ({early} between kills)")
            with League(folder / f"{name}-import", DATABASE_URL=url()) as league:
                whole = killed_imports(league, KILLS)
                print(
                    f"  {name}: {KILLS} killed imports, {whole} whole, the rest absent", flush=True
                )
