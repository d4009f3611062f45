class Refused(Exception):
    """Something that the user can mend. The message names the cause, in their words."""

    def __init__(self, message: str, flag: str = "") -> None:
        super().__init__(message)
        # The command-line option that mends it. A page offers a field instead.
        self.flag = flag


def storage_fault(error: Exception) -> str:
    """What to tell someone whose database failed them. The driver's own text may name hosts."""
    text = str(error).lower()
    if "malformed" in text or "not a database" in text:
        return (
            "The database file is damaged. Move league.sqlite3, with its -wal and -shm files, "
            "out of the data folder, and then restore a backup."
        )
    if "full" in text or "no space" in text:
        cause = "The server's disk is full. Free some space"
    elif "readonly" in text or "read-only" in text:
        cause = "The database is read-only. Make its disk and folder writable"
    elif "disk i/o" in text or "unable to open" in text:
        cause = "The database cannot be written. Check that its disk is writable and not full"
    elif "locked" in text:
        cause = "The database is busy with a long job, such as an import. Wait for it"
    else:
        cause = "The database does not answer. Check that it is running"
    return f"{cause}, then try again. Everything saved so far is safe."
