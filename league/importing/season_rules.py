"""The season that a file goes into, with the rules that the import sets on it."""

from collections.abc import Mapping
from typing import Any

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from league.errors import Refused
from league.models import RULE_NAMES, Season
from league.models.season import HABITS, OF_RATING
from league.rules import names
from league.rules.presets import Preset

SETTINGS = [*RULE_NAMES, *HABITS, *OF_RATING]
_YES_NO = {"true": True, "yes": True, "on": True, "1": True}
_YES_NO |= {"false": False, "no": False, "off": False, "0": False}


def _setting(rule: str, value: Any) -> Any:
    """A rule's value, from the way that people type it."""
    if rule not in SETTINGS:
        message = _("There is no rule “%(rule)s”. The rules are %(rules)s.")
        rules = names.listed(RULE_NAMES, most=len(RULE_NAMES))
        raise Refused(message % {"rule": rule, "rules": rules})
    stored: Any = Season._meta.get_field(rule)
    word = str(value).lower()
    if isinstance(stored.default, bool):
        choices = _YES_NO
    elif stored.choices:
        choices = {choice: choice for choice, _label in stored.choices}
    else:
        return None if stored.null and word == "" else value
    if word not in choices:
        message = _("%(rule)s: “%(value)s” is not one of %(choices)s.")
        raise Refused(message % {"rule": rule, "value": value, "choices": ", ".join(choices)})
    return choices[word]


def rules_of(preset: Preset) -> dict[str, Any]:
    """It leaves the size of a side to the file, unless it has one of its own."""
    usual = {rule: value for rule, value in preset.settings.items() if rule != "side_size"}
    return {**usual, **preset.differences}


def name_from(slug: str) -> str:
    return slug.replace("-", " ").replace("_", " ").title()


def season_for(
    slug: str,
    rules: Mapping[str, Any],
    name: str = "",
    is_public: bool = True,
    side_size: int = 1,
    like: Season | None = None,
) -> Season:
    """The season, or a new one, with these rules set on it. Nothing is saved.

    The other arguments are for a new one, which has the settings of the one that it is `like`.
    A name that is taken stops the import, not its plan.
    """
    new = Season(slug=slug, is_public=is_public, side_size=side_size)
    new.max_seats = max(new.max_seats, 2 * side_size)
    for field in Season._meta.fields if like else ():
        if field.name not in ("id", "name", "slug", "is_closed", "is_demo"):
            setattr(new, field.name, getattr(like, field.name))
    new.is_public &= is_public
    season = Season.objects.filter(slug=slug).first() or new
    for rule, value in rules.items():
        setattr(season, rule, _setting(rule, value))
    try:
        season.full_clean(exclude=["name"])
        if not season.pk:
            season.name = name or name_from(slug)
            season.clean_fields()
    except ValidationError as error:
        faults = (f"{field}: {' '.join(texts)}" for field, texts in error.message_dict.items())
        raise Refused(" ".join(faults)) from error
    return season
