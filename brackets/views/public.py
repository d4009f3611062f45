"""A bracket for spectators: drawn, listed, on the big screen, embedded and as a file."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.template.loader import render_to_string
from django.utils.translation import gettext as _

from brackets import challonge, pools
from brackets.engine.play import Draw
from brackets.floor import floor_of
from brackets.models import Bracket
from brackets.views import following, picture, printing
from brackets.views.poster import poster
from brackets.views.screen import on_screen
from league.models import versions
from league.web.access import visible
from league.web.cache import cached_page
from league.web.responses import download, page_or_part
from league.web.sharing import embeddable, invitation_to, the_network

# Matches. The sheets would double a larger page, for everyone who only watches.
MOST_PRINTED_UNASKED = 256


def the_bracket(slug: str, **route: Any) -> list[str]:
    return [versions.bracket(slug)]


def _context(request: HttpRequest, slug: str) -> dict[str, Any]:
    bracket = get_object_or_404(visible(request, Bracket), slug=slug)
    return {"bracket": bracket, "draw": bracket.draw()}


def on_paper(draw: Draw, is_asked: bool = False) -> dict[str, Any]:
    """The context of parts/sheets.html."""
    if not is_asked and len(picture.drawn_matches(draw)) > MOST_PRINTED_UNASKED:
        return {"is_too_large": True}
    return {"sheets": printing.sheets_of(draw)}


def _drawn(request: HttpRequest, slug: str, template: str) -> HttpResponse:
    context = _context(request, slug)
    draw = context["draw"]
    floor = floor_of(context["bracket"], draw)
    context |= on_paper(draw, "print" in request.GET)
    context |= {
        "panels": picture.panels(draw),
        "whereabouts": following.everyone(draw, floor),
        "floor": floor,
        "playing": following.playing(draw, floor),
    }
    return page_or_part(request, template, "live", context)


@cached_page(the_bracket, reads=["print"])
def viewer(request: HttpRequest, slug: str) -> HttpResponse:
    return _drawn(request, slug, "brackets/viewer.html")


@embeddable
@cached_page(the_bracket)
def embed(request: HttpRequest, slug: str) -> HttpResponse:
    return _drawn(request, slug, "brackets/embed.html")


@cached_page(the_bracket)
def as_list(request: HttpRequest, slug: str) -> HttpResponse:
    context = _context(request, slug)
    draw = context["draw"]
    playing = following.playing(draw, floor_of(context["bracket"], draw))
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
    context = _context(request, slug)
    bracket, draw = context["bracket"], context["draw"]
    context |= on_screen(draw, floor_of(bracket, draw))
    context |= invitation_to(request, bracket.get_absolute_url())
    return page_or_part(request, "brackets/screen.html", "screen", context)


@cached_page(the_bracket, the_network)
def share(request: HttpRequest, slug: str) -> HttpResponse:
    context = _context(request, slug)
    context |= invitation_to(request, context["bracket"].get_absolute_url())
    return page_or_part(request, "brackets/share.html", "live", context | on_paper(context["draw"]))


@cached_page(the_bracket)
def as_svg(request: HttpRequest, slug: str) -> HttpResponse:
    context = _context(request, slug)
    context |= poster(context["bracket"].name, context["draw"])
    return download(
        render_to_string("brackets/bracket.svg", context), "image/svg+xml", f"{slug}.svg"
    )


@cached_page(the_bracket)
def as_json(request: HttpRequest, slug: str) -> HttpResponse:
    context = _context(request, slug)
    bracket = context["bracket"]
    text = challonge.write(bracket.name, context["draw"], bracket.began_at, not bracket.is_public)
    return download(text, "application/json", f"{slug}.json")
