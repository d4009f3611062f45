"""A bracket for spectators: pictured, listed, on the big screen, embedded and as a file."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.template.loader import render_to_string
from django.utils.translation import gettext as _

from brackets import challonge, pools
from brackets.engine.play import Draw
from brackets.models import Bracket
from brackets.tonight import BracketRow, bracket_row
from brackets.views import following, picture, printing
from brackets.views.poster import poster
from brackets.views.screen import on_screen
from league.models import Season, versions
from league.web.access import visible
from league.web.cache import cached_page
from league.web.responses import download, page_or_part
from league.web.sharing import embeddable, invitation_to, the_network

# Matches. The sheets would double a larger page, for everyone who only watches.
MOST_PRINTED_UNASKED = 256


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
        "draw": row.draw,
        # Someone in a private bracket may have no public career.
        "careers": row.players if bracket.is_public and any(row.players.values()) else {},
        "its_season": seasons.first() if counts else None,
    }


def _on_paper(draw: Draw, is_asked: bool = False) -> dict[str, Any]:
    """The context of parts/sheets.html."""
    if not is_asked and len(picture.shown_matches(draw)) > MOST_PRINTED_UNASKED:
        return {"is_too_large": True}
    return {"sheets": printing.sheets_of(draw)}


def pictured(request: HttpRequest, row: BracketRow) -> dict[str, Any]:
    """The context of a page that shows the whole bracket."""
    return {
        "panels": picture.panels(row.draw),
        "whereabouts": following.everyone(row.draw, row.floor),
        "floor": row.floor,
        **_ranked(request, row),
        **_on_paper(row.draw, "print" in request.GET),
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
    context, draw, playing = _ranked(request, row), row.draw, row.floor.playing
    tags = {s.pairing.number: s.station.title if s.station else _("Ready") for s in playing}
    byes = {each.title: each.byes for each in pools.swiss_rounds(draw)}
    rounds = dict(picture.rounds(draw))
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
    context = _ranked(request, row) | _on_paper(row.draw)
    context |= invitation_to(request, row.bracket.get_absolute_url())
    return page_or_part(request, "brackets/share.html", "live", context)


@cached_page(the_bracket)
def as_svg(request: HttpRequest, slug: str) -> HttpResponse:
    bracket = _bracket(request, slug)
    draw = bracket.draw()
    context = {"bracket": bracket, "draw": draw, **poster(bracket.name, draw)}
    svg = render_to_string("brackets/bracket.svg", context)
    return download(svg, "image/svg+xml", f"{slug}.svg")


@cached_page(the_bracket)
def as_json(request: HttpRequest, slug: str) -> HttpResponse:
    bracket = _bracket(request, slug)
    text = challonge.write(bracket.name, bracket.draw(), bracket.began_at, not bracket.is_public)
    return download(text, "application/json", f"{slug}.json")
