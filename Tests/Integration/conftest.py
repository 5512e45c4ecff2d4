"""Sealed repositories for the tests that need an outside program. They run the unpacked release tarball."""

import json
import os
import signal
import subprocess
import time
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
TOOLS = ROOT / ".build" / "tools"

# A shell starts a background job with Ctrl-C ignored. Transit would inherit that, and rightly not be interrupted.
signal.signal(signal.SIGINT, signal.default_int_handler)


class Clone:
    def __init__(self, path, env):
        self.path = path
        self.env = env

    def attempt(self, script, **env):
        return subprocess.run(
            ["bash", "-euo", "pipefail", "-c", script],
            cwd=self.path,
            env=self.env | env,
            text=True,
            capture_output=True,
            stdin=subprocess.DEVNULL,
            timeout=120,
            check=False,
            start_new_session=True,
        )

    def sh(self, script, **env):
        result = self.attempt(script, **env)
        assert result.returncode == 0, result.stdout + result.stderr
        return result.stdout.strip()

    def json(self, arguments):
        return json.loads(self.attempt("transit --json " + arguments).stdout)


def until(condition, what=lambda: ""):
    """Waits for something that another process does. The limit only keeps a failure from hanging."""
    deadline = time.monotonic() + 20
    while not (result := condition()):
        assert time.monotonic() < deadline, what()
        time.sleep(0.02)
    return result


@pytest.fixture(scope="session")
def prefix(tmp_path_factory):
    folder = tmp_path_factory.mktemp("prefix")
    (tarball,) = (ROOT / ".build" / "dist").glob("*.tar.gz")
    subprocess.run(["tar", "-C", folder, "--strip-components=1", "-xzf", tarball], check=True)
    return folder


@pytest.fixture
def home(tmp_path, prefix):
    (tmp_path / ".gitconfig").write_text(
        "[user]\nname = Tester\nemail = tester@example.com\n[init]\ndefaultBranch = main\n[transit]\npushInterval = 0\n"
    )
    env = {
        "HOME": str(tmp_path),
        "PATH": f"{prefix}/bin:/usr/bin:/bin",
        "GIT_CONFIG_NOSYSTEM": "1",
        "LANG": "C.UTF-8",
        "TZ": "UTC",
    }
    return Clone(tmp_path, env)


@pytest.fixture
def repo(home):
    """A store with the project Web, pushed to ../remote.git."""
    home.sh("git init -q --bare remote.git; transit -C a init; cd a; transit project add Web -d x")
    home.sh("cd a; git remote add origin ~/remote.git; git push -qu origin main")
    return Clone(home.path / "a", home.env)


@pytest.fixture
def terminal():
    from terminal import Terminal

    opened = []

    def start(*arguments, **options):
        opened.append(Terminal(*arguments, **options))
        return opened[-1]

    yield start
    for each in opened:
        os.close(each.master)
        each.process.kill()
        each.process.wait()


@pytest.fixture(scope="session")
def gitea():
    from gitea import Gitea

    server = Gitea()
    try:
        for user in ["maintainer", "contributor"]:
            server.add_user(user)
        yield server
    finally:
        server.stop()


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        rules = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
        yield playwright.chromium.launch(executable_path="/usr/bin/chromium", args=[rules])


@pytest.fixture
def serve():
    from served import Served

    started = []

    def start(clone, *options, port=0):
        started.append(Served(clone, *options, port=port))
        return started[-1]

    yield start
    for each in started:
        each.process.kill()
        each.process.wait()
