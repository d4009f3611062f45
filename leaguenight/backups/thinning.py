"""Which daily backups stay. Only days, weeks and months that have a backup are counted.

So a laptop that runs once a week keeps as many as a server does, and a long break loses none.
"""

from collections.abc import Callable, Hashable, Iterable
from datetime import datetime

DAYS, WEEKS, MONTHS = 7, 8, 12
# A day's last backup may already hold that day's mistake, so these days keep more.
DAYS_BY_THE_HOUR = 2


def _last_of_each(
    moments: list[datetime], period: Callable[[datetime], Hashable]
) -> list[datetime]:
    return list({period(moment): moment for moment in moments}.values())


def staying(moments: Iterable[datetime], now: datetime) -> set[datetime]:
    moments = sorted(moments)
    past = [moment for moment in moments if moment <= now]
    # The clock was or is wrong. These stay, and take no other's place.
    stay = {moment for moment in moments if moment > now}
    days = _last_of_each(past, datetime.date)
    stay.update(days[-DAYS:])
    stay.update(_last_of_each(past, lambda moment: moment.isocalendar()[:2])[-WEEKS:])
    stay.update(_last_of_each(past, lambda moment: (moment.year, moment.month))[-MONTHS:])
    for last in days[-DAYS_BY_THE_HOUR:]:
        that_day = [moment for moment in past if moment.date() == last.date()]
        stay.add(that_day[0])
        stay.update(_last_of_each(that_day, lambda moment: moment.hour))
    return stay
