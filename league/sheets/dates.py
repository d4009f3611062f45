"""Dates and times as people write them. The order of day and month holds for a whole column."""

import re
from collections.abc import Collection
from datetime import UTC, date, datetime, time, timedelta, tzinfo

from league.errors import Refused
from league.sheets.cells import plain, quoted
from league.translation import gettext as _

_MONTHS = "january february march april may june july august september october november december"
_CLOCK = r"(\d{1,2})(?:[:.h](\d\d)(?:[:.](\d\d)(?:[.,](\d{1,9}))?)?|(?= ?[ap]))(?: ?([ap])\.?m\.?)?"
_ZONE = r"(?: ?(z|utc|gmt|(?:utc|gmt)?[+-]\d\d(?::?\d\d)?))?"
_WITH_TIME = re.compile(rf"(.+?)(?:t|,? at |,? kl\.? |,? ){_CLOCK}{_ZONE}")
_WEEKDAY = re.compile(r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? | ?\(\w+\)")
_YEAR_FIRST = re.compile(r"(\d{4})[-/.年] ?(\d\d?)[-/.月] ?(\d\d?)[.日]?|(\d{4})(\d\d)(\d\d)")
_YEAR_LAST = re.compile(r"(\d\d?)[-/.] ?(\d\d?)[-/. ] ?(\d{4}|\d\d)\.?")
_SERIAL = re.compile(r"[2-7]\d{4}(?:[.,]\d+)?")
_SERIAL_ZERO = date(1899, 12, 30)


def _split(cell: str) -> tuple[str, tuple[str | None, ...] | None]:
    text = _WEEKDAY.sub("", plain(cell[:80]))
    match = _WITH_TIME.fullmatch(text)
    return (match[1], match.groups()[1:]) if match else (text, None)


def _year(digits: str) -> int:
    return int(digits) + (0 if len(digits) == 4 else 2000 if int(digits) < 70 else 1900)


def _day(text: str, order: str) -> date:
    if match := _YEAR_FIRST.fullmatch(text):
        return date(*map(int, filter(None, match.groups())))
    if match := _YEAR_LAST.fullmatch(text):
        day, month = (match[2], match[1]) if order == "mdy" else (match[1], match[2])
        return date(_year(match[3]), int(month), int(day))
    text = re.sub(r"(?<=\d)(?:st|nd|rd|th)\b|\bof\b", "", text)
    [word], (day, year) = re.findall(r"[^\W\d]+", text), re.findall(r"\d{1,4}", text)
    [month] = [n for n, name in enumerate(_MONTHS.split(), 1) if name.startswith(word) and word[2:]]
    if len(day) == 4:
        day, year = year, day
    return date(_year(year), int(month), int(day))


def _time(parts: tuple[str | None, ...], zone: tzinfo) -> time:
    hour, minute, second, fraction, half, offset = parts
    hours = int(hour or 0)
    if half:
        hours = hours % 12 + (12 if half == "p" else 0)
    if offset:
        zone = time.fromisoformat("00:00" + (re.sub("utc|gmt|z", "", offset) or "Z")).tzinfo or UTC
    return time(hours, int(minute or 0), int(second or 0), int(f"{fraction or '':0<6}"[:6]), zone)


def moment(cell: str, order: str, zone: tzinfo) -> datetime | None:
    """In UTC, or None where the cell is no date. A date alone is the start of that day."""
    text, clock = _split(cell)
    try:
        if _SERIAL.fullmatch(text):
            seconds = round(float(text.replace(",", ".")) * 86400)
            found = datetime.combine(_SERIAL_ZERO, time(), zone) + timedelta(seconds=seconds)
        else:
            found = datetime.combine(_day(text, order), time(), zone)
        if clock:
            found = datetime.combine(found.date(), _time(clock, zone))
    except ValueError:
        return None
    return found.astimezone(UTC) if 1900 <= found.year <= 2200 else None


def is_date(cell: str) -> bool:
    """Whether a cell is plainly a date. A bare number may be anything."""
    return not re.fullmatch(r"\d+([.,]\d+)?", cell) and any(
        moment(cell, order, UTC) for order in ("dmy", "mdy")
    )


def is_clock(cell: str) -> bool:
    return bool(re.fullmatch(_CLOCK, plain(cell[:80])))


def order_of(cells: Collection[str]) -> str:
    """`dmy` or `mdy`, where the dates themselves show which; empty where it makes no difference."""
    evidence: dict[str, str] = {}
    for cell in cells:
        if match := _YEAR_LAST.fullmatch(_split(cell)[0]):
            first, second = int(match[1]), int(match[2])
            if first == second or min(first, second) > 12:
                continue
            if first > 12:
                evidence.setdefault("dmy", cell)
            elif second > 12:
                evidence.setdefault("mdy", cell)
            else:
                evidence.setdefault("", cell)
    orders = [order for order in evidence if order]
    if len(orders) == 2:
        one, other = (quoted(evidence[order]) for order in orders)
        message = _(
            "The dates %(one)s and %(other)s have day and month in different orders. "
            "Which is meant?"
        )
        raise Refused(message % {"one": one, "other": other}, "--dates dmy or --dates mdy")
    if evidence and not orders:
        message = _("In dates such as %(date)s, does the day or the month come first?")
        raise Refused(message % {"date": quoted(evidence[""])}, "--dates dmy or --dates mdy")
    return "".join(orders)
