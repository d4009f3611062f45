"""The one cache: pages, and what many pages share, each kept until its versions change.

Every request reads the versions from the database, so no process serves a stale page.
Pages for signed-in people are never kept.
"""

import gzip
import hashlib
import threading
from collections.abc import Callable, Collection, Hashable, Iterable
from functools import wraps
from typing import Any, NamedTuple, TypeVar

from cachetools import LRUCache
from django.http import HttpRequest, HttpResponse, QueryDict
from django.utils.cache import get_conditional_response, patch_vary_headers
from django.utils.html import escape
from django.utils.translation import get_language
from django.views.decorators.csrf import csrf_protect
from django.views.decorators.http import require_safe

from league.models import reading, versions
from league.models.moments import this_night
from league.web.responses import fingerprint, is_download, is_htmx, is_probe

MOST_BYTES = 10_000_000
OVERHEAD = 5_000  # Allows for an entry's key and headers.

T = TypeVar("T")
View = Callable[..., HttpResponse]
# Given a route's arguments, it names the versions that the page depends on.
DependsOn = Callable[..., Iterable[str]]


class Entry(NamedTuple):
    version: object
    value: Any
    size: int = OVERHEAD


class Page(NamedTuple):
    compressed: bytes
    headers: dict[str, str]
    # Of a live part, less its own version: a write often leaves it reading the same.
    checksum: bytes | None

    @classmethod
    def of(cls, response: HttpResponse, etag: str) -> "Page":
        before, version, after = response.content.partition(escape(etag).encode())
        checksum = hashlib.sha256(before + after).digest() if version else None
        return cls(gzip.compress(response.content, 4), dict(response.items()), checksum)

    def response(self, request: HttpRequest) -> HttpResponse:
        if self.checksum and is_probe(request):
            return fingerprint(self.checksum)
        if "gzip" in request.META.get("HTTP_ACCEPT_ENCODING", ""):
            headers = self.headers | {"Content-Encoding": "gzip"}
            return HttpResponse(self.compressed, headers=headers)
        return HttpResponse(gzip.decompress(self.compressed), headers=self.headers)


# Django's own in-memory cache is bounded by entries, and a bracket can be megabytes.
_entries: LRUCache[Hashable, Entry] = LRUCache(MOST_BYTES, getsizeof=lambda entry: entry.size)
_lock = threading.Lock()
# After a result, a room full of phones asks at once. One renders a page and the rest wait for it.
# Different pages take turns too, since threads that render together only slow each other down.
_rendering_a_page, _rendering_a_download = threading.Lock(), threading.Lock()
_computing = threading.RLock()


def clear() -> None:
    with _lock:
        _entries.clear()


def _get(key: Hashable, version: object) -> Entry | None:
    with _lock:
        entry = _entries.get(key)
    return entry if entry and entry.version == version else None


def _put(key: Hashable, entry: Entry) -> Entry:
    if entry.size <= MOST_BYTES:
        with _lock:
            _entries[key] = entry
    return entry


def cached(key: Hashable, depends_on: Iterable[str], compute: Callable[[], T]) -> T:
    """Every caller gets the same object, so it holds no translated text, and nobody changes it."""
    version = versions.read([versions.SITE, *depends_on]), this_night()
    if not (entry := _get(key, version)):
        with _computing:
            entry = _get(key, version) or _put(key, Entry(version, compute()))
    value: T = entry.value
    return value


def _shared(request: HttpRequest, etag: str, render: View) -> HttpResponse:
    key = request.build_absolute_uri(), is_htmx(request), get_language()
    if not (entry := _get(key, etag)):
        with _rendering_a_download if is_download(request.path) else _rendering_a_page:
            if not (entry := _get(key, etag)):
                # A page with a CSRF token is one visitor's own. Its cookie is what shows that.
                response = csrf_protect(render)(request)
                if response.status_code != 200 or response.cookies:
                    return response
                page = Page.of(response, etag)
                entry = _put(key, Entry(etag, page, len(page.compressed) + OVERHEAD))
    kept: Page = entry.value
    return kept.response(request)


def _keep_only(request: HttpRequest, parameters: Collection[str]) -> None:
    """So that a tracking or cache-busting parameter finds the kept page."""
    known = QueryDict(mutable=True)
    for name in parameters:
        if name in request.GET:
            known.setlist(name, request.GET.getlist(name))
    request.META["QUERY_STRING"] = query = known.urlencode()
    request.GET = QueryDict(query)


def _version(request: HttpRequest, keys: list[str]) -> str:
    found = keys, versions.read(keys), this_night(), get_language(), request.user.pk
    return versions.digest(found)


def any_write(**route: Any) -> list[str]:
    return [versions.ANY_WRITE]


def the_season(slug: str, **route: Any) -> list[str]:
    return [versions.season(slug)]


def is_published(request: HttpRequest) -> bool:
    """Whether this page is being rendered for the copy that needs no server."""
    return hasattr(request, "published_at")


def once_in_a_copy(request: HttpRequest, key: Hashable, compute: Callable[[], T]) -> T:
    """For what many pages have in common. A published copy shows one moment, to one reader."""
    return request.once(key, compute) if is_published(request) else compute()  # type: ignore[attr-defined]


def is_cached_page(view: View) -> bool:
    return hasattr(view, "depends_on")


def cached_page(*depends_on: DependsOn, reads: Collection[str] = ()) -> Callable[[View], View]:
    """A page that only reads. It sees no query parameter but those that it `reads`."""

    def decorate(view: View) -> View:
        @wraps(view)
        @require_safe
        def answer(request: HttpRequest, **route: Any) -> HttpResponse:
            def render(request: HttpRequest) -> HttpResponse:
                with reading():
                    return view(request, **route)

            if is_published(request):  # It differs from the page that is kept for visitors.
                return render(request)
            if request.META.get("QUERY_STRING"):
                _keep_only(request, reads)
            user, htmx = request.user.pk, is_htmx(request)
            keys = [versions.SITE, *(key for keys_of in depends_on for key in keys_of(**route))]
            version = _version(request, keys)
            if user and is_probe(request):  # It would be rendered for the probe, and then again.
                return fingerprint(version)
            # A live part of a page sends this back when it is fetched again.
            request.META["PART_ETAG"] = part = f'W/"{version}-part"'
            etag = part if htmx else f'W/"{version}"'
            response = get_conditional_response(request, etag) if htmx or not user else None
            if not response:
                response = render(request) if user else _shared(request, etag, render)
            if response.status_code in (200, 304):
                response["ETag"] = etag
            response["Cache-Control"] = "private, no-store" if user else "no-cache"
            patch_vary_headers(response, ["HX-Request", "Accept-Encoding"])
            return response

        vars(answer).update(depends_on=depends_on, reads=reads)
        return answer

    return decorate
