"""The rows that a page repeats by the hundred, which a template's loop is too slow for.

Nothing here is escaped by Django, so every text goes through `escape`.
"""

from collections.abc import Iterable
from html import escape

from django import template
from django.utils.safestring import mark_safe
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop, ngettext, pgettext

from league.formats import decimals, points, thousands, tone
from league.ledger.standings import Finish
from league.models import Season
from league.models.rows import Named
from league.rules.night_standings import NightStanding
from league.rules.qualifying import BoardLine
from league.views.cards import players_url
from league.views.leaderboard import Row
from league.views.nights import tiebreak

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
