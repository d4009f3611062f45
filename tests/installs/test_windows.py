"""The zip that `make package` builds, unpacked and double-clicked under Wine."""

import os
import shutil
import subprocess
import zipfile
from pathlib import Path

import pytest
import xlsxwriter
from playwright.sync_api import expect

from tests import needs
from tests.processes.harness import PASSWORD, eventually, free_port

ZIP = needs.ROOT / "dist/league-night-windows.zip"
WEB_ADDRESSES = r"HKCR\http\shell\open\command"


class Windows:
    def __init__(self, prefix):
        self.disk, self.programs = prefix / "drive_c", []
        self.environment = {
            "PATH": os.environ["PATH"],
            "HOME": str(prefix),
            "LC_ALL": "C.UTF-8",
            "WINEPREFIX": str(prefix),
            "WINEDEBUG": "-all",
            "WINEDLLOVERRIDES": "mscoree,mshtml,winemenubuilder.exe=",
        }

    def start(self, *words):
        """Python cannot start under Wine with files as its standard streams."""
        streams = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        command = [needs.program("wine"), *map(str, words)]
        options = {"env": self.environment, "cwd": self.disk.parent, "errors": "replace"}
        self.programs.append(program := subprocess.Popen(command, **streams, **options))
        return program

    def run(self, *words):
        return finished(self.start(*words))

    def pages_opened(self):
        return (self.disk / "pages.txt").read_text().split()


def finished(program):
    said = program.communicate(timeout=300)[0]
    assert program.returncode == 0, said
    return said


def at(folder, file):
    return rf"C:\{folder.name}\{file}"


@pytest.fixture(scope="module")
def windows(tmp_path_factory):
    """Wine, made as like Windows 10 as the zip needs, with a browser that only notes addresses."""
    if not ZIP.exists():
        needs.missing("the zip that `make package` builds")
    windows = Windows(tmp_path_factory.mktemp("wine"))
    wineserver = needs.program("wineserver")
    # Otherwise the first program starts Wine's services, which keep its pipes open.
    quietly = {"env": windows.environment, "stdout": subprocess.DEVNULL, "check": True}
    subprocess.run([wineserver, "--persistent"], **quietly)
    try:
        subprocess.run([needs.program("wine"), "winecfg", "-v", "win10"], **quietly)
        library = windows.disk / "windows/system32/bcryptprimitives.dll"
        source = Path(__file__).with_name("process_prng.c")
        compiler = needs.program("x86_64-w64-mingw32-gcc")
        subprocess.run([compiler, "-shared", "-o", library, source, "-ladvapi32"], check=True)
        (windows.disk / "pages.txt").touch()
        windows.run("reg", "delete", r"HKCR\http\shell\open", "/f")
        windows.run(
            "reg", "add", WEB_ADDRESSES, "/ve", "/d", r"cmd /c echo %1 >>C:\pages.txt", "/f"
        )
        yield windows
    finally:
        subprocess.run([wineserver, "--kill"], env=windows.environment)
        for program in windows.programs:
            if not program.stdout.closed:
                print(program.communicate()[0])
        shutil.rmtree(windows.disk)


@pytest.fixture(scope="module")
def folder(windows):
    with zipfile.ZipFile(ZIP) as packed:
        packed.extractall(folder := windows.disk / "Liga de João")
    (folder / "program/DLLs/_wmi.pyd").unlink()  # It crashes Wine 8, and Python does without.
    return folder


def test_an_evening_from_the_double_click_to_the_upgrade(windows, folder, page, tmp_path):
    port, double_click = free_port(), ["cmd", "/c", at(folder, "League Night.bat")]
    site, command = (
        f"http://127.0.0.1:{port}",
        ["cmd", "/c", at(folder, r"program\leaguenight.bat")],
    )
    window = windows.start(*double_click, "--port", port)
    eventually(lambda: windows.pages_opened() or window.poll() is not None, seconds=300)
    page.goto(windows.pages_opened()[0])
    for name, value in {"username": "olive", "password1": PASSWORD, "password2": PASSWORD}.items():
        page.fill(f"[name={name}]", value)
    page.keyboard.press("Enter")
    page.wait_for_url(f"{site}/organize/")

    assert "is already open" in windows.run(*double_click)
    eventually(lambda: windows.pages_opened()[1:] == [f"{site}/organize/"])

    with xlsxwriter.Workbook(tmp_path / "Spring.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["table", "played_at", "player", "place"])
        for place, name in enumerate(["Zoë", "蒼太", "Ada", "Bram"], 1):
            sheet.write_row(place, 0, [1, "2026-01-05 19:00", name, place])
    page.goto(f"{site}/organize/import/")
    page.set_input_files("[type=file]", tmp_path / "Spring.xlsx")
    page.get_by_role("button", name="Preview the import").click()
    page.click("#go-on [name=confirm]")
    expect(page.locator(".alert-success")).to_be_visible()
    standings = page.request.get(f"{site}/api/v1/seasons/spring/standings").json()
    assert "蒼太" in str(standings)

    windows.run(*command, "create_bracket", "cup", "--season", "spring", "--top", 4)
    with page.expect_download() as backup:
        page.goto(f"{site}/organize/backups/")
        page.get_by_role("link", name="Download a backup").click()
    backup.value.save_as(tmp_path / "league.backup")

    def bracket():
        return page.request.get(f"{site}/api/v1/brackets/cup/matches").json()

    unplayed = bracket()
    windows.run(*command, "report_match", "cup", 1, "--winner", "Zoë", "--score", "2-1")
    assert bracket() != unplayed
    page.set_input_files("[type=file]", tmp_path / "league.backup")
    page.get_by_role("button", name="See what it holds").click()
    page.get_by_role("button", name="Restore this backup").click()
    expect(page.locator(".alert-success")).to_be_visible()
    assert bracket() == unplayed

    page.goto(f"{site}/organize/laptop/")
    expect(page.get_by_text(r"AppData\Local\leaguenight")).to_be_visible()
    expect(page.get_by_text("The laptop stays awake")).to_be_visible()
    page.on("dialog", lambda question: question.accept())
    page.get_by_role("button", name="Back up and stop").click()
    expect(page.get_by_text("The latest backup is from")).to_be_visible()
    assert "Traceback" not in finished(window)

    # A copy in another place stands in for a newer zip.
    newer = shutil.copytree(folder, folder.with_name("Newer (2)"), copy_function=os.link)
    window = windows.start("cmd", "/c", "call", at(newer, "League Night.bat"))
    eventually(lambda: windows.pages_opened()[2:] or window.poll() is not None, seconds=300)
    assert page.request.get(f"{site}/api/v1/seasons/spring/standings").json() == standings


def test_what_only_some_leagues_use_also_loads(windows, folder):
    """The chat, logos and Swiss rounds need libraries that the evening above does not."""
    program = (
        "import apprise, bz2, lzma, ssl, rustworkx, PIL.Image, PIL._webp;"
        "ssl.create_default_context();"
        "print(len(rustworkx.max_weight_matching(rustworkx.generators.path_graph(4))))"
    )
    assert windows.run(at(folder, r"program\python.exe"), "-c", program).strip() == "2"


def said_before_it_waits(window):
    said = ""
    while "any key" not in said.lower() and (letter := window.stdout.read(1)):
        said += letter
    with pytest.raises(subprocess.TimeoutExpired):
        window.wait(1)
    window.communicate("\n", timeout=60)
    assert window.returncode == 1
    return said


def test_a_fault_is_told_in_a_window_that_stays_open(windows, folder, monkeypatch):
    monkeypatch.setitem(windows.environment, "LEAGUENIGHT_DATA_DIR", r"C:\pages.txt\league")
    said = said_before_it_waits(windows.start("cmd", "/c", at(folder, "League Night.bat")))
    assert r"Cannot write in C:\pages.txt\league" in said
    assert "Traceback" not in said


def test_a_double_click_inside_the_zip_says_to_unpack_it(windows):
    with zipfile.ZipFile(ZIP) as packed:
        packed.extract("League Night.bat", folder := windows.disk / "Temporary")
    window = windows.start("cmd", "/c", at(folder, "League Night.bat"))
    assert "Extract All" in said_before_it_waits(window)


def test_it_carries_every_licence(folder):
    licensed = {path.name.split()[0] for path in (folder / "Licences").iterdir()}
    packages = folder.glob("program/Lib/site-packages/*.dist-info/METADATA")
    names = {path.read_text().partition("\nName: ")[2].split()[0] for path in packages}
    assert names | {"python", "openssl", "vc14_runtime"} <= licensed
    ours = {path.name for path in folder.glob("Licences/leaguenight */*")}
    assert ours >= {
        f"static-vendor-{one.name}-LICENSE" for one in needs.ROOT.glob("static/vendor/*")
    }
