"""Makes a page or a stylesheet stand alone: relative links, and nothing that needs a server.

It reads only what our templates write: every `<` in a text is escaped, and the elements that it
takes whole are closed and hold none of their own kind. So it can pass over all the other tags.
"""

import re
from collections.abc import Callable
from functools import lru_cache
from html import unescape
from typing import NamedTuple

# Gives what a link becomes in the copy, ready for an attribute, or None if it is left out.
Relink = Callable[[str], str | None]

MENUS = {"nav", "footer"}
BUTTONS = {"btn", "pill", "chip"}
FOR_THE_SERVER = ("hx-", "data-live")
ATTRIBUTES = r"""(?:[^>"']++|"[^"]*+"|'[^']*+')*+"""
TO_REWRITE = re.compile(
    rf"""<(?:
        (?P<whole>a|nav|footer|form|script)(?=[\s>])(?P<its_attributes>{ATTRIBUTES})>
        (?P<content>.*?)</(?P=whole)>
      | (?P<tag>[a-z][a-z0-9]*+)(?=\s)(?=[^<]*?(?:href|src|hx-|data-live|og:image|htmx-config))
        (?P<attributes>{ATTRIBUTES})>
    )""",
    re.DOTALL | re.VERBOSE,
)
ATTRIBUTE = re.compile(r"""\s+([^\s=/]+)(?:=(?:"([^"]*)"|'([^']*)'|(\S+)))?""")
CONTROL = re.compile(r"<(?:a|button)[\s>]")
CSS_URL = re.compile(r"""url\(\s*(["']?)(?!["']?(?:data:|#))([^"')]+)\1\s*\)""")


class StartTag(NamedTuple):
    """As the copy has it, cut open where its link goes."""

    before: str
    link: str
    after: str
    is_a_button: bool


def _needs_the_server(tag: str, attributes: dict[str, str]) -> bool:
    if tag == "link":  # From a disk, a browser refuses a font that is fetched ahead.
        return attributes.get("rel") == "preload"
    if tag == "meta":  # A preview's picture must have a whole address, which only a host knows.
        return attributes.get("property") == "og:image" or attributes.get("name") == "htmx-config"
    return tag == "form"


@lru_cache(maxsize=4096)  # Pages have most of their links in common.
def _start_tag(tag: str, written: str) -> StartTag | None:
    attributes, before, link, kept = {}, "", "", f"<{tag}"
    for found in ATTRIBUTE.finditer(written):
        name, value = found[1], unescape(found[2] or found[3] or found[4] or "")
        attributes[name] = value
        if name in ("href", "src") and value:
            before, link, kept = f'{kept} {name}="', value, '"'
        elif not name.startswith(FOR_THE_SERVER):
            kept += found[0]
    if _needs_the_server(tag, attributes):
        return None
    is_a_button = not BUTTONS.isdisjoint(attributes.get("class", "").split())
    return StartTag(before, link, kept + ("/>" if written.endswith("/") else ">"), is_a_button)


def page(html: str, relink: Relink, in_a_menu: bool = False) -> str:
    """Leaves out forms, polling, and links to what the copy does not hold."""

    def rewritten(found: re.Match[str]) -> str:
        whole, its_attributes, content, tag, attributes = found.groups("")
        start = _start_tag(whole or tag, its_attributes or attributes)
        if not start:
            return ""
        link = start.link and relink(start.link)
        if link is None and (whole != "a" or in_a_menu or start.is_a_button):
            return ""
        if "<" in content:
            content = page(content, relink, in_a_menu or whole in MENUS)
        if link is None:
            return content  # A sentence keeps its words.
        if whole == "nav" and not CONTROL.search(content):
            return ""  # Nothing is left on this menu.
        opening = f"{start.before}{link}{start.after}"
        return f"{opening}{content}</{whole}>" if whole else opening

    return TO_REWRITE.sub(rewritten, html)


def stylesheet(css: str, relink: Relink) -> str:
    return CSS_URL.sub(lambda found: f'url("{relink(found[2]) or ""}")', css)
