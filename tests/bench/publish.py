"""Publishing the club's whole history, beside its first tenth."""

import time
from contextlib import contextmanager

from brackets.models import Bracket
from league.models import Season, writing
from leaguenight.club.publishing.folder import into_folder
from tests.bench import measure
from tests.bench.measure import imported, show


def first_tenth(content):
    header, *rows = content.splitlines()
    last_day = rows[len(rows) // 10].split(b",")[1]
    return b"\n".join([header, *(row for row in rows if row.split(b",")[1] <= last_day)])


def make_public(rows, is_public):
    with writing():
        for row in rows:
            row.refresh_from_db()
            row.is_public = is_public
            row.save()


@contextmanager
def only(season):
    """Other parts of the benchmark leave their seasons and brackets behind."""
    others = [*Season.objects.exclude(pk=season.pk), *Bracket.objects.all()]
    others = [row for row in others if row.is_public]
    make_public(others, False)
    yield
    make_public(others, True)


def published(content, folder):
    """How many pages, and in how many seconds."""
    with only(imported(content)):
        began = time.perf_counter()
        names = into_folder(folder)
        return sum(name.endswith(".html") for name in names), time.perf_counter() - began


def run(folder):
    content = measure.HISTORY.read_bytes()
    few, short = published(first_tenth(content), folder / "small-site")
    many, long = published(content, folder / "large-site")
    detail = f"{many:,} pages in {long:.0f} s beside {few:,} in {short:.0f} s"
    ratio = (long / many) / (short / few)
    show("Publish: time for a page, with ten times the tables", ratio, detail, at_most=1.3)
