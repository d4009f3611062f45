"""Signals that the league sends before it acts, so that another app can guard a rule of its own.

Each is sent with the `season`, and a receiver returns a list. With no receiver, the league goes
ahead by its own rules alone.
"""

from typing import Any

from django.dispatch import Signal

from league.models import Season

# Before it is closed, or its final table is seated. A receiver returns its reasons to wait.
season_ending = Signal()
# Before its rules change. A receiver returns a `seasons.RunningGame` for each that must count.
rules_changing = Signal()
# Before a new result, with its `players` and the `nights` on which it may have begun.
# A receiver returns the games that most of those players are in, and that give their own result.
result_entering = Signal()
# Before a `table` that another app made is changed. A receiver returns its reasons to refuse.
result_editing = Signal()
# Before players are moved between tables. A receiver returns the ids of tables to leave alone.
reseating = Signal()
# Before a preview says who would qualify. A receiver returns the sizes of its playoffs.
previewing = Signal()
# Before it is seated by its rating. A receiver returns each rated player's id and rating.
balancing = Signal()


def ask(signal: Signal, season: Season, **facts: Any) -> list[Any]:
    """All that its receivers return, as one list."""
    answers: list[Any] = signal.send(Season, season=season, **facts)
    return [item for _receiver, items in answers for item in items]
