import json
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

from tests.needs import long_run
from tests.processes.finals_night import made_up_results

pytestmark = long_run

TABLES = "/api/v1/seasons/club/tables"
BODY = json.dumps({"results": [{"player": name, "place": n} for n, name in enumerate("WXYZ", 1)]})


def post(server, headers):
    with closing(server.visitor().connect()) as connection:
        connection.request("POST", TABLES, BODY, headers)
        answer = connection.getresponse()
        return answer.status, answer.read().decode()


def test_one_write_sent_at_once_to_two_servers_is_saved_once(league, tmp_path):
    (results := tmp_path / "club.csv").write_text(made_up_results(1, players=5))
    league.run("import_results", results, "--season", "club")
    secret = league.run("api_key", "Desk bot").strip()
    servers = [league.serve("--workers", 1) for _ in range(2)]
    for label in "abc":
        headers = {"Authorization": f"Bearer {secret}", "Idempotency-Key": label}
        with ThreadPoolExecutor(6) as pool:
            [(status, _body)] = set(pool.map(post, servers * 3, [headers] * 6))
        assert status == 201
    assert servers[0].visitor().ask(TABLES).json()["count"] == 1 + 3

    status, body = post(servers[0], headers | {"Content-Length": str(10**9)})
    assert (status, json.loads(body)["code"]) == (413, "too_large")
    league.run("api_key", "Desk bot", "--revoke")
    assert [post(server, headers)[0] for server in servers] == [401, 401]
    assert not any(secret in server.log.read_text() for server in servers)
