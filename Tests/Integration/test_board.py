"""The real executable in a pseudo-terminal."""

import signal

import pytest
from conftest import until


def subjects(repo, count):
    return repo.sh(f"git log -{count} --reverse --format=%s").replace("chore(tasks): ", "").split("\n")


def test_from_an_empty_store_to_a_finished_task(home, terminal):
    home.sh("transit init")
    board = terminal(home)
    board.find("The board is empty")
    board.send("aFix the 日本語 menu\r")
    board.find("Added T-1, in the new project")
    board.send(">>>>")
    board.find("Moved T-1 to done")
    board.send("q")
    assert board.wait() == 0 and board.is_restored()
    moves = [f"move T-1 to {status} (Fix the 日本語 menu)" for status in ["planning", "spec", "in-progress", "done"]]
    assert subjects(home, 5) == ["add T-1 (Fix the 日本語 menu)", *moves]


def test_mouse_forms_filter_search_and_resize(repo, terminal):
    repo.sh("transit add first; transit project add App -d x; transit add second -p App")
    board = terminal(repo, GIT_EDITOR="echo written >")
    (x, y), (target, _) = board.find("first"), board.find("In Progress")
    board.send(f"\x1b[<0;{x};{y}M\x1b[<32;{target};{y}M\x1b[<0;{target};{y}m")
    board.find("Moved T-1 to in-progress")
    x, y = board.find("first")
    board.send(f"\x1b[<0;{x};{y}M\x1b[<0;{x};{y}m")
    board.find("status: idea → in-progress")

    board.send("e")
    board.find("Edit T-1")
    repo.sh("transit edit 1 --assignee agent")
    board.send(" \x1b[200~pasted\x1b[201~\t\x0f")
    board.find("written")
    board.send("\x13")
    board.find("Saved T-1")
    task = repo.json("show 1")
    assert (task["name"], task["description"], task["assignee"]) == ("first pasted", "written", "agent")

    board.send("qf \r")
    board.find("Filter (1)")
    board.find("In Progress 0")
    board.send("fc\r/past")
    board.find("Idea 0")
    board.resize(40)
    board.find("[Active 1]")
    board.send("\ru")
    board.find("Undone")
    board.send("q")
    assert board.wait() == 0
    assert repo.sh("git status --porcelain; git rev-list --count origin/main..") == "0"


def test_outside_changes_show_and_the_selection_stays(repo, terminal):
    repo.sh("transit config sync false; transit add first; transit sync")
    board = terminal(repo)
    board.find("sync off")
    repo.sh('transit add second; file=$(ls .transit/tasks/*/first*); echo "$(sed s/first/fixed/ $file)" >$file')
    board.find("second")
    board.find("fixed")
    assert repo.sh("find .git -name '*.lock'; flock -n .git/transit/writer echo free") == "free"
    board.send(">")
    board.find("Moved T-1")
    repo.sh("git switch -qc past HEAD~2")
    board.find(" past ")
    board.find("first")
    board.send(",jj\r")
    until(lambda: repo.sh("transit config sync") == "true")
    board.find("! origin has no branch past")


@pytest.mark.parametrize("ending", ["\x03", signal.SIGTERM, signal.SIGSEGV])
def test_the_terminal_is_restored(repo, terminal, ending):
    board = terminal(repo, NO_COLOR="1")
    board.find("synced")
    assert not board.is_restored() and b"38;" not in board.output
    board.send(ending) if isinstance(ending, str) else board.process.send_signal(ending)
    assert board.wait() == (0 if isinstance(ending, str) else -ending) and board.is_restored()


def test_ctrl_z_gives_the_terminal_to_the_shell(repo, terminal):
    shell = terminal(repo, ["dash", "-i"])
    shell.send("transit\n")
    shell.find("The board is empty")
    shell.send("\x1a")
    shell.find("Stopped")
    assert shell.is_restored()
    shell.send("fg\n")
    until(lambda: not shell.is_restored())
    shell.send("?")
    shell.find("Overlay other branches")
