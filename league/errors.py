import hashlib
from collections.abc import Sequence


class Refused(Exception):
    """Something that the user can mend. The message names the cause, in their words."""

    def __init__(self, message: str, flag: str = "") -> None:
        super().__init__(message)
        # The command-line option that mends it. A page offers a field instead.
        self.flag = flag


# True agrees to anything. A form sends back the token of the question that it showed.
Confirmation = bool | str


class Unconfirmed(Refused):
    """What is probably a slip, but may be meant. It is saved once the user has said so."""

    def __init__(self, message: str, code: str) -> None:
        super().__init__(message, "--yes to go ahead")
        self.code = code  # For the API.
        self.token = hashlib.sha256(message.encode()).hexdigest()[:16]


def require_confirmed(questions: Sequence[Unconfirmed], confirm: Confirmation) -> None:
    """They are asked in turn, and a form's `confirm` holds the token of each that was answered."""
    for question in questions:
        if confirm is not True and question.token not in (confirm or ""):
            raise question
