"""Changing who is in a bracket, and their seeds."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from django.utils.translation import gettext as _

from brackets import events
from brackets.actions.counting import require_can_count
from brackets.actions.derived import update_derived
from brackets.actions.details import rename_entrant
from brackets.actions.making import Named, identify, insert_partners, name_of
from brackets.actions.storing import save_results, with_cleared
from brackets.engine import play
from brackets.engine.play import Tournament
from brackets.engine.structure import build
from brackets.models import Bracket, Entrant, members_of
from brackets.sides import Member
from league.actions.conflicts import Stale, as_stored
from league.errors import Confirmation
from league.models import Player, log, writing
from league.models.bulk import update_rows
from league.models.history import last_to_change
from league.models.versions import digest
from league.rules import names

MOST_RESPELLED = 32  # With more names gone than this, it is a new list and not typos.


def seeding_version(tournament: Tournament) -> str:
    listed = [(entrant.id, entrant.name) for entrant in tournament.entrants]
    return digest(listed)


def _entrants_called(
    entered: list[list[Named]], old: list[Entrant], bracket: Bracket
) -> list[Entrant]:
    """The old entrant of each line, or else a new one that is not saved yet."""
    # Two entrants may have come to share a name, and a guest may have become a player.
    known = Player.by_key()

    def keys_of(side: Sequence[Named | Member]) -> frozenset[str]:
        keys = (names.key(member.name) for member in side)
        return frozenset(known[key].key if key in known else key for key in keys)

    members = bracket.members() if bracket.side_size > 1 else {}
    by_keys = defaultdict(list)
    for entrant in sorted(old, key=lambda entrant: bool(entrant.player)):
        by_keys[keys_of(members.get(entrant.pk) or [Named(str(entrant), None)])].append(entrant)

    entrants = []
    for side in entered:
        if namesakes := by_keys[keys_of(side)]:
            entrants.append(namesakes.pop())
        elif len(side) > 1:  # `_enter_members` fills it in.
            entrants.append(Entrant(bracket=bracket))
        else:
            [(name, player)] = side
            guest_name = "" if player else name
            entrants.append(Entrant(bracket=bracket, player=player, guest_name=guest_name))
    return entrants


def _enter_members(bracket: Bracket, new: list[tuple[int, list[Named]]]) -> None:
    """Only once the old sides are gone, since a player may have left one for a new one."""
    firsts = [(*side[0].columns(), entrant) for entrant, side in new]
    update_rows(Entrant, ["player_id", "guest_name"], firsts)
    insert_partners(bracket, new)


class Respelling(NamedTuple):
    """A name that is new to the list, and may be that of an entrant who has gone from it."""

    entrant: Entrant
    name: str
    line: int
    looks_alike: bool


def _numbers_differ(one: str, other: str) -> bool:
    """Team 5 is not a typo for Team 4."""
    numbers, others = re.findall(r"\d+", one), re.findall(r"\d+", other)
    return bool(numbers and others) and numbers != others


def _respellings(entrants: list[Entrant], old: list[Entrant]) -> list[Respelling]:
    """Names that look alike are paired first, and then those on the same line."""
    staying = {entrant.pk for entrant in entrants}
    gone = {str(entrant): entrant for entrant in old if entrant.pk not in staying}
    new = {line: entrant for line, entrant in enumerate(entrants) if not entrant.pk}
    if len(gone) > MOST_RESPELLED:
        return []
    lookalikes, found = names.Lookalikes(gone), []

    def pair(was: str, line: int, looks_alike: bool) -> None:
        # Two of the league's players are two people.
        if was in gone and line in new and not (gone[was].player and new[line].player):
            found.append(Respelling(gone.pop(was), str(new.pop(line)), line, looks_alike))

    for line, entrant in list(new.items()):
        for was in lookalikes.of(str(entrant)):
            if not _numbers_differ(was, str(entrant)):
                pair(was, line, looks_alike=True)
    for line, entrant in enumerate(old):
        pair(str(entrant), line, looks_alike=False)
    return found


def respellings(bracket: Bracket, spelled: Sequence[str]) -> list[Respelling]:
    """A side with another name in it is another side, so there are none in doubles."""
    if bracket.side_size > 1:
        return []
    old = list(bracket.entrants.select_related("player"))
    return _respellings(_entrants_called(identify(spelled, 1), old, bracket), old)


def _mend_names(
    entrants: list[Entrant],
    old: list[Entrant],
    spelled: Sequence[str],
    is_same: Mapping[int, bool],
    by: str,
) -> None:
    """Puts each old entrant who was only respelled back in `entrants`, under their new name."""
    for entrant, name, line, looks_alike in _respellings(entrants, old):
        # A league player is never renamed on a guess.
        if is_same.get(entrant.pk, looks_alike and not entrant.player):
            entrants[line] = rename_entrant(entrant, name, by=by)
    for entrant, name in zip(entrants, map(names.tidy, spelled), strict=True):
        was = entrant.guest_name
        if entrant.pk and name != was and names.key(name) == names.key(was):  # Other capitals.
            rename_entrant(entrant, name, by=by)


def _save_seeds(entrants: list[Entrant], old: list[Entrant]) -> list[Entrant]:
    """Both lists are best seed first. Returns the entrants by position."""
    positions = list(range(1, len(entrants) + 1))
    if len(old) == len(entrants):  # An imported first round keeps its pattern while its size does.
        positions = [entrant.position for entrant in old]
    for seed, (entrant, position) in enumerate(zip(entrants, positions, strict=True), 1):
        entrant.seed, entrant.position = seed, position
    placed = sorted(entrants, key=lambda entrant: entrant.position)
    moved = [(entrant.seed, entrant.position, entrant.pk) for entrant in placed if entrant.pk]
    update_rows(Entrant, ["seed", "position"], moved)
    Entrant.objects.bulk_create(entrant for entrant in placed if not entrant.pk)
    return placed


def reseed(
    bracket: Bracket,
    spelled: Sequence[str],
    *,
    by: str,
    version: str | None = None,
    confirm: Confirmation = False,
    is_same: Mapping[int, bool] | None = None,
) -> None:
    """Makes these the entrants, best seed first: it reorders, adds, removes and respells.

    `is_same` answers `respellings`, by the old entrant's id. Without an answer, a guest is the
    same entrant if the two names look alike.
    """
    with writing():
        bracket = as_stored(bracket)
        before = bracket.tournament()
        build(len(spelled), bracket.format)  # Refuses too many before any is looked up.
        old = list(bracket.seeded().select_related("player"))
        entered = identify(spelled, bracket.side_size)
        entrants = _entrants_called(entered, old, bracket)
        if entrants != old and version not in (None, seeding_version(before)):
            message = _("Someone else has changed the entrants. They are now %(names)s.")
            present = names.listed(entrant.name for entrant in before.entrants)
            raise Stale(message % {"names": present}, who=last_to_change(bracket))

        if bracket.side_size == 1:
            _mend_names(entrants, old, spelled, is_same or {}, by)
        if entrants == old:
            return

        if bracket.counts_in and len(entrants) != len(old):
            require_can_count(bracket.counts_in, len(entrants), bracket.side_size)
        was = bracket.state()
        new = [(one, side) for one, side in zip(entrants, entered, strict=True) if not one.pk]
        after = before.with_lineup(
            [
                play.Entrant(one.pk, name_of(entered[one.seed - 1]), one.seed, one.withdrawn)
                for one in _save_seeds(entrants, old)
            ]
        )
        cleared_results = save_results(bracket, before, after, confirm, guard_champion=True)
        removed = {entrant.pk for entrant in old} - {entrant.pk for entrant in entrants}
        Entrant.objects.filter(members_of(*removed)).delete()
        if bracket.side_size > 1:
            _enter_members(bracket, [(entrant.pk, side) for entrant, side in new])
        now = with_cleared(bracket.state(), cleared_results)
        log(by, events.BRACKET_RESEEDED(), bracket, before=was, after=now)
        update_derived(bracket)
