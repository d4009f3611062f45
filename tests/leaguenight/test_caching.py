import gzip
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from random import Random
from uuid import uuid4

import pytest
from django.contrib.auth.models import AnonymousUser
from django.http import HttpResponse
from django.middleware.csrf import get_token
from django.utils import timezone

from league.models import CheckIn
from league.models.moments import this_night
from league.web import cache
from leaguenight.api.reading import PARAMETERS
from leaguenight.api.routing import api
from tests.factories import BracketFactory, TableFactory, player
from tests.helpers import HTMX, queries

URL = "/seasons/spring/"


def test_an_unchanged_page_costs_one_query_and_is_compressed(client, season):
    plain = client.get(URL).content
    assert queries(lambda: client.get(URL, headers={"Accept-Language": "en"})) == 1
    assert gzip.decompress(client.get(URL, headers={"Accept-Encoding": "gzip"}).content) == plain


@pytest.mark.parametrize("url", [URL, "/api/v1/seasons/spring/standings"])
@pytest.mark.parametrize("headers", [{}, HTMX])
def test_a_poll_is_a_304_until_the_very_next_change(client, season, url, headers):
    TableFactory(season=season)
    headers = headers | {"If-None-Match": client.get(url, headers=headers)["ETag"]}
    assert client.get(url, headers=headers).status_code == 304
    ada = player("Ada")
    ada.name = "Adeline"
    ada.save()
    assert "Adeline" in client.get(url, headers=headers).text


def test_a_page_and_its_fragment_are_kept_apart(client, season):
    part, page = client.get(URL, headers=HTMX), client.get(URL)
    assert ("<html" in part.text, "<html" in page.text) == (False, True)
    assert part["ETag"] != page["ETag"]
    assert "HX-Request" in page["Vary"]


def test_a_signed_in_page_is_never_served_to_someone_else(client, organizer, season):
    theirs = organizer.get(URL)
    assert "Run the first night" in theirs.text
    assert "no-store" in theirs["Cache-Control"]
    assert (
        "Run the first night" not in client.get(URL, headers={"If-None-Match": theirs["ETag"]}).text
    )
    assert "Run the first night" in organizer.get(URL).text


def test_the_oldest_pages_make_room(season, rf):
    drawn = []

    @cache.cached_page(reads=["n"])
    def view(request):
        drawn.append(request.GET["n"])
        return HttpResponse(Random(1).randbytes(cache.MOST_BYTES // 3))

    for number in "0123320":
        request = rf.get("/large/", {"n": number})
        request.user, request.htmx = AnonymousUser(), False
        view(request)
    assert "".join(drawn) == "01230"


def test_an_unknown_parameter_finds_the_kept_page(client, season):
    client.get(f"{URL}results.xlsx")
    assert queries(lambda: client.get(f"{URL}results.xlsx?x=1&page=2")) == 1
    assert "fbclid" not in client.get(f"{URL}?fbclid=1&q=a").text


def test_the_api_sees_each_of_its_parameters():
    paths = api.get_openapi_schema()["paths"].values()
    parameters = [one for path in paths for one in path.get("get", {}).get("parameters", [])]
    assert {one["name"] for one in parameters if one["in"] == "query"} == set(PARAMETERS)


def test_a_write_leaves_the_pages_that_it_does_not_change(client, season):
    TableFactory(season=season)
    bracket = BracketFactory()
    held = {url: client.get(url)["ETag"] for url in (URL, bracket.get_absolute_url())}

    def unchanged():
        return [url for url, etag in held.items() if client.get(url)["ETag"] == etag]

    CheckIn.objects.create(season=season, player=player("Ada"), night=this_night())
    assert unchanged() == list(held)
    TableFactory(season=season, status="open", played_at=timezone.now(), places="Eve Finn Gus Hana")
    assert unchanged() == [bracket.get_absolute_url()]


def test_healthz_asks_the_database_every_time(db, client):
    assert [queries(lambda: client.get("/healthz")) for _ in range(2)] == [1, 1]
    assert "no-store" in client.get("/healthz")["Cache-Control"]


def test_a_page_with_a_csrf_token_is_never_shared(season, rf):
    view = cache.cached_page()(lambda request: HttpResponse(get_token(request)))

    def visit():
        request = rf.get("/with-a-form/")
        request.user, request.htmx = AnonymousUser(), False
        return view(request).content

    assert visit() != visit()


def test_no_page_waits_while_a_download_is_drawn(rf, monkeypatch):
    monkeypatch.setattr(cache, "reading", nullcontext)
    monkeypatch.setattr(cache, "_version", lambda request, shown: str(uuid4()))
    both_are_being_drawn = threading.Barrier(2, timeout=10)

    @cache.cached_page()
    def view(request):
        both_are_being_drawn.wait()
        return HttpResponse(request.path)

    def visit(path):
        request = rf.get(path)
        request.user, request.htmx = AnonymousUser(), False
        return view(request).text

    paths = [URL, f"{URL}results.xlsx"]
    with ThreadPoolExecutor(2) as threads:
        assert list(threads.map(visit, paths)) == paths


def test_a_players_results_are_not_read_again_when_only_their_rank_moves(client, season):
    TableFactory(season=season, places="Ada Dev Ben Cleo")
    dev = f"{URL}players/{player('Dev').pk}/"
    before = client.get(dev).text
    TableFactory(season=season, places="Eve Finn Gus Hana")
    cost = queries(lambda: client.get(dev))
    after = client.get(dev).text
    cache.clear()
    assert cost < queries(lambda: client.get(dev))
    assert before != after == client.get(dev).text
