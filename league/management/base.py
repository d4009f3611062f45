"""What every command shares: a database that is ready, and mistakes told without a traceback."""

import os
import sqlite3
import sys
from contextlib import nullcontext
from pathlib import Path
from typing import Any, TypeVar

from django.core.management import BaseCommand, CommandError
from django.db import Error
from django.db.models import Model
from django.utils.translation import gettext_noop

from league.db_errors import is_storage_fault, storage_fault
from league.errors import Refused
from league.files.limits import MAX_BYTES
from league.management.upgrade import upgrade_database
from league.models.writes import one_era

BY = gettext_noop("The command line")
M = TypeVar("M", bound=Model)


class LeagueCommand(BaseCommand):
    requires_system_checks = []
    # Otherwise it may hold ids from before a restore, so it writes nothing after one.
    outlives_restores = False

    def run(self, *args: Any, **options: Any) -> None:
        raise NotImplementedError

    def handle(self, *args: Any, **options: Any) -> None:
        try:
            if copy := upgrade_database():
                self.say(f"The database was upgraded. Its earlier self is in {copy}.")
            with nullcontext() if self.outlives_restores else one_era():
                self.run(**options)
        except Refused as refusal:
            raise CommandError(
                f"{refusal} Use {refusal.flag}." if refusal.flag else str(refusal)
            ) from refusal
        except UnicodeEncodeError as error:
            raise CommandError("An argument is not UTF-8 text.") from error
        except (Error, sqlite3.Error) as error:  # An upgrade makes its copy without Django.
            if not is_storage_fault(error):
                raise
            raise CommandError(f"{storage_fault(error)} ({str(error).strip()})") from error
        except BrokenPipeError:  # As under `| head`.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        except OSError as error:
            raise CommandError(f"{error.filename or 'Error'}: {error.strerror}.") from error

    def say(self, message: str) -> None:
        """Progress goes to standard error, without an error's colour."""
        self.stderr.write(message, style_func=str)


def read_file(path: Path) -> bytes:
    """At most one byte past the limit, which is enough to be refused."""
    with path.open("rb") as file:
        return file.read(MAX_BYTES + 1)


def called(model: type[M], slug: str) -> M:
    """The season or bracket with this short name."""
    rows, noun = model._default_manager, model._meta.verbose_name
    if found := rows.filter(slug=slug).first():
        return found
    known = ", ".join(rows.values_list("slug", flat=True)) or "none yet"
    raise Refused(f"There is no {noun} “{slug}”. The {noun}s are: {known}.")
