import shutil

from tests import needs


def copy_from_the_project(names, folder):
    folder.mkdir(parents=True, exist_ok=True)
    for name in names:
        source = needs.ROOT / name
        (shutil.copytree if source.is_dir() else shutil.copy)(source, folder / name)


def sent_to_docker():
    """.dockerignore leaves out everything, and then names what it lets in."""
    lines = (needs.ROOT / ".dockerignore").read_text().splitlines()
    everything, *let_in = (line for line in lines if not line.startswith("#"))
    assert everything == "*"
    return [name.removeprefix("!") for name in let_in]
