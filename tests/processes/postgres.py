"""A PostgreSQL server of the tests' own, which they may stop."""

import os
import shutil
import subprocess
import tempfile
from itertools import count
from pathlib import Path

from tests import needs
from tests.processes.harness import free_port


class Postgres:
    def __enter__(self):
        debian = sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True)
        self.programs = Path(needs.program("initdb", also_in=debian)).resolve().parent
        self.folder, self.port, self.numbers = tempfile.mkdtemp(), free_port(), count()
        self.user = "postgres" if os.geteuid() == 0 else None  # It refuses to run as root.
        if self.user:
            shutil.chown(self.folder, self.user)
        self._run("initdb", "--username=league", "--auth=trust", "--encoding=UTF8", "--no-sync")
        self.start()
        return self

    def __exit__(self, *error):
        self.stop()
        shutil.rmtree(self.folder)

    def _run(self, program, *words):
        ours = {"PGDATA": "data", "PGHOST": "127.0.0.1", "PGPORT": str(self.port), "LC_ALL": "C"}
        subprocess.run(
            [self.programs / program, *words],
            env=ours | {"PGUSER": "league", "PGDATABASE": "postgres"},
            cwd=self.folder,
            user=self.user,
            stdout=subprocess.DEVNULL,
            check=True,
        )

    def start(self):
        self._run("pg_ctl", "start", "--log=log", "--options=-h 127.0.0.1 -k ''")

    def stop(self):
        self._run("pg_ctl", "stop", "--mode=immediate")

    def sql(self, statement):
        self._run("psql", "--command", statement)

    def new_database(self, template="template1"):
        name = f"league{next(self.numbers)}"
        self.sql(f"CREATE DATABASE {name} TEMPLATE {template}")
        return f"postgresql://league@127.0.0.1:{self.port}/{name}"
