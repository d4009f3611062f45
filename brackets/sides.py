"""Who an entrant is: one person or, in doubles, the members of a side."""

import re
from collections import defaultdict
from collections.abc import Container, Iterable, Sequence
from typing import Any, NamedTuple

from django import forms
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from league.errors import Refused
from league.history import phrases
from league.models import Season
from league.rules import names, scoring

# The first that gives enough names is used, so that "R&B & Cleo" is two people.
BETWEEN_NAMES = (" & ", " [+/] ", "[&＆]", "[+/]")


class Member(NamedTuple):
    pk: int  # Of their own `Entrant` row.
    player_id: int | None  # None for a guest.
    name: str


Members = dict[int, list[Member]]  # By entrant id.


def by_entrant(rows: Iterable[Any]) -> Members:
    """Each row is an entrant's id, and then a member's fields."""
    found = defaultdict(list)
    for entrant, *member in sorted(rows):
        found[entrant].append(Member(*member))
    return dict(found)


def player_ids(side: Iterable[Member]) -> list[int]:
    return [member.player_id for member in side if member.player_id]


def mention_of(side: Iterable[Member]) -> phrases.Fact:
    people = [phrases.person(id=member.player_id, name=member.name) for member in side]
    return phrases.partners(players=people) if len(people) > 1 else people[0]


def side_size_field() -> forms.IntegerField:
    """For a new bracket. Empty is 1."""
    return forms.IntegerField(
        label=gettext_lazy("Players on a side"),
        required=False,
        min_value=1,
        max_value=scoring.LARGEST_SIDE,
        widget=forms.NumberInput(attrs={"placeholder": 1}),
        help_text=gettext_lazy(
            "2 for doubles. Then write a side on each line, with & between the names."
        ),
    )


def size_for(asked: int, seasons: Sequence[Season | None]) -> int:
    """A bracket for a season that is played in sides has sides of that size."""
    for season in seasons:
        if season and season.side_size > 1:
            if asked not in (1, season.side_size):
                message = _("A side in %(season)s has %(size)s players, and not %(asked)s.")
                raise Refused(
                    message % {"season": season, "size": season.side_size, "asked": asked}
                )
            asked = season.side_size
    return asked


def names_in(line: str, size: int, known: Container[str]) -> list[str]:
    """`known` has the keys of the league's players, whose own names may hold an ampersand."""
    if size == 1:
        return [names.checked(line)]
    for between in BETWEEN_NAMES:
        parts = [part for part in re.split(between, names.tidy(line)) if not names.is_blank(part)]
        for at in reversed(range(len(parts) - 1)):
            whole = names.together(parts[at : at + 2])
            if len(parts) > size and names.key(whole) in known:
                parts[at : at + 2] = [whole]
        if len(parts) >= size:
            break
    if len(parts) != size:
        message = _("“%(line)s” is not a side of %(size)s players. Put & between their names.")
        raise Refused(message % {"line": names.tidy(line), "size": size})
    return list(map(names.checked, parts))
