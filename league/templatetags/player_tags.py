"""The rows of a player's page. As in `row_tags`, every text goes through `escape`."""

from collections.abc import Collection, Iterable, Mapping
from datetime import datetime
from html import escape

from django import template
from django.urls import reverse
from django.utils.safestring import mark_safe
from django.utils.translation import gettext as _

from league.formats import details, ordinal, points, signed, tone
from league.ledger.meetings import Partnership, Record
from league.models import Season, when
from league.rules import names
from league.templatetags.league_tags import in_round
from league.templatetags.row_tags import dropped
from league.views import explaining
from league.views.cards import players_url, tables_url
from league.views.player import Entry, Seat

register = template.Library()


@register.simple_tag
def opponent_rows(season: Season, opponents: Iterable[Record]) -> str:
    url = players_url(season)
    rows = (
        f'<tr><th scope="row"><a href="{url}{player}/">{escape(name)}</a></th>'
        f'<td class="figure">{ahead}</td><td class="figure">{level}</td>'
        f'<td class="figure">{behind}</td></tr>'
        for player, name, ahead, level, behind in opponents
    )
    return mark_safe("\n".join(rows))


def _outcome(entry: Entry, seat: Seat) -> str:
    if entry.is_bye:
        return _("Bye")
    if seat.did_not_finish:
        return _("Did not finish, among %(seats)s") % {"seats": entry.seats}
    if entry.is_draw:
        return _("A draw among %(seats)s") % {"seats": entry.seats}
    finish = ordinal(entry.finish)
    return _("%(finish)s of %(seats)s") % {"finish": finish, "seats": entry.seats}


def _asides(entry: Entry, seat: Seat, name_of: Mapping[int, str]) -> str:
    partners = names.listed(name_of[player] for player in entry.partners if player in name_of)
    together = _("with %(names)s") % {"names": partners} if partners else ""
    occasion, bracket = " · ".join(filter(None, [seat.game, seat.venue])), ""
    if entry.bracket:
        url = reverse("bracket", args=[entry.bracket.slug])
        bracket = f'<a class="link" href="{url}">{escape(entry.bracket.name)}</a>'
    asides = escape(together), escape(occasion), bracket, escape(details(seat)), escape(entry.sum)
    return " ".join(f'<small class="aside">{aside}</small>' for aside in asides if aside)


@register.simple_tag
def account_rows(
    season: Season,
    entries: Iterable[Entry],
    round_numbers: Mapping[datetime, int],
    dropped_tables: Collection[int],
    partners: Iterable[Partnership],
) -> str:
    name_of = {partner.player_id: partner.name for partner in partners}
    url, rows = tables_url(season), []
    for entry in entries:
        paid: int | None = entry.change
        if seat := entry.seat:
            paid, moment = (
                explaining.of(season).paid(seat),
                in_round(entry.played_at, round_numbers),
            )
            outcome = escape(_outcome(entry, seat))
            what = (
                f'<a class="link" href="{url}{entry.table_id}/">{outcome}</a> '
                f'<small class="quiet d-inline-block">{escape(moment)}</small> '
                f"{_asides(entry, seat, name_of)}"
            )
        else:
            reason, moment = (
                _("Adjustment: %(reason)s") % {"reason": entry.reason},
                when(entry.played_at),
            )
            what = f'{escape(reason)} <small class="quiet text-nowrap">{escape(moment)}</small>'
        figure = f'<td class="figure fw-bold {tone(paid)}">{signed(paid)}</td>'
        if dropped_tables and entry.table_id in dropped_tables:
            figure = f'<td class="figure">{dropped(signed(paid), tone(paid))}</td>'
        total = f'<td class="figure">{points(entry.total)}</td>'
        rows.append(f'<tr><th scope="row">{what}</th>{figure}{total}</tr>')
    return mark_safe("\n".join(rows))
