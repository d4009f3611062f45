"""Public pages, drawn once for each version of what they show.

A page names its stamps, a write moves the stamps of what it changed, and every request reads
them. So no process serves a stale page. Pages for signed-in people are never kept.
"""

import gzip
import hashlib
import pickle
import threading
from collections.abc import Callable, Collection, Hashable, Iterable
from functools import wraps
from typing import Any, NamedTuple, TypeVar

from cachetools import LRUCache
from django.http import HttpRequest, HttpResponse, QueryDict
from django.utils.cache import get_conditional_response, patch_vary_headers
from django.utils.translation import get_language
from django.views.decorators.csrf import csrf_protect
from django.views.decorators.http import require_safe

from league.models import Stamp, reading, versions
from league.models.moments import this_night
from league.web import language
from league.web.responses import is_download, is_htmx

MOST_BYTES = 8_000_000
MOST_BYTES_OF_PIECES = 4_000_000
T = TypeVar("T")
View = Callable[..., HttpResponse]
# Given a route's arguments, it names the stamps that the page depends on.
Shows = Callable[..., Iterable[str]]


class Key(NamedTuple):
    address: str
    is_part: bool
    language: str | None


class Kept(NamedTuple):
    etag: str
    compressed: bytes
    headers: dict[str, str]

    def size(self) -> int:
        return len(self.compressed) + 5_000  # The rest allows for its key and headers.

    def response(self, request: HttpRequest) -> HttpResponse:
        if "gzip" in request.META.get("HTTP_ACCEPT_ENCODING", ""):
            headers = self.headers | {"Content-Encoding": "gzip"}
            return HttpResponse(self.compressed, headers=headers)
        return HttpResponse(gzip.decompress(self.compressed), headers=self.headers)


class Piece(NamedTuple):
    version: object
    packed: bytes

    def size(self) -> int:
        return len(self.packed) + 1_000


# Django's own in-memory cache is bounded by entries, and a bracket can be megabytes.
_pages: LRUCache[Key, Kept] = LRUCache(MOST_BYTES, getsizeof=Kept.size)
_pieces: LRUCache[Hashable, Piece] = LRUCache(MOST_BYTES_OF_PIECES, getsizeof=Piece.size)
# After a result, a room full of phones asks at once. One draws a page and the rest wait for it.
# Different pages take turns too, since threads that draw together only slow each other down.
_drawing_a_page, _drawing_a_download = threading.Lock(), threading.Lock()
_lock = threading.Lock()
# What `kept_until` holds: each function's answer, with the stamps that it was worked out at.
_answers: dict[object, tuple[object, Any]] = {}


def forget() -> None:
    with _lock:
        _pages.clear()
        _pieces.clear()
        _answers.clear()


def kept_until(*shown: str) -> Callable[[Callable[[], T]], Callable[[], T]]:
    """For what many pages share. It is worked out once for each version of these stamps.

    Every reader gets the same answer, so it holds nothing private and no translated text.
    """

    def decorate(work: Callable[[], T]) -> Callable[[], T]:
        turn = threading.Lock()

        @wraps(work)
        def kept() -> T:
            version = Stamp.read([versions.EVERYTHING, *shown])
            with turn:
                known = _answers.get(work)
                if not known or known[0] != version:
                    known = _answers[work] = version, work()
            answer: T = known[1]
            return answer

        return kept

    return decorate


def piece(request: HttpRequest, name: Hashable, shown: Iterable[str], work: Callable[[], T]) -> T:
    """A costly part of a public page, which shows fewer stamps than the rest and so outlasts it."""
    if request.user.pk or is_published(request):
        return work()
    key = name, get_language()
    version = Stamp.read([versions.EVERYTHING, *shown]), this_night()
    with _lock:
        known = _pieces.get(key)
    if known and known.version == version:
        kept: T = pickle.loads(gzip.decompress(known.packed))
        return kept
    answer = work()
    known = Piece(version, gzip.compress(pickle.dumps(answer), 1))
    if known.size() <= MOST_BYTES_OF_PIECES:
        with _lock:
            _pieces[key] = known
    return answer


def _kept(key: Key, etag: str) -> Kept | None:
    with _lock:
        page = _pages.get(key)
    return page if page and page.etag == etag else None


def _shared(request: HttpRequest, etag: str, draw: View) -> HttpResponse:
    key = Key(request.build_absolute_uri(), is_htmx(request), get_language())
    if page := _kept(key, etag):
        return page.response(request)
    with _drawing_a_download if is_download(request.path) else _drawing_a_page:
        if not (page := _kept(key, etag)):
            # A page with a CSRF token is one visitor's own. This sets its cookie now, to show that.
            response = csrf_protect(draw)(request)
            if response.status_code != 200 or response.cookies:
                return response
            page = Kept(etag, gzip.compress(response.content, 4), dict(response.items()))
            if page.size() <= MOST_BYTES:
                with _lock:
                    _pages[key] = page
    return page.response(request)


def _keep_only(request: HttpRequest, parameters: Collection[str]) -> None:
    """So that a tracking or cache-busting parameter finds the kept page."""
    known = QueryDict(mutable=True)
    for name in parameters:
        if name in request.GET:
            known.setlist(name, request.GET.getlist(name))
    request.META["QUERY_STRING"] = query = known.urlencode()
    request.GET = QueryDict(query)


def _version(request: HttpRequest, shown: list[str]) -> str:
    values = Stamp.read(shown)
    language.settle(request, dict(values).get(versions.EVERYTHING, ""))
    found = shown, values, this_night(), get_language(), request.user.pk
    return hashlib.sha256(repr(found).encode()).hexdigest()[:20]


def any_write(**route: Any) -> list[str]:
    return [versions.ANY_WRITE]


def any_field(**route: Any) -> list[str]:
    return [versions.ANY_FIELD]


def the_season(slug: str, **route: Any) -> list[str]:
    return [versions.season(slug)]


def is_published(request: HttpRequest) -> bool:
    """Whether this page is being drawn for the copy that needs no server."""
    return hasattr(request, "published_at")


def is_public_page(view: View) -> bool:
    return hasattr(view, "shows")


def public(*shows: Shows, reads: Collection[str] = ()) -> Callable[[View], View]:
    """A page that anyone may open. It sees no query parameter but those that it `reads`."""

    def decorate(view: View) -> View:
        @language.settles_itself
        @wraps(view)
        @require_safe
        def cached(request: HttpRequest, **route: Any) -> HttpResponse:
            def draw(request: HttpRequest) -> HttpResponse:
                with reading():
                    return view(request, **route)

            if is_published(request):  # It differs from the page that is kept for visitors.
                return draw(request)
            if request.META.get("QUERY_STRING"):
                _keep_only(request, reads)
            user, htmx = request.user.pk, is_htmx(request)
            shown = [versions.EVERYTHING, *(name for names in shows for name in names(**route))]
            version = _version(request, shown)
            # A live part of a page sends this back when it polls.
            request.META["PART_ETAG"] = part = f'W/"{version}-part"'
            etag = part if htmx else f'W/"{version}"'

            response = get_conditional_response(request, etag) if htmx or not user else None
            if not response:
                response = draw(request) if user else _shared(request, etag, draw)
            if response.status_code in (200, 304):
                response["ETag"] = etag
            response["Cache-Control"] = "private, no-store" if user else "no-cache"
            patch_vary_headers(response, ["HX-Request", "Accept-Encoding"])
            return response

        vars(cached)["shows"] = shows
        return cached

    return decorate
