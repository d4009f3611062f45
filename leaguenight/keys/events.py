from django.utils.translation import gettext_noop

from league.history.phrases import Phrase

KEY_MADE = Phrase("key.made", gettext_noop("Made an API key"))
KEY_REVOKED = Phrase("key.revoked", gettext_noop("Revoked an API key"))
