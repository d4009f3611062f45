"""The working copy beside the last release, which `make bench` checks out in .bench/.

Each has a `League` of its own, so `run` and `serve` start that release's commands and server.
"""

import inspect
import json
import statistics
import subprocess
from contextlib import ExitStack, contextmanager

from tests.needs import ROOT
from tests.processes.harness import League

LAST = "f5feb90"
TIME_EACH = """
import gc, sys, time

for work in {call}:
    gc.collect()
    print("ready", flush=True)
    sys.stdin.readline()
    began = time.perf_counter()
    work()
    print(time.perf_counter() - began, flush=True)
"""


class LastRelease(League):
    manage = ROOT / ".bench" / LAST / ".venv/bin/python", ROOT / ".bench" / LAST / "manage.py"


@contextmanager
def both(folder):
    """Two empty leagues: the working copy's, and the last release's."""
    folder.mkdir()
    with League(folder / "ours") as ours, LastRelease(folder / LAST) as theirs:
        yield ours, theirs


def _shell(function, arguments, script):
    """Only its source is sent, so a function imports what it needs in its own body."""
    call = f"{function.__name__}(*{arguments!r})"
    return "shell", "--no-imports", "-c", inspect.getsource(function) + script.format(call=call)


def call(league, function, *arguments):
    """What a function returns in a process of that league. Arguments and result are plain data."""
    league.run("migrate")
    printed = league.run(*_shell(function, arguments, "import json; print(json.dumps({call}))"))
    return json.loads(printed.splitlines()[-1])


def seconds_in(leagues, works, *arguments, runs=9):
    """Each league's median time, in a process of its own. They take turns, as in `seconds`.

    `works` is an endless generator of functions to time. What it does between two is not timed.
    """
    times = [[] for _ in leagues]
    with ExitStack() as stack:
        processes = []
        for league in leagues:
            league.run("migrate")
            words = _shell(works, arguments, TIME_EACH)
            process = stack.enter_context(league.start(*words, stdin=subprocess.PIPE, stderr=None))
            stack.callback(process.kill)
            assert process.stdout.readline() == "ready\n"
            processes.append(process)
        for _ in range(runs):
            for process, taken in zip(processes, times, strict=True):
                print(file=process.stdin, flush=True)
                taken.append(float(process.stdout.readline()))
                assert process.stdout.readline() == "ready\n"
    return [statistics.median(taken) for taken in times]
