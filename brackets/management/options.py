"""Arguments that commands share: a bracket's season, date and privacy, and a rating's name."""

from argparse import ArgumentParser
from collections.abc import Iterator
from datetime import datetime
from typing import Any

from django.utils import timezone

from brackets import ratings
from brackets.models import Bracket
from league.errors import Refused
from league.files.cells import parsed
from league.management.base import called
from league.models import Season, when
from league.rules import names


def add_options(parser: ArgumentParser, usual_date: str) -> None:
    parser.add_argument(
        "--counts-in", metavar="SEASON", help="its final ranks become a result in this season"
    )
    parser.add_argument(
        "--played-at", metavar="WHEN", help=f"when it began; by default, {usual_date}"
    )
    shown = parser.add_mutually_exclusive_group()
    shown.add_argument("--private", action="store_true", help="for those signed in only")
    shown.add_argument("--public", action="store_true", help="even if its season or file is not")


def public_in(options: dict[str, Any]) -> bool | None:
    return bool(options["public"]) if options["public"] or options["private"] else None


def season_in(options: dict[str, Any]) -> Season | None:
    return None if options["counts_in"] is None else called(Season, options["counts_in"])


def date_in(options: dict[str, Any]) -> datetime | None:
    if (typed := options["played_at"]) is None:
        return None
    zone = timezone.get_default_timezone()
    written = parsed(typed).date if parsed(typed).is_date else None
    orders = ("dmy", "mdy") if written and written.has_year else ()
    readings = {written.moment(order, zone) for order in orders if written} - {None}
    if len(readings) != 1:
        shown = names.shown(typed[:40])
        raise Refused(f"--played-at takes a date like 2026-01-05 19:00, and not “{shown}”.")
    return readings.pop()


def rating_called(name: str) -> ratings.Rating:
    every = ratings.current()
    if found := every.get(ratings.slug_of(name)):
        return found
    known = ", ".join(each.name for each in every.values()) or "none yet"
    raise Refused(f"No public season or bracket has the rating “{name}”. The ratings are: {known}.")


def notes(bracket: Bracket, options: dict[str, Any]) -> Iterator[str]:
    if bracket.counts_in and bracket.began_at:
        tense, began_at = "are" if bracket.table else "will be", when(bracket.began_at)
        yield f"Its final ranks {tense} a result in {bracket.counts_in}, of {began_at}."
    if not (bracket.is_public or options["private"]):
        yield "It is private, like its season or its file. Its Settings can make it public."
