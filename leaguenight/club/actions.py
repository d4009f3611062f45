"""Giving the league its name and look."""

import hashlib
from typing import Any

from league.models import log, writing
from leaguenight.club.logos import Logo
from leaguenight.club.models import IDENTITY_CHANGED, Club, StoredLogo


def change_identity(
    values: dict[str, Any], *, logo: Logo | None = None, remove_logo: bool = False, by: str
) -> None:
    """`values` are fields of `Club`. A new logo replaces the old one."""
    with writing():
        club = Club.current()
        before = club.facts()
        for field, value in values.items():
            setattr(club, field, value)
        if logo:
            StoredLogo(pk=1, banner=logo.banner, icon=logo.icon).save()
            club.logo_version = hashlib.sha256(logo.icon).hexdigest()[:12]
        elif remove_logo:
            StoredLogo.objects.all().delete()
            club.logo_version = ""
        club.save()
        if club.facts() != before:
            log(by, IDENTITY_CHANGED(), club, after=club.state())
