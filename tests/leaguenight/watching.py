"""Spectators who hold every public page, and compare what they are given with a fresh drawing."""

import difflib
import io
from itertools import product
from typing import NamedTuple
from zipfile import ZipFile

from django.test import Client
from django.urls import reverse

from brackets.models import Bracket
from league.models import Player, Season
from league.models.moments import this_night
from league.web import cache
from tests.helpers import HTMX
from tests.leaguenight import routes

# These show nothing of the league. Any other public route is watched, a new one too.
UNWATCHED = "healthz api:index api:openapi-json api:openapi-view api:api-root".split()
UNWATCHED += routes.DOORS


def _arguments(name, season):
    """The values to try for each argument of a route."""
    if "bracket" in name or name == "api:matches":
        return {"slug": Bracket.objects.values_list("slug", flat=True)}
    ids = (season.tables if "table" in name else Player.objects).values_list("pk", flat=True)
    nights = sorted({this_night(), *season.tables.values_list("night", flat=True)})
    values = {"slug": [season.slug], "pk": ids, "id": ids, "night": nights}
    values |= {"colour": ["7a1f3d"], "shape": ["banner", "icon"]}
    return values | {"what": ["standings", "results"], "kind": ["csv", "xlsx"]}


def _with_queries(season):
    board = season.get_absolute_url()
    four = season.standings.order_by("player").values_list("player", flat=True)[:4]
    yield f"{board}stakes/?" + "&".join(f"player={player}" for player in four)
    yield f"{board}?q=a"
    for game in season.tables.exclude(game="").values_list("game", flat=True):
        yield f"{board}?game={game}"
    if first := season.tables.first():
        yield f"{board}?after={first.night}"
        yield f"/api/v1/seasons/{season.slug}/tables?night={first.night}"


def public_addresses():
    public = dict(routes.routes())
    if bracket := Bracket.objects.order_by("pk").first():
        yield f"{bracket.get_absolute_url()}?print"
    for season in Season.objects.all():
        yield from _with_queries(season)
        for name in sorted(set(routes.PUBLIC) - set(UNWATCHED)):
            values = _arguments(name, season)
            for chosen in product(*(values[argument] for argument in public[name])):
                yield reverse(name, kwargs=dict(zip(public[name], chosen, strict=True)))


class Copy(NamedTuple):
    status: int
    text: str
    etag: str


def _text(answer):
    if not answer.content.startswith(b"PK"):
        return answer.content.decode(errors="replace")
    with ZipFile(io.BytesIO(answer.content)) as workbook:  # Without the time when it was made.
        return "".join(workbook.read(n).decode() for n in workbook.namelist() if n[:3] == "xl/")


class Spectators:
    def __init__(self):
        self.client, self.held = Client(), {}
        self.unchanged = 0  # How many polls were answered with a 304.
        self.draw_afresh()

    def ask(self, address, is_part, held=None):
        headers = dict(HTMX) if is_part else {}
        if held and held.etag:
            headers["If-None-Match"] = held.etag
        answer = self.client.get(address, headers=headers)
        if answer.status_code == 304:
            self.unchanged += 1
            return held
        assert answer.status_code < 500, address
        return Copy(answer.status_code, _text(answer), answer.get("ETag", ""))

    def draw_afresh(self):
        """This leaves every page kept, for the next write to make stale. Gone ones stay watched."""
        cache.clear()
        before, self.held = self.held, {}
        for address in dict.fromkeys([*(address for address, _ in before), *public_addresses()]):
            whole = self.held[address, False] = self.ask(address, False)
            if "hx-get" in whole.text or (address, True) in before:
                self.held[address, True] = self.ask(address, True)

    def stale(self):
        """How each stale page differs, by its address."""
        given = []
        for page, held in self.held.items():
            given.append((page, "polled", self.ask(*page, held)))
            given.append((page, "opened", self.ask(*page)))
        self.draw_afresh()
        found = {}
        for (address, is_part), how, copy in given:
            fresh = self.held[address, is_part]
            if (copy.status, copy.text) != (fresh.status, fresh.text):
                lines = difflib.unified_diff(copy.text.splitlines(), fresh.text.splitlines(), n=0)
                change = "\n".join(list(lines)[3:])[:300]
                what = f"{how} {'part' if is_part else 'page'}, {copy.status} for {fresh.status}"
                found.setdefault(address, f"{what}:\n{change}")
        return found

    def require_fresh(self, after):
        stale = "\n".join(f"{address} {how}" for address, how in self.stale().items())
        assert not stale, f"Stale after {after}:\n{stale}"
