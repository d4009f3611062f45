"""What a season knows of its playoffs and weekly brackets, which are another app's models."""

from typing import Any

from league.models.season import Season


def playoffs_of(season: Season) -> list[Any]:
    return list(season.brackets.all())


def unfinished_brackets(season: Season) -> list[Any]:
    """Those that will count in it once they are over."""
    return [bracket for bracket in season.weeklies.filter(table=None) if bracket.is_yet_to_count]
