"""The top of the leaderboard that a file would give a new season, under each preset."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from django.utils.translation import gettext as _

from league.errors import Refused
from league.importing import import_plan
from league.importing.sheets.sheet import Sheet
from league.models import Player
from league.rules.presets import PRESETS, Preset
from league.rules.qualifying import BoardLine

LEADERS = 3


class Trial(NamedTuple):
    preset: Preset
    leaders: list[BoardLine]
    left_out: int = 0  # Tables that its rules do not take.
    obstacle: str = ""


def _trial(
    preset: Preset,
    sheet: Sheet,
    slug: str,
    rules: Mapping[str, Any],
    same_as: Mapping[str, Player | None],
) -> Trial:
    try:
        season = import_plan.season_for(slug, {**preset.settings, **rules})
        if season.needs_scores and not any(table.has_scores for table in sheet.tables):
            return Trial(preset, [], obstacle=_("It needs scores, and this file has none."))
        plan = import_plan.plan(sheet, season, same_as)
        leaders = [line for line in plan.standings()[:LEADERS] if line.rank]
    except Refused as refusal:
        return Trial(preset, [], obstacle=str(refusal))
    return Trial(
        preset, leaders, sum(not table.problems for table in sheet.tables) - len(plan.tables)
    )


def of_presets(
    sheet: Sheet, slug: str, rules: Mapping[str, Any], same_as: Mapping[str, Player | None]
) -> list[Trial]:
    """`slug` is no season's yet, and `rules` go over each preset's own."""
    return [_trial(preset, sheet, slug, rules, same_as) for preset in PRESETS]
