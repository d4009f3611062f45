import os
import shutil
import tempfile
from argparse import ArgumentParser
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from filelock import FileLock

from league.errors import Refused
from league.management.base import LeagueCommand
from leaguenight import backup

UNFINISHED = ".leaguenight-unfinished-"


def _clear_interrupted(beside: Path) -> None:
    """A draft is made under its lock, which the system frees however its process ends."""
    for draft in list(beside.glob(f"{UNFINISHED}*/backup")):
        with suppress(OSError):  # It is still running, or is another user's.
            with FileLock(draft.with_name("lock"), blocking=False):
                draft.unlink()
            shutil.rmtree(draft.parent)


@contextmanager
def _draft(beside: Path) -> Iterator[Path]:
    with (
        tempfile.TemporaryDirectory(prefix=UNFINISHED, dir=beside) as folder,
        FileLock(Path(folder) / "lock"),
    ):
        draft = Path(folder) / "backup"
        draft.touch(mode=0o600)
        yield draft


class Command(LeagueCommand):
    help = "Writes the whole league to one file. It is safe while the server runs."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file")

    def run(self, **options: Any) -> None:
        path = Path(options["file"])
        if not path.parent.is_dir():
            raise Refused(f"There is no folder {path.parent}.")
        if path.exists() and not (path.is_file() and backup.may_replace(path)):
            raise Refused(f"{path} exists, and is not a backup. Choose another name.")
        _clear_interrupted(path.parent)
        # Moved into place once whole, so that a failure leaves the last backup as it was.
        with _draft(path.parent) as draft:
            with draft.open("wb") as file:
                backup.write(file)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(path)
        self.say(f"Wrote {path}.")
