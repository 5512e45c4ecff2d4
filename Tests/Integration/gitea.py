"""A real Gitea on loopback, with its data in a temporary folder."""

import json
import os
import pwd
import shutil
import socket
import subprocess
import tempfile
import urllib.error
import urllib.request
from pathlib import Path

from conftest import TOOLS, until

SETTINGS = """\
RUN_MODE = prod
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = {port}
ROOT_URL = http://127.0.0.1:{port}/
DISABLE_SSH = true
OFFLINE_MODE = true
[database]
DB_TYPE = sqlite3
PATH = {folder}/gitea.db
[security]
INSTALL_LOCK = true
[cron.update_checker]
ENABLED = false
[log]
LEVEL = Error
"""


class Gitea:
    def __init__(self):
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
        self.folder = Path(tempfile.mkdtemp(prefix="transit-gitea-"))
        self.tokens = {}
        # Gitea refuses to run as root, and the user that it runs as may not be able to reach the checkout.
        self.user = "nobody" if os.getuid() == 0 else None
        shutil.copy(TOOLS / "gitea/bin/gitea", self.folder)
        (self.folder / "app.ini").write_text(SETTINGS.format(port=self.port, folder=self.folder))
        if self.user:
            for path in [self.folder, *self.folder.iterdir()]:
                shutil.chown(path, self.user)
        self.run("migrate")
        self.server = self.start("web", stdout=subprocess.DEVNULL)
        until(self.is_up)

    def stop(self):
        self.server.terminate()
        self.server.wait()
        shutil.rmtree(self.folder)

    def start(self, *arguments, **options):
        env = {
            "HOME": str(self.folder),
            "PATH": "/usr/bin:/bin",
            "USER": self.user or pwd.getpwuid(os.getuid()).pw_name,
        }
        command = [self.folder / "gitea", "-c", self.folder / "app.ini", "-w", self.folder, *arguments]
        return subprocess.Popen(command, cwd=self.folder, env=env, user=self.user, text=True, **options)

    def run(self, *arguments):
        process = self.start(*arguments, stdout=subprocess.PIPE)
        output, _ = process.communicate()
        assert process.returncode == 0, output
        return output

    def is_up(self):
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0

    def add_user(self, name):
        account = ["--username", name, "--email", f"{name}@example.com", "--random-password"]
        output = self.run("admin", "user", "create", *account, "--access-token", "--must-change-password=false")
        (line,) = [line for line in output.splitlines() if line.startswith("Access token")]
        self.tokens[name] = line.split()[-1]

    def url(self, user, repository):
        return f"http://{user}:{self.tokens[user]}@127.0.0.1:{self.port}/{repository}.git"

    def attempt(self, user, method, path, body=None):
        """Returns the status and the JSON of an API call."""
        request = urllib.request.Request(
            f"http://127.0.0.1:{self.port}/api/v1/{path}",
            method=method,
            data=None if body is None else json.dumps(body).encode(),
            headers={"Authorization": "token " + self.tokens[user], "Content-Type": "application/json"},
        )
        try:
            with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as response:
                return response.status, json.loads(response.read() or "null")
        except urllib.error.HTTPError as error:
            return error.code, error.read().decode()

    def call(self, user, method, path, body=None):
        status, reply = self.attempt(user, method, path, body)
        assert status < 300, reply
        return reply

    def merge(self, repository, head, button, author, title="Triage", message=""):
        """Opens a pull request and presses a button. Gitea learns of a push, and tests a merge, in the background."""
        request = {"head": head, "base": "main", "title": title}

        def opened():
            status, reply = self.attempt(author, "POST", f"{repository}/pulls", request)
            return status == 201 and reply["number"]

        path = f"{repository}/pulls/{until(opened)}/merge"
        choice = {"Do": button, "MergeMessageField": message, "delete_branch_after_merge": ":" not in head}
        until(lambda: self.attempt("maintainer", "POST", path, choice)[0] == 200)
