"""The events of a night as one field, and its taps in words."""

from collections.abc import Mapping, Sequence

from django.utils.translation import gettext_noop

from league.history import phrases
from league.history.phrases import Fact, Phrase
from league.rules.field import Kind, Step

DRAWN = Phrase("field.drawn", gettext_noop("Drew the seats of a field in %(season)s"))
TAPPED = Phrase("field.tapped", gettext_noop("Kept a field's list in %(season)s"))
AMENDED = Phrase("field.amended", gettext_noop("Changed a knockout in %(season)s"))
UNDONE = Phrase("field.undone", gettext_noop("Undid a tap in a field in %(season)s"))
ABANDONED = Phrase("field.abandoned", gettext_noop("Abandoned %(field)s in %(season)s"))
RESUMED = Phrase("field.resumed", gettext_noop("Took up %(field)s in %(season)s again"))

_seated = {
    Kind.DRAW: Phrase("field_draw", gettext_noop("%(player)s has table %(table)s, seat %(seat)s")),
    Kind.LATE: Phrase(
        "field_late", gettext_noop("%(player)s enters late, at table %(table)s, seat %(seat)s")
    ),
    Kind.AGAIN: Phrase(
        "field_again", gettext_noop("%(player)s re-enters, at table %(table)s, seat %(seat)s")
    ),
    Kind.MOVE: Phrase(
        "field_move", gettext_noop("%(player)s moves to table %(table)s, seat %(seat)s")
    ),
}
_out = Phrase("field_out", gettext_noop("%(player)s is out"))
_out_by = Phrase("field_out_by", gettext_noop("%(player)s is knocked out by %(by)s"))
_tied = Phrase("field_tied", gettext_noop("%(out)s, together with the player before"))


def _of_step(step: Step, people: Mapping[int, Fact]) -> Fact:
    player = people[step.player]
    if step.chair:
        return _seated[step.kind](player=player, table=step.chair.table, seat=step.chair.seat)
    out = _out_by(player=player, by=people[step.by]) if step.by else _out(player=player)
    return _tied(out=out) if step.tied_to else out


def of_tap(steps: Sequence[Step], number: int, people: Mapping[int, Fact]) -> Fact:
    """`people` has each player's mention."""
    return phrases.sentences(parts=[_of_step(s, people) for s in steps if s.number == number])
