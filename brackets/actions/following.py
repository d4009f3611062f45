"""What follows from any change to a bracket."""

from brackets.models import Bracket


def follow_up(bracket: Bracket) -> None:
    """The last step of every action that changes who plays whom, or who won. Inside its lock."""
