"""A full room reports from its own phones, all at once."""

import json
import re
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from itertools import chain
from uuid import uuid4

from tests.needs import long_run
from tests.processes.harness import Visitor

pytestmark = long_run

TABLES, SEATS = 50, 4
SEAT_THE_ROOM = f"""
import json
from league.models import Season, writing
from leaguenight.play.actions import codes, phones, playing
from leaguenight.play.models import new_secret

room = []
with writing():
    season = Season.objects.create(name="Club", slug="club", reporting="confirmed")
    code = codes.open_night(season, by="A test").code
    for number in range({TABLES}):
        seated = {{}}
        for seat in range({SEATS}):
            phone = phones.let_in(code, secret := new_secret())
            phones.join_by_name(phone, f"Guest {{number}} {{seat}}")
            phone.refresh_from_db()
            seated[phone.player_id] = secret
        table = playing.seat_together(season, list(seated))
        room.append([table.pk, table.version, seated])
print("room", json.dumps(room))
"""
COUNT = """
import json
from league.models import Change, Standing, Table
from leaguenight.play.models import PlayerReport

counted = Table.objects.filter(counts=True)
paid = Change.objects.filter(kind__in=["table.reported", "table.corrected"])
print("count", json.dumps({
    "paid": sorted(int(subject.split()[1]) for subject in paid.values_list("subject", flat=True)),
    "orders": {t.pk: [str(s.player_id) for s in t.seats] for t in counted},
    "players": Standing.objects.count(),
    "waiting": PlayerReport.objects.count(),
}))
"""


def printed(league, script):
    return json.loads(league.run("shell", "-c", script).splitlines()[-1].partition(" ")[2])


def test_everyone_at_fifty_tables_reports_and_confirms_at_once(league):
    servers = [league.serve(), league.serve()]
    room = printed(league, SEAT_THE_ROOM)

    def play(turn):
        """Everyone reports. Every other one first confirms a tablemate, if their page asks."""
        (table, version, seated), seat = room[turn // SEATS], turn % SEATS
        cookies = {"phone": list(seated.values())[seat], "csrftoken": "t" * 32}
        phone, answers = Visitor(servers[seat // 2].port, cookies), []

        def send(path, form):
            """A slow machine says that it is busy, and the player taps again."""
            tries = (phone.ask(path, form) for _ in range(5))
            return next(answer for answer in tries if answer.status != 503)

        if seat % 2 and (asked := re.search(r'"agree" value="(\w+)"', phone.ask("/play/").text)):
            tap = {"about": f"table-{table}", "agree": asked[1], "token": uuid4()}
            answers.append(send("/play/respond/", tap))
        places = {f"place-{player}": place for place, player in enumerate(reversed(seated), 1)}
        form = places | {"version": version, "token": uuid4()}
        answers.append(send(f"/play/tables/{table}/", form))
        return [answer.status for answer in answers]

    with ThreadPoolExecutor(TABLES * SEATS) as threads:
        statuses = Counter(chain.from_iterable(threads.map(play, range(TABLES * SEATS))))
    # A report that loses the race under the lock is told so on its form.
    assert statuses.keys() <= {302, 422}, statuses
    assert printed(league, COUNT) == {
        "paid": [table for table, _version, _seated in room],
        "orders": {str(table): list(reversed(seated)) for table, _version, seated in room},
        "players": TABLES * SEATS,
        "waiting": 0,
    }
    league.run("verify")
