import json
import statistics
import subprocess
from pathlib import Path
from random import Random

from django.test import Client

from brackets.actions import calls, making
from brackets.actions import results as bracket_results
from brackets.actions.storing import insert_reports
from brackets.engine.structure import build
from brackets.models import Bracket, UnderWay
from league.models import writing
from league.web import cache
from tests.bench import measure
from tests.bench.measure import BY, compare, seconds
from tests.factories import OrganizerFactory
from tests.helpers import HTMX

ENTRANTS, CREATIONS, REPORTS = 1024, 3, 41
STATIONS = 16


def created(entrants, **fields):
    build.cache_clear()
    bracket = Bracket(name="Cup", slug=f"cup-{next(measure.numbers)}", **fields)
    making.create(bracket, [f"G{seed}" for seed in range(entrants)], by=BY)
    return bracket


def reporter(bracket):
    """Reports one more open match each time that it is called."""
    waiting = iter(bracket.tournament().open)

    def report():
        pairing = next(waiting)
        bracket_results.report(bracket, pairing.number, pairing.players[0].id, "2-1", by=BY)

    return report


def with_stations():
    """In the first round, and again once 900 results are in."""
    plain, staffed = created(ENTRANTS), created(ENTRANTS)
    calls.name_stations(staffed, str(STATIONS), by=BY)
    for when, played in ("", 0), (", mid-way", 900):
        for bracket in plain, staffed:
            play_on(bracket, played)
        ours, without = seconds(reporter(staffed), reporter(plain), runs=REPORTS)
        compare(f"A report with 16 stations{when}: times one without", ours, without, at_most=2)


def play_on(bracket, results):
    while (missing := results - bracket.reports.count()) > 0:
        with writing():
            for pairing in bracket.tournament().open[:missing]:
                bracket_results.report(bracket, pairing.number, pairing.players[0].id, by=BY)


def play_some(bracket, dice, share=1, draws=0):
    """Stores results for that share of the open matches, the earliest first."""
    waiting, reports = bracket.tournament().open, {}
    for match in waiting[: int(len(waiting) * share)]:
        if dice.random() < draws:
            reports[match.number] = match.drawn("1-1").report
        else:
            winner, score = dice.choice(list(zip(match.players, ["2-1", "1-2"], strict=True)))
            reports[match.number] = match.won_by(winner.id, score).report
    with writing():
        insert_reports(bracket, reports, {})


def write_nothing():
    with writing():
        pass


def visitor():
    return Client(headers={"Host": "localhost"})


def fetcher(client, path, **headers):
    """Each time, the page is drawn afresh, as it is after a result."""

    def fetch():
        cache.clear()
        answer = client.get(path, headers=headers)
        assert answer.status_code == 200
        return answer

    return fetch


def matches_pages():
    organizer = visitor()
    organizer.force_login(OrganizerFactory(), "django.contrib.auth.backends.ModelBackend")
    for what, entrants, pools in [
        ("128", 128, 0),
        ("128 in pools", 128, 4),
        ("512 in pools", 512, 16),
    ]:
        with writing():
            UnderWay.objects.all().delete()  # So that it is the only one being played tonight.
        stage = {"opens_with": "round_robin", "pools": pools, "advance": 2} if pools else {}
        bracket = created(entrants, **stage)
        desk = f"/organize/brackets/{bracket.slug}/"
        pages = fetcher(organizer, desk), fetcher(visitor(), bracket.get_absolute_url())
        for when, share in ("new", 0), ("mid-way", 0.5):
            play_some(bracket, Random(1), share)
            compare(
                f"Matches for {what}, {when}: times its public page", *seconds(*pages), at_most=2
            )
        size = len(fetcher(organizer, desk, **HTMX)().content)
        print(f"  {'  and the kB of a refresh':58} {size / 1000:7.0f}")


def run(folder):
    matches_pages()
    with_stations()
    peer = ["node", Path(__file__).with_name("peer.js"), folder, ENTRANTS, CREATIONS, REPORTS]
    stores = json.loads(subprocess.check_output(list(map(str, peer))))
    [creating] = seconds(lambda: created(ENTRANTS), runs=CREATIONS)
    reporting, floor = seconds(reporter(created(ENTRANTS)), write_nothing, runs=REPORTS)
    for what, work, ours, target in [
        ("Create 1,024", "creating", creating, 50),
        ("Report a result", "reporting", reporting, 5),
    ]:
        on_disk, in_memory = (statistics.median(stores[s][work]) for s in ("JSON", "memory"))
        compare(f"{what}: times as fast as brackets-manager", ours, on_disk, at_least=target)
        # It has no target: that store saves nothing.
        detail = f"{ours * 1000:,.1f} ms beside {in_memory * 1000:,.1f} ms"
        print(f"  {'  and as its in-memory store':58} {in_memory / ours:7.2f}  {'':20} {detail}")
    # Nor has this. We wait for the disk, and the JSON store does not.
    print(f"  {'  and the ms of a write that changes nothing':58} {floor * 1000:7.2f}")
