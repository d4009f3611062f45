"""The names of what a page can depend on. A write moves the stamps of what it changed."""

import secrets
from collections.abc import Collection, Sequence

from django.db import connection, models

# Every page shows this one. It is moved by whatever names no narrower stamp.
EVERYTHING = "everything"
# Every write moves this one.
ANY_WRITE = "any write"
ANY_BRACKET = "any bracket"
ANY_FIELD = "any field"
# Brackets' final ranks and corrected sets. A new set moves only its two players' stamps.
CAREERS = "careers"


def season(slug: str) -> str:
    """Its tables, points and members."""
    return f"season {slug}"


def nights(slug: str) -> str:
    """A season's nights, and its ranks before the last of them."""
    return f"nights {slug}"


def accounts(slug: str) -> str:
    """What any player's results may show though they are unchanged, such as a round's number."""
    return f"accounts {slug}"


def player(pk: int) -> str:
    """Their results, tablemates and points, in any season."""
    return f"player {pk}"


def rank(pk: int) -> str:
    """Their rank, when it is moved by other players' results."""
    return f"rank {pk}"


def presence(pk: int) -> str:
    """Whether they are here tonight, or sitting out."""
    return f"presence {pk}"


def reports(pk: int) -> str:
    """The players' reports that are waiting at their table or match."""
    return f"reports {pk}"


def bracket(slug: str) -> str:
    return f"bracket {slug}"


def clock(slug: str) -> str:
    """A season's round clock."""
    return f"clock {slug}"


class Stamp(models.Model):
    """The version of one thing that pages show. `league/models/versions.py` has the names.

    A value is random, because a counter would repeat itself after a restore.
    """

    name = models.CharField(max_length=100, primary_key=True)
    value = models.CharField(max_length=16)

    @classmethod
    def read(cls, names: Sequence[str]) -> list[tuple[str, str]]:
        # Every poll runs this, and building it with the ORM takes longer than running it.
        blanks = ", ".join(["%s"] * len(names))
        with connection.cursor() as cursor:
            cursor.execute(f"SELECT name, value FROM league_stamp WHERE name IN ({blanks})", names)
            return sorted(cursor.fetchall())

    @classmethod
    def renew(cls, names: Collection[str]) -> None:
        value = secrets.token_hex(8)
        with connection.cursor() as cursor:
            cursor.executemany(
                "INSERT INTO league_stamp (name, value) VALUES (%s, %s) "
                "ON CONFLICT (name) DO UPDATE SET value = excluded.value",
                [(name, value) for name in names],
            )
