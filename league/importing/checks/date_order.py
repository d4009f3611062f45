"""No other reading of the dates puts them in better order."""

from datetime import date
from itertools import pairwise

from django.utils.translation import gettext as _

from league.files.text import quoted
from league.importing.cells import Cell
from league.importing.dates import ORDERS
from league.importing.options import Question, option

FAR_BETTER = 4


def _jumps(days: list[date]) -> int:
    return sum(abs(after - before).days for before, after in pairwise(days))


def order_of(cells: list[Cell], today: date) -> str:
    """The order that these dates show, or nothing if it makes no difference. Else it asks."""
    written = {cell: cell.date for cell in cells if cell.date and not cell.date.order}
    days = {
        order: {c: day for c, each in written.items() if (day := each.day(order))}
        for order in ORDERS
    }
    day_first, month_first, year_first = days.values()
    only_day, only_month = (
        [c for c in one if c not in other]
        for one, other in [(day_first, month_first), (month_first, day_first)]
    )
    unclear = [
        cell for cell in day_first if day_first[cell] != month_first.get(cell, day_first[cell])
    ]
    orders = ["dmy"] * bool(only_day) + ["mdy"] * bool(only_month) or ["dmy", "mdy"] * bool(unclear)

    usual = [list(days[order].values()) for order in orders or ["dmy"]]
    ours, most = list(year_first.values()), max(map(len, usual))
    have_years = all(each.has_year for each in written.values())
    if ours and have_years and len(ours) >= most:
        jumps, least = _jumps(ours), min(map(_jumps, usual))
        if len(ours) > most or (
            FAR_BETTER * jumps < least and len(ours) > 2 and max(ours) <= today
        ):
            return "ymd"
        # Where the order says nothing, a league's sheet is more likely recent than old.
        is_later = all(max(each) < max(ours) or max(each) > today for each in usual if each)
        if max(ours) <= today and (jumps < least or (jumps == least and is_later)):
            orders = ["ymd", *(orders or ["dmy"])]
    if len(orders) < 2:
        return "".join(orders)
    labels = {"dmy": _("Day first"), "mdy": _("Month first"), "ymd": _("Year first")}
    if only_day and only_month:
        message = _(
            "The dates %(one)s and %(other)s have day and month in different orders. Which is meant?"
        )
        message %= {"one": quoted(only_day[0]), "other": quoted(only_month[0])}
    else:
        message = _("In dates such as %(date)s, what comes first?")
        message %= {"date": quoted([*unclear, *written][0])}
    raise Question(message, [option(labels[order], "dates", order) for order in orders])
