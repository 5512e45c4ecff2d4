"""The bridge against a real Gitea, reached through a relay that notes each request and can lose one."""

import itertools
import json
import os
import signal

import pytest
from conftest import ROOT, Clone
from loopback import Relay

SERIAL = itertools.count()
FORMAT_1 = ROOT / "Tests/Fixtures/format-1.stream"


class Site:
    """A repository on Gitea, to which both its users may write."""

    def __init__(self, gitea, relay):
        self.gitea = gitea
        self.relay = relay
        name = f"bridged-{next(SERIAL)}"
        self.name = f"maintainer/{name}"
        gitea.call("maintainer", "POST", "user/repos", {"name": name})
        self.call("PUT", "collaborators/contributor", {"permission": "write"})

    def call(self, method, path, body=None):
        return self.gitea.call("maintainer", method, f"repos/{self.name}/{path}", body)

    def open(self, title, **values):
        return self.call("POST", "issues", {"title": title} | values)

    def issue(self, number):
        return self.call("GET", f"issues/{number}")

    def titles(self):
        return sorted(issue["title"] for issue in self.call("GET", "issues?state=all"))

    def comments(self, number):
        return [comment["body"].split("\n")[0] for comment in self.call("GET", f"issues/{number}/comments")]

    def bridge(self, clone, user):
        clone.sh(f"transit bridge add gitea {self.name} --url {self.relay.url}")
        return Clone(clone.path, clone.env | {"GITEA_TOKEN": self.gitea.tokens[user]})


@pytest.fixture
def site(gitea):
    with Relay(gitea.port) as relay:
        yield Site(gitea, relay)


@pytest.fixture
def ana(repo, site):
    return site.bridge(repo, "maintainer")


@pytest.fixture(params=["beside the code", "shared"])
def pair(request, ana, home, site):
    """Two clones, whose users have different accounts on the forge."""
    if request.param == "shared":
        ana.sh("transit share; git push -q")
    home.sh("git clone -q remote.git b")
    return ana, site.bridge(Clone(home.path / "b", home.env), "contributor")


def sync(clone, options="--yes"):
    return json.loads(clone.sh(f"transit --json bridge sync {options}"))


def counts(report):
    return [report["pulled"], report["pushed"], report["conflicts"]]


def texts(clone, task):
    return [comment["text"] for comment in clone.json(f"show {task}")["comments"]]


def meet(first, second):
    for clone in [first, second, first]:
        clone.sh("transit sync")


def test_120_issues_come_in_once_and_many_closings_need_consent(ana, site):
    for number in range(1, 121):
        site.open(f"Issue {number}")
    for number in range(55):
        site.call("POST", "issues/7/comments", {"body": f"Note {number}"})
    assert counts(sync(ana, "")) == [120, 0, 0]
    assert [task["name"] for task in ana.json("list --sort number")] == [f"Issue {n}" for n in range(1, 121)]
    assert len(texts(ana, 7)) == 55

    refs = ana.sh("git for-each-ref")
    site.relay.requests.clear()
    assert counts(sync(ana, "")) == [0, 0, 0]
    assert ana.sh("git for-each-ref") == refs
    assert site.relay.writes == []
    lists = [each.query for each in site.relay.requests if each.path.endswith(("/issues", "/comments"))]
    # One asks only for the count of comments.
    assert [query for query in lists if "since" not in query] == [{"limit": "1"}]

    ana.sh("transit done 1; transit bridge sync --yes; transit done $(seq 2 12)")
    assert "close or rewrite 11 issues" in ana.json("bridge sync")["hint"]
    assert site.issue(2)["state"] == "open"
    assert counts(sync(ana)) == [0, 11, 0]


def test_edits_on_both_sides_merge_by_field(ana, site):
    site.open("Crash", body="One\nTwo\nThree")
    site.open("First")
    sync(ana)
    ana.sh("transit milestone add v1; transit move 1 in-progress; transit comment 1 'On it'")
    ana.sh("transit edit 1 -d $'Uno\\nTwo\\nThree' --label ui --assignee contributor --milestone v1 --blocked-by 2")
    site.call("PATCH", "issues/1", {"title": "Crash on start", "body": "One\nTwo\nTres"})
    site.call(
        "POST", "issues/1/labels", {"labels": [site.call("POST", "labels", {"name": "p1", "color": "#ff0000"})["id"]]}
    )
    note = site.call("POST", "issues/1/comments", {"body": "Thanks"})
    assert counts(sync(ana)) == [1, 1, 0]

    task = ana.json("show 1")
    issue = site.issue(1)
    assert [task["name"], task["status"], task["labels"]] == ["Crash on start", "in-progress", ["p1", "ui"]]
    assert [task["description"], issue["body"]] == ["Uno\nTwo\nTres"] * 2
    assert [label["name"] for label in issue["labels"]] == ["p1", "ui"]
    assert [issue["assignee"]["login"], issue["milestone"]["title"]] == ["contributor", "v1"]
    assert [each["number"] for each in site.call("GET", "issues/1/dependencies")] == [2]
    assert site.comments(1) == ["Thanks", "On it"]

    site.call("PATCH", f"issues/comments/{note['id']}", {"body": "Many thanks"})
    ana.sh("transit edit 1 --unlabel p1 --assignee '' --milestone '' --unblock 2")
    assert sync(ana)["warnings"] == []
    assert sorted(texts(ana, 1)) == ["Many thanks", "On it"]
    assert [site.issue(1)[key] for key in ["assignee", "milestone"]] == [None, None]
    assert counts(sync(ana)) == [0, 0, 0]


def test_the_loser_of_a_conflict_is_superseded(ana, site):
    site.open("Crash")
    sync(ana)
    ana.sh("transit edit 1 --name Mine")
    site.call("PATCH", "issues/1", {"title": "Theirs"})
    assert counts(sync(ana)) == [1, 0, 1]
    task = ana.json("show 1")
    assert [task["name"], task["superseded"]] == ["Theirs", {"name": ["Mine"]}]
    assert task["issue"] == f"{site.name}#1"


def test_nothing_becomes_public_by_accident(ana, site, gitea):
    ana.sh("transit add Public --meta key=hidden; transit add Private; transit comment 1 Older")
    ana.sh("transit edit 1 --blocked-by 2; transit bridge sync --yes; transit bridge publish 1 --dry-run")
    assert site.relay.writes == []
    ana.sh("transit bridge publish 1; transit comment 1 Newer; transit comment 1 Aside --no-bridge")

    assert counts(sync(ana, "--dry-run")) == [0, 1, 0]
    assert counts(sync(ana, "--pull-only")) == [0, 0, 0]
    refused = ana.attempt("transit bridge sync")
    assert "Would push T-1 Public" in refused.stderr
    assert refused.returncode == 1
    assert site.comments(1) == []

    sync(ana)
    assert site.comments(1) == ["Newer"]
    ana.sh("transit bridge publish 1 --with-comments; transit comment 1 Last; transit bridge sync")
    assert site.comments(1) == ["Newer", "Older", "Last"]
    assert site.titles() == ["Public"]
    assert not any(b"hidden" in request.body for request in site.relay.writes)
    assert "127.0.0.1" not in ana.sh("git log -p --all")
    assert ana.attempt(f"grep -r {gitea.tokens['maintainer']} .").returncode == 1


def test_a_person_at_a_terminal_is_asked(ana, site):
    site.open("Crash")
    ana.sh("transit bridge sync; transit done 1")
    assert "Go ahead?" in ana.attempt("echo n | script -qec 'transit bridge sync' /dev/null").stdout
    assert site.issue(1)["state"] == "open"
    ana.sh("echo y | script -qec 'transit bridge sync' /dev/null")
    assert site.issue(1)["state"] == "closed"


def test_undo_passes_over_the_bridge(ana, site):
    site.open("Reported")
    ana.sh("transit add Mine; transit edit 1 --priority high; transit bridge sync; transit undo")
    assert ana.json("show 1")["priority"] is None
    assert ana.json("show 2")["status"] == "idea"


def test_what_gitea_cannot_take_is_reported_and_not_sent_again(ana, site):
    site.open("Blocked", assignees=["contributor"])
    site.open("Blocker")
    site.open("Locked")
    site.open("Deleted")
    sync(ana)
    site.call("PUT", "issues/3/lock", {"lock_reason": "Spam"})
    site.call("DELETE", "issues/4")
    ana.sh("transit edit 1 --blocked-by 2 --assignee robot; transit done 1; transit comment 3 Hello")
    warnings = "\n".join(sync(ana)["warnings"])
    for words in ["#1 stays open", '"robot" is not a login', "#3 is locked", "#4 was deleted"]:
        assert words in warnings
    assert site.issue(1)["assignee"]["login"] == "contributor"
    site.relay.requests.clear()
    sync(ana)
    assert site.relay.writes == []

    ana.sh("transit abandon 2; transit bridge sync")
    assert site.issue(1)["state"] == "closed"
    assert [task["status"] for task in ana.json("list --all --sort number")] == ["done", "abandoned", "idea", "idea"]


def test_two_clones_in_turn_double_nothing(pair, site):
    ana, ben = pair
    site.open("Reported")
    site.call("POST", "issues/1/comments", {"body": "Me too"})
    ana.sh("transit add Planned; transit comment 1 Note")
    meet(ana, ben)
    for clone in pair:
        clone.sh("transit bridge publish 1 --with-comments")
    for clone in pair:
        sync(clone)
    meet(ana, ben)
    for clone in pair:
        assert counts(sync(clone)) == [0, 0, 0]
        assert [task["name"] for task in clone.json("list --sort number")] == ["Planned", "Reported"]
        assert [texts(clone, 1), texts(clone, 2)] == [["Note"], ["Me too"]]
        assert clone.json("show 1")["superseded"] == {}
    assert site.titles() == ["Planned", "Reported"]
    assert site.comments(2) == ["Note"]


def test_a_clone_that_is_behind_does_not_close_a_reopened_issue(pair, site):
    ana, ben = pair
    site.open("Crash")
    ana.sh("transit bridge sync; transit done 1")
    meet(ana, ben)
    sync(ana)
    site.call("PATCH", "issues/1", {"state": "open"})
    assert sync(ben)["pushed"] == 0
    meet(ana, ben)
    assert sync(ana)["pushed"] == 0
    assert [site.issue(1)["state"], ana.json("show 1")["status"]] == ["open", "idea"]


def test_starting_a_task_that_another_clone_saw_closed_reopens_nothing(pair, site):
    ana, ben = pair
    site.open("Crash")
    sync(ana)
    meet(ana, ben)
    site.call("PATCH", "issues/1", {"state": "closed"})
    sync(ana)
    ben.sh("transit move 1 in-progress --offline")
    meet(ana, ben)
    assert counts(sync(ben)) == [1, 0, 1]
    assert ben.json("show 1")["superseded"] == {"status": ["in-progress"]}


def test_a_store_of_format_1_is_upgraded_and_bridged(home, site):
    home.sh(f"git init -q old; cd old; git fast-import --quiet < {FORMAT_1}; git reset -q --hard")
    old = Clone(home.path / "old", home.env)
    old.sh("transit project add Issues -d x; transit config project Issues")
    old = site.bridge(old, "maintainer")
    site.open("Crash", milestone=site.call("POST", "milestones", {"title": "v1"})["id"])
    task = sync(old)["changes"][0]["taskId"]
    assert counts(sync(old)) == [0, 0, 0]
    assert old.json(f"show {task}")["milestoneName"] == "v1"


def test_two_clones_do_not_publish_at_once(pair, site):
    ana, ben = pair
    ana.sh("transit add Planned")
    meet(ana, ben)
    ben.sh("git config transit.timeout 0.5")
    rival = []

    def publish_meanwhile(request, proceed):
        if request.method == "POST" and not rival:
            rival.append(None)
            rival[0] = ben.json("bridge publish 1")
        return proceed()

    site.relay.intercept = publish_meanwhile
    ana.sh("transit bridge publish 1")
    assert rival[0]["error"] == "REPOSITORY_BUSY"
    ben.sh("git config --unset transit.timeout; transit bridge publish 1")
    assert site.titles() == ["Planned"]


def test_a_lost_reply_doubles_nothing(ana, site):
    def lose_reply(request, proceed):
        reply = proceed()
        return None if request.method == "POST" else reply

    site.relay.intercept = lose_reply
    ana.sh("transit add One; transit comment 1 Note; transit bridge publish 1 --with-comments")
    assert [site.titles(), site.comments(1), texts(ana, 1)] == [["One"], ["Note"], ["Note"]]


def publish_killed(clone, number):
    """Whether the command was killed. It leaves its process id where a relay or a hook finds it."""
    command = f"echo $$ > ~/victim; exec transit bridge publish {number} --with-comments"
    return clone.attempt(command).returncode == -signal.SIGKILL


def plan(clone, number):
    clone.sh(f"transit add 'Task {number}' --label l{number} --status done; transit comment {number} Note")


def expect_published_once(clone, site, count):
    assert site.titles() == sorted(f"Task {number}" for number in range(1, count + 1))
    assert counts(sync(clone)) == [0, 0, 0]
    assert len(clone.json("list --all")) == count
    for number in range(1, count + 1):
        issue = site.issue(number)
        assert [issue["state"], [label["name"] for label in issue["labels"]]] == ["closed", [f"l{number}"]]
        assert [site.comments(number), texts(clone, number)] == [["Note"], ["Note"]]


def test_a_kill_before_or_after_each_write_doubles_nothing(ana, site, home):
    def kill_at(step):
        steps = itertools.count(1)

        def intercept(request, proceed):
            if request.method == "GET":
                return proceed()
            if next(steps) != step:
                reply = proceed()
                if next(steps) != step:
                    return reply
            os.kill(int((home.path / "victim").read_text()), signal.SIGKILL)
            return None

        return intercept

    for number in itertools.count(1):
        plan(ana, number)
        site.relay.intercept = kill_at(number)
        if not publish_killed(ana, number):
            break
        site.relay.intercept = lambda request, proceed: proceed()
        ana.sh(f"transit bridge publish {number} --with-comments")
    assert number == 11
    expect_published_once(ana, site, number)


def test_a_kill_as_the_turn_is_taken_or_ended_doubles_nothing(ana, site, home):
    hook = home.path / "remote.git/hooks/post-receive"
    for number, shell_test in enumerate(["-n", "-z"], start=1):
        plan(ana, number)
        turn = '"$(git ls-tree -r transit-ids | grep turn.json)"'
        hook.write_text(f"#!/bin/sh\nif [ {shell_test} {turn} ]; then kill -9 $(cat ~/victim); fi\n")
        hook.chmod(0o755)
        assert publish_killed(ana, number)
        hook.unlink()
        ana.sh(f"transit bridge publish {number} --with-comments")
    expect_published_once(ana, site, 2)


def test_a_password_from_the_credential_helper_signs_in(repo, ana, site, gitea):
    repo.sh(
        f"echo {site.relay.url.replace('//', '//maintainer:' + gitea.tokens['maintainer'] + '@')} > ~/.git-credentials"
    )
    repo.sh("git config credential.helper store; transit add One; transit bridge publish 1")
    assert site.issue(1)["user"]["login"] == "maintainer"


def test_a_renamed_repository_is_the_same_one(pair, site, gitea):
    ana, ben = pair
    ana.sh("transit add One -d Text; transit bridge publish 1; transit comment 1 Note; transit bridge sync --yes")
    sync(ben)
    meet(ana, ben)
    old = site.name.split("/")[1]
    gitea.call("maintainer", "PATCH", f"repos/{site.name}", {"name": f"{old}-renamed"})
    gitea.call("maintainer", "POST", "user/repos", {"name": old})
    site.open("A stranger")
    assert sync(ben)["pushed"] == 0
    assert ben.json("list --fields description,issue") == [{"description": "Text", "issue": f"{site.name}-renamed#1"}]
    assert texts(ben, 1) == ["Note"]


def test_a_cycle_that_gitea_refuses_holds_up_nothing(ana, site):
    for title in ["One", "Two", "Three"]:
        site.open(title)
    sync(ana)
    ana.sh("transit edit 1 --blocked-by 2; transit edit 3 --name Third")
    owner, name = site.name.split("/")

    def close_the_cycle(request, proceed):
        if request.method == "POST":
            site.call("POST", "issues/2/dependencies", {"owner": owner, "repo": name, "index": 1})
        return proceed()

    site.relay.intercept = close_the_cycle
    assert "may make a cycle" in " ".join(sync(ana)["warnings"])
    assert site.issue(3)["title"] == "Third"
    site.relay.requests.clear()
    sync(ana)
    assert site.relay.writes == []


def test_an_attachment_is_linked(ana, site, gitea):
    site.open("Crash")
    note = site.call("POST", "issues/1/comments", {"body": "See this"})["id"]
    for place in ["1", f"comments/{note}"]:
        url = f"http://127.0.0.1:{gitea.port}/api/v1/repos/{site.name}/issues/{place}/assets"
        ana.sh(f'echo log > ~/a.txt; curl -fsS -H "Authorization: token $GITEA_TOKEN" -F attachment=@$HOME/a.txt {url}')
    sync(ana)
    assert len([text for text in texts(ana, 1) if text.startswith("Attached [a") and "/attachments/" in text]) == 2
    assert counts(sync(ana)) == [0, 0, 0]


def test_closing_ten_issues_takes_three_pushes(ana, site, home):
    for number in range(10):
        site.open(f"Issue {number}")
    sync(ana)
    ana.sh("transit done $(seq 10); git config remote.origin.receivepack 'echo >> ~/pushes; git-receive-pack'")
    assert counts(sync(ana)) == [0, 10, 0]
    assert home.sh("wc -l < pushes") == "3"
