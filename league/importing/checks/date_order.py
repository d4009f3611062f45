"""No other reading of the dates puts them in better order."""

from datetime import date
from itertools import pairwise

from django.utils.translation import gettext as _

from league.files.cells import Cell
from league.files.dates import ORDERS
from league.files.text import quoted
from league.importing.options import Question, option

FAR_BETTER = 4


def _jumps(days: dict[Cell, date]) -> int:
    return sum(abs(after - before).days for before, after in pairwise(days.values()))


def order_of(cells: list[Cell], today: date) -> str:
    """The order that these dates show, or nothing if it makes no difference. Else it asks."""
    written = {cell: cell.date for cell in cells if cell.date and not cell.date.order}
    days = {o: {cell: day for cell in written if (day := written[cell].day(o))} for o in ORDERS}
    # For each order, the dates that speak for it, or else those that it reads otherwise.
    by_day, by_month, by_year = days.values()
    shown = {"dmy": by_day.keys() - by_month.keys(), "mdy": by_month.keys() - by_day.keys()}
    unclear = [cell for cell in by_day if by_day[cell] != by_month.get(cell, by_day[cell])]
    orders = [order for order in shown if shown[order]] or (list(shown) if unclear else [])

    usual = [days[order] for order in orders or ["dmy"]]
    most, least = max(map(len, usual)), min(map(_jumps, usual))
    if len(by_year) >= max(most, 1) and all(each.has_year for each in written.values()):
        jumps, latest = _jumps(by_year), max(by_year.values())
        if len(by_year) > most or (
            FAR_BETTER * jumps < least and len(by_year) > 2 and latest <= today
        ):
            return "ymd"
        # Where the order says nothing, a league's sheet is more likely recent than old.
        is_more_recent = not any(latest <= max(each.values()) <= today for each in usual)
        if latest <= today and (jumps < least or (jumps == least and is_more_recent)):
            orders = ["ymd", *(orders or ["dmy"])]
    if len(orders) < 2:
        return "".join(orders)
    if all(shown.values()):
        message = _("The dates %(dmy)s and %(mdy)s have different orders. Which is meant?")
        message %= {order: quoted(min(own)) for order, own in shown.items()}
    else:
        message = _("In dates such as %(date)s, what comes first?")
        message %= {"date": quoted([*unclear, *written][0])}
    labels = {"dmy": _("Day first"), "mdy": _("Month first"), "ymd": _("Year first")}
    raise Question(message, [option(labels[order], "dates", order) for order in orders])
