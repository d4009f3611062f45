"""Checks that League Night installs with no compiler, on each Python and system that we promise."""

import itertools
import subprocess
import sys
from pathlib import Path

PROJECT = Path(__file__).resolve().parent.parent / "pyproject.toml"
PYTHONS = ["3.11", "3.12", "3.13", "3.14", "3.15"]
SYSTEMS = {
    "Windows": "x86_64-pc-windows-msvc",
    "a Mac with Apple silicon": "aarch64-apple-darwin",
    "an Intel Mac": "x86_64-apple-darwin",
    "Linux on x86": "x86_64-manylinux_2_28",
    "Linux on ARM": "aarch64-manylinux_2_28",
}


def main() -> None:
    resolve = [sys.executable, "-m", "uv", "pip", "compile", PROJECT, "--only-binary", ":all:"]
    lacking = []
    for python, system in itertools.product(PYTHONS, SYSTEMS):
        target = ["--python-version", python, "--python-platform", SYSTEMS[system]]
        options = ["--quiet", "--no-python-downloads", "--extra", "postgres"]
        if subprocess.run([*resolve, *target, *options], stdout=subprocess.DEVNULL).returncode:
            lacking.append(f"Python {python} on {system}")
    if lacking:
        sys.exit(f"A dependency has no wheel for: {', '.join(lacking)}.")
    print(f"Every dependency has a wheel for {len(PYTHONS)} Pythons on {len(SYSTEMS)} systems.")


if __name__ == "__main__":
    main()
