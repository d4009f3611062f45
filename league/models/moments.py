"""When something was played, and the night that it belongs to."""

from datetime import UTC, date, datetime, time, timedelta

from django.core.exceptions import ValidationError
from django.utils import dateformat, timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from league.history import phrases

MORNING = time(5)


def night_of(moment: datetime) -> date:
    """A night runs on past midnight. Midnight itself is a date that was given without a time."""
    local = moment.astimezone(timezone.get_default_timezone())
    return local.date() - timedelta(days=time.min < local.time() < MORNING)


def timed(moment: datetime) -> datetime:
    """A moment from the clock, to the second. Never midnight itself, which ends no night."""
    moment = moment.replace(microsecond=0)
    is_midnight = moment.astimezone(timezone.get_default_timezone()).time() == time.min
    return moment + timedelta(seconds=is_midnight)


def has_a_time(moment: datetime) -> bool:
    return moment.astimezone(timezone.get_default_timezone()).time() != time.min


def this_night() -> date:
    return night_of(timed(timezone.now()))


def when(moment: datetime) -> str:
    local = timezone.localtime(moment)
    # Translators: Django's date formats, for a date without a time and for one with.
    format = gettext("j M Y") if local.time() == time.min else gettext("j M Y, H:i")
    return dateformat.format(local, format)


@phrases.phrase("moment")
def _moment(at: str) -> str:
    return when(datetime.fromisoformat(at))


def moment_of(moment: datetime) -> phrases.Fact:
    return _moment(at=moment.astimezone(UTC).isoformat())


def plausible(moment: datetime) -> None:
    if not 1900 <= moment.year <= 2200:
        raise ValidationError(_("The year must be from 1900 to 2200."))


def is_ahead(moment: datetime) -> bool:
    """Whether it is too far in the future to be anything but a slip."""
    return moment > timezone.now() + timedelta(days=1)


def not_ahead(moment: datetime) -> None:
    if is_ahead(moment):
        raise ValidationError(_("That is in the future. Check the year and the month."))
