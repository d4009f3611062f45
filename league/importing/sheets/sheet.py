"""What a file has been read as: its tables, and whatever is wrong with each."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import NamedTuple

from django.utils.translation import gettext as _

from league.importing.sheets.extras import NO_EXTRAS, Extras
from league.importing.sheets.layout import Layout
from league.rules import names, scoring


class Problem(NamedTuple):
    row: int
    text: str
    # Set where an option mends it: "reentries", "as_new", or "seats" with their count.
    kind: str = ""
    seats: int = 0

    def __str__(self) -> str:
        return _("Row %(row)s: %(problem)s") % {"row": self.row, "problem": self.text}


@dataclass(slots=True)
class SheetTable:
    row: int
    label: str
    played_at: datetime | None
    names: list[str]
    places: list[int]
    problems: list[Problem]
    # What tells it from another game with the same places: its scores and, undated, its number.
    detail: str = ""
    extras: Extras = NO_EXTRAS
    unfinished: int = 0  # How many did not finish. They share the last place.
    round: str = ""  # What else the file tells its tables apart by.

    @property
    def orders(self) -> list[int]:
        """Its places as the rules take them."""
        if not self.unfinished:
            return self.places
        finishers = len(self.places) - self.unfinished
        return [place if place <= finishers else scoring.DNF for place in self.places]

    @property
    def details(self) -> Sequence[scoring.Details]:
        return self.extras.details or [scoring.NO_DETAILS] * len(self.names)

    @property
    def has_scores(self) -> bool:
        return any(own.score is not None for own in self.extras.details)

    @property
    def lines(self) -> list[tuple[int | None, str, str]]:
        """For a preview: each place, name and score, winner first. Who did not finish has none."""
        seats = zip(self.orders, self.names, self.details, strict=True)
        return [
            (None if order == scoring.DNF else order, name, scoring.plainly(own.score))
            for order, name, own in sorted(seats, key=lambda seat: seat[0])
        ]

    @property
    def seats(self) -> list[tuple[int, str]]:
        return sorted(zip(self.places, self.names, strict=True), key=lambda seat: seat[0])


class SheetAdjustment(NamedTuple):
    row: int
    played_at: datetime
    name: str
    hundredths: int
    reason: str


@dataclass
class Sheet:
    layout: Layout
    # Of its cells, to know the same file when it comes with other options.
    digest: str
    # Its name, where the workbook has others.
    worksheet: str
    tables: list[SheetTable] = field(default_factory=list)
    adjustments: list[SheetAdjustment] = field(default_factory=list)
    # Of rows that belong to no table.
    problems: list[Problem] = field(default_factory=list)
    date_order: str = ""
    decided_by: str = "places"
    # A score such as 42.300, whose point may group thousands. It is quoted.
    doubtful_score: str = ""
    # What was noticed, and needs no answer.
    notes: list[str] = field(default_factory=list)

    def explain(self) -> list[tuple[str, str]]:
        if not self.worksheet:
            return self.layout.explain()
        return [(_("worksheet"), names.tidy(self.worksheet)), *self.layout.explain()]
