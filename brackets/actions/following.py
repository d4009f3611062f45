"""What follows from any change to a bracket."""

from brackets.actions import under_way
from brackets.actions.counting import recount
from brackets.actions.refilling import refill
from brackets.engine.play import Pairing
from brackets.models import Bracket


def follow_up(bracket: Bracket, played: Pairing | None = None) -> None:
    """The last step of every action that changes who plays whom, or who won. Inside its lock.

    `played` is the match, if all that changed is its first result in an elimination.
    """
    refill(bracket, played)
    recount(bracket)
    under_way.review(bracket)
