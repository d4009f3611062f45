from collections.abc import Callable
from dataclasses import dataclass, field


@dataclass
class Walk:
    """`entered` and `other` are values, or functions that give them once the league is made."""

    route: str  # That the form is sent to.
    buttons: list[str]  # Pressed in turn. The last one saves.
    entered: dict | Callable = field(default_factory=dict)
    other: dict | Callable = field(default_factory=dict)  # What someone else might enter.
    adds: bool = False  # Two people's sendings are two things, so neither is stale.
    page: str | Callable = ""  # The form's route or address, if it is not the same.
    first: Callable = lambda: None
    phone: Callable | None = None  # Gives the player's phone that sends it, from two tabs.
