"""The ten slowest pages and commands: every route for each role, with nothing cached."""

import io
import time
from functools import partial
from uuid import uuid4

from django.contrib import admin
from django.core.management import call_command
from django.test import Client
from django.urls import NoReverseMatch, reverse

from brackets.models import Bracket
from league.models import Season
from league.web import cache
from leaguenight import demo
from tests.bench import releases
from tests.bench.measure import HISTORY
from tests.bench.publish import bring
from tests.factories import (
    BracketFactory,
    OrganizerFactory,
    ScorekeeperFactory,
    SeasonFactory,
    crowd,
)
from tests.leaguenight.routes import routes
from tests.processes.harness import League

SHOWN = 10


def timings():
    """In a league that has the history as `club`."""
    from tests.bench.slowest import commands, fill, pages, timed

    found = {}
    for season, bracket in fill():
        for title, work in [*pages(season, bracket), *commands(season, bracket)]:
            if title not in found:
                found[title] = timed(work)
    return found


def timed(work):
    """The better of two, since the first also loads templates."""
    times = []
    for _ in range(2):
        cache.clear()
        began = time.perf_counter()
        work()
        times.append(time.perf_counter() - began)
    return min(times)


def fill():
    demo.add()
    yield Season.objects.get(slug="demo"), Bracket.objects.get(slug="demo-playoff")
    yield Season.objects.get(slug="club"), BracketFactory(slug="of-777", entrants=777)
    Bracket.objects.filter(slug="of-777").delete()
    crowd(room := SeasonFactory(slug="room-of-436"), 436, rounds=["finished", "open"])
    stage = {"opens_with": "round_robin", "pools": 13, "advance": 2}
    yield room, BracketFactory(slug="pools-of-300", entrants=300, **stage)


def addresses(season, bracket):
    table = season.tables.filter(counts=True).last()
    busiest = season.standings.order_by("tables").last().player_id
    for name, arguments in routes():
        of_bracket = "bracket" in name or name in ("match", "entrants", "reseed", "api:matches")
        pk = table.pk if "table" in name else busiest
        values = {"slug": (bracket if of_bracket else season).slug, "pk": pk, "id": pk}
        values |= {"night": table.night, "number": 1, "what": "results", "kind": "csv"}
        values["token"] = uuid4()
        if not name.startswith("admin:") and name != "published_copy":  # `publish` times that.
            try:
                yield reverse(name, kwargs={key: values.get(key) for key in arguments})
            except NoReverseMatch:
                continue
    for model in admin.site._registry:
        start = f"/admin/{model._meta.label_lower.replace('.', '/')}/"
        yield from (start, f"{start}add/")
    for row in (season, bracket, table):
        start = f"/admin/{row._meta.label_lower.replace('.', '/')}/{row.pk}/"
        yield from (f"{start}change/", f"{start}delete/")


def pages(season, bracket):
    clients = {}
    for role, make in [
        ("visitor", None),
        ("scorekeeper", ScorekeeperFactory),
        ("organizer", OrganizerFactory),
    ]:
        clients[role] = Client(headers={"Host": "localhost"})
        if make:
            clients[role].force_login(make(), "django.contrib.auth.backends.ModelBackend")
    for address in addresses(season, bracket):
        for role, client in clients.items():
            yield f"{address} ({role})", partial(client.get, address)


def commands(season, bracket):
    listed = [("standings", season.slug), ("export_results", season.slug), ("verify",)]
    listed += [("export_bracket", bracket.slug)]
    listed += [("bracket_standings", bracket.slug)] if bracket.opens_with else []
    for words in listed:
        yield " ".join(words), partial(call_command, *words, stdout=io.StringIO())


def run(folder):
    with League(folder / "slowest") as league:
        bring(league, HISTORY.read_bytes())
        found = releases.call(league, timings)
    floor, shown = found["/healthz (visitor)"], {}
    for title in sorted(found, key=found.get, reverse=True):
        shown.setdefault(title.partition(" (")[0], title)  # Each page once, for its slowest role.
    print(f"  Of {len(found):,}, as times /healthz:")
    for title in list(shown.values())[:SHOWN]:
        print(f"  {title:72} {found[title] / floor:7.0f}  {found[title] * 1000:,.0f} ms")
