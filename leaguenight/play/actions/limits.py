"""How much phones may add in a night. A venue shares one address, so nothing is counted by that."""

from typing import NamedTuple

from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from league.errors import Refused
from leaguenight.play.models import Phone, PhoneAccess, Tally


class Limit(NamedTuple):
    name: str
    a_night: int
    night_is_over_it: str
    a_phone: int = 0
    phone_is_over_it: str = ""


NEW_PHONES = Limit(
    "phones",
    5000,
    gettext_noop("Tonight's code has let in %(most)s phones. Ask the organizer to replace it."),
)
NAMES = Limit(
    "names",
    10_000,
    gettext_noop("Names were chosen %(most)s times tonight. Ask the organizer to check you in."),
    20,
    gettext_noop("This phone has chosen a name %(most)s times tonight. Ask the organizer."),
)
NEW_NAMES = Limit(
    "new names",
    2000,
    gettext_noop("Phones have added %(most)s names tonight. Ask the organizer to add yours."),
    5,
    gettext_noop("This phone has added %(most)s names tonight. Ask the organizer to add yours."),
)
CLAIMS = Limit(
    "claims",
    2000,
    gettext_noop("Phones have asked for %(most)s names tonight. Ask the organizer for a link."),
    5,
    gettext_noop("This phone has asked for %(most)s names tonight. Ask the organizer for a link."),
)
REPORTS = Limit(
    "reports",
    20_000,
    gettext_noop("Phones have sent %(most)s reports tonight. Tell the organizer your result."),
    200,
    gettext_noop("This phone has sent %(most)s reports tonight. Tell the organizer your result."),
)


def _count(name: str, access: PhoneAccess, phone: Phone | None, most: int, refusal: str) -> None:
    whose = {"what": name, "access": access, "phone": phone}
    tally = Tally.objects.filter(**whose).first() or Tally(**whose)
    if tally.count >= most:
        raise Refused(_(refusal) % {"most": most})
    tally.count += 1
    tally.save()


def spend(limit: Limit, access: PhoneAccess, phone: Phone | None = None) -> None:
    """Call under the write lock, so that what is refused later is not counted."""
    if phone:
        _count(limit.name, access, phone, limit.a_phone, limit.phone_is_over_it)
    _count(limit.name, access, None, limit.a_night, limit.night_is_over_it)
