import gzip

import pytest
from django.contrib.auth.models import AnonymousUser
from django.http import HttpResponse
from django.middleware.csrf import get_token

from league.views import caching
from tests.factories import TableFactory, player
from tests.helpers import HTMX, queries

URL = "/seasons/spring/"


def test_an_unchanged_page_costs_one_query_and_is_compressed(client, season):
    plain = client.get(URL).content
    assert queries(lambda: client.get(URL)) == 1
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


def test_the_oldest_pages_make_room():
    shelf = caching.Shelf()
    for number in range(5):
        shelf.keep(("", str(number)), caching.Kept(bytes(caching.MOST_BYTES // 3), b"", {}))
    assert list(shelf.pages) == [("", "3"), ("", "4")]


def test_healthz_asks_the_database_every_time(db, client):
    assert [queries(lambda: client.get("/healthz")) for _ in range(2)] == [1, 1]
    assert "no-store" in client.get("/healthz")["Cache-Control"]


def test_a_page_with_a_csrf_token_is_never_shared(season, rf):
    view = caching.public_page(lambda request: HttpResponse(get_token(request)))

    def visit():
        request = rf.get("/with-a-form/")
        request.user, request.htmx = AnonymousUser(), False
        return view(request).content

    assert visit() != visit()
