import re
import statistics
import subprocess
from pathlib import Path

from tests.bench.measure import HISTORY, show
from tests.processes.harness import League

BOARD, BRACKET = "/seasons/club/", "/brackets/cup/"


def rate(port, path, headers):
    flags = [f"--header={name}: {value}" for name, value in headers.items()]
    wrk = ["wrk", "-t1", "-c32", "-d3s", "--header=Accept-Encoding: gzip", *flags]
    said = subprocess.check_output([*wrk, f"http://127.0.0.1:{port}{path}"], text=True)
    assert "Non-2xx" not in said, said
    return float(re.search(r"Requests/sec:\s*(\S+)", said)[1])


def peak_megabytes(pid):
    return int(re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[1]) / 1024


def run(folder):
    with League(folder / "served") as league:
        league.run("import_results", HISTORY, "--season", "club")
        league.run("create_bracket", "cup", "--season", "club", "--top", 256)
        server = league.serve("--workers", 1)
        visitor, poll = server.visitor(), {"HX-Request": "true"}
        poll["If-None-Match"] = visitor.ask(BOARD, **poll).headers["ETag"]
        assert visitor.ask(BOARD, **poll).status == 304
        loads = [("/healthz", {}), (BOARD, {}), (BRACKET, {}), (BOARD, poll)]
        turns = [[rate(server.port, *load) for load in loads] for _ in range(3)]
        floor, *rates = map(statistics.median, zip(*turns, strict=True))
        for what, ours, target in zip(
            ["Leaderboard", "Bracket of 256", "Poll with nothing new"],
            rates,
            [0.5, 0.5, 0.7],
            strict=True,
        ):
            detail = f"{ours:,.0f} beside {floor:,.0f} a second"
            show(f"{what}: share of /healthz's rate", ours / floor, detail, at_least=target)

        leaders = visitor.ask("/api/v1/seasons/club/standings?limit=40").json()["items"]
        pages = ["screen/", "stakes/", "results.csv", "results.xlsx"]
        pages += [f"players/{line['player_id']}/" for line in leaders]
        for path in [*(BOARD + page for page in pages), *(f"{BRACKET}?{n}" for n in range(60))]:
            assert visitor.ask(path).status == 200
        organizer, void = server.organizer(), "/organize/seasons/club/tables/1/void/"
        form = {"version": organizer.ask(void).field("version")}
        for _ in range(4):  # Each preview replays the whole season.
            assert organizer.ask(void, form).status == 200
        peak = max(map(peak_megabytes, server.workers()))
        show("A worker's peak memory, in MB", peak, "with its page cache full", at_most=150)
