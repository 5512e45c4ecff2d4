"""Transit in a repository that jj keeps beside git."""

import pytest
from conftest import TOOLS, Clone


@pytest.fixture
def clone(home):
    """Makes a colocated clone of a remote that has some code."""
    home.env["PATH"] += f":{TOOLS}/jj/bin"
    home.env |= {"JJ_USER": "Tester", "JJ_EMAIL": "tester@example.com"}
    # jj needs a later git than Debian's to fetch and push.
    home.sh(f"jj config set --user git.executable-path {TOOLS}/git/bin/git")
    home.sh("git init -q --bare remote.git; git init -q seed; cd seed; echo code > code.txt; git add .")
    home.sh("cd seed; git commit -qm code; git push -q ../remote.git main")

    def make(name):
        home.sh(f"jj git clone --colocate remote.git {name}")
        return Clone(home.path / name, home.env)

    return make


def publish(repo):
    repo.sh("jj commit -m tasks; jj bookmark set main -r @-; jj git push")


def change(repo):
    return repo.sh("jj log --no-graph -r @ -T change_id")


def test_a_write_stays_in_the_working_change(clone):
    a = clone("a")
    a.sh("echo more >> code.txt; jj describe -m 'My work'")
    before, head = change(a), a.sh("git rev-parse HEAD")
    a.sh("transit init; transit add one -s ready-for-implementation; transit comment 1 note; transit sync")
    assert (change(a), a.sh("git rev-parse HEAD")) == (before, head)
    files = a.sh("jj diff --name-only")
    assert "code.txt" in files and ".transit/tasks/" in files
    assert a.json("show 1")["displayId"] == 1
    assert "jj status" in a.sh("transit status")


def test_numbers_and_claims_work(clone):
    a = clone("a")
    a.sh("transit init; transit add one -s ready-for-implementation")
    publish(a)
    b = clone("b")
    assert [a.json("add two")["displayId"], b.json("add three")["displayId"]] == [2, 3]
    assert a.json("claim 1 --as ann")["confirmed"]
    assert b.json("claim 1 --as bob")["error"] == "TASK_CLAIMED"
    b.sh("transit add four --offline; transit sync")
    assert b.json("show 4")["name"] == "four"


@pytest.mark.parametrize("style", ["diff", "snapshot", "git"])
def test_resolve_settles_its_conflicts(clone, style):
    a = clone("a")
    a.sh("transit init; transit add one")
    publish(a)
    b = clone("b")
    b.sh(f"jj config set --repo ui.conflict-marker-style {style}")
    a.sh("transit edit 1 --priority high --label a")
    publish(a)
    b.sh("transit edit 1 --priority low --label b; jj git fetch; jj rebase -d main")
    assert b.sh("jj log --no-graph -r @ -T conflict") == "true"
    b.sh("transit resolve")
    assert b.sh("jj log --no-graph -r @ -T conflict") == "false"
    task = b.json("show 1")
    assert (task["priority"], task["labels"], task["superseded"]) == ("low", ["a", "b"], {"priority": ["high"]})


def test_a_shared_board_works_in_full(clone):
    a = clone("a")
    before = change(a)
    a.sh("transit init --shared; transit add one -s ready-for-implementation; transit edit 1 --label x; transit undo")
    a.sh("transit sync; jj git fetch")
    b = clone("b")
    assert b.json("next --claim")["labels"] == []
    b.sh("transit move 1 ready-for-review")
    a.sh("transit sync")
    assert a.json("show 1")["status"] == "ready-for-review"
    assert (change(a), a.sh("jj diff --name-only")) == (before, "")


@pytest.mark.parametrize("kind", ["", "--shared"])
def test_a_dot_goes_by_the_bookmark(clone, kind):
    a = clone("a")
    a.sh(f"transit init {kind}; transit add one; transit add two; jj commit -m tasks")
    a.sh("transit add three; transit start 3 --branch; transit start 1 --branch; jj commit -m work")
    assert a.json("show .")["displayId"] == 1
    a.sh("jj bookmark create other -r @; transit claim 2")
    assert [task["displayId"] for task in a.json("done .")] == [2]
