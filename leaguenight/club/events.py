"""The kinds of event that concern the league as a whole."""

from django.utils.translation import gettext_noop

from league.history.phrases import Phrase

IDENTITY_CHANGED = Phrase("club.changed", gettext_noop("Changed the league's name and look"))
