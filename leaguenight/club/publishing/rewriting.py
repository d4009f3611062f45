"""Makes a page or a stylesheet stand alone: relative links, and nothing that needs a server."""

import re
from collections.abc import Callable
from html import escape
from html.parser import HTMLParser
from typing import NamedTuple

# Gives what a link becomes in the copy, or None if the copy leaves its target out.
Relink = Callable[[str], str | None]
Attributes = dict[str, str | None]

VOID = {"area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "source", "wbr"}
MENUS = {"nav", "footer"}
BUTTONS = {"btn", "pill", "chip"}
FOR_THE_SERVER = ("hx-", "data-live")
CSS_URL = re.compile(r"""url\(\s*(["']?)(?!["']?(?:data:|#))([^"')]+)\1\s*\)""")


class Open(NamedTuple):
    """An element whose end has not come yet."""

    tag: str
    start: int  # In the output.
    links_before: int
    is_unwrapped: bool = False


def _needs_the_server(tag: str, attributes: Attributes) -> bool:
    if tag == "link":  # From a disk, a browser refuses a font that is fetched ahead.
        return attributes.get("rel") == "preload"
    if tag == "meta":  # A preview's picture must have a whole address, which only a host knows.
        return attributes.get("property") == "og:image" or attributes.get("name") == "htmx-config"
    return tag == "form"


def _start_tag(tag: str, attributes: Attributes, is_closed: bool) -> str:
    words = [
        name if value is None else f'{name}="{escape(value)}"' for name, value in attributes.items()
    ]
    return f"<{' '.join([tag, *words])}{'/' if is_closed else ''}>"


class _Page(HTMLParser):
    """Copies what it reads, but for what it changes or leaves out."""

    def __init__(self, relink: Relink) -> None:
        super().__init__()
        self.relink = relink
        self.out: list[str] = []
        self.open: list[Open] = []
        self.links = 0
        self.skipping: list[str] = []  # The tag that is left out, once more for each inside it.

    def _is_a_control(self, attributes: Attributes) -> bool:
        classes = (attributes.get("class") or "").split()
        return not BUTTONS.isdisjoint(classes) or any(each.tag in MENUS for each in self.open)

    def _relinked(self, attributes: Attributes) -> Attributes | None:
        kept = {
            name: value for name, value in attributes.items() if not name.startswith(FOR_THE_SERVER)
        }
        for name in ("href", "src"):
            if link := kept.get(name):
                kept[name] = self.relink(link)
                if kept[name] is None:
                    return None
        return kept

    def _begin(self, tag: str, attributes: Attributes, is_closed: bool) -> None:
        has_content = tag not in VOID and not is_closed
        if self.skipping:
            if has_content and tag in self.skipping:
                self.skipping.append(tag)
            return
        element = Open(tag, len(self.out), self.links)
        kept = None if _needs_the_server(tag, attributes) else self._relinked(attributes)
        if kept is not None:
            as_it_was = self.get_starttag_text() or ""
            self.out.append(as_it_was if kept == attributes else _start_tag(tag, kept, is_closed))
            if tag in ("a", "button"):
                self.links += 1
            if has_content:
                self.open.append(element)
        elif tag == "a" and not self._is_a_control(attributes):
            self.open.append(element._replace(is_unwrapped=True))  # A sentence keeps its words.
        elif has_content:
            self.skipping.append(tag)

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._begin(tag, dict(attrs), is_closed=False)

    def handle_startendtag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._begin(tag, dict(attrs), is_closed=True)

    def handle_endtag(self, tag: str) -> None:
        if self.skipping:
            if tag in self.skipping:
                self.skipping.pop()
            return
        if not any(each.tag == tag for each in reversed(self.open)):
            return
        element = self.open.pop()
        while element.tag != tag:  # HTML lets some ends go unwritten.
            element = self.open.pop()
        if tag == "nav" and self.links == element.links_before:
            del self.out[element.start :]  # Nothing is left on this menu.
        elif not element.is_unwrapped:
            self.out.append(f"</{tag}>")

    def handle_data(self, data: str) -> None:
        if not self.skipping:
            self.out.append(escape(data, quote=False))

    def handle_decl(self, decl: str) -> None:
        self.out.append(f"<!{decl}>")


def page(html: str, relink: Relink) -> str:
    """Leaves out forms, polling, and links to what the copy does not hold."""
    parser = _Page(relink)
    parser.feed(html)
    parser.close()
    return "".join(parser.out)


def stylesheet(css: str, relink: Relink) -> str:
    return CSS_URL.sub(lambda found: f'url("{relink(found[2]) or ""}")', css)
