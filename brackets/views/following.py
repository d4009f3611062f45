"""What a spectator who follows one entrant is told."""

from typing import NamedTuple

from django.contrib.humanize.templatetags.humanize import ordinal
from django.utils.translation import gettext as _

from brackets.engine.play import Draw, Entrant, Pairing, State
from brackets.engine.stages import StagedDraw
from brackets.floor import Floor, Spot
from brackets.tonight import on_a_bye
from league.rules import names


class Whereabouts(NamedTuple):
    entrant: Entrant
    sentence: str
    match: int  # The next one's number, or else the last one's.
    station: str


def _sentence(player: Entrant, pairing: Pairing, spot: Spot | None) -> str:
    side = 1 - pairing.players.index(player)
    other, slot = pairing.players[side], pairing.match.slots[side]
    if spot and spot.is_held:
        sentence = _("%(name)s plays %(other)s in match %(match)s, which is held back.")
    elif spot and spot.place:
        sentence = _("%(name)s plays %(other)s in match %(match)s, %(place)s in the queue.")
    elif other:
        sentence = _("%(name)s plays %(other)s now, in match %(match)s.")
    elif slot.loser:
        sentence = _("%(name)s plays the loser of %(source)s next, in match %(match)s.")
    else:
        sentence = _("%(name)s plays the winner of %(source)s next, in match %(match)s.")
    return sentence % {
        "name": player.name,
        "other": other and other.name,
        "source": slot.source and slot.source.number,
        "match": pairing.number,
        "place": spot and ordinal(spot.place),
    }


def _without_a_match(draw: Draw, entrant: Entrant, has_bye: bool) -> str:
    rank = draw.ranks.get(entrant)
    if rank == 1 and entrant == draw.champion:
        sentence = _("%(name)s is the champion.")
    elif rank:
        sentence = _("%(name)s finished %(rank)s.")
    elif entrant.withdrawn:
        sentence = _("%(name)s has withdrawn.")
    elif has_bye:
        sentence = _("%(name)s has a bye in this round.")
    elif isinstance(draw, StagedDraw) and draw.has_rounds_to_pair:
        sentence = _("%(name)s is waiting for the next round to be paired.")
    else:
        sentence = _("%(name)s is waiting for this stage to end.")
    return sentence % {"name": entrant.name, "rank": ordinal(rank)}


def everyone(draw: Draw, floor: Floor | None = None) -> list[Whereabouts]:
    """By name."""
    to_play: dict[Entrant, Pairing] = {}
    last_played: dict[Entrant, int] = {}
    for pairing in draw.matches:
        for player in filter(None, pairing.players):
            if pairing.state in (State.OPEN, State.PENDING):
                to_play.setdefault(player, pairing)
            else:
                last_played[player] = pairing.number
    found, byes = [], on_a_bye(draw)
    for entrant in sorted(draw.entrants, key=lambda entrant: names.bare(entrant.name)):
        spot = floor.spot_of(entrant.id) if floor else None
        coming = spot.pairing if spot else to_play.get(entrant)
        if coming and not entrant.withdrawn:
            sentence, number = _sentence(entrant, coming, spot), coming.number
        else:
            sentence = _without_a_match(draw, entrant, entrant.id in byes)
            number = last_played.get(entrant, 0)
        station = spot.station.title if spot and spot.station else ""
        found.append(Whereabouts(entrant, sentence, number, station))
    return found
