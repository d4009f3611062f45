"""Public pages, drawn once a revision.

Every write changes the revision, and every request reads it, so no process ever serves a stale
page and there is nothing to invalidate. Pages for signed-in people are never kept.
"""

import gzip
import threading
from collections.abc import Callable
from functools import wraps
from typing import Any, NamedTuple

from django.http import HttpRequest, HttpResponse, HttpResponseNotModified
from django.utils.cache import patch_vary_headers
from django.views.decorators.csrf import csrf_protect
from django.views.decorators.http import require_safe

from league.models import Revision, reading
from league.views.responses import is_htmx

MOST_BYTES = 12_000_000
View = Callable[..., HttpResponse]


class Kept(NamedTuple):
    body: bytes
    compressed: bytes
    headers: dict[str, str]

    @property
    def size(self) -> int:
        return len(self.body) + len(self.compressed) + 10_000  # The rest allows for its key.

    def response(self, request: HttpRequest) -> HttpResponse:
        if "gzip" in request.META.get("HTTP_ACCEPT_ENCODING", ""):
            return HttpResponse(
                self.compressed, headers=self.headers | {"Content-Encoding": "gzip"}
            )
        return HttpResponse(self.body, headers=self.headers)


class Shelf:
    """Django's own in-memory cache is bounded by entries, and a bracket can be megabytes."""

    def __init__(self) -> None:
        self.pages: dict[tuple[str, str], Kept] = {}
        self._size = 0
        self._lock = threading.Lock()

    def keep(self, key: tuple[str, str], page: Kept) -> None:
        with self._lock:
            self.pages[key] = page
            self._size += page.size
            while self._size > MOST_BYTES:
                self._size -= self.pages.pop(next(iter(self.pages))).size


_shelf = Shelf()
# After a result, a room full of phones asks at once. One draws the page and the rest wait for it.
_drawing = [threading.Lock() for _ in range(16)]


def _shared(request: HttpRequest, etag: str, draw: View) -> HttpResponse:
    key = etag, request.build_absolute_uri()
    if page := _shelf.pages.get(key):
        return page.response(request)
    with _drawing[hash(key) % len(_drawing)]:
        page = _shelf.pages.get(key)
        if not page:
            # A page with a CSRF token is one visitor's own. This sets its cookie now, to show that.
            response = csrf_protect(draw)(request)
            if response.status_code != 200 or response.cookies:
                return response
            body = response.content
            page = Kept(body, gzip.compress(body, 6), dict(response.items()))
            _shelf.keep(key, page)
    return page.response(request)


def public_page(view: View) -> View:
    @wraps(view)
    @require_safe
    def cached(request: HttpRequest, **kwargs: Any) -> HttpResponse:
        def draw(request: HttpRequest) -> HttpResponse:
            with reading():
                return view(request, **kwargs)

        user, htmx = request.user.pk, is_htmx(request)
        version = f"{Revision.current()}-{user or 0}"
        # A live part of a page sends this back when it polls.
        request.META["PART_ETAG"] = part = f'W/"{version}-part"'
        etag = part if htmx else f'W/"{version}"'

        is_unchanged = etag.removeprefix("W/") in request.headers.get("If-None-Match", "")
        response: HttpResponse
        if is_unchanged and (htmx or not user):
            response = HttpResponseNotModified()
        elif user:
            response = draw(request)
        else:
            response = _shared(request, etag, draw)
        if response.status_code in (200, 304):
            response["ETag"] = etag
        response["Cache-Control"] = "private, no-store" if user else "no-cache"
        patch_vary_headers(response, ["HX-Request", "Accept-Encoding"])
        return response

    return cached
