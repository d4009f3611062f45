"""What some tests need from outside the project. Without it they skip, except in CI."""

import os
import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent
SHARED = ROOT.parent / "shared"
IN_CI = bool(os.environ.get("CI"))
long_run = pytest.mark.long_run


def missing(what):
    if IN_CI:
        pytest.fail(f"CI must have {what}.")
    pytest.skip(f"Needs {what}.")


def shared(path):
    if not (SHARED / path).exists():
        missing("the real results and tournaments in ../shared")
    return SHARED / path


def program(*names, also_in=()):
    path = os.pathsep.join([os.environ["PATH"], *map(str, also_in)])
    found = (shutil.which(name, path=path) for name in names)
    return next(filter(None, found), None) or missing(f"{names[0]} on PATH")
