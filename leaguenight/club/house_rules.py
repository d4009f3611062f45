"""House rules as a page: headings, lists, emphasis and links, and never the writer's own HTML."""

import html
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from django.utils.translation import gettext as _

from league.errors import Refused

if TYPE_CHECKING:
    from markdown_it.token import Token

MOST_CHARACTERS = 20_000
# A little Markdown can ask for a great deal of HTML: a short row is filled to its table's width,
# and a link by reference repeats its whole address. A table's cell is three tokens.
MOST_TOKENS = 20_000
MOST_LINK_CHARACTERS = 100_000


def _too_much() -> Refused:
    return Refused(
        _("This has more table cells, list items or links than one page can show. Use fewer.")
    )


class _Tokens(list["Token"]):
    """Stops the parser as soon as it has made too many."""

    def append(self, token: "Token") -> None:
        if len(self) >= MOST_TOKENS:
            raise _too_much()
        super().append(token)


def _address_finder() -> Any:
    """Finds bare addresses, and gives https to one that names no scheme."""
    from linkify_it import LinkifyIt  # type: ignore[import-untyped]
    from linkify_it.tlds import TLDS  # type: ignore[import-untyped]

    class Finder(LinkifyIt):  # type: ignore[misc]
        def match(self, text: str) -> list[Any]:
            found = []
            for address in super().match(text) or []:
                if not address.schema:
                    if address.raw.split("/")[0].rpartition(".")[2].istitle():
                        continue  # A space was left out, as in "1.Be kind".
                    address.url = f"https://{address.raw}"
                found.append(address)
            return found

    return Finder().tlds([*TLDS, "example"])


def _finish_links(tokens: list["Token"], finder: Any) -> None:
    """A browser would take www.club.example for a page of ours."""
    links = [part for token in tokens for part in token.children or [] if part.type == "link_open"]
    length = sum(len(str(value)) for link in links for value in link.attrs.values())
    if length > MOST_LINK_CHARACTERS:
        raise _too_much()
    for link in links:
        for address in finder.match(link.attrs["href"]):
            if address.raw == link.attrs["href"]:
                link.attrs["href"] = address.url


def formatted(text: str) -> str:
    """Refuses what would take too long to render."""
    from markdown_it import MarkdownIt  # Only now, since few pages need it.
    from markdown_it.rules_core import StateCore

    reader = MarkdownIt("commonmark", {"html": False, "breaks": True, "linkify": True})
    reader.enable(["table", "linkify"])
    reader.disable("image")  # A picture would be fetched from another site.
    reader.linkify = _address_finder()
    state = StateCore(text, reader, {})
    tokens = state.tokens = _Tokens()
    reader.core.process(state)
    _finish_links(tokens, reader.linkify)

    headings = [token for token in tokens if token.type.startswith("heading_")]
    largest = min((token.tag for token in headings), default="")
    for token in headings:  # They stand under the page's own title.
        token.tag = "h2" if token.tag == largest else "h3"
    for token in tokens:
        token.attrs.pop("style", None)  # A column's alignment, which our pages' policy forbids.
    page: str = reader.renderer.render(tokens, reader.options, {})
    return page


def as_html(text: str) -> str:
    """Stored rules that are past a limit are shown as they were typed."""
    if len(text) <= MOST_CHARACTERS:
        with suppress(Refused):
            return formatted(text)
    return f"<pre>{html.escape(text)}</pre>"
