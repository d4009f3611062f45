"""Dates and times as people write them. The order of day and month holds for a whole file."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from itertools import accumulate, pairwise
from typing import NamedTuple

ORDERS = ("dmy", "mdy", "ymd")
LEAP_YEAR = 2000  # It has every day.
_MONTHS = "january february march april may june july august september october november december"
# These are read only after the day, since "Set 1" and "Gen 3" are no dates.
_OTHER_MONTHS = [
    "januar februar märz april mai juni juli august september oktober november dezember",
    "jänner feber mrz",
    "januari februari maart april mei juni juli augustus september oktober november december",
    "januari februari marts april maj juni juli augusti september oktober november desember",
    "janvier février mars avril mai juin juillet août septembre octobre novembre décembre",
    "enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre",
    "gennaio febbraio marzo aprile maggio giugno luglio agosto settembre ottobre novembre dicembre",
    "janeiro fevereiro março abril maio junho julho agosto setembro outubro novembro dezembro",
]
_CLOCK = (
    r"(\d{1,2})(?:[:.h](\d\d)(?:[:.](\d\d)(?:[.,](\d{1,9}))?)?|h|(?= ?[ap]))(?: ?([ap])\.?m\.?)?"
)
_ZONE = r"(?: ?(z|utc|gmt|(?:utc|gmt)?[+-]\d\d(?::?\d\d)?))?"
_WITH_TIME = re.compile(rf"(.+?)(?:t|,? at |,? kl\.? |,? ){_CLOCK}{_ZONE}")
_WEEKDAY = re.compile(
    r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? |^[^\W\d]+(?:-feira)?\.?, (?=\d+(?:[./-]|o? de ))"
    r"|^(?:mo|di|mi|do|fr|sa|so|seg|ter|qua|qui|sex|sáb|dom)\.? (?=\d+[./]\d+[./])"
    r"| ?\(\w+\)| ?\w曜日?| uhr$"
)
_REIWA = re.compile(r"^(?:令和|r(?=\d+[./]\d+[./]))(\d\d?)")  # Its year 1 is 2019.
_YEAR_FIRST = re.compile(r"(\d{4})[-/.年년] ?(\d\d?)[-/.月월] ?(\d\d?)[.日일]?|(\d{4})(\d\d)(\d\d)")
_NO_YEAR = re.compile(r"(\d\d?)[月월] ?(\d\d?)[日일]")
_ANY_ORDER = re.compile(r"(\d\d?)[-/.] ?(\d\d?)(?:[-/. ] ?(\d{4}|\d\d?))?\.?")
_SERIAL = re.compile(r"[2-7]\d{4}(?:[.,]\d+)?")  # A spreadsheet's count of days.
_SERIAL_ZERO = datetime.combine(date(1899, 12, 30), time())


def _time(parts: tuple[str | None, ...], zone: tzinfo) -> time:
    hour, minute, second, fraction, half, offset = parts
    hours = int(hour or 0)
    if half:
        hours = hours % 12 + (12 if half == "p" else 0)
    if offset:
        zone = time.fromisoformat("00:00" + (re.sub("utc|gmt|z", "", offset) or "Z")).tzinfo or UTC
    return time(hours, int(minute or 0), int(second or 0), int(f"{fraction or '':0<6}"[:6]), zone)


class Written(NamedTuple):
    """A date's numbers as they stand in its cell."""

    numbers: tuple[str, ...]  # Two, where it has no year.
    order: str = ""  # Where the cell itself shows it.
    clock: tuple[str | None, ...] = ()

    @property
    def has_year(self) -> bool:
        return len(self.numbers) == 3

    def day(self, order: str, year: int = LEAP_YEAR) -> date | None:
        order = self.order or order
        letters = order if self.has_year else order.replace("y", "")
        parts = dict(zip(letters, self.numbers, strict=True))
        if len(digits := parts.get("y", str(year))) == 2:
            digits = f"20{digits}" if int(digits) < 70 else f"19{digits}"
        with suppress(ValueError):
            if 1900 <= int(digits) <= 2200:
                return date(int(digits), int(parts["m"]), int(parts["d"]))
        return None

    def moment(self, order: str, zone: tzinfo, year: int = LEAP_YEAR) -> datetime | None:
        """In UTC. A date alone is the start of that day."""
        with suppress(ValueError):
            if day := self.day(order, year):
                clock = _time(self.clock, zone) if self.clock else time(tzinfo=zone)
                return datetime.combine(day, clock).astimezone(UTC)
        return None


def _with_a_months_name(text: str) -> Written | None:
    text = re.sub(r"(?<=\d)(?:st|nd|rd|th|er|o)\b|\b(?:of|de)\b", "", text)
    words, numbers = re.findall(r"[^\W\d]+", text), re.findall(r"\d+", text)
    if len(words) != 1 or len(words[0]) < 3 or len(numbers) not in (1, 2):
        return None
    languages = [_MONTHS, *_OTHER_MONTHS] if text[0].isdecimal() else [_MONTHS]
    months = (month for language in languages for month in enumerate(language.split(), 1))
    fitting = {str(number) for number, name in months if name.startswith(words[0])}
    day, *year = numbers[::-1] if len(numbers[0]) == 4 else numbers
    return Written((day, *fitting, *year), "dmy") if len(fitting) == 1 else None


def _without_its_time(text: str) -> Written | None:
    if _SERIAL.fullmatch(text):
        found = _SERIAL_ZERO + timedelta(seconds=round(float(text.replace(",", ".")) * 86400))
        return parse(found.isoformat(" "))
    if match := _YEAR_FIRST.fullmatch(text) or _NO_YEAR.fullmatch(text):
        return Written(tuple(filter(None, match.groups())), "ymd")
    if match := _ANY_ORDER.fullmatch(text):
        return Written(tuple(filter(None, match.groups())))
    return _with_a_months_name(text)


def parse(plain: str) -> Written | None:
    """Of text in lower case. It gives only what is a day in one order or another."""
    text = _REIWA.sub(lambda era: str(2018 + int(era[1])), _WEEKDAY.sub("", plain[:80]))
    timed = _WITH_TIME.fullmatch(text)
    written = _without_its_time(timed[1] if timed else text)
    if not written or not any(map(written.day, ORDERS)):
        return None
    return written._replace(clock=timed.groups()[1:]) if timed else written


def is_clock(plain: str) -> bool:
    return bool(re.fullmatch(_CLOCK, plain))


def _years(months: list[int], first: int) -> list[int]:
    """A season may run over New Year, with its latest night last or first."""
    steps = [after - before for before, after in pairwise(months)]
    direction = -1 if sum(step for step in steps if abs(step) <= 6) < 0 else 1
    if any(-6 <= step * direction < 0 for step in steps):  # They are in no order.
        return [first] * len(months)
    turns = (direction * (step * direction < 0) for step in steps)
    return list(accumulate(turns, initial=first))


def moments(
    written: Iterable[Written], order: str, year: int | None, zone: tzinfo
) -> dict[Written, datetime | None]:
    """`year` is that of the first date that has none."""
    distinct = list(dict.fromkeys(written))
    found = {each: each.moment(order, zone) for each in distinct if each.has_year}
    days = {each: day for each in distinct if not each.has_year and (day := each.day(order))}
    if year and days:
        years = _years([day.month for day in days.values()], year)
        found |= {
            each: each.moment(order, zone, own) for each, own in zip(days, years, strict=True)
        }
    return found
