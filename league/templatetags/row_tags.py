"""The rows that a page repeats by the hundred, which a template's loop is too slow for.

Nothing here is escaped by Django, so every text goes through `escape`.
"""

from collections.abc import Collection, Iterable, Mapping
from datetime import datetime
from html import escape

from django import template
from django.urls import reverse
from django.utils.safestring import mark_safe
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop, ngettext, pgettext

from league.formats import decimals, details, ordinal, points, signed, thousands, tone
from league.ledger.meetings import Partnership, Record
from league.ledger.standings import Finish
from league.models import Season, when
from league.models.rows import Named
from league.rules import names
from league.rules.night_standings import NightStanding
from league.rules.qualifying import BoardLine
from league.templatetags.league_tags import in_round
from league.views import explaining
from league.views.cards import players_url, tables_url
from league.views.leaderboard import Row
from league.views.nights import tiebreak
from league.views.player import Entry, Seat

register = template.Library()
RECENT = gettext_noop("Recent finishes, oldest first:")


def _for_screen_readers(words: str) -> str:
    return f'<span class="visually-hidden">{escape(words)}</span>'


def _sign(sign: str, words: str) -> str:
    return f'<span aria-hidden="true">{sign}</span>{_for_screen_readers(words)}'


@register.simple_tag
def did_not_finish() -> str:
    title, short = escape(_("Did not finish")), escape(_("DNF"))
    return mark_safe(f'<abbr class="rank is-out" title="{title}">{short}</abbr>')


@register.simple_tag
def dropped(paid: str, tone: str) -> str:
    word = pgettext("a result that is not among the best, which count", "dropped")
    return mark_safe(
        f'<s class="figure {escape(tone)}">{escape(paid)}</s>{_for_screen_readers(word)}'
    )


@register.filter
def arrow(climbed: int) -> str:
    places = abs(climbed)
    if climbed > 0:
        sign, words = "▲", ngettext("up %(count)s place", "up %(count)s places", places)
    else:
        sign, words = "▼", ngettext("down %(count)s place", "down %(count)s places", places)
    return mark_safe(_sign(f"{sign}{places}", words % {"count": places}))


def _finish(played: Finish) -> str:
    if played.did_not_finish:
        sign = _sign("–", _("did not finish"))
        return f'<span class="level">{sign}</span>'
    if played.is_bye:
        sign = _sign("○", _("a bye"))
        return f'<span class="level">{sign}</span>'
    if played.is_draw:
        sign = _sign("=", _("a draw"))
        return f'<span class="level">{sign}</span>'
    won = " won" if played.finish == 1 else ""
    return f'<span class="{tone(played.change)}{won}">{played.finish}</span>'


@register.simple_tag
def form_guide(form: Iterable[Finish], words: str = "") -> str:
    """A leaderboard translates the `words` once for all its rows."""
    label = _for_screen_readers(words or _(RECENT))
    return mark_safe(f'<span class="form-guide">{label} {" ".join(map(_finish, form))}</span>')


def _rank(row: Row) -> str:
    if rank := row.line.rank:
        shown = f'<span class="rank rank-{rank}">{rank}</span>'
    else:
        unranked = _for_screen_readers(_("unranked"))
        shown = f'<span class="rank" aria-hidden="true">–</span>{unranked}'
    if row.climbed:
        shown += f' <span class="moved {tone(row.climbed)}">{arrow(row.climbed)}</span>'
    elif row.newly_ranked:
        new = escape(pgettext("newly ranked", "new"))
        shown += f' <span class="moved gain">{new}</span>'
    return f'<td class="text-nowrap">{shown}</td>'


def _who(row: Row, url: str, recent: str) -> str:
    parts = [f'<a href="{url}{row.line.player_id}/">{escape(row.line.name)}</a>']
    parts += [f'<small class="quiet">{escape(note)}</small>' for note in row.notes]
    if row.form:
        parts.append(form_guide(row.form, recent))
    return f'<th scope="row"><div class="who">{" ".join(parts)}</div></th>'


@register.simple_tag
def average_cells(line: BoardLine) -> str:
    """Also for a row of the all-time table."""
    per_table, finish = line.per_table, line.average_finish
    paid = "–" if per_table is None else f"{per_table / 100:.2f}".replace("-", "−")
    placed = f"{finish:.2f}" if finish else "–"
    cells = f'<td class="figure average">{paid}</td><td class="figure average">{placed}</td>'
    return mark_safe(decimals(cells))


def _totals(row: Row, with_averages: bool) -> str:
    line = row.line
    if not (line.tables or line.points):
        words = escape(_("Yet to play"))
        return f'<td class="figure" colspan="{5 if with_averages else 3}">{words}</td>'
    return (
        f'<td class="figure fw-bold">{points(line.points)}</td>'
        f'<td class="figure tally">{thousands(line.tables)}</td>'
        f'<td class="figure tally">{thousands(line.wins)}</td>'
        f"{average_cells(line) if with_averages else ''}"
    )


@register.simple_tag
def standings_rows(
    season: Season, rows: Iterable[Row], cut_line: str, zero_line: str, with_averages: bool
) -> str:
    """Of the rows of HTML, one goes under the last to qualify, and one above the first unranked."""
    url, recent, shown = players_url(season), _(RECENT), []
    for row in rows:
        classes = "qualifies" if row.qualifies else ""
        if not (row.line.tables or row.line.points):
            classes += " idle"
        elif zero_line and not row.line.rank:
            shown.append(zero_line)
            zero_line = ""
        who, totals = _who(row, url, recent), _totals(row, with_averages)
        shown.append(f'<tr class="{classes}">{_rank(row)} {who} {totals}</tr>')
        if row.is_last_in:
            shown.append(cut_line)
    return mark_safe("\n".join(shown))


def _night_row(name: str, line: NightStanding) -> str:
    why = f' <small class="quiet">{escape(tiebreak(line))}</small>' if line.decided_by else ""
    return (
        f'<li><span class="rank rank-{line.rank}">{line.rank}</span> '
        f'<span class="grow">{escape(name)}{why}</span> '
        f'<b class="figure">{points(line.hundredths)}</b></li>'
    )


@register.simple_tag
def night_rows(lines: Named) -> str:
    return mark_safe("\n".join(_night_row(name, line) for name, line in lines))


register.filter(tiebreak)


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
