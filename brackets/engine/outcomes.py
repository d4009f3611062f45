"""A match's result as someone enters it, and what they may have meant by a wrong score."""

from typing import NamedTuple

from django.utils.translation import gettext as _

from brackets.engine import scores
from brackets.engine.play import Entrant, Pairing
from brackets.engine.structure import Side
from league.errors import Refused

DRAW = "draw"


class Outcome(NamedTuple):
    """With no winner and no draw, it removes a result. The score is first slot first."""

    winner: int | None
    score: str = ""
    drawn: bool = False

    @classmethod
    def read(cls, code: str) -> "Outcome":
        who, _colon, score = code.partition(":")
        if who == DRAW:
            return cls(None, score, drawn=True)
        if not who.isdecimal() or len(who) > 18:
            raise Refused(_("Choose who won."))
        return cls(int(who), score)

    @classmethod
    def named(cls, pairing: Pairing, name: str | None, score: str | None) -> "Outcome":
        """No name is a draw. Naming the same winner again, with no score, keeps the old score."""
        winner = None if name is None else pairing.player_called(name)
        if score is None:
            score = pairing.score if winner == pairing.winner else ""
        return cls(winner.id if winner else None, score, drawn=not winner)

    @property
    def code(self) -> str:
        return f"{DRAW if self.drawn else self.winner}:{self.score}"

    def summary(self, pairing: Pairing) -> str:
        if self.drawn:
            return pairing.drawn(self.score).summary
        if self.winner is None:
            return _("Remove the result")
        return pairing.won_by(self.winner, self.score).summary


class Offer(NamedTuple):
    label: str
    code: str


def readings(said: Outcome, pairing: Pairing) -> list[Outcome]:
    """What may have been meant, if the score and the winner disagree. The last is as typed."""
    ids = [player.id for player in pairing.players if player]
    score = scores.checked(said.score)
    if not score or len(ids) < 2 or not (said.drawn or said.winner in ids):
        return []
    as_typed = said._replace(score=score)
    ahead = scores.ahead(score)
    if ahead is None:
        might_be_drawn = pairing.can_be_drawn and not said.drawn
        return [Outcome(None, score, drawn=True), as_typed] if might_be_drawn else []
    by_the_score = Outcome(ids[ahead], score)
    if said.drawn:
        return [by_the_score, as_typed] if pairing.can_be_drawn else []
    if said.winner == by_the_score.winner:
        return []
    return [said._replace(score=scores.turned(score)), by_the_score, as_typed]


class WinnerChoice(NamedTuple):
    """One player of a match, with the scores that they can win it by."""

    player: Entrant
    seed: int  # In this match's stage.
    wins: list[Offer]


def winner_choices(pairing: Pairing, best_of: int) -> list[WinnerChoice]:
    found = []
    for slot, player in enumerate(filter(None, pairing.players)):
        wins = []
        for score in scores.winning(best_of):
            as_stored = scores.turned(score) if slot else score
            wins.append(Offer(score.replace("-", "–"), Outcome(player.id, as_stored).code))
        seed = player.seed if pairing.match.side is Side.OPENING else player.latest_seed
        found.append(WinnerChoice(player, seed, wins))
    return found
