"""A table's card. A night may show a hundred, which a template's loop is too slow for.

Nothing here is escaped by Django, so every text goes through `escape`.
"""

from collections.abc import Iterator
from html import escape

from django import template
from django.template import Context
from django.urls import reverse
from django.utils.safestring import mark_safe
from django.utils.translation import gettext as _
from django.utils.translation import ngettext, pgettext

from league.models import Table
from league.rules import names
from league.templatetags.league_tags import round_of
from league.templatetags.row_tags import did_not_finish, dropped
from league.views.cards import Card, CardSeat

register = template.Library()


def _seat(seat: CardSeat) -> str:
    place = ""
    if seat.is_partner:
        place = '<span class="rank">&amp;</span>' if seat.place else "&amp;"
    elif seat.did_not_finish:
        place = did_not_finish()
    elif seat.place:
        place = f'<span class="rank{" rank-1" if seat.is_winner else ""}">{seat.place}</span>'
    name = escape(seat.name)
    if seat.details:
        name += f' <small class="aside">{escape(seat.details)}</small>'
    paid = f'<b class="figure {seat.tone}">{seat.paid}</b>'
    if seat.is_dropped:
        paid = dropped(seat.paid, seat.tone)
    opening = '<li class="partner">' if seat.is_partner else "<li>"
    return f'{opening}{place} <a class="grow" href="{seat.url}">{name}</a> {paid}</li>'


def _status(card: Card) -> str:
    if card.table.counts:
        return ""
    if card.is_waiting:
        classes, words = "tag", _("After the semi-finals")
    elif card.table.is_open:
        classes, words = "tag is-live", pgettext("being played now", "Playing")
    else:
        classes, words = "tag", _("No points") if card.table.is_finished else _("Void")
    return f'<span class="{classes}">{escape(words)}</span>'


def _who_won(card: Card) -> str:
    """Each name opens the result form, where result.js takes it as the first tap."""
    chips = []
    for side in card.table.sides:
        who = escape(names.together(seat.player for seat in side))
        chips.append(f'<a class="chip" href="{card.form_url}#winner-{side[0].player.pk}">{who}</a>')
    hint = escape(_("When it ends, tap the winner."))
    return f'<p class="quiet needs-js">{hint}</p>\n<div class="chips">{"".join(chips)}</div>'


def _button(style: str, url: str, html: str) -> str:
    return f'<a class="btn {style}" href="{url}">{html}</a>'


def _buttons(card: Card, is_closed: bool, organizes: bool) -> Iterator[str]:
    table, named = card.table, {"table": escape(card.title)}
    if table.from_bracket:
        if card.bracket and not is_closed:
            url = reverse("run_bracket", args=[card.bracket.slug])
            yield _button("btn-outline-primary", url, escape(_("Correct it in the bracket")))
        return
    if is_closed and not table.is_final:
        return
    if not table.is_open:
        correct = _('Correct<span class="visually-hidden"> %(table)s</span>')
        yield _button("btn-outline-primary", card.form_url, correct % named)
    elif not card.is_waiting:
        enter = _('Enter the result<span class="visually-hidden"> of %(table)s</span>')
        yield _button("btn-primary btn-lg grow", card.form_url, enter % named)
    if organizes and table.status == Table.Status.VOID:
        yield _button("btn-link", f"{card.form_url}restore/", escape(_("Restore")))
    elif organizes:
        void = pgettext("button: cancel a table's result", "Void")
        yield _button("btn-link", f"{card.form_url}void/", escape(void))


@register.simple_tag(takes_context=True)
def table_actions(context: Context, card: Card) -> str:
    buttons = "\n".join(_buttons(card, context["season"].is_closed, context["role"]().organizes))
    return mark_safe(f'<div class="actions">{buttons}</div>' if buttons else "")


@register.simple_tag(takes_context=True)
def table_card(context: Context, card: Card, dated: bool = False, actions: bool = False) -> str:
    """With `dated`, the context needs `round_numbers`, and with `actions` the `season`."""
    table = card.table
    title = f'<h3><a href="{card.url}">{escape(card.title)}</a></h3>'
    parts = [f"<header>{title} {_status(card)} {card.worth}</header>"]
    if dated:
        parts.append(f'<p class="quiet">{escape(round_of(table, context["round_numbers"]))}</p>')
    if bracket := card.bracket:
        url = reverse("bracket", args=[bracket.slug])
        parts.append(f'<p><a class="link" href="{url}">{escape(bracket.name)}</a></p>')
    parts += [f'<p class="quiet">{escape(note)}</p>' for note in card.notes]
    can_be_won = table.is_open and not (card.is_waiting or card.more)
    if actions and can_be_won and not context["season"].uses_scores:
        parts.append(_who_won(card))
    else:
        parts += ['<ol class="lines">', *map(_seat, card.seats), "</ol>"]
    if count := card.more:
        more = ngettext("And %(count)s more player", "And %(count)s more players", count)
        parts.append(f'<a class="mt-2" href="{card.url}">{escape(more % {"count": count})}</a>')
    if actions:
        parts.append(table_actions(context, card))
    void = " is-void" if table.status == Table.Status.VOID else ""
    return mark_safe("\n".join([f'<article class="panel table-card{void}">', *parts, "</article>"]))
