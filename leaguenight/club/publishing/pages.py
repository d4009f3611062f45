"""Renders all that a visitor who is not signed in can reach from the home page."""

import posixpath
from bisect import insort
from collections.abc import Callable
from datetime import datetime
from functools import cache, partial
from pathlib import Path
from urllib.parse import quote, urljoin, urlsplit

from django.contrib.auth.models import AnonymousUser
from django.http import Http404, HttpRequest, HttpResponse, QueryDict
from django.shortcuts import render
from django.urls import resolve
from django.utils import timezone, translation
from django_htmx.middleware import HtmxDetails

from league.models import reading
from leaguenight.club.models import Club
from leaguenight.club.publishing import rewriting
from leaguenight.club.publishing.addresses import HOME, Address, address_of

# Takes a file's name within the copy, and its content.
SaveFile = Callable[[str, bytes], object]
LICENCES = ("LICENSE*", "OFL*")


class Visit(HttpRequest):
    """A stranger's request. Templates and views know it by its `published_at`."""

    def __init__(self, address: Address, published_at: datetime) -> None:
        super().__init__()
        self.published_at = published_at
        self.method = "GET"
        self.path = self.path_info = address.path
        self.GET = QueryDict(address.query)
        self.META = {"HTTP_HOST": "localhost", "QUERY_STRING": address.query}
        self.resolver_match = resolve(address.path)
        self.user = AnonymousUser()
        self.htmx = HtmxDetails(self)
        self.LANGUAGE_CODE = translation.get_language()


class _Crawl:
    def __init__(self, save_file: SaveFile) -> None:
        self.save_file = save_file
        self.published_at = timezone.now()
        self.address_of = cache(address_of)
        self.seen = {HOME.file}
        # In order, and taken from the end. So a list's pages are rendered in turn, and a
        # season's nights newest first, which lets each reuse what the last one worked out.
        self.waiting = [HOME]

    def run(self) -> None:
        while self.waiting:
            address = self.waiting.pop()
            content = self._static(address) if address.is_static else self._rendered(address)
            self.save_file(address.file, content)

    def _follow(self, address: Address) -> None:
        if address.file not in self.seen:
            self.seen.add(address.file)
            insort(self.waiting, address)

    def _relink(self, base: str, file: str, link: str) -> str | None:
        """`base` is the address that the link was written for, and `file` is where it now is."""
        parts = urlsplit(link)
        if parts.scheme or parts.netloc or link.startswith("#"):
            return link
        target = self.address_of(link if link.startswith("/") else urljoin(base, link))
        if not target:
            return None
        self._follow(target)
        relative = quote(posixpath.relpath(f"/{target.file}", posixpath.dirname(f"/{file}")))
        return f"{relative}#{parts.fragment}" if parts.fragment else relative

    def _static(self, address: Address) -> bytes:
        source = Path(str(address.source))
        for pattern in LICENCES:  # A library or a font travels with its licence.
            for licence in source.parent.glob(pattern):
                self._follow(Address(posixpath.join(posixpath.dirname(address.path), licence.name)))
        if source.suffix != ".css":
            return source.read_bytes()
        relink = partial(self._relink, address.path, address.file)
        return rewriting.stylesheet(source.read_text(encoding="utf-8"), relink).encode()

    def _answer(self, address: Address) -> tuple[Address, HttpResponse]:
        """After any redirect, as from a merged player. Also returns the address that answered."""
        visit, route = Visit(address, self.published_at), resolve(address.path)
        try:
            response = route.func(visit, *route.args, **route.kwargs)
        except Http404:
            response = None
        if response and response.status_code == 200:
            return address, response
        if response and (moved := self.address_of(response["Location"])):
            return self._answer(moved)
        return address, render(visit, "club/not_published.html")

    def _rendered(self, address: Address) -> bytes:
        answered, response = self._answer(address)
        if not response["Content-Type"].startswith("text/html"):
            return response.content
        relink = partial(self._relink, answered.path, address.file)
        return rewriting.page(response.text, relink).encode()


def render_all(save_file: SaveFile) -> None:
    """All of it shows one moment, in the league's language. It holds up no writer."""
    with reading(), translation.override(Club.current().language):
        _Crawl(save_file).run()
