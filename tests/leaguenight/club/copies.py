"""Reading a published copy as a browser would."""

import re
from urllib.parse import unquote, urlsplit

from bs4 import BeautifulSoup

from tests.helpers import command


def files(folder):
    found = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in found}


def published(folder):
    command("publish", folder)
    return files(folder)


def soup(content):
    return BeautifulSoup(content.decode(), "html.parser")


def links_in(name, content):
    if name.endswith(".css"):
        return re.findall(r"""url\(["']?([^"')]*)""", content.decode())
    if name.endswith(".html"):
        return [tag.get("href", tag.get("src")) for tag in soup(content).select("[href], [src]")]
    return []


def broken_links(folder):
    """Those that lead out of the folder, to no file, or only work at a host's root."""
    broken = []
    for name, content in files(folder).items():
        for link in links_in(name, content):
            parts = urlsplit(link)
            if parts.scheme in ("https", "mailto", "data") or link.startswith("#"):
                continue
            target = ((folder / name).parent / unquote(parts.path)).resolve()
            is_relative = not parts.query and not link.startswith("/")
            if not (is_relative and folder in target.parents and target.is_file()):
                broken.append((name, link))
    return broken
