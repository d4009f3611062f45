"""Whether players report their own results. A season and a bracket each choose."""

from typing import Any

from django.db import models
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

# A season's settings for its players' phones. No file of results carries them.
OF_PHONES = ["reporting", "players_start_tables"]


class Reporting(models.TextChoices):
    OFF = "off", _("Off: only organizers and scorekeepers enter results")
    APPROVED = "approved", _("The organizer approves each report")
    CONFIRMED = "confirmed", _("Another player confirms each report")
    TRUSTED = "trusted", _("Trusted: a report counts at once")


def reporting_field() -> "models.CharField[str, str]":
    return models.CharField(
        _("players report results"),
        max_length=10,
        choices=Reporting,
        default=Reporting.OFF.value,
        db_default=Reporting.OFF.value,
        help_text=_("From their own phones, on a night that is open to phones."),
    )


def reporting_words(choice: str) -> str:
    """For the history. Off goes without saying."""
    words: dict[str, str] = {
        Reporting.APPROVED: gettext("players report, and the organizer approves"),
        Reporting.CONFIRMED: gettext("players report and confirm"),
        Reporting.TRUSTED: gettext("players' reports are trusted"),
    }
    return words.get(choice, "")


def phone_words(settings: dict[str, Any]) -> list[str]:
    starting = gettext("players start tables") if settings.get("players_start_tables") else ""
    return list(filter(None, [reporting_words(settings.get("reporting", "")), starting]))
