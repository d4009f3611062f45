import subprocess
import tempfile
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests import needs
from tests.browser.conftest import browser_type_launch_args  # noqa: F401 (A fixture.)


@pytest.fixture
def page(page):
    """Other checks may be sharing the machine."""
    page.set_default_timeout(120_000)
    expect.set_options(timeout=120_000)
    return page


@pytest.fixture(scope="session")
def open_folder():
    """Unlike pytest's own, any user may read it."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder).chmod(0o755)
        yield Path(folder)


@pytest.fixture(scope="session")
def tools(open_folder):
    """The Python that Docker and uv would fetch, and Compose, which reads files with no engine."""
    create = [needs.program("micromamba"), "create", "--yes", "--quiet", "--always-copy"]
    packages = ["--override-channels", "--channel", "conda-forge", "python=3.13", "docker-compose"]
    subprocess.run([*create, "--prefix", open_folder / "tools", *packages], check=True)
    return open_folder / "tools/bin"
