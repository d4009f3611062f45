"""Writing a file that is there whole, or not at all."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from filelock import FileLock

UNFINISHED = ".leaguenight-unfinished-"


def clear_interrupted(beside: Path) -> None:
    """A draft is made under its lock, which the system frees however its process ends."""
    for draft in list(beside.glob(f"{UNFINISHED}*/backup")):
        with suppress(OSError):  # It is still running, or is another user's.
            with FileLock(draft.with_name("lock"), blocking=False):
                draft.unlink()
            shutil.rmtree(draft.parent)


@contextmanager
def drafting(path: Path) -> Iterator[IO[bytes]]:
    """Moved into place once whole, so that a failure leaves what was there as it was."""
    clear_interrupted(path.parent)
    with (
        tempfile.TemporaryDirectory(prefix=UNFINISHED, dir=path.parent) as folder,
        FileLock(Path(folder) / "lock"),
    ):
        draft = Path(folder) / "backup"
        draft.touch(mode=0o600)
        with draft.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
