"""Making, finding and revoking keys."""

import secrets

from django.utils.translation import gettext as _

from league.errors import Refused
from league.models import log, writing
from league.models.accounts import digest_of
from league.rules import names
from leaguenight.keys.models import KEY_MADE, KEY_REVOKED, LONGEST_NAME, ApiKey

MOST_KEYS = 50


def called(name: str) -> ApiKey | None:
    wanted = names.key(name)
    return next((key for key in ApiKey.objects.all() if names.key(key.name) == wanted), None)


def with_secret(secret: str) -> ApiKey | None:
    return ApiKey.objects.filter(digest=digest_of(secret)).first()


def make(name: str, *, by: str) -> str:
    """Returns the key's secret, which is not stored."""
    name, secret = names.checked(name), f"ln_{secrets.token_urlsafe(32)}"
    if len(name) > LONGEST_NAME:
        message = _("The name “%(start)s…” is longer than %(most)s characters.")
        raise Refused(message % {"start": name[:30], "most": LONGEST_NAME})
    with writing():
        if twin := called(name):
            message = _("There is already a key called %(name)s. Revoke it, or use another name.")
            raise Refused(message % {"name": twin})
        if ApiKey.objects.count() >= MOST_KEYS:
            message = _("A league can have %(most)s keys. Revoke one first.")
            raise Refused(message % {"most": MOST_KEYS})
        key = ApiKey.objects.create(name=name, digest=digest_of(secret), made_by=by)
        log(by, KEY_MADE(), key, after=key.mention())
    return secret


def revoke(pk: int, *, by: str) -> None:
    with writing():
        if not (key := ApiKey.objects.filter(pk=pk).first()):
            raise Refused(_("That key has already been revoked."))
        log(by, KEY_REVOKED(), key, before=key.mention())
        key.delete()
