"""A bracket's matches, as SVG or as a list. It may have too many for a template's loop.

The sizes are those in engine/layout.py. Every text goes through `escape`.
"""

from collections.abc import Iterable
from html import escape

from django import template
from django.template import Context
from django.utils.safestring import mark_safe
from django.utils.translation import gettext as _

from brackets.engine.play import Entrant, Pairing
from brackets.views.picture import MatchPicture, PanelPicture, SlotPicture

register = template.Library()


def _marked(entrant: Entrant | None, on_paper: bool) -> str:
    """So that a tap can light up one entrant's way through."""
    return f' data-entrant="{entrant.id}"' if entrant and not on_paper else ""


def _empty_slot(slot: SlotPicture, on_paper: bool) -> str:
    placed = f'class="source" transform="translate(0 {slot.top})"'
    label = f'<text x="31" y="19">{escape(slot.label)}</text>'
    if on_paper:
        return f"<g {placed}>{label}</g>"
    return f'<a href="#match-{slot.source}" {placed}><rect width="204" height="28"/>{label}</a>'


def _slot(slot: SlotPicture, on_paper: bool) -> str:
    if not (player := slot.player):
        return _empty_slot(slot, on_paper)
    classes = f"slot {slot.css} withdrawn" if player.withdrawn else f"slot {slot.css}"
    whole_name = f"<title>{escape(player.name)}</title>" if slot.label != player.name else ""
    held = f' textLength="{slot.length}" lengthAdjust="spacingAndGlyphs"' if slot.length else ""
    score = ""
    if slot.score:
        score = (
            f'<rect class="plate" x="{slot.plate_left}" y="4" width="{slot.plate}" height="20" '
            'rx="4"/>'
            f'<text class="score" x="{slot.plate_middle}" y="19">{escape(slot.score)}</text>'
        )
    return (
        f'<g class="{classes}"{_marked(player, on_paper)} transform="translate(0 {slot.top})">'
        f'{whole_name}<rect class="row" x="1" y="1" width="202" height="26" rx="6"/>'
        f'<text class="seed" x="15" y="18">{player.latest_seed}</text>'
        f'<text class="name" x="31" y="19"{held}>{escape(slot.label)}</text>{score}</g>'
    )


def _match(match: MatchPicture, matches_url: str, on_paper: bool) -> str:
    pairing = match.pairing
    anchor = "" if on_paper else f' id="match-{pairing.number}"'
    slots = "".join(_slot(slot, on_paper) for slot in match.slots)
    drawn = (
        f'<g{anchor} class="match {pairing.state}" transform="translate({match.x} {match.y})">'
        f'<text class="number" x="-6" y="22">{pairing.number}</text>'
        f'<rect class="box" width="204" height="56" rx="7"/><path class="rule" d="M1 28h202"/>'
        f"{slots}</g>"
    )
    if not (matches_url and match.playable):
        return drawn
    url = escape(f"{matches_url}{pairing.number}/")
    return f'<a href="{url}" aria-label="{escape(str(pairing))}">{drawn}</a>'


@register.simple_tag(takes_context=True)
def draw_panel(context: Context, panel: PanelPicture, on_paper: bool = False) -> str:
    """With `matches_url` in the context, a match that can be reported is a link."""
    matches_url = context.get("matches_url") or ""
    headings = [
        f'<text class="round" x="{x}" y="{y}">{escape(name)}</text>'
        for x, y, name in panel.headings
    ]
    lines = [
        f'<path class="line" d="{match.line}"{_marked(match.pairing.winner, on_paper)}/>'
        for match in panel.matches
        if match.line
    ]
    matches = [_match(match, matches_url, on_paper) for match in panel.matches]
    return mark_safe("".join([*headings, *lines, *matches]))


@register.simple_tag
def match_rows(rows: Iterable[tuple[Pairing, str | None]]) -> str:
    """Each with its station, if it is being played."""
    label, shown = _('<span class="visually-hidden">Match </span>%(number)s'), []
    for pairing, station in rows:
        who = " | ".join(player.name if player else "" for player in pairing.players)
        tag = f'<span class="tag is-live">{escape(station)}</span>' if station else ""
        shown.append(
            f'<li id="match-{pairing.number}" data-name="{escape(who)}">'
            f'<span class="rank">{label % {"number": pairing.number}}</span>'
            f'<span class="grow summary">{escape(pairing.summary)}</span>{tag}</li>'
        )
    return mark_safe("\n".join(shown))
