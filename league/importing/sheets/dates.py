"""Dates and times as people write them. The order of day and month holds for a whole column."""

import re
from collections.abc import Collection, Mapping, Sequence
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from itertools import accumulate, chain, pairwise

from django.utils.translation import gettext as _

from league.importing.sheets.cells import plain, quoted
from league.importing.sheets.questions import Question, setting

_MONTHS = "january february march april may june july august september october november december"
# These are read only after the day, since "Set 1" and "Gen 3" are no dates.
_OTHER_MONTHS = [
    "januar februar märz april mai juni juli august september oktober november dezember",
    "januari februari maart april mei juni juli augustus september oktober november december",
    "januari februari marts april maj juni juli augusti september oktober november desember",
    "janvier février mars avril mai juin juillet août septembre octobre novembre décembre",
    "enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre",
    "gennaio febbraio marzo aprile maggio giugno luglio agosto settembre ottobre novembre dicembre",
    "janeiro fevereiro março abril maio junho julho agosto setembro outubro novembro dezembro",
]
_CLOCK = r"(\d{1,2})(?:[:.h](\d\d)(?:[:.](\d\d)(?:[.,](\d{1,9}))?)?|(?= ?[ap]))(?: ?([ap])\.?m\.?)?"
_ZONE = r"(?: ?(z|utc|gmt|(?:utc|gmt)?[+-]\d\d(?::?\d\d)?))?"
_WITH_TIME = re.compile(rf"(.+?)(?:t|,? at |,? kl\.? |,? ){_CLOCK}{_ZONE}")
_WEEKDAY = re.compile(
    r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? |^[^\W\d]+\.?, (?=\d+[./-])| ?\(\w+\)"
)
_YEAR_FIRST = re.compile(r"(\d{4})[-/.年년] ?(\d\d?)[-/.月월] ?(\d\d?)[.日일]?|(\d{4})(\d\d)(\d\d)")
_YEAR_LAST = re.compile(r"(\d\d?)[-/.] ?(\d\d?)[-/. ] ?(\d{4}|\d\d)\.?")
_NO_YEAR = re.compile(r"(\d\d?)[-/.] ?(\d\d?)\.?")
_LEAP_YEAR = 2000  # It has every day.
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
    text = re.sub(r"(?<=\d)(?:st|nd|rd|th|er)\b|\b(?:of|de)\b", "", text)
    [word], (day, year) = re.findall(r"[^\W\d]+", text), re.findall(r"\d{1,4}", text)
    languages = [_MONTHS, *_OTHER_MONTHS] if text[0].isdecimal() else [_MONTHS]
    months = (month for language in languages for month in enumerate(language.split(), 1))
    [month] = {number for number, name in months if name.startswith(word) and word[2:]}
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


def order_of(cells: Collection[str], shown: Mapping[str, str] | None = None) -> str:
    """`dmy` or `mdy`, where the dates themselves show which; empty where it makes no difference."""
    evidence: dict[str, str] = {}
    for cell in cells:
        if match := _YEAR_LAST.fullmatch(_split(cell)[0]):
            cell = (shown or {}).get(cell, cell)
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
    choices = [setting(_("Day first"), "dates", "dmy"), setting(_("Month first"), "dates", "mdy")]
    if len(orders) == 2:
        one, other = (quoted(evidence[order]) for order in orders)
        message = _(
            "The dates %(one)s and %(other)s have day and month in different orders. "
            "Which is meant?"
        )
        raise Question(message % {"one": one, "other": other}, choices)
    if evidence and not orders:
        message = _("In dates such as %(date)s, does the day or the month come first?")
        raise Question(message % {"date": quoted(evidence[""])}, choices)
    return "".join(orders)


def _with_year(cell: str, year: int) -> str:
    """A day and a month, with a year put to them. It is empty for any other cell."""
    text, _clock = _split(cell)
    rest = _WEEKDAY.sub("", plain(cell[:80])).removeprefix(text)
    if match := _NO_YEAR.fullmatch(text):
        dated = f"{match[1]}/{match[2]}/{year}{rest}"
    elif len(re.findall(r"\d+", text)) == 1 or "月" in text:
        dated = f"{year}年{text}{rest}" if "月" in text else f"{text} {year}{rest}"
    else:
        return ""
    return dated if is_date(dated) and not re.search(r"\d{3}", text) else ""


def lacks_year(cell: str) -> bool:
    return bool(_with_year(cell, _LEAP_YEAR))


def is_day(cell: str) -> bool:
    """Whether it is plainly a date, with or without its year. 3-1 and 2.5 are results."""
    return is_date(cell) or (not re.fullmatch(r"\d\d?\.\d\d?|\d-\d", cell) and lacks_year(cell))


def may_be_serials(column: Collection[str]) -> bool:
    """Dates that have lost their format: a spreadsheet's day numbers of this century, in order."""
    if not column or not all(map(_SERIAL.fullmatch, column)):
        return False
    days = [_SERIAL_ZERO + timedelta(int(cell[:5])) for cell in column]
    is_in_order = days in (sorted(days), sorted(days, reverse=True))
    # Scores in chips are as large, but round.
    is_round = all(cell.endswith("00") for cell in column)
    return is_in_order and not is_round and all(2000 <= day.year < 2050 for day in days)


def is_padded_day(cell: str) -> bool:
    return bool(re.fullmatch(r"\d\d?\.[01]\d", cell)) and lacks_year(cell)


def within(text: str) -> str:
    """The date in a title such as `Poker night 4 March 2026`, if it has one."""
    words = text[:200].replace("_", " ").split()[:12]
    if len(words) == 1 and re.fullmatch(r"20\d{6}|\d\d?[-.]\d\d?", text):
        return text if lacks_year(text) or moment(text, "", UTC) else ""
    spans = (words[at : at + size] for size in (4, 3, 2, 1) for at in range(len(words) - size + 1))
    phrases = [" ".join(span).strip("(),:") for span in spans]
    return next(chain(filter(is_date, phrases), filter(is_day, phrases)), "")


def _years(months: list[int], first: int) -> list[int]:
    """A season may run over New Year, with its latest night last or first."""
    steps = [after - before for before, after in pairwise(months)]
    direction = -1 if sum(step for step in steps if abs(step) <= 6) < 0 else 1
    if any(-6 <= step * direction < 0 for step in steps):  # They are in no order.
        return [first] * len(months)
    turns = (direction * (step * direction < 0) for step in steps)
    return list(accumulate(turns, initial=first))


def read(
    written: Sequence[str], order: str, year: int | None, zone: tzinfo
) -> tuple[str, dict[str, datetime | None]]:
    """The order of day and month, and each cell's moment. `year` is the first yearless date's."""
    yearless = [cell for cell in written if lacks_year(cell)]
    if year is None and 2 * len(yearless) <= len([cell for cell in written if cell]):
        yearless = []  # A slip among whole dates is its row's problem.
    if yearless and (year is None or not 1900 <= year <= 2200):
        message = _("Dates such as %(date)s have no year. In which year is the first of them?")
        raise Question(message % {"date": quoted(yearless[0])}, asks="year", flag="--year N")
    whole = {cell: cell for cell in written}
    whole |= {cell: _with_year(cell, _LEAP_YEAR) for cell in yearless}
    order = order or order_of(whole.values(), shown={v: k for k, v in whole.items()})
    days = {cell: day for cell in yearless if (day := moment(whole[cell], order, UTC))}
    if year and days:
        years = _years([day.month for day in days.values()], year)
        whole |= {cell: _with_year(cell, own) for cell, own in zip(days, years, strict=True)}
    return order, {cell: moment(text, order, zone) for cell, text in whole.items()}
