"""Ten times the tables, or the entrants, beside the usual size."""

from datetime import date, timedelta

from django.test import Client

from league.web import cache
from tests.bench import measure
from tests.bench.brackets import created, reporter
from tests.bench.measure import imported, peak_memory, seconds, show


def ten_histories():
    """Its nights follow one another day by day, since an import refuses dates in the future."""
    header, *rows = measure.HISTORY.read_text(encoding="utf-8").splitlines()
    rows = [row.split(",", 2) for row in rows]
    nights = {day: number for number, day in enumerate(sorted({day for _table, day, _ in rows}))}
    lines = [header]
    for copy in range(10):
        for table, day, rest in rows:
            moved = date(1920, 1, 1) + timedelta(days=copy * len(nights) + nights[day])
            lines.append(f"{table},{moved},{rest}")
    return "\n".join(lines).encode()


def uncached(url):
    cache.clear()
    answer = Client().get(url, headers={"Host": "localhost"})
    assert answer.status_code == 200


def grows(what, work, usual, tenfold, runs=3):
    works = [lambda: work(usual), lambda: work(tenfold)]
    small, large = seconds(*works, runs=runs)
    show(f"{what}: time", large / small, f"{large:.3f} s beside {small:.3f} s", at_most=13)
    small, large = (peak_memory(work) / 1e6 for work in works)
    show(f"{what}: memory", large / small, f"{large:.1f} MB beside {small:.1f} MB", at_most=13)


def run(folder):
    files = measure.HISTORY.read_bytes(), ten_histories()
    grows("Import", imported, *files)
    seasons = [imported(content) for content in files]
    grows("Correct the first table", measure.reverse_first_table, *seasons)
    grows("Draw the leaderboard", uncached, *(season.get_absolute_url() for season in seasons))
    grows("Create a bracket", created, 400, 4000, runs=7)
    brackets = created(400), created(4000)
    grows("Report a result", lambda report: report(), *map(reporter, brackets), runs=15)
    grows("Draw a bracket", uncached, *(bracket.get_absolute_url() for bracket in brackets))
