"""A task's text must not drive the terminal that shows it."""

import pytest

ESCAPES = "\\u001b]0;title\\u0007 \\u009b31m \\u001b[2J"


@pytest.fixture
def hostile(repo):
    repo.sh("transit milestone add MARK; transit add MARK -d MARK --label MARK --assignee MARK --milestone MARK")
    repo.sh("transit comment 1 MARK; transit add two --blocked-by 1; transit add MARK --meta k=MARK; transit done 3")
    for file in (repo.path / ".transit").rglob("*.json"):
        file.write_text(file.read_text().replace("MARK", "before " + ESCAPES))
    repo.sh("git commit -qam edit")
    return repo


COMMANDS = [
    *(f"export --format {name}" for name in ["csv", "markdown", "json"]),
    *(f"graph --format {name}" for name in ["mermaid", "dot"]),
    *["changelog", "report --format markdown", "diff HEAD~1 --format markdown", "board --html", "show 1 --raw"],
    *["list", "list --json", "show 1", "log", "board --print", "label list", "milestone list"],
]


def test_no_output_holds_its_escapes(hostile, terminal):
    for command in COMMANDS:
        screen = terminal(hostile, ["transit", "--no-pager", *command.split()], NO_COLOR="1")
        assert screen.wait() == 0, command
        screen.text()
        assert b"before" in screen.output, command
        assert not any(bad in screen.output for bad in [b"\x1b]0", b"\x07", b"\xc2\x9b", b"\x1b[2J"]), command


def test_a_file_gets_the_text_whole(hostile):
    assert "\x1b]0;title" in hostile.sh("transit export --format csv")
