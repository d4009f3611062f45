"""Knows which pages of an earlier copy would come out the same, so that they need no drawing.

A page follows from the program, the league's look, and the answers to its queries. So each page's
queries are noted as it is drawn. Asking them again takes far less time than drawing it, and no
kind of write can be overlooked. Ratings follow from every game, so a page notes the figures that
it shows of them instead.
"""

import hashlib
import pickle
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from django.conf import settings
from django.db import connection
from django.template import engines

from leaguenight.club.publishing.addresses import Address

# In the data folder: the queries are no business of the copy's readers.
NOTES = "published-pages"
Query = tuple[str, tuple[Any, ...]]


class Drawn(NamedTuple):
    """What is noted of a page."""

    digest: bytes
    queries: tuple[Query, ...]
    links: tuple[Address, ...]
    rated: str


def _digest(content: bytes) -> bytes:
    return hashlib.sha256(content).digest()[:16]


def _program() -> Iterator[object]:
    """All that an upgrade or a setting can change, even between two releases."""
    yield sys.version, connection.vendor, settings.TIME_ZONE
    for folder in sorted({Path(entry) for entry in sys.path}):
        yield sorted(library.name for library in folder.glob("*.dist-info"))
    packages = [sys.modules[name].__path__[0] for name in ("league", "brackets", "leaguenight")]
    tops: list[Any] = [*packages, *engines["django"].dirs, *settings.STATICFILES_DIRS]
    for top in tops:
        for path in sorted(Path(top).rglob("*.*")):
            if path.suffix != ".pyc" and path.is_file():
                yield path.name, _digest(path.read_bytes())


class Earlier:
    """The copy in a folder. Use it inside one `reading()`.

    `look` is what every page shows, and `stamp` is how a page says when it was published.
    """

    def __init__(self, folder: Path, look: object, stamp: bytes) -> None:
        self.folder, self.stamp = folder, stamp
        self.path = settings.DATA_DIR / NOTES
        self.basis = _digest(repr([look, *_program()]).encode())
        self.pages: dict[str, Drawn] = {}
        self.answers: dict[Query, bytes] = {}
        self.old_stamp, self.old_pages, self.old_answers = self._read()

    def _read(self) -> tuple[bytes, dict[str, Drawn], dict[Query, bytes]]:
        with suppress(FileNotFoundError), self.path.open("rb") as file:
            basis, digest, notes = file.read(16), file.read(16), file.read()
            if basis == self.basis and digest == _digest(notes):  # Or a crash cut them short.
                return pickle.loads(notes)  # type: ignore[no-any-return]
        return b"", {}, {}

    def save(self) -> None:
        notes = pickle.dumps((self.stamp, self.pages, self.answers))
        self.path.write_bytes(self.basis + _digest(notes) + notes)

    def _answer(self, query: Query) -> bytes:
        if query not in self.answers:
            with connection.cursor() as cursor:
                cursor.execute(*query)
                self.answers[query] = _digest(pickle.dumps(cursor.fetchall()))
        return self.answers[query]

    def unchanged(self, name: str, rated: str) -> tuple[bytes, tuple[Address, ...]] | None:
        """A page with today's stamp, and its links. None if it has to be drawn."""
        drawn = self.old_pages.pop(name, None)
        if not drawn or drawn.rated != rated:
            return None
        if any(self._answer(q) != self.old_answers[q] for q in drawn.queries):
            return None
        try:
            content = (self.folder / name).read_bytes()
        except OSError:
            return None
        if _digest(content) != drawn.digest:  # Someone changed it, or this is another folder.
            return None
        content = content.replace(self.old_stamp, self.stamp)
        self.pages[name] = drawn._replace(digest=_digest(content))
        return content, drawn.links

    def note(
        self,
        name: str,
        content: bytes,
        queries: tuple[Query, ...],
        links: tuple[Address, ...],
        rated: str,
    ) -> None:
        for query in queries:
            self._answer(query)
        self.pages[name] = Drawn(_digest(content), queries, links, rated)
