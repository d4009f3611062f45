"""The rows of a career's head-to-head. As in `row_tags`, every text goes through `escape`."""

from collections.abc import Iterable
from html import escape

from django import template
from django.urls import reverse
from django.utils.safestring import mark_safe
from django.utils.translation import gettext as _

from leaguenight.club.careers.career import Career, Opponent, Record

register = template.Library()


def _figures(record: Record, with_draws: bool) -> str:
    if not record.played:
        return "–"
    drawn = f"{record.drawn}–" if with_draws else ""
    return f"{record.won}–{drawn}{record.lost}"


@register.filter
def as_sets_of(sets: Record, career: Career) -> str:
    """Draws are shown only for someone who has drawn a set."""
    return _figures(sets, with_draws=bool(career.sets.drawn))


@register.simple_tag
def head_to_head_rows(career: Career, opponents: Iterable[Opponent]) -> str:
    url, rows = reverse("career", args=[0]).removesuffix("0/"), []
    for opponent in opponents:
        if opponent.player_id:
            who = f'<a href="{url}{opponent.player_id}/">{escape(opponent.name)}</a>'
        else:
            guest = escape(_("Guest"))
            who = f'{escape(opponent.name)} <span class="tag">{guest}</span>'
        cells = f'<th scope="row">{who}</th>'
        if career.at_tables.tables:
            cells += f'<td class="figure">{_figures(opponent.tables, with_draws=True)}</td>'
        if career.sets.played:
            cells += f'<td class="figure ps-3">{as_sets_of(opponent.sets, career)}</td>'
        rows.append(f"<tr>{cells}</tr>")
    return mark_safe("\n".join(rows))
