"""Who can do what on the board of `transit serve --team`."""

import json
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import urlsplit

import pytest
from conftest import ROOT, until

PAGE_CALLS = ["board", "list", "task", "history", "plan", "names", "inbox", "status", "sync", "undo", "sign-out"]
GETS = ["/", "/api/events", "/api/attachment?task=1&name=a.txt", "/join?code=x", "/nothing"]


@pytest.fixture
def board(repo):
    repo.sh("transit add private; echo private | transit attach 1 - --name a.txt; transit comment 1 mine")
    repo.sh("transit sync; transit share; git push -q; git commit -q --allow-empty -m 'Classified work on T-1'")
    return repo


def bearer(board, name, *options):
    token = board.json(f"invite {name} --email {name}@example.com --token {' '.join(options)}")["token"]
    return {"Authorization": f"Bearer {token}"}


def intents(board):
    names = board.sh("transit __complete intent ''").splitlines()
    assert len(names) > 60
    return [name.split("\t")[0] for name in names]


def routes(board):
    posts = [f"/api/intent/{name}" for name in intents(board)] + [f"/api/page/{name}" for name in PAGE_CALLS]
    return [("GET", path) for path in GETS] + [("POST", path) for path in posts]


def state(board):
    return board.sh("git rev-parse refs/transit/tasks; git for-each-ref refs/transit/claims; git status --porcelain")


def test_a_stranger_and_a_revoked_person_get_nothing(board, serve):
    server = serve(board, "--team")
    revoked = bearer(board, "eve")
    assert server.intent("get-task", {"task": 1}, **revoked)[0] == 200
    stream = server.request("GET", "/api/events", **revoked)
    assert stream.readline() == b"event: ready\n"
    board.sh("transit invite --revoke eve; transit comment 1 after")
    assert b"change" not in stream.read()
    before = state(board)
    for headers in [{"Authorization": None}, {"Authorization": "Bearer wrong"}, revoked]:
        for method, path in routes(board):
            response = server.request(method, path, '{"task": "1"}' if method == "POST" else None, **headers)
            assert response.status == (403 if path.startswith("/join") else 401), path
            assert b"private" not in response.read()
    assert state(board) == before


def test_a_viewer_changes_nothing(board, serve):
    server = serve(board, "--team")
    viewer = bearer(board, "val", "--read-only")
    before = state(board)
    comment = board.json("show 1")["comments"][0]["commentId"]
    inputs = [
        {},
        {"task": "1"},
        {"task": "1", "text": "x"},
        {"task": "1", "status": "done"},
        {"task": "1", "name": "a.txt"},
        {"task": "1", "commentId": comment},
        {"name": "x", "type": "bug"},
        {"claim": True},
        [{"intent": "add-comment", "input": {"task": 1, "text": "x"}}],
    ]
    refused = set()
    for method, path in routes(board):
        for data in inputs if method == "POST" else []:
            response = server.request(method, path, json.dumps(data), **viewer)
            assert response.status < 500, (path, data)
            assert b"Classified" not in response.read(), path
            refused |= {path.split("/")[-1]} if response.status == 403 else set()
    assert refused >= {"add-comment", "update-status", "remove-attachment", "create-task", "batch", "undo", "sync"}
    assert server.request("GET", GETS[2], **viewer).read() == b"private\n"
    assert state(board) == before


def test_nobody_acts_as_someone_else(board, serve):
    server = serve(board, "--team")
    ann, bob = bearer(board, "ann"), bearer(board, "bob")
    comment = {"task": 1, "commentId": board.json("show 1")["comments"][0]["commentId"]}
    note = {"task": 1, "text": "x"}
    attempts = [
        ("add-comment", note | {"author": "bob"}),
        ("add-comment", note | {"actor": "bob"}),
        ("batch", [{"intent": "add-comment", "input": note | {"actor": "bob"}}]),
        ("claim-task", {"task": 1, "actor": "bob"}),
        ("update-comment", comment | {"text": "x"}),
        ("delete-comment", comment),
        ("import-tasks", {"text": "Title,Comments\nx,y"}),
        ("why", {"path": "code.txt"}),
        ("query-todos", {}),
        ("doctor", {"fix": True}),
        ("unshare", {}),
        ("redact", {"text": "private", "yes": True}),
    ]
    before = state(board)
    assert [name for name, data in attempts if server.intent(name, data, **ann)[0] != 403] == []
    assert state(board) == before
    server.intent("update-task", {"task": 1, "priority": "high"}, **ann)
    server.intent("update-task", {"task": 1, "name": "renamed"}, **bob)
    assert server.intent("undo", {}, **ann)[0] == 200
    assert server.intent("undo", {}, **ann)[0] != 200
    assert board.json("show 1 --fields name,priority") == {"name": "renamed", "priority": None}
    assert board.sh("git log -3 --format='%an %ae' refs/transit/tasks").split() == [
        word for name in ["ann", "bob", "ann"] for word in [name, f"{name}@example.com"]
    ]


def test_a_link_works_once_and_its_session_survives_a_restart(board, serve):
    server = serve(board, "--team")
    link = urlsplit(board.json("invite Ann --email ann@example.com")["url"])
    path = f"{link.path}?{link.query}"
    assert server.request("GET", path, **{"User-Agent": "Slackbot-LinkExpanding"}).status == 403
    cookie = server.request("GET", path).getheader("Set-Cookie").split(";")[0]
    assert server.request("GET", path).status == 403
    for secret in [cookie.split("=")[1], link.query.split("=")[1]]:
        assert board.attempt(f"grep -r {secret} .").returncode == 1
    server.process.terminate()
    server.process.wait()
    server = serve(board, "--team", port=server.port)
    session = {"Authorization": None, "Cookie": cookie}
    assert server.intent("get-task", {"task": 1}, **session)[0] == 200
    for foreign in [{"Origin": "http://127.0.0.1:1"}, {"Sec-Fetch-Site": "same-site"}, {"Host": "example.com"}]:
        assert server.intent("update-status", {"task": 1, "status": "done"}, **session, **foreign)[0] == 403
    assert [server.request("GET", "/join?code=x").status for _ in range(12)][-1] == 429


@pytest.mark.parametrize(("proxy", "status"), [("127.0.0.1", 200), ("127.0.0.2", 401)])
def test_only_the_proxy_can_name_a_user(board, serve, proxy, status):
    server = serve(board, "--team", "--user-header", "X-User", "--proxy", proxy)
    assert server.intent("add-comment", {"task": 1, "text": "x"}, **{"X-User": "pm@example.com"})[0] == status
    assert (board.json("show 1")["comments"][-1]["author"] == "pm@example.com") == (status == 200)


def test_only_a_raster_picture_is_shown(board, serve):
    board.sh(r"printf '\211PNG\r\n\032\n' | transit attach 1 - --name a.html")
    board.sh("echo '<svg/>' | transit attach 1 - --name b.svg; echo '<p>' | transit attach 1 - --name c.png")
    server, ann = serve(board, "--team"), bearer(board, "ann")
    answers = [server.request("GET", f"/api/attachment?task=1&name={n}", **ann) for n in ["a.html", "b.svg", "c.png"]]
    assert [each.getheader("Content-Disposition").split(";")[0] for each in answers] == ["inline"] + ["attachment"] * 2
    assert [each.getheader("Content-Type") for each in answers] == ["image/png"] + ["application/octet-stream"] * 2


def test_the_unit_is_sound(home, prefix):
    unit = (ROOT / "Examples/transit-team.service").read_text().replace("/usr/bin/transit", f"{prefix}/bin/transit")
    (home.path / "team.service").write_text(unit)
    assert home.sh("systemd-analyze verify ./team.service 2>&1") == ""


def test_the_notifier_misses_nothing_over_a_restart(board):
    heard = []

    class Chat(BaseHTTPRequestHandler):
        def do_POST(self):
            heard.append(json.loads(self.rfile.read(int(self.headers["Content-Length"])))["text"])
            self.send_response(204)
            self.end_headers()

    with HTTPServer(("127.0.0.1", 0), Chat) as chat:
        threading.Thread(target=chat.serve_forever, daemon=True).start()
        command = ["timeout", "60", ROOT / "Examples/notify.sh", f"http://127.0.0.1:{chat.server_port}", "type:bug"]
        last = board.path / ".git/notify-last"
        for name in ["<!here>", "second"]:
            if last.exists():
                board.sh(f"transit add quiet; transit add '{name}' -t bug")
            with subprocess.Popen(command, cwd=board.path, env=board.env) as notifier:
                if not heard:
                    until(lambda: last.exists() and last.read_text())
                    board.sh(f"transit add '{name}' -t bug")
                until(lambda: last.read_text().strip() == board.sh("git rev-parse refs/transit/tasks"))
                notifier.terminate()
        chat.shutdown()
    assert heard == ["Tester added T-2 &lt;!here&gt;", "Tester added T-4 second"]
