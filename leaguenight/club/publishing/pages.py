"""Renders all that a visitor who is not signed in can reach from the home page."""

import posixpath
import re
import sys
from bisect import insort
from collections.abc import Callable, Hashable
from functools import cache
from html import escape
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote, urljoin, urlsplit

from cachetools import LRUCache
from django.contrib.auth.models import AnonymousUser
from django.db import connection
from django.http import Http404, HttpRequest, HttpResponse, QueryDict
from django.shortcuts import render
from django.template.loader import render_to_string
from django.utils import timezone, translation
from django_htmx.middleware import HtmxDetails

from brackets import ratings
from league.models import reading
from league.models.versions import digest
from leaguenight.club.careers import titles
from leaguenight.club.models import Club
from leaguenight.club.publishing import rewriting
from leaguenight.club.publishing.addresses import HOME, Address, address_of
from leaguenight.club.publishing.earlier import Earlier, Query
from leaguenight.club.views.ratings import SHOWN_ON

# Takes a file's name within the copy, and its content.
SaveFile = Callable[[str, bytes], object]
LICENCES = ("LICENSE*", "OFL*")
MOST_SHARED = 50
ELSEWHERE = re.compile(r"#|//|[a-zA-Z][a-zA-Z0-9+.-]*:")
# The pages that a league has by the hundred. None of them may depend on the clock.
KEPT_IF_UNCHANGED = {"table", "night", "player", "career", "career_finishes", "career_opponents"}


class Visit(HttpRequest):
    """A stranger's request. Templates and views know it by its `published_at`."""

    def __init__(self, address: Address, crawl: "_Crawl") -> None:
        super().__init__()
        self.published_at, self.look, self.once = crawl.published_at, crawl.look, crawl.once
        self.ratings = crawl.ratings
        self.method = "GET"
        self.path = self.path_info = address.path
        self.GET = QueryDict(address.query)
        self.META = {"HTTP_HOST": "localhost", "QUERY_STRING": address.query}
        self.resolver_match = address.route
        self.user = AnonymousUser()
        self.htmx = HtmxDetails(self)
        self.LANGUAGE_CODE = translation.get_language()


class Target(NamedTuple):
    address: Address
    href: str  # From the top of the copy.


def _target(url: str) -> Target | None:
    if not (address := address_of(url)):
        return None
    fragment = urlsplit(url).fragment
    return Target(address, quote(address.file) + (f"#{escape(fragment)}" if fragment else ""))


def _relative(href: str, folder: str) -> str:
    """`folder` is empty, or ends in a slash."""
    up = ""
    while not href.startswith(folder):
        folder = folder[: folder.rfind("/", 0, -1) + 1]
        up += "../"
    return up + href.removeprefix(folder)


class _Crawl:
    def __init__(self, save_file: SaveFile, folder: Path | None) -> None:
        self.save_file = save_file
        self.published_at = timezone.now()
        club, history_pages = Club.current(), titles.pages()
        self.look = {"club": club, "history_pages": history_pages}
        self.ratings = ratings.current() if history_pages.ratings else {}
        # Each page has the date in its footer, which is all that changes in one that is kept.
        request = {"published_at": self.published_at}
        stamp = render_to_string("club/parts/published.html", {"request": request})
        shown = club.facts(), club.next_night, history_pages
        self.earlier = Earlier(folder, shown, stamp.encode()) if folder else None
        self.target = cache(_target)
        self.shared: LRUCache[Hashable, tuple[Any, list[Query]]] = LRUCache(MOST_SHARED)
        # Of the file in hand.
        self.links: set[Address] = set()
        self.queries: list[Query] = []

    def run(self) -> None:
        # In order, and taken from the end. So pages that have most in common are drawn in turn.
        seen, waiting = {HOME}, [HOME]
        while waiting:
            address, self.links, self.queries = waiting.pop(), set(), []
            content = self._static(address) if address.is_static else self._page(address)
            self.save_file(address.file, content)
            for link in self.links - seen:
                seen.add(link)
                insort(waiting, link)
        if self.earlier:
            self.earlier.save()

    def _note_query(self, execute: Callable[..., Any], sql: str, params: Any, *rest: Any) -> Any:
        self.queries.append((sys.intern(sql), tuple(params or ())))
        return execute(sql, params, *rest)

    def once(self, key: Hashable, compute: Callable[[], Any]) -> Any:
        """A page that is given an earlier value depends on the queries behind it too."""
        if key in self.shared:
            value, queries = self.shared[key]
            self.queries += queries
        else:
            made = len(self.queries)
            value = compute()
            self.shared[key] = value, self.queries[made:]
        return value

    def _relinker(self, base: str, file: str) -> rewriting.Relink:
        """`base` is the address that the links were written for, and `file` is where they are."""
        folder = quote(file[: file.rfind("/") + 1])

        def relink(link: str) -> str | None:
            if ELSEWHERE.match(link):
                return escape(link)
            if not (target := self.target(link if link[0] == "/" else urljoin(base, link))):
                return None
            self.links.add(target.address)
            return _relative(target.href, folder)

        return relink

    def _static(self, address: Address) -> bytes:
        source, folder = Path(str(address.source)), posixpath.dirname(address.path)
        for pattern in LICENCES:  # A library or a font travels with its licence.
            for licence in source.parent.glob(pattern):
                self.links.add(Address(posixpath.join(folder, licence.name)))
        if source.suffix != ".css":
            return source.read_bytes()
        relink = self._relinker(address.path, address.file)
        return rewriting.stylesheet(source.read_text(encoding="utf-8"), relink).encode()

    def _page(self, address: Address) -> bytes:
        if not self.earlier or address.route.url_name not in KEPT_IF_UNCHANGED:
            return self._drawn(address)
        shown = SHOWN_ON.get(address.route.url_name or "")
        rated = digest(shown and shown(self.ratings, address.route.kwargs["pk"]))
        if kept := self.earlier.unchanged(address.file, rated):
            content, links = kept
            self.links.update(links)
            return content
        content = self._drawn(address)
        self.earlier.note(
            address.file, content, tuple(dict.fromkeys(self.queries)), tuple(self.links), rated
        )
        return content

    def _answer(self, address: Address) -> tuple[Address, HttpResponse]:
        """After any redirect, as from a merged player. Also returns the address that answered."""
        visit = Visit(address, self)
        view, args, kwargs = address.route
        try:
            response = view(visit, *args, **kwargs)
        except Http404:
            response = None
        if response and response.status_code == 200:
            return address, response
        if response and (moved := address_of(response["Location"])):
            return self._answer(moved)
        return address, render(visit, "club/not_published.html")

    def _drawn(self, address: Address) -> bytes:
        with connection.execute_wrapper(self._note_query):
            answered, response = self._answer(address)
        if not response["Content-Type"].startswith("text/html"):
            return response.content
        return rewriting.page(response.text, self._relinker(answered.path, address.file)).encode()


def render_all(save_file: SaveFile, folder: Path | None = None) -> None:
    """All of it shows one moment, in the league's language. It holds up no writer.

    `folder` may hold an earlier copy, whose pages are used again if they would be the same.
    """
    with reading(), translation.override(Club.current().language):
        _Crawl(save_file, folder).run()
