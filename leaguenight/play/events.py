"""The kinds of event that players' phones add to the history."""

from django.utils.translation import gettext_noop

from league.history.phrases import Phrase

# The actor of whatever a player does. The event's facts say which player.
A_PHONE = gettext_noop("A player's phone")

NIGHT_OPENED = Phrase("night.opened", gettext_noop("Opened the night of %(host)s to phones"))
NIGHT_ENDED = Phrase("night.ended", gettext_noop("Ended the night of %(host)s"))
CODE_REPLACED = Phrase("code.replaced", gettext_noop("Replaced tonight's code for %(host)s"))
NAME_TAKEN = Phrase("name.taken", gettext_noop("A phone took the name %(player)s"))
NAME_CLAIMED = Phrase("name.claimed", gettext_noop("Another phone asked to be %(player)s"))
CLAIM_GRANTED = Phrase("claim.granted", gettext_noop("Moved %(player)s to another phone"))
CLAIM_REFUSED = Phrase("claim.refused", gettext_noop("Refused another phone the name %(player)s"))
NAME_RELEASED = Phrase("name.released", gettext_noop("Released the name %(player)s from its phone"))
NAME_GIVEN_UP = Phrase("name.given_up", gettext_noop("A phone gave up the name %(player)s"))
LINK_MADE = Phrase("personal_link.made", gettext_noop("Made a personal link for %(player)s"))
LINK_USED = Phrase("personal_link.used", gettext_noop("A phone used the link for %(player)s"))
SCREEN_REPLACED = Phrase(
    "screen.replaced", gettext_noop("Replaced the TV's link and tonight's code for %(host)s")
)
TABLE_STARTED = Phrase("table.started", gettext_noop("%(player)s started a table"))

REPORT_SENT = Phrase("report.sent", gettext_noop("%(player)s sent a report"))
REPORT_CONFIRMED = Phrase("report.confirmed", gettext_noop("%(player)s confirmed a report"))
REPORT_DISPUTED = Phrase("report.disputed", gettext_noop("%(player)s disputed a report"))
REPORT_TAKEN_BACK = Phrase(
    "report.taken_back", gettext_noop("%(player)s took back their word on a result")
)
REPORT_APPROVED = Phrase("report.approved", gettext_noop("Approved the report of %(players)s"))
REPORT_DISCARDED = Phrase("report.discarded", gettext_noop("Discarded the report of %(players)s"))
table_as_reported = Phrase("table_as_reported", gettext_noop("%(table)s: %(seats)s"))
match_as_reported = Phrase("match_as_reported", gettext_noop("%(bracket)s, %(match)s"))
is_out = Phrase("says_is_out", gettext_noop("%(player)s is out"))
