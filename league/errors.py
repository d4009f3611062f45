from league.faults import storage_fault as storage_fault


class Refused(Exception):
    """Something that the user can mend. The message names the cause, in their words."""

    def __init__(self, message: str, flag: str = "") -> None:
        super().__init__(message)
        # The command-line option that mends it. A page offers a field instead.
        self.flag = flag
