"""Ctrl-C ends a command while the thing that it waits for is still blocked, and leaves nothing behind."""

import fcntl
import json
import os
import signal
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import pytest
from conftest import Clone, until
from github import GitHub

# Only keeps a failure from hanging. It is below the time after which Transit gives up on any of these waits.
PATIENCE = 9


@pytest.fixture
def store(repo):
    repo.sh("transit add First; transit sync; git config transit.timeout 600")
    return repo


@pytest.fixture
def start():
    started = []

    def run(clone, command):
        streams = {"stdin": subprocess.PIPE, "stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE}
        arguments = ["bash", "-c", "exec transit " + command]
        started.append(subprocess.Popen(arguments, cwd=clone.path, env=clone.env, start_new_session=True, **streams))
        return started[-1]

    yield run
    for process in started:
        process.kill()
        process.wait()


@pytest.fixture
def blocker(home):
    """A program for git to run, which notes that it has begun and then lasts as long as the test."""
    program = home.path / "block"
    program.write_text('#!/bin/sh\ntouch "$0.began"\nwhile test -e "$0"; do sleep 0.05; done\n')
    program.chmod(0o755)
    yield program
    program.unlink()


def has_begun(blocker):
    return blocker.with_suffix(".began").exists()


def has_open(process, path):
    with suppress(FileNotFoundError):
        return any(link.readlink() == path.resolve() for link in Path(f"/proc/{process.pid}/fd").iterdir())


def interrupt(process):
    os.killpg(process.pid, signal.SIGINT)
    assert process.wait(PATIENCE) == -signal.SIGINT


def expect_nothing_left(clone):
    assert list(clone.path.glob(".git/**/*.lock")) == []
    assert list(clone.path.glob(".git/transit/**/journal/*")) == []
    assert clone.sh("git -c core.fsmonitor= status --porcelain") == ""


def test_waiting_for_another_transit(store, start):
    path = store.path / ".git/transit/writer"
    with path.open() as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        process = start(store, "done 1")
        until(lambda: has_open(process, path))
        interrupt(process)
    expect_nothing_left(store)


@pytest.mark.parametrize("name", ["index.lock", "refs/heads/main.lock"])
def test_waiting_for_a_lock_of_gits(store, start, name):
    lock = store.path / ".git" / name
    lock.touch()
    process = start(store, "done 1")
    until(lambda: list(store.path.glob(".git/transit/**/journal/index-lock")))
    interrupt(process)
    lock.unlink()
    expect_nothing_left(store)


@pytest.mark.parametrize("command", ["sync", "add Second", "claim 1", "share"])
def test_a_hung_remote(store, start, blocker, command):
    store.sh(f"git config remote.origin.uploadpack {blocker}; git config remote.origin.receivepack {blocker}")
    before = store.sh("git rev-parse HEAD")
    process = start(store, command)
    until(lambda: has_begun(blocker))
    interrupt(process)
    expect_nothing_left(store)
    assert store.sh("git rev-parse HEAD") == before


def test_waiting_to_publish_keeps_the_change(store, start, blocker):
    store.sh(f"transit share; git config remote.origin.receivepack {blocker}")
    process = start(store, "done 1 --wait")
    until(lambda: has_begun(blocker))
    interrupt(process)
    assert store.json("show 1 --offline")["status"] == "done"


def test_a_hung_signer(store, start, blocker):
    store.sh(f"git config commit.gpgSign true; git config gpg.program {blocker}")
    process = start(store, "done 1")
    until(lambda: has_begun(blocker))
    interrupt(process)
    expect_nothing_left(store)


def test_a_git_that_hangs_while_it_stages(store, start, blocker):
    store.sh(f"git config filter.slow.clean {blocker}; echo '* filter=slow' > .git/info/attributes")
    process = start(store, "done 1")
    until(lambda: has_begun(blocker))
    interrupt(process)
    store.sh("rm .git/info/attributes")
    expect_nothing_left(store)


def test_a_git_that_hangs_while_it_reads(store, start, blocker):
    store.sh(f"git config core.fsmonitor {blocker}")
    process = start(store, "status")
    until(lambda: has_begun(blocker))
    interrupt(process)
    expect_nothing_left(store)


def test_a_git_that_hangs_in_a_fast_forward(store, home, start, blocker):
    home.sh("git clone -q remote.git b; cd b; echo a > a; echo z > z; git add .; git commit -qm Code; git push -q")
    store.sh(f"git config filter.slow.smudge {blocker}; echo 'z filter=slow' > .git/info/attributes")
    process = start(store, "sync")
    until(lambda: has_begun(blocker))
    interrupt(process)
    expect_nothing_left(store)


@pytest.mark.parametrize("command", ["comment 1 -", "edit 1 -d -", "done 1 -m -", "intent batch", "import -", "mcp"])
def test_reading_standard_input(store, start, command):
    process = start(store, command)
    # This is more than a pipe holds, so the command is reading once it has gone.
    process.stdin.write(b" " * 200_000)
    process.stdin.flush()
    interrupt(process)
    expect_nothing_left(store)


def test_an_import_that_has_begun_to_write(store, home, start):
    rows = "".join(f"Task {number}\n" for number in range(5000))
    (home.path / "tasks.csv").write_text("Title\n" + rows)
    process = start(store, "import ~/tasks.csv -p Web")
    until(lambda: list(store.path.glob(".git/transit/**/journal/plan")))
    interrupt(process)
    expect_nothing_left(store)
    assert len(store.json("list")) == 1


@pytest.mark.parametrize("reply", [(429, {"retry-after": 200}, {}), (503, {}, {})], ids=["rate limit", "backoff"])
def test_a_forge_that_asks_for_a_wait(store, start, reply):
    with GitHub() as github:
        store.sh(f"transit bridge add github acme/site --url {github.url} -p Web")
        asked = []
        github.intercept = lambda request, proceed: asked.append(request) or reply
        process = start(Clone(store.path, store.env | {"GH_TOKEN": "ana-token"}), "bridge sync")
        until(lambda: asked)
        interrupt(process)
    expect_nothing_left(store)


def test_a_server_whose_write_waits_for_a_hung_remote(store, serve, blocker):
    store.sh(f"git config remote.origin.receivepack {blocker}")
    server = serve(store)
    body = json.dumps({"name": "Second", "type": "bug"})
    with ThreadPoolExecutor() as pool:
        pool.submit(server.request, "POST", "/api/intent/create-task", body)
        until(lambda: has_begun(blocker))
        server.process.send_signal(signal.SIGINT)
        assert server.process.wait(PATIENCE) == 0
    expect_nothing_left(store)
    assert len(store.json("list")) == 1
