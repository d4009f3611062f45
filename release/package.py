"""Builds dist/league-night-windows.zip, on any system. It needs micromamba on PATH."""

import json
import shutil
import subprocess
import sys
import tempfile
from importlib import metadata
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PYTHON = "3.13"
UV = [sys.executable, "-m", "uv", "--quiet"]
# Windows 10 has its own C runtime (ucrt), and League Night uses none of the others.
UNUSED_PACKAGES = {"ca-certificates", "pip", "tk", "tzdata", "ucrt", "vcomp14"}
UNUSED_MODULES = ["Lib/test", "Lib/ensurepip", "Lib/idlelib", "Lib/tkinter", "Lib/turtledemo"]
# SQLite is in the public domain.
WITHOUT_A_LICENCE = {"libsqlite"}
LICENCE_NAMES = ("LICEN", "COPYING", "NOTICE", "AUTHORS")


def copy(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(source, target)


def place_of(file: Path) -> Path | None:
    """Where a file of conda's goes. Beside python.exe, a library is found without any PATH."""
    if file.suffix == ".dll" or file == Path("python.exe"):
        return Path(file.name)
    is_unused = "__pycache__" in file.parts or any(map(file.is_relative_to, UNUSED_MODULES))
    return file if file.parts[0] in ("Lib", "DLLs") and not is_unused else None


def add_python(program: Path, licences: Path, work: Path) -> None:
    create = ["micromamba", "create", "--yes", "--quiet", "--platform", "win-64"]
    channel = ["--override-channels", "--channel", "conda-forge"]
    subprocess.run([*create, *channel, "--prefix", work, f"python={PYTHON}"], check=True)
    for record in work.glob("conda-meta/*.json"):
        package = json.loads(record.read_text(encoding="utf-8"))
        places = {file: place for file in package["files"] if (place := place_of(Path(file)))}
        if places and package["name"] not in UNUSED_PACKAGES:
            for file, place in places.items():
                copy(work / file, program / place)
            if package["name"] not in WITHOUT_A_LICENCE:
                texts = Path(package["extracted_package_dir"]) / "info/licenses"
                shutil.copytree(texts, licences / f"{package['name']} {package['version']}")
    # With this file, Python takes no notice of any other Python on the machine.
    search_path = program / f"python{PYTHON.replace('.', '')}._pth"
    search_path.write_text("DLLs\nLib\nLib/site-packages\n")


def add_league_night(packages: Path, licences: Path) -> None:
    windows = ["--python-platform", "x86_64-pc-windows-msvc", "--python-version", PYTHON]
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run([*UV, "build", "--wheel", "--out-dir", folder, ROOT], check=True)
        [wheel] = Path(folder).glob("*.whl")
        install = ["pip", "install", "--only-binary", ":all:", "--link-mode", "copy"]
        subprocess.run([*UV, *install, *windows, "--target", packages, wheel], check=True)
    # These hold paths on the machine that builds.
    shutil.rmtree(packages / "bin")
    next(packages.glob("leaguenight-*/direct_url.json")).unlink()

    for package in metadata.distributions(path=[str(packages)]):
        texts = [file for file in package.files if file.name.upper().startswith(LICENCE_NAMES)]
        if not texts:
            sys.exit(f"{package.name} comes without its licence, so it cannot be passed on.")
        for text in texts:
            name = "-".join(part for part in text.parts[1:] if part != "licenses")
            copy(packages / text, licences / f"{package.name} {package.version}" / name)


def drop_what_is_never_read(packages: Path) -> None:
    """Windows unpacks slowly, and there are thousands of files of tests and of other languages."""
    for tests in list(packages.glob("numpy/**/tests/")):
        shutil.rmtree(tests)
    ours = [path.name for path in (ROOT / "leaguenight/locale").iterdir()]
    offered = {"en", *(name.partition("_")[0] for name in ours)}
    for language in list(packages.glob("django/**/locale/*/")):
        if language.name.partition("_")[0] not in offered:
            shutil.rmtree(language)


def main() -> None:
    with tempfile.TemporaryDirectory() as work:
        top = Path(work) / "zip"
        program, licences = top / "program", top / "Licences"
        add_python(program, licences, Path(work) / "python")
        add_league_night(program / "Lib/site-packages", licences)
        drop_what_is_never_read(program / "Lib/site-packages")
        for file in (ROOT / "release/windows").rglob("*.*"):
            target = top / file.relative_to(ROOT / "release/windows")
            target.write_text(file.read_text(encoding="ascii"), newline="\r\n")
        print(shutil.make_archive(str(ROOT / "dist/league-night-windows"), "zip", top))


if __name__ == "__main__":
    main()
