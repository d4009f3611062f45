"""A bracket's name and settings, its entrants' names, and deleting it."""

from typing import Any

from django.utils.translation import gettext as _

from brackets import events
from brackets.actions.counting import recount
from brackets.models import Bracket, Entrant
from league.actions import players
from league.actions.conflicts import as_stored
from league.errors import Refused
from league.models import Player, log, writing
from league.rules import names


def change(bracket: Bracket, *, by: str, **fields: Any) -> None:
    """Only these fields. Its address stays, so that links and printed codes keep working."""
    with writing():
        stored = as_stored(bracket)
        before = stored.state()
        for field, value in fields.items():
            setattr(stored, field, value)
        if names.is_blank(stored.name):
            raise Refused(_("Give the bracket a name."))
        stored.save()
        log(by, events.BRACKET_CHANGED(), stored, before=before, after=stored.state())


def delete(bracket: Bracket, *, by: str) -> None:
    with writing():
        stored = as_stored(bracket)
        log(by, events.BRACKET_DELETED(), stored, before=stored.state())
        stored.delete()


def _require_not_entered(entrant: Entrant, name: str, known: dict[str, Player]) -> None:
    def identity(spelled: str) -> str:
        player = known.get(names.key(spelled))
        return player.key if player else names.key(spelled)

    others = entrant.bracket.entrants.exclude(pk=entrant.pk).select_related("player")
    wanted = identity(name)
    for other in others:
        if identity(str(other)) == wanted:
            raise Refused(_("%(name)s is already in this bracket.") % {"name": other})


def rename_entrant(entrant: Entrant, name: str, *, by: str, someone_else: bool = False) -> Entrant:
    """Their seed, results and withdrawal stay.

    A league player is renamed in the whole league, unless it is `someone_else` who is playing.
    That person, like a renamed guest, is the league's player of that name if there is one.
    """
    with writing():
        entrant, name, known = as_stored(entrant), names.checked(name), Player.by_key()
        player = known.get(names.key(name))
        _require_not_entered(entrant, name, known)
        if entrant.bracket.side_size > 1 and not player and " & " in name:
            raise Refused(_("This is one player of a side. Type only their name."))
        if entrant.player and not someone_else:
            if player and player != entrant.player:
                message = _(
                    "%(other)s is another player in the league. If they are the one who is "
                    "playing, choose “Someone else is playing”. If %(name)s and %(other)s are "
                    "one person, merge them under Players."
                )
                raise Refused(message % {"other": player, "name": entrant})
            players.rename(entrant.player, name, by=by)
            return entrant

        before = entrant.state()
        entrant.player, entrant.guest_name = player, "" if player else name
        entrant.save()
        event = events.ENTRANT_RENAMED(bracket=entrant.bracket.mention())
        log(by, event, entrant, before=before, after=entrant.state())
        recount(entrant.bracket)
        return as_stored(entrant)
