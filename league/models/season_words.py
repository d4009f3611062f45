"""A season's settings, as the history tells them."""

from collections.abc import Sequence
from typing import Any

from django.utils.translation import gettext, ngettext, pgettext

from league.formats import decimals
from league.history import phrases
from league.models.reporting import phone_words
from league.rules import systems


def _stakes_words(rules: dict[str, Any]) -> list[str]:
    shown = {name: decimals(value) for name, value in rules.items()}
    return [
        gettext("%(points_per_seat)s points a seat") % shown,
        gettext("%(min_seats)s to %(max_seats)s seats") % rules,
        gettext("opening share %(opening_share)s%%") % shown,
        gettext("minimum share %(minimum_share)s%%") % shown,
        gettext("a floor at zero") if rules["floor_at_zero"] else gettext("no floor at zero"),
    ]


def _own_words(rules: dict[str, Any]) -> list[str]:
    words = [gettext("its own points"), gettext("%(min_seats)s to %(max_seats)s seats") % rules]
    if rules["place_points"]:
        words.append(gettext("points by place %(place_points)s") % rules)
    if rules["formula"]:
        words.append(gettext("formula %(formula)s") % rules)
    if draw := decimals(rules.get("draw_points") or ""):
        words.append(gettext("%(points)s for a draw") % {"points": draw})
    if float(bye := rules.get("bye_points", 0)):
        words.append(gettext("%(points)s for a bye") % {"points": decimals(bye)})
    if rules["best_results"]:
        words.append(gettext("best results: %(best_results)s") % rules)
    is_shared = rules["ties"] == "share"
    return [*words, gettext("ties share") if is_shared else gettext("ties get the best place")]


def _habit_words(habits: dict[str, Any]) -> list[str]:
    words = {
        "keeps_scores": gettext("scores kept"),
        "lowest_score_wins": gettext("the lowest score wins"),
        "keeps_knockouts": gettext("knockouts and rebuys kept"),
        "is_one_field": gettext("one field at tables of %s") % habits.get("table_size"),
    }
    return [words[habit] for habit in words if habits.get(habit)] + phone_words(habits)


@phrases.phrase("season")
def season_state(
    season: phrases.Fact,
    slug: phrases.Fact,
    is_public: bool,
    is_closed: bool,
    playoff_size: int,
    rules: dict[str, Any],
    habits: dict[str, Any] | None = None,
    rating: phrases.Fact | None = None,
    rating_limits: Sequence[int | None] = (),
) -> str:
    settings = [
        gettext("public") if is_public else gettext("private"),
        gettext("closed") if is_closed else pgettext("a season", "open"),
        *(_own_words(rules) if rules.get("system") == systems.Own.name else _stakes_words(rules)),
        ngettext("%d table to qualify", "%d tables to qualify", rules["qualifying_tables"])
        % rules["qualifying_tables"],
        ngettext("%d playoff place", "%d playoff places", playoff_size) % playoff_size,
        *_habit_words(habits or {}),
    ]
    if total := decimals(rules.get("table_total") or ""):
        settings.append(gettext("scores add up to %(table_total)s") % {"table_total": total})
    if rules.get("side_size", 1) > 1:
        settings.append(gettext("sides of %(side_size)s") % rules)
    if rating:
        settings.append(gettext("rating %(name)s") % {"name": phrases.read(rating)})
    limits = gettext("games needed for a rank"), gettext("months away before a rank lapses")
    for words, limit in zip(limits, rating_limits, strict=False):
        if limit is not None:
            settings.append(f"{words}: {limit}")
    return f"{phrases.read(season)} ({phrases.read(slug)}): {', '.join(settings)}"
