"""However large the input is, what is said about it stays short."""

import json

import pytest

# One argument can have at most 128 KiB. The second value is a single character.
VALUES = {"letters": "x" * 100_000, "marks": "e" + "\u0301" * 50_000}
MOST_BYTES = 5000

COMMANDS = [
    "$V",
    "list --$V",
    "help $V",
    "-C $V list",
    "show $V",
    "show 1 --at $V",
    "show 1 --fields $V",
    "add $V",
    "add x -p $V",
    "add x -t $V",
    "move 1 $V",
    "edit 1 --due $V",
    "edit 1 --label a,$V",
    "edit 1 --meta $V",
    "edit 1 --milestone $V",
    "tick 1 $V",
    "claim 1 --lease $V",
    "list $V:a",
    "list status:$V",
    "list due:$V",
    'list "($V"',
    "list @$V",
    "list --sort $V",
    "project add x -d y --color $V",
    "config $V",
    "diff $V",
    "changelog $V",
    "check --base $V",
    "sync --from $V",
    "sync --to $V",
    "import $V",
    "bridge add github $V",
    "bridge remove $V",
    "intent $V {}",
    'intent get-task "{\\"$V\\": 1}"',
    'intent get-task "{\\"task\\": [\\"$V\\"]}"',
    'intent batch "[\\"$V\\"]"',
]


@pytest.fixture(params=VALUES)
def value(request):
    return VALUES[request.param]


def size(result):
    return len((result.stdout + result.stderr).encode())


@pytest.mark.parametrize("mode", ["", "--json"])
def test_a_refusal_of_an_argument(repo, value, mode):
    repo.sh("transit add First")
    results = {command: repo.attempt(f"transit {mode} {command}", V=value) for command in COMMANDS}
    assert [command for command, result in results.items() if result.returncode not in [1, 2]] == []
    assert [command for command, result in results.items() if size(result) > MOST_BYTES] == []


@pytest.mark.parametrize("options", ["", "--json", "--skip-invalid --dry-run"])
@pytest.mark.parametrize("sheet", ["Title\n{0}\n", "Title,Status\nA,{0}\n", "{0}\nA\n", 'Title\n"{0}'])
def test_a_report_of_an_import(repo, home, value, sheet, options):
    (home.path / "tasks.csv").write_text(sheet.format(value))
    assert size(repo.attempt(f"transit import ~/tasks.csv -p Web {options}")) < MOST_BYTES


@pytest.mark.parametrize("key", ["id", "creationDate", "status"])
def test_a_report_of_a_damaged_file(repo, value, key):
    repo.sh("transit add First")
    (file,) = repo.path.glob(".transit/tasks/**/*.json")
    file.write_text(json.dumps(json.loads(file.read_text()) | {key: value}))
    sizes = {command: size(repo.attempt("transit " + command)) for command in ["list", "check", "check --json"]}
    assert [command for command in sizes if sizes[command] > MOST_BYTES] == []


def test_an_error_of_the_mcp_server(repo, value):
    requests = [
        {"method": value},
        {"method": "tools/call", "params": {"name": value}},
        {"method": "tools/call", "params": {"name": "get_task", "arguments": {"task": value}}},
        {"method": "resources/read", "params": {"uri": value}},
        {"method": "tools/list", "params": {"_meta": {"io.modelcontextprotocol/protocolVersion": value}}},
    ]
    lines = [json.dumps({"jsonrpc": "2.0", "id": 1} | request) + "\n" for request in requests]
    (repo.path.parent / "requests").write_text("".join(lines))
    replies = repo.sh("transit mcp < ~/requests").splitlines()
    assert [len(reply.encode()) < MOST_BYTES for reply in replies] == [True] * len(requests)
