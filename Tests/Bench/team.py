"""Times a team's board under load, and prints a Markdown table. Usage: team.py EXECUTABLE

One browser is Chromium. The others are scripts that do what its page does: listen, and read again at each change.
"""

import http.client
import json
import os
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from urllib.parse import urlsplit

from playwright.sync_api import Page, sync_playwright

BROWSERS, TASKS, WRITES_A_SECOND, SECONDS = 50, 10_000, 10, 30
STATUSES = ["idea", "in-progress", "done", "done", "done", "done", "done", "done", "done", "done"]


class Team:
    def __init__(self, executable: str, home: Path) -> None:
        (home / ".gitconfig").write_text("[user]\nname = Bench\nemail = bench@example.com\n")
        self.env = {"HOME": str(home), "PATH": f"{Path(executable).parent}:{os.environ['PATH']}"}
        self.clone = home / "a"
        self.clone.mkdir()
        rows = "".join(f"Task {n},{STATUSES[n % 10]},2020-01-01\n" for n in range(TASKS))
        (home / "tasks.csv").write_text("Title,Status,Created\n" + rows)
        self.sh("git init -q; git init -q --bare ../r.git; git remote add origin ../r.git")
        self.sh("git commit -q --allow-empty -m start; git push -qu origin HEAD")
        self.sh("transit init --shared; transit import ../tasks.csv; transit sync")
        invitation = "transit invite p{0} --email p{0}@example.com --token"
        self.tokens = [self.sh(invitation.format(n)) for n in range(BROWSERS - 1)]
        command = [executable, "serve", "--team", "--port", "0", "--json"]
        self.server = subprocess.Popen(command, cwd=self.clone, env=self.env, stdout=subprocess.PIPE)
        assert self.server.stdout
        self.port = urlsplit(json.loads(self.server.stdout.readline())["url"]).port
        self.reads: list[float] = []
        self.is_over = threading.Event()

    def sh(self, script: str) -> str:
        done = subprocess.run(["sh", "-ec", script], cwd=self.clone, env=self.env, capture_output=True, check=True)
        return done.stdout.decode().strip()

    def request(self, token: str, path: str, data: object = None) -> http.client.HTTPResponse:
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=300)
        body = None if data is None else json.dumps(data)
        connection.request("GET" if data is None else "POST", path, body, {"Authorization": f"Bearer {token}"})
        return connection.getresponse()

    def listen(self, token: str, is_stale: threading.Event) -> None:
        for line in self.request(token, "/api/events"):
            if line in (b"event: change\n", b"event: ready\n"):
                is_stale.set()

    def browse(self, token: str) -> None:
        is_stale = threading.Event()
        threading.Thread(target=self.listen, args=[token, is_stale], daemon=True).start()
        inbox_due = 0.0
        while is_stale.wait() and not self.is_over.is_set():
            is_stale.clear()
            start = time.monotonic()
            for call in ["plan", "board"]:
                self.request(token, f"/api/page/{call}", {}).read()
            self.reads.append(time.monotonic() - start)
            if time.monotonic() > inbox_due:
                self.request(token, "/api/page/inbox", {}).read()
                inbox_due = time.monotonic() + 15

    def write(self, number: int, start: float) -> float:
        due = start + number / WRITES_A_SECOND
        time.sleep(max(0, due - time.monotonic()))
        comment = {"task": number * 10 + 1, "text": f"note {number}", "fields": ["displayId"]}
        response = self.request(self.tokens[number % len(self.tokens)], "/api/intent/add-comment", comment)
        assert response.status == 200, response.read()
        return time.monotonic() - due


def report(what: str, seconds: list[float]) -> None:
    slow = statistics.quantiles(seconds, n=20)[-1]
    print(f"| {what} | {statistics.median(seconds) * 1000:.0f} ms | {slow * 1000:.0f} ms |")


def measure(team: Team, page: Page) -> None:
    page.goto(team.sh("transit invite Ann --email ann@example.com"))
    page.wait_for_selector(".card")
    for token in team.tokens:
        team.request(token, "/api/page/inbox", {}).read()
        threading.Thread(target=team.browse, args=[token], daemon=True).start()
    time.sleep(3)
    team.reads.clear()
    count, start = WRITES_A_SECOND * SECONDS, time.monotonic()
    with ThreadPoolExecutor(count) as pool:
        writes = list(pool.map(lambda number: team.write(number, start), range(count)))
    team.is_over.set()
    team.sh("transit sync")
    published = team.sh("git -C ../r.git ls-tree -r transit-tasks | grep -c '[.]comments/'")
    print(f"\n### A team's board: {BROWSERS} browsers, {WRITES_A_SECOND} writes a second, {TASKS:,} tasks\n")
    print("| | Median | 95th percentile |\n|---|---:|---:|")
    report("A write", writes)
    report("Reading the board after a change", team.reads)
    print(f"\nOf {count} writes, {count - int(published)} are missing on the remote.")


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        team = Team(str(Path(sys.argv[1]).resolve()), Path(folder))
        try:
            measure(team, playwright.chromium.launch(executable_path="/usr/bin/chromium").new_page())
        finally:
            team.server.terminate()
            team.server.wait()


main()
