"""Puts a published copy in a folder or a zip. In a folder, it touches only files of its own."""

import os
import shutil
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import IO
from zipfile import ZIP_DEFLATED, ZipFile

from django.conf import settings
from django.utils.translation import gettext as _
from filelock import FileLock, Timeout

from league.errors import Refused
from leaguenight.club.publishing import pages
from leaguenight.club.publishing.addresses import INDEX

# The names of the files that we wrote, and so may replace or remove.
LIST = ".leaguenight-files"
DRAFT = ".leaguenight-unfinished"


def _as_list(names: Iterable[str]) -> bytes:
    return "".join(f"{name}\n" for name in sorted(names)).encode()


def as_zip(file: IO[bytes]) -> None:
    """With its list, so that `publish` can later bring an unpacked one up to date."""
    with ZipFile(file, "w", ZIP_DEFLATED) as archive:
        pages.render_all(archive.writestr)
        archive.writestr(LIST, _as_list(archive.namelist()))


def _is_within(folder: Path, name: str) -> bool:
    """Whether this is a plain file's name, which leads nowhere else by `..` or by a link."""
    return (folder / name).resolve().as_posix() == f"{folder.as_posix().rstrip('/')}/{name}"


def _ours(folder: Path) -> set[str]:
    if not (folder / LIST).exists():
        return set()
    names = (folder / LIST).read_text(encoding="utf-8", errors="replace").splitlines()
    printable = filter(str.isprintable, names)
    return {name for name in printable if _is_within(folder, name) and (folder / name).is_file()}


def _folders_of(folder: Path, names: Iterable[str]) -> list[Path]:
    """Outermost first."""
    return sorted({folder / parent for name in names for parent in Path(name).parents[:-1]})


def _check_room(folder: Path, names: set[str], ours: set[str]) -> None:
    in_the_way = [
        path for path in _folders_of(folder, names) if path.is_symlink() or path.is_file()
    ]
    in_the_way += [folder / name for name in sorted(names - ours) if os.path.lexists(folder / name)]
    if in_the_way:
        message = _(
            "%(path)s is in the way, and League Night did not write it. "
            "Move it, or choose another folder."
        )
        raise Refused(message % {"path": in_the_way[0]})


def _prune(folder: Path, names: Iterable[str]) -> None:
    """Removes these files' folders if they are empty: a folder's name may be a season's."""
    for path in reversed(_folders_of(folder, names)):
        with suppress(OSError):
            path.rmdir()


def _write(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)


def _swap(folder: Path, draft: Path, new: set[str], old: set[str]) -> None:
    """Only renames, which are undone if one fails."""

    def move(source: Path, target: Path) -> None:
        target.parent.mkdir(parents=True, exist_ok=True)
        source.rename(target)
        undo.callback(target.rename, source)

    def note(names: set[str]) -> None:
        _write(draft / LIST, _as_list(names))
        (draft / LIST).replace(folder / LIST)

    with ExitStack() as undo:
        undo.callback(_prune, folder, new - old)
        if (folder / LIST).exists():
            undo.callback(note, old)
        else:
            undo.callback((folder / LIST).unlink, missing_ok=True)
        note(old | new)  # If the power goes, the next run still knows each file as ours.
        for name in old | new:
            if name in old:
                move(folder / name, draft / "old" / name)
            if name in new:
                move(draft / "new" / name, folder / name)
        note(new)
        undo.pop_all()
    _prune(folder, old - new)


@contextmanager
def _publishing_lock() -> Iterator[None]:
    try:
        with FileLock(settings.DATA_DIR / "publish.lock", blocking=False):
            yield
    except Timeout as error:
        raise Refused(_("This league is being published already. Wait for that to end.")) from error


@contextmanager
def _draft_in(folder: Path) -> Iterator[Path]:
    """Inside the folder, so that it is on the same disk, and needs no right to the one above."""
    is_new, draft = not folder.exists(), folder / DRAFT
    shutil.rmtree(draft, ignore_errors=True)  # A run that was killed leaves it.
    draft.mkdir(parents=True)
    try:
        yield draft
    finally:
        shutil.rmtree(draft)
        if is_new and not any(folder.iterdir()):
            folder.rmdir()


def into_folder(folder: Path, on_file: Callable[[int], object] = lambda count: None) -> set[str]:
    """Returns the files' names. If it fails, the folder is as it was."""
    folder = folder.resolve()
    names: set[str] = set()
    if folder.exists() and not folder.is_dir():
        raise Refused(_("%(path)s is a file. Name a folder.") % {"path": folder})

    def save_file(name: str, content: bytes) -> None:
        _write(draft / "new" / name, content)
        names.add(name)
        on_file(len(names))

    with _publishing_lock():
        _check_room(folder, {INDEX}, _ours(folder))  # The usual clash, before the long work.
        with _draft_in(folder) as draft:
            pages.render_all(save_file, folder)
            ours = _ours(folder)
            _check_room(folder, names, ours)
            _swap(folder, draft, names, ours)
    return names
