"""The league's links, typed one to a line: an address, with its name before or after it."""

import re
from typing import NamedTuple
from urllib.parse import urlsplit

from django.utils.translation import gettext as _

from league.errors import Refused
from league.rules import names

MOST = 10
_WEB = re.compile(r"(?:https?://|www\.|(?<![\w@.:/-])(?:[\w-]+\.)+[a-z]{2,}(?=/|$))\S*", re.I)
_MAIL = re.compile(r"(?:mailto:)?([\w.+-]+@[\w-]+(?:\.[\w-]+)+)", re.I)


class Link(NamedTuple):
    name: str
    url: str


def _link(line: str) -> Link:
    if "://" not in line and (found := _MAIL.search(line)):
        url, short = f"mailto:{found[1]}", found[1]
    elif found := _WEB.search(line):
        url = found[0] if re.match("https?://", found[0], re.I) else f"https://{found[0]}"
        short = (urlsplit(url).hostname or "").removeprefix("www.")
    else:
        raise ValueError("No address.")
    if not short:
        raise ValueError("No host.")
    return Link(line.replace(found[0], "").strip(" :,|=-–") or short, url)


def read(text: str) -> list[Link]:
    lines = [line for line in map(names.tidy, text.splitlines()) if line]
    if len(lines) > MOST:
        raise Refused(_("There is room for %(most)s links.") % {"most": MOST})
    found = []
    for line in lines:
        try:
            found.append(_link(line))
        except ValueError as error:
            message = _("“%(line)s” has no web or email address in it.")
            raise Refused(message % {"line": line}) from error
    return found
