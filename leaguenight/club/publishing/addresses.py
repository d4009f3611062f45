"""Which addresses a published copy holds, and the file that each becomes."""

import posixpath
import re
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple
from urllib.parse import parse_qsl, unquote, urlencode, urlsplit

from django.conf import settings
from django.contrib.staticfiles import finders
from django.urls import Resolver404, ResolverMatch, resolve

from league.web.cache import is_cached_page

# Any `cached_page` is published if a published page links to it, unless it is named here.
NEED_THE_SERVER = {
    "season_screen",
    "season_embed",
    "season_share",
    "stakes",
    "odds",
    "bracket_screen",
    "bracket_embed",
    "bracket_share",
    "manifest",
}
SCRIPTS_THAT_ASK = ("django_htmx/", "js/connection.js", "js/live.js", "js/ago.js")
# These are open to anyone, and are not pages.
THE_LOOK = {"colours", "logo"}
# Links with any other are left out: a page for each search or date would outnumber the results.
PARAMETERS = {"page": "[1-9][0-9]{0,8}", "by": "weeklies|seasons|tables|wins|sets_won", "print": ""}
INDEX = "index.html"

_resolve = lru_cache(maxsize=256)(resolve)  # A page is asked for its route several times in a row.


class Address(NamedTuple):
    path: str
    variant: tuple[tuple[str, str], ...] = ()
    page: int = 1

    @property
    def is_static(self) -> bool:
        return self.path.startswith(settings.STATIC_URL)

    @property
    def source(self) -> str | None:
        """Where a static file is on this machine."""
        return finders.find(self.path.removeprefix(settings.STATIC_URL))

    @property
    def route(self) -> ResolverMatch:
        return _resolve(self.path)

    @property
    def parameters(self) -> list[tuple[str, str]]:
        return [*self.variant, ("page", str(self.page))] if self.page > 1 else [*self.variant]

    @property
    def query(self) -> str:
        return urlencode(self.parameters)

    @property
    def file(self) -> str:
        """Links name it in full, since a browser shows a folder on a disk as a list of files."""
        name = self.path.removeprefix("/")
        if not self.path.endswith("/"):
            return name
        words = [word for parameter in self.parameters for word in parameter if word]
        return f"{name}{'-'.join(words)}.html" if words else name + INDEX


HOME = Address("/")


def _is_published(address: Address) -> bool:
    if posixpath.normpath(address.path) != (address.path.rstrip("/") or "/"):
        return False
    if address.is_static:
        asks = address.path.removeprefix(settings.STATIC_URL).startswith(SCRIPTS_THAT_ASK)
        return not asks and Path(address.source or "").is_file()
    try:
        route = address.route
    except Resolver404:
        return False
    if route.namespace or route.view_name in NEED_THE_SERVER:
        return False
    return is_cached_page(route.func) or route.view_name in THE_LOOK


def address_of(url: str) -> Address | None:
    """None for what a copy leaves out."""
    parts = urlsplit(url)
    path, asked = unquote(parts.path), dict(parse_qsl(parts.query, keep_blank_values=True))
    asked.pop("v", None)  # It only tells a browser's cache that a file has changed.
    if asked and not path.endswith("/"):
        return None
    for name, value in asked.items():
        if name not in PARAMETERS or not re.fullmatch(PARAMETERS[name], value):
            return None
    page = int(asked.pop("page", 1))
    address = Address(path, tuple(sorted(asked.items())), page)
    return address if _is_published(address) else None
