"""Spectators who hold the public pages, and compare what they are given with a fresh rendering.

A page that depends on every write cannot be stale, so it is not held.
"""

import difflib
import io
from itertools import product
from typing import NamedTuple
from urllib.parse import urlsplit
from zipfile import ZipFile

from django.test import Client
from django.urls import resolve, reverse

from brackets import ratings
from brackets.models import Bracket
from league.models import Player, Season, versions
from league.models.moments import this_night
from league.web import cache
from leaguenight.club.careers import all_time, titles
from leaguenight.server import language
from tests.leaguenight import routes

# These show nothing of the league. Any other public route is watched, a new one too.
UNWATCHED = ["healthz", *routes.DOORS]


def _arguments(name, season):
    """The values to try for each argument of a route."""
    if "bracket" in name or name == "api:matches":
        return {"slug": Bracket.objects.values_list("slug", flat=True)}
    ids = (season.tables if "table" in name else Player.objects).values_list("pk", flat=True)
    nights = sorted({this_night(), *season.tables.values_list("night", flat=True)})
    values = {"slug": [season.slug], "pk": ids, "id": ids, "night": nights}
    values |= {"colour": ["7a1f3d"], "shape": ["banner", "icon"], "rating": ratings.current()}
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


def public_addresses():
    public = dict(routes.routes())
    if bracket := Bracket.objects.order_by("pk").first():
        yield f"{bracket.get_absolute_url()}?print"
    for season in Season.objects.all():
        yield from _with_queries(season)
        for name in sorted(set(routes.PUBLIC) - set(UNWATCHED) - set(routes.API)):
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


def _can_go_stale(address):
    return cache.any_write not in getattr(resolve(urlsplit(address).path).func, "depends_on", ())


def _shared():
    """What is kept for many pages, and so could make any of them stale."""
    rated = {slug: rating.played for slug, rating in ratings.current().items()}
    return titles.honours(), titles.pages(), all_time.lines(), rated, language.of_the_league()


class Spectators:
    def __init__(self):
        self.client = Client()
        self.hold()

    def ask(self, address):
        answer = self.client.get(address)
        assert answer.status_code < 500, address
        return Copy(answer.status_code, _text(answer), answer.get("ETag", ""))

    def hold(self):
        self.site = versions.read([versions.SITE])
        self.held = {page: self.ask(page) for page in public_addresses() if _can_go_stale(page)}
        _shared()

    def stale(self):
        """How each stale page differs, by its address."""
        if self.site != versions.read([versions.SITE]):
            return {}
        kept = _shared()
        cache.clear()
        found = {} if kept == _shared() else {"what pages share": ""}
        for address, held in self.held.items():
            fresh = self.ask(address)
            if fresh.etag == held.etag != "" and fresh.text != held.text:
                lines = difflib.unified_diff(held.text.splitlines(), fresh.text.splitlines(), n=0)
                found[address] = "\n".join(list(lines)[3:])[:300]
        return found

    def require_fresh(self, after):
        stale = "\n".join(f"{address} {how}" for address, how in self.stale().items())
        assert not stale, f"Stale after {after}:\n{stale}"
