"""The HTTP side of `transit serve`."""

import json
import signal
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from conftest import Clone, until


@pytest.fixture
def server(repo, serve):
    repo.sh("transit add secret; transit sync")
    return serve(repo)


def next_event(stream, name):
    while (line := stream.readline()) != f"event: {name}\n".encode():
        assert line, "the stream ended"
    return json.loads(stream.readline().removeprefix(b"data: "))


@pytest.mark.parametrize(
    ("name", "data", "status"),
    [
        ("get-task", {"task": 1}, 200),
        ("query-tasks", {"query": "secret"}, 200),
        ("get-task", {"task": 9}, 404),
        ("get-task", {"tsak": 1}, 400),
        ("nothing", {}, 400),
        ("update-status", {"task": 1, "status": "done", "ifStatus": "spec"}, 409),
        ("update-task", {"task": 1, "name": "x", "expected": {"name": "old"}}, 409),
        ("batch", [{"intent": "get-task", "input": {"task": 1}}], 200),
    ],
)
def test_the_api_is_the_intents(repo, server, name, data, status):
    printed = repo.attempt(f'transit intent {name} "$INPUT"', INPUT=json.dumps(data)).stdout
    assert server.intent(name, data) == (status, json.loads(printed))


@pytest.mark.parametrize("authorization", [None, "Bearer", "Bearer wrong", "Basic x"])
@pytest.mark.parametrize(
    ("method", "path"),
    [("GET", "/"), ("GET", "/api/events"), ("POST", "/api/intent/query-tasks"), ("POST", "/api/page/board")],
)
def test_nothing_is_readable_without_the_token(server, authorization, method, path):
    response = server.request(method, path, Authorization=authorization)
    assert response.status == 401
    assert b"secret" not in response.read()


def test_the_cookie_opens_only_the_empty_page(server):
    cookie = server.request("GET", "/").getheader("Set-Cookie").split(";")[0]
    page = server.request("GET", "/", Authorization=None, Cookie=cookie)
    text = page.read().decode()
    assert page.status == 200
    assert server.token not in cookie + text
    assert "unsafe" not in page.getheader("Content-Security-Policy")
    assert server.intent("query-tasks", {}, Authorization=None, Cookie=cookie)[0] == 401


@pytest.mark.parametrize(
    "headers",
    [{"Host": "example.com"}, {"Host": "127.0.0.1"}, {"Origin": "null"}, {"Origin": "http://127.0.0.1:1"}],
)
def test_a_foreign_host_or_origin_is_refused(repo, server, headers):
    assert server.intent("update-status", {"task": 1, "status": "done"}, **headers)[0] == 403
    assert repo.json("show 1")["status"] == "idea"


def test_it_listens_on_loopback_only(server):
    rows = [line.split() for line in Path("/proc/net/tcp").read_text().splitlines()]
    listening = [row[1] for row in rows if row[3] == "0A" and row[1].endswith(f":{server.port:04X}")]
    assert listening == [f"0100007F:{server.port:04X}"]


def test_bad_clients_are_refused_and_hold_up_no_one(server):
    start = f"POST /api/intent/query-tasks HTTP/1.1\r\nHost: 127.0.0.1:{server.port}\r\n"
    stalled = [server.connect(start + ending) for ending in ["", "Content-Length: 9\r\n\r\n{"] * 20]
    assert server.connect(start + f"Content-Length: {(16 << 20) + 1}\r\n\r\n").recv(12) == b"HTTP/1.1 413"
    assert server.connect("\0 nonsense\r\n\r\n").recv(12) == b"HTTP/1.1 400"
    assert server.request("POST", "/api/intent/query-tasks", b"\xff{").status == 400
    assert server.intent("query-tasks", {})[0] == 200
    assert [connection.recv(1) for connection in stalled] == [b""] * 40


@pytest.mark.parametrize("start", ["GET / HTTP/1.1\r\nX-Slow: ", "POST / HTTP/1.1\r\nContent-Length: 999\r\n\r\n"])
def test_a_client_that_trickles_is_cut_off(server, start):
    connection = server.connect(start)
    with pytest.raises(ConnectionError):
        for _ in range(60):
            connection.sendall(b"x")
            time.sleep(0.5)
    assert server.intent("query-tasks", {})[0] == 200


def test_a_read_only_server_changes_nothing(repo, serve):
    repo.sh("transit add one -s ready-for-implementation")
    head = repo.sh("git rev-parse HEAD")
    server = serve(repo, "--read-only")
    writes = [("add-comment", {"task": 1, "text": "x"}), ("next-task", {"claim": True}), ("batch", [])]
    assert [server.intent(name, data)[0] for name, data in writes] == [403] * 3
    assert [server.request("POST", f"/api/page/{name}").status for name in ["undo", "sync"]] == [403] * 2
    assert server.intent("next-task", {})[1]["name"] == "one"
    assert repo.sh("git rev-parse HEAD") == head


def test_a_busy_port_is_a_clear_error(repo, server):
    assert "is in use" in repo.json(f"serve --port {server.port}")["hint"]


def test_open_hands_the_address_to_the_browser(repo, serve):
    server = serve(Clone(repo.path, repo.env | {"BROWSER": "sh -c 'echo $0 > ~/opened'"}), "--open")
    until(lambda: repo.attempt("cat ~/opened").stdout.strip() == server.url)


@pytest.mark.parametrize("is_shared", [False, True])
def test_it_syncs_and_tells_of_changes(repo, serve, is_shared):
    repo.sh("transit add one; transit sync" + ("; transit share; git push -q" if is_shared else ""))
    server = serve(repo)
    stream = server.request("GET", "/api/events")
    next_event(stream, "ready")
    # A stream outlasts the patience that a stalled request gets.
    time.sleep(4)
    repo.sh("transit comment 1 hello")
    next_event(stream, "change")
    server.intent("update-task", {"task": 1, "name": "renamed"})
    branch = "transit-tasks" if is_shared else "main"
    until(lambda: repo.attempt(f"git -C ~/remote.git grep -q renamed {branch}").returncode == 0)


def test_sigterm_finishes_the_write_in_hand(repo, server):
    gate = "touch ~/waiting; until test -e ~/go; do sleep 0.02; done; git-receive-pack"
    repo.sh('git config remote.origin.receivepack "$GATE"; git config transit.timeout 30', GATE=gate)
    with ThreadPoolExecutor() as pool:
        answer = pool.submit(server.intent, "create-task", {"name": "last", "type": "bug"})
        until((repo.path.parent / "waiting").exists)
        server.process.send_signal(signal.SIGTERM)
        repo.sh("touch ~/go")
        assert answer.result()[1]["displayId"] == 2
    assert server.process.wait(20) == 0
    assert repo.json("show 2")["name"] == "last"
    assert repo.sh("git status --porcelain") == ""
