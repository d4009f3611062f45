"""A bracket for spectators: pictured, listed, on the big screen, embedded and as a file."""

from typing import Any, NamedTuple

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.template.loader import render_to_string
from django.utils.translation import gettext as _

from brackets import pools
from brackets.challonge.writing import write_tournament
from brackets.engine.play import Entrant, Pairing, State, Tournament
from brackets.engine.stages import StagedTournament
from brackets.models import Bracket
from brackets.station_plan import Spot, StationPlan
from brackets.tonight import BracketRow, bracket_row
from brackets.views import picture, printing
from brackets.views.printing import poster
from brackets.views.screen import on_screen
from league.formats import ordinal
from league.models import Season, versions
from league.rules import names
from league.web.access import visible
from league.web.cache import cached_page
from league.web.responses import download, page_or_part
from league.web.sharing import embeddable, invitation_to, the_network

# With more matches than this, the print sheets are left out until someone asks to print.
MOST_PRINTED_UNASKED = 256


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


def _without_a_match(tournament: Tournament, entrant: Entrant, has_bye: bool) -> str:
    rank = tournament.ranks.get(entrant)
    if rank == 1 and entrant == tournament.champion:
        sentence = _("%(name)s is the champion.")
    elif rank:
        sentence = _("%(name)s finished %(rank)s.")
    elif entrant.withdrawn:
        sentence = _("%(name)s has withdrawn.")
    elif has_bye:
        sentence = _("%(name)s has a bye in this round.")
    elif isinstance(tournament, StagedTournament) and tournament.has_rounds_to_pair:
        sentence = _("%(name)s is waiting for the next round to be paired.")
    else:
        sentence = _("%(name)s is waiting for this stage to end.")
    return sentence % {"name": entrant.name, "rank": ordinal(rank)}


def everyone(tournament: Tournament, station_plan: StationPlan) -> list[Whereabouts]:
    """By name."""
    to_play: dict[Entrant, Pairing] = {}
    last_played: dict[Entrant, int] = {}
    for pairing in tournament.matches:
        for player in filter(None, pairing.players):
            if pairing.state in (State.OPEN, State.PENDING):
                to_play.setdefault(player, pairing)
            else:
                last_played[player] = pairing.number
    found, byes = [], tournament.on_a_bye
    for entrant in sorted(tournament.entrants, key=lambda entrant: names.bare(entrant.name)):
        spot = station_plan.spot_of(entrant.id)
        coming = spot.pairing if spot else to_play.get(entrant)
        if coming and not entrant.withdrawn:
            sentence, number = _sentence(entrant, coming, spot), coming.number
        else:
            sentence = _without_a_match(tournament, entrant, entrant in byes)
            number = last_played.get(entrant, 0)
        station = spot.station.title if spot and spot.station else ""
        found.append(Whereabouts(entrant, sentence, number, station))
    return found


def the_bracket(slug: str, **route: Any) -> list[str]:
    return [versions.bracket(slug)]


def _bracket(request: HttpRequest, slug: str) -> Bracket:
    bracket: Bracket = get_object_or_404(visible(request, Bracket), slug=slug)
    return bracket


def _ranked(request: HttpRequest, row: BracketRow) -> dict[str, Any]:
    """The context of a page that has parts/ranks.html."""
    bracket = row.bracket
    counts = bracket.table_id or bracket.is_yet_to_count
    seasons = visible(request, Season).filter(pk=bracket.counts_in_id)
    return {
        "bracket": bracket,
        "tournament": row.tournament,
        # Someone in a private bracket may have no public career.
        "careers": row.players if bracket.is_public and any(row.players.values()) else {},
        "its_season": seasons.first() if counts else None,
    }


def _on_paper(tournament: Tournament, is_asked: bool = False) -> dict[str, Any]:
    """The context of parts/sheets.html."""
    if not is_asked and len(picture.shown_matches(tournament)) > MOST_PRINTED_UNASKED:
        return {"is_too_large": True}
    return {"sheets": printing.sheets_of(tournament)}


def pictured(request: HttpRequest, row: BracketRow) -> dict[str, Any]:
    """The context of a page that shows the whole bracket."""
    return {
        "panels": picture.panels(row.tournament),
        "whereabouts": everyone(row.tournament, row.station_plan),
        "station_plan": row.station_plan,
        **_ranked(request, row),
        **_on_paper(row.tournament, "print" in request.GET),
    }


@cached_page(the_bracket, reads=["print"])
def viewer(request: HttpRequest, slug: str) -> HttpResponse:
    context = pictured(request, bracket_row(_bracket(request, slug)))
    return page_or_part(request, "brackets/viewer.html", "live", context)


@embeddable
@cached_page(the_bracket)
def embed(request: HttpRequest, slug: str) -> HttpResponse:
    context = pictured(request, bracket_row(_bracket(request, slug)))
    return page_or_part(request, "brackets/embed.html", "live", context)


@cached_page(the_bracket)
def as_list(request: HttpRequest, slug: str) -> HttpResponse:
    row = bracket_row(_bracket(request, slug))
    context, tournament, playing = _ranked(request, row), row.tournament, row.station_plan.playing
    tags = {s.pairing.number: s.station.title if s.station else _("Ready") for s in playing}
    byes = {each.title: each.byes for each in pools.swiss_rounds(tournament)}
    rounds = dict(picture.rounds(tournament))
    context["rounds"] = [
        (title, [(pairing, tags.get(pairing.number)) for pairing in pairings], byes.get(title, []))
        for title, pairings in rounds.items()
    ] + [(title, [], alone) for title, alone in byes.items() if title not in rounds]
    return page_or_part(request, "brackets/list.html", "live", context)


@cached_page(the_bracket, the_network)
def screen(request: HttpRequest, slug: str) -> HttpResponse:
    bracket = _bracket(request, slug)
    context = on_screen(bracket_row(bracket)) | invitation_to(request, bracket.get_absolute_url())
    return page_or_part(request, "brackets/screen.html", "screen", context)


@cached_page(the_bracket, the_network)
def share(request: HttpRequest, slug: str) -> HttpResponse:
    row = bracket_row(_bracket(request, slug))
    context = _ranked(request, row) | _on_paper(row.tournament)
    context |= invitation_to(request, row.bracket.get_absolute_url())
    return page_or_part(request, "brackets/share.html", "live", context)


@cached_page(the_bracket)
def as_svg(request: HttpRequest, slug: str) -> HttpResponse:
    bracket = _bracket(request, slug)
    tournament = bracket.tournament()
    context = {"bracket": bracket, "tournament": tournament, **poster(bracket.name, tournament)}
    svg = render_to_string("brackets/bracket.svg", context)
    return download(svg, "image/svg+xml", f"{slug}.svg")


@cached_page(the_bracket)
def as_json(request: HttpRequest, slug: str) -> HttpResponse:
    bracket = _bracket(request, slug)
    text = write_tournament(
        bracket.name, bracket.tournament(), bracket.began_at, not bracket.is_public
    )
    return download(text, "application/json", f"{slug}.json")
