"""Which addresses a published copy holds, and the file that each becomes."""

import posixpath
from pathlib import Path
from typing import NamedTuple
from urllib.parse import parse_qsl, unquote, urlencode, urlsplit

from django.conf import settings
from django.contrib.staticfiles import finders
from django.urls import Resolver404, resolve

from league.views.caching import is_public_page

# Any `@public` page is published if a published page links to it, unless it is named here.
NEED_THE_SERVER = {
    "season_screen",
    "season_embed",
    "season_share",
    "stakes",
    "bracket_screen",
    "bracket_embed",
    "bracket_share",
    "manifest",
}
SCRIPTS_THAT_ASK = ("django_htmx/", "js/connection.js", "js/ago.js")
# These are open to anyone, and are not pages.
THE_LOOK = {"colours", "logo"}
INDEX = "index.html"


class Address(NamedTuple):
    path: str
    page: int = 1
    for_printing: bool = False

    @property
    def is_static(self) -> bool:
        return self.path.startswith(settings.STATIC_URL)

    @property
    def source(self) -> str | None:
        """Where a static file is on this machine."""
        return finders.find(self.path.removeprefix(settings.STATIC_URL))

    @property
    def query(self) -> str:
        asked = {"page": str(self.page)} if self.page > 1 else {}
        if self.for_printing:
            asked["print"] = ""
        return urlencode(asked)

    @property
    def file(self) -> str:
        """Links name it in full, since a browser shows a folder on a disk as a list of files."""
        name = self.path.removeprefix("/")
        if not self.path.endswith("/"):
            return name
        if self.for_printing:
            return f"{name}print.html"
        return f"{name}page-{self.page}.html" if self.page > 1 else name + INDEX


HOME = Address("/")


def _is_published(address: Address) -> bool:
    if posixpath.normpath(address.path) != (address.path.rstrip("/") or "/"):
        return False
    if address.is_static:
        asks = address.path.removeprefix(settings.STATIC_URL).startswith(SCRIPTS_THAT_ASK)
        return not asks and Path(address.source or "").is_file()
    try:
        route = resolve(address.path)
    except Resolver404:
        return False
    if route.namespace or route.view_name in NEED_THE_SERVER:
        return False
    return is_public_page(route.func) or route.view_name in THE_LOOK


def address_of(url: str) -> Address | None:
    """None for what a copy leaves out.

    That takes in searches, filters and dates: their pages would far outnumber the results.
    """
    parts = urlsplit(url)
    asked = dict(parse_qsl(parts.query, keep_blank_values=True))
    asked.pop("v", None)  # It only tells a browser's cache that a file has changed.
    page, for_printing = asked.pop("page", "1"), asked.pop("print", None) is not None
    if asked or not page.isdecimal() or len(page) > 9:
        return None
    path = unquote(parts.path)
    address = Address(path, max(int(page), 1), for_printing)
    if address.query and not path.endswith("/"):
        return None
    return address if _is_published(address) else None
