"""A season's night, when it is played as a bracket that counts."""

from functools import cached_property

from django.urls import reverse
from django.utils import dateformat, translation
from django.utils.translation import gettext as _

from brackets.engine.play import Draw
from brackets.models import Bracket, Entrant
from league.ledger import standings
from league.models.moments import night_of, this_night
from league.rules import names
from league.rules.scoring import MOST_SEATS
from league.tonight import Night

MOST_A_NIGHT = 10


class BracketNight:
    def __init__(self, night: Night) -> None:
        self.night, self.season = night, night.season

    @property
    def form_url(self) -> str:
        return f"{reverse('new_bracket')}?tonight={self.season.slug}"

    @cached_property
    def _latest(self) -> list[Bracket]:
        counted = self.season.weeklies.exclude(began_at=None)
        return list(counted.order_by("-began_at", "-id")[:MOST_A_NIGHT])

    @property
    def last(self) -> Bracket | None:
        return self._latest[0] if self._latest else None

    @cached_property
    def brackets(self) -> list[Bracket]:
        """Tonight's, the newest first."""
        dated = [(bracket, bracket.began_at) for bracket in self._latest if bracket.began_at]
        return [bracket for bracket, began_at in dated if night_of(began_at) == self.night.date]

    @property
    def in_play(self) -> Bracket | None:
        return next((bracket for bracket in self.brackets if bracket.is_yet_to_count), None)

    @property
    def left_unfinished(self) -> list[Bracket]:
        """From the last few nights. Nobody has been paid for them."""
        unfinished = [bracket for bracket in self._latest if bracket.is_yet_to_count]
        return [bracket for bracket in unfinished if bracket not in self.brackets]

    @cached_property
    def is_the_habit(self) -> bool:
        """Whether a bracket is what the season last played or, at first, what its rules suit."""
        if not self.last:
            is_for_everyone = self.season.max_seats == MOST_SEATS and not self.season.is_one_field
            return is_for_everyone and not self.season.tables.exists()
        since = self.season.tables.filter(played_at__gte=self.last.began_at, from_bracket=False)
        return not (self.night.running or since.exists())

    def name(self, language: str) -> str:
        """It is stored, so `language` is the league's, and not that of whoever starts it."""
        with translation.override(language):
            day = dateformat.format(self.night.date, _("j F"))
            name = _("%(season)s, %(day)s") % {"season": self.season.name[:70], "day": day}
        return f"{name} ({len(self.brackets) + 1})" if self.brackets else name

    def seeds(self) -> list[str]:
        """Those who have come to play: by the standings, and then newcomers as they came."""
        lines = standings.leaderboard(self.season)
        place_of = {line.player_id: place for place, line in enumerate(lines)}
        playing = [player for player, is_out in self.night.sits_out.items() if not is_out]
        playing.sort(key=lambda player: place_of.get(player, len(lines)))
        return [self.night.name_of[player] for player in playing]


def latecomers(bracket: Bracket) -> list[str]:
    """Those who have come to play, and are in none of tonight's brackets, while this one runs."""
    if bracket.table_id or not bracket.counts_in:
        return []
    night = Night(bracket.counts_in)
    playing = [player for player, is_out in night.sits_out.items() if not is_out]
    if not playing or bracket not in (tonights := BracketNight(night).brackets):
        return []
    entrants = Entrant.objects.filter(bracket__in=tonights).select_related("player")
    # By name, because a guest may have been checked in as a player since.
    entered = {names.key(str(entrant)) for entrant in entrants}
    here = (night.name_of[player] for player in playing)
    late = [name for name in here if names.key(name) not in entered]
    return late if late and bracket.draw().takes_entries else []


def leavers(bracket: Bracket, draw: Draw) -> list[str]:
    """The players who have matches to come tonight, and are no longer checked in."""
    season, under_way = bracket.counts_in or bracket.season, getattr(bracket, "under_way", None)
    if not (season and under_way and under_way.night == this_night()):
        return []
    if not (here := Night(season).sits_out):  # This league does not check in.
        return []
    players = bracket.entrants.exclude(player=None).values_list("id", "player")
    gone = {entrant for entrant, player in players if player not in here}
    return [e.name for e in draw.entrants if e.id in gone and not (e.withdrawn or e in draw.ranks)]
