"""Publishing a year beside the last release, and the whole history beside its first tenth.

Each time is a whole command's. `publish_history` has the last release publish the history too.
"""

import shutil
import time
from functools import partial

from tests import needs
from tests.bench import measure, releases
from tests.bench.measure import compare, seconds, show
from tests.processes.harness import League

YEAR = needs.SHARED / "results/club_2024.csv"


def bring(league, content):
    league.run("migrate")
    (file := league.folder / "results.csv").write_bytes(content)
    league.run("import_results", file, "--season", "club")


def publish(league, *, afresh=True):
    """Returns the number of pages."""
    site = league.folder / "site"
    if afresh:
        shutil.rmtree(site, ignore_errors=True)
    with league.start("publish", site) as process:  # It may take longer than `run` waits.
        said = process.communicate()[1]
    assert process.returncode == 0, said
    return int(said.split("Pages published: ")[1].split(".")[0].replace(",", ""))


def timed(league, **how):
    began = time.perf_counter()
    return publish(league, **how), time.perf_counter() - began


def beside_the_last_release(file, folder, runs):
    with releases.both(folder) as leagues:
        for league in leagues:
            bring(league, file.read_bytes())
        times = seconds(*(partial(publish, league) for league in leagues), runs=runs)
    compare(f"Publishing {file.name}, beside {releases.LAST}", *times, at_least=5)


def first_tenth(content):
    header, *rows = content.splitlines()
    last_day = rows[len(rows) // 10].split(b",")[1]
    return b"\n".join([header, *(row for row in rows if row.split(b",")[1] <= last_day)])


def without_the_last_night(content):
    header, *rows = content.splitlines()
    last_day = rows[-1].split(b",")[1]
    return b"\n".join([header, *(row for row in rows if row.split(b",")[1] < last_day)])


def run(folder):
    beside_the_last_release(YEAR, folder / "publish-year", runs=3)
    content = measure.HISTORY.read_bytes()
    with League(folder / "publish-tenth") as small, League(folder / "publish-all") as large:
        bring(small, first_tenth(content))
        bring(large, without_the_last_night(content))
        (few, short), (many, long) = timed(small), timed(large)
        bring(large, content)
        _pages, again = timed(large, afresh=False)
    detail = f"{many:,} pages in {long:.0f} s beside {few:,} in {short:.0f} s"
    ratio = (long / many) / (short / few)
    show("Publish: time for a page, with ten times the tables", ratio, detail, at_most=1.3)
    print(f"  Publishing the history again after one night: {again:.0f} s")
