"""A table's card, finished for `card_tags.py`: a night may show hundreds of them."""

from collections.abc import Collection, Mapping
from itertools import groupby
from typing import NamedTuple

from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from league.formats import details, signed, tone
from league.models import Season, Table
from league.models.rows import SeatRow, TableRow
from league.models.table import IS_OPEN
from league.models.table_words import why_not_counted
from league.rules import names
from league.views import explaining

SEATS_ON_A_CARD = 24


class Link(NamedTuple):
    name: str
    slug: str


# By a table's id: the bracket whose final ranks it is, if the reader may see that.
Brackets = Mapping[int, Link]
NO_BRACKETS: Brackets = {}


class CardSeat(NamedTuple):
    name: str
    url: str
    place: str
    is_winner: bool
    did_not_finish: bool
    details: str
    paid: str
    tone: str
    is_dropped: bool
    is_partner: bool  # Of the one above, whose place this is too.


class Card(NamedTuple):
    table: TableRow
    title: str
    url: str
    form_url: str  # Of its result form. Voiding and restoring it are under that.
    is_draw: bool
    is_waiting: bool  # For its semi-finals.
    seats: list[CardSeat]
    more: int  # How many seats are left out.
    worth: str  # HTML.
    notes: list[str]
    bracket: Link | None


def players_url(season: Season) -> str:
    """A player's page, but for their id. Reversing a route for each row takes too long."""
    return reverse("player", args=[season.slug, 0]).removesuffix("0/")


def tables_url(season: Season) -> str:
    return reverse("table", args=[season.slug, 0]).removesuffix("0/")


def _draw_note(table: TableRow) -> str:
    if table.is_final and not table.ends_night:
        return _("A draw: everyone tied, so there is no champion.")
    return _("A draw: everyone tied, so nobody wins.")


def _why_not_counted(season: Season, table: TableRow) -> str:
    """A bye's tag says all that there is to say."""
    return "" if table.is_bye else why_not_counted(season, [seat.order for seat in table.seats])


def _outcome(table: TableRow) -> str:
    if table.leads_to_id and (side := table.goes_on):
        drew = sum(seat.order == side[0].order for seat in table.seats) > len(side)
        message = ngettext(
            "%(names)s goes on to the final table.",
            "%(names)s go on to the final table.",
            len(side),
        )
        if drew:
            message = ngettext(
                "%(names)s goes on to the final table, as the best seed in the draw.",
                "%(names)s go on to the final table, as the best seed in the draw.",
                len(side),
            )
        return message % {"names": names.listed(seat.player for seat in side)}
    return _draw_note(table) if table.is_draw else ""


def _waiting_finals(tables: list[TableRow]) -> set[int]:
    if not (finals := [table.pk for table in tables if table.is_final and table.is_open]):
        return set()
    semi_finals = Table.objects.filter(IS_OPEN, leads_to__in=finals)
    return set(semi_finals.values_list("leads_to", flat=True))


def cards(
    season: Season,
    tables: list[TableRow],
    brackets: Brackets = NO_BRACKETS,
    dropped: Collection[int] = (),
    page: slice | None = None,
) -> list[Card]:
    """`dropped` has the ids of results that no longer count. `page` is which seats to show."""
    explainer, player_url = explaining.of(season), players_url(season)
    table_url, waiting = tables_url(season), _waiting_finals(tables)
    form_url = reverse("edit_table", args=[season.slug, 0]).removesuffix("0/")

    def card_seat(seat: SeatRow, is_partner: bool, is_draw: bool, is_bye: bool) -> CardSeat:
        paid = explainer.paid(seat)
        return CardSeat(
            name=seat.player.name,
            url=f"{player_url}{seat.player.pk}/",
            place=str(seat.finish or seat.place) if seat.place and not is_bye else "",
            is_winner=seat.finish == 1 and not is_draw,
            did_not_finish=seat.did_not_finish,
            details=details(seat),
            paid=signed(paid),
            tone=tone(paid),
            is_dropped=seat.pk in dropped,
            is_partner=is_partner,
        )

    def card(table: TableRow) -> Card:
        seats = [(seat, seat is not side[0]) for side in table.sides for seat in side]
        is_draw, shown = table.is_draw, seats[page or slice(SEATS_ON_A_CARD)]
        more = 0 if page else len(table.seats) - len(shown)
        has_problem = table.is_finished and not (table.counts or table.is_final or page or more)
        problem = _why_not_counted(season, table) if has_problem else ""
        occasion = " · ".join(filter(None, [table.game, table.venue]))
        notes = [occasion, *explainer.notes(table, problem), _outcome(table)]
        return Card(
            table=table,
            title=table.title,
            url=f"{table_url}{table.pk}/",
            form_url=f"{form_url}{table.pk}/",
            is_draw=is_draw,
            is_waiting=table.pk in waiting,
            seats=[card_seat(*seat, is_draw, table.is_bye) for seat in shown],
            more=more,
            worth=explainer.worth(table),
            notes=list(filter(None, notes)),
            bracket=brackets.get(table.pk),
        )

    return list(map(card, tables))


def by_round(of_a_night: list[Card]) -> list[list[Card]]:
    """The latest round first."""
    rounds = groupby(of_a_night, lambda card: (card.table.played_at, card.table.is_final))
    return [list(together) for _moment, together in rounds][::-1]
