"""What the bridge does on every forge: a real Gitea, and the stand-ins for GitHub and GitLab."""

import itertools
import json
import time

import pytest
from conftest import Clone
from github import GitHub
from gitlab import NAME, GitLab

SERIAL = itertools.count()


class StandIn:
    """What people do and see on a forge."""

    def __init__(self, server):
        self.server = server
        self.rename_label, self.rename_milestone = server.rename_label, server.rename_milestone
        self.change_comment = server.change_comment

    def open(self, title, body="", label=None, milestone=None):
        self.server.open(title, body=body, labels=[label] if label else [], milestone=milestone)

    def set_state(self, number, state):
        self.server.edit(number, state=state)

    def comment(self, number, text):
        return self.server.comment(number, text)["id"]

    def comments(self, number):
        return {each["body"].split("\n")[0]: each["id"] for each in self.server.comments_on(number)}

    def bodies(self, number):
        return {each["id"]: each["body"] for each in self.server.comments_on(number)}

    def set_milestone(self, number, title):
        self.server.milestone(title)
        self.server.edit(number, milestone=title)

    def issue(self, number):
        return self.server.issues[number]

    def names(self):
        return [sorted(self.server.labels), [each["title"] for each in self.server.milestones]]


class RealGitea:
    def __init__(self, gitea):
        self.gitea, self.name = gitea, f"contract-{next(SERIAL)}"
        gitea.call("maintainer", "POST", "user/repos", {"name": self.name})
        self.call("PUT", "collaborators/contributor", {"permission": "write"})

    def call(self, method, path, body=None, user="maintainer"):
        return self.gitea.call(user, method, f"repos/maintainer/{self.name}/{path}", body)

    def id_of(self, kind, key, name):
        known = [each for each in self.call("GET", kind) if each[key] == name]
        return (known or [self.call("POST", kind, {key: name, "color": "#ffffff"})])[0]["id"]

    def open(self, title, body="", label=None, milestone=None):
        values = {"labels": [self.id_of("labels", "name", label)] if label else []}
        values |= {"milestone": self.id_of("milestones", "title", milestone) if milestone else 0}
        self.call("POST", "issues", {"title": title, "body": body} | values)

    def set_state(self, number, state):
        self.call("PATCH", f"issues/{number}", {"state": state})

    def rename_label(self, old, new):
        self.call("PATCH", f"labels/{self.id_of('labels', 'name', old)}", {"name": new})

    def rename_milestone(self, old, new):
        self.call("PATCH", f"milestones/{self.id_of('milestones', 'title', old)}", {"title": new})

    def comment(self, number, text):
        return self.call("POST", f"issues/{number}/comments", {"body": text}, user="contributor")["id"]

    def change_comment(self, serial, body):
        self.call("PATCH" if body else "DELETE", f"issues/comments/{serial}", body and {"body": body})

    def comments(self, number):
        return {each["body"].split("\n")[0]: each["id"] for each in self.call("GET", f"issues/{number}/comments")}

    def bodies(self, number):
        return {each["id"]: each["body"] for each in self.call("GET", f"issues/{number}/comments")}

    def set_milestone(self, number, title):
        self.call("PATCH", f"issues/{number}", {"milestone": self.id_of("milestones", "title", title)})

    def issue(self, number):
        issue = self.call("GET", f"issues/{number}")
        return issue | {
            "labels": [each["name"] for each in issue["labels"]],
            "assignees": [each["login"] for each in issue["assignees"] or []],
            "milestone": (issue["milestone"] or {}).get("title"),
            "blockers": [each["number"] for each in self.call("GET", f"issues/{number}/dependencies")],
        }

    def names(self):
        labels = sorted(each["name"] for each in self.call("GET", "labels"))
        return [labels, [each["title"] for each in self.call("GET", "milestones")]]


@pytest.fixture(params=["gitea", "github", "gitlab"])
def bridged(request, repo):
    """A forge, a clone that is bridged to it, and someone who can be assigned there."""
    if request.param == "gitea":
        gitea = request.getfixturevalue("gitea")
        forge = RealGitea(gitea)
        repo.sh(f"transit bridge add gitea maintainer/{forge.name} --url http://127.0.0.1:{gitea.port}")
        yield forge, Clone(repo.path, repo.env | {"GITEA_TOKEN": gitea.tokens["maintainer"]}), "contributor"
        return
    with GitHub() if request.param == "github" else GitLab() as server:
        server.spacing = 0
        name, variable = ("acme/site", "GH_ENTERPRISE_TOKEN") if request.param == "github" else (NAME, "GITLAB_TOKEN")
        repo.sh(f"transit bridge add {request.param} {name} --url {server.url}")
        yield StandIn(server), Clone(repo.path, repo.env | {variable: "ana-token"}), "ben"


def sync(clone):
    return json.loads(clone.sh("transit --json bridge sync --yes"))


def expect_settled(clone):
    head = clone.sh("git rev-parse HEAD")
    report = sync(clone)
    assert [report["pulled"], report["pushed"], report["warnings"], clone.sh("git rev-parse HEAD")] == [0, 0, [], head]


def texts(clone):
    return sorted(comment["text"] for comment in clone.json("show 1")["comments"])


def test_a_task_goes_out_and_follows_the_workflows_categories(bridged):
    forge, ana, colleague = bridged
    statuses = {"new": "backlog", "qa": "review", "shipped": "done"}
    workflow = {"statuses": [{"name": name, "category": category} for name, category in statuses.items()]}
    ana.sh('transit workflow set - <<< "$WORKFLOW"; transit milestone add v1', WORKFLOW=json.dumps(workflow))
    ana.sh(f"transit add One -s qa -d $'Run\\n/close' --label ui --milestone v1 --assignee {colleague}")
    ana.sh("transit add Two -s shipped; transit edit 1 --blocked-by 2; transit bridge publish 1 2")
    keys = ["title", "state", "labels", "milestone", "assignees", "blockers"]
    assert [forge.issue(1)[key] for key in keys] == ["One", "open", ["ui"], "v1", [colleague], [2]]
    assert forge.issue(2)["state"] == "closed"
    expect_settled(ana)
    assert ana.json("show 1")["description"] == "Run\n/close"
    assert ana.json("show 1")["issueUrl"].endswith("/issues/1")
    forge.set_state(1, "closed")
    forge.set_state(2, "open")
    sync(ana)
    assert [task["status"] for task in ana.json("list --all --sort number")] == ["shipped", "new"]


def test_a_rename_is_followed_in_either_direction(bridged):
    forge, ana, _ = bridged
    for title in ["One", "Two"]:
        forge.open(title, label="bug", milestone="v1")
    time.sleep(3)
    sync(ana)
    ana.sh("transit add Private --label bug --milestone v1")
    forge.rename_label("bug", "defect")
    forge.rename_milestone("v1", "1.0")
    assert sync(ana)["pushed"] == 0
    assert ana.json("list --fields labels,milestoneName") == [{"labels": ["defect"], "milestoneName": "1.0"}] * 3
    assert len(ana.json("milestone list")) == 1
    ana.sh("transit label rename defect fault; transit milestone edit 1.0 --name first")
    assert sync(ana)["warnings"] == []
    assert forge.names() == [["fault"], ["first"]]
    expect_settled(ana)
    ana.sh("transit edit 1 2 3 --unlabel fault --label other")
    sync(ana)
    assert forge.names()[0] == ["fault", "other"]


def test_edited_and_deleted_comments_cross(bridged):
    forge, ana, _ = bridged
    forge.open("One")
    theirs, kept = forge.comment(1, "Theirs"), forge.comment(1, "Kept")
    sync(ana)
    ana.sh("transit comment 1 Mine; transit comment 1 Mistake")
    sync(ana)
    ids = {comment["text"]: comment["commentId"] for comment in ana.json("show 1")["comments"]}
    ana.sh(f"transit comment 1 --edit {ids['Mine']} Better; transit comment 1 --delete {ids['Mistake']}")
    ana.sh(f"transit comment 1 --delete {ids['Kept']}")
    forge.change_comment(theirs, "Reworded")
    assert sync(ana)["warnings"] == []
    assert texts(ana) == ["Better", "Reworded"]
    assert list(forge.comments(1)) == ["Reworded", "Kept", "Better"]
    expect_settled(ana)
    time.sleep(3)
    expect_settled(ana)
    for serial in [theirs, kept, forge.comments(1)["Better"]]:
        forge.change_comment(serial, None)
    sync(ana)
    assert [texts(ana), forge.comments(1)] == [[], {}]


def test_one_refused_label_is_reported_once_and_holds_up_no_other(bridged):
    forge, ana, _ = bridged
    forge.open("One")
    sync(ana)
    ana.sh(f"transit edit 1 --label {'a' * 300} --label ui")
    report = sync(ana)
    assert "ui" in forge.issue(1)["labels"]
    assert len(report["warnings"]) == 2 - len(forge.issue(1)["labels"])
    expect_settled(ana)
    ana.sh("transit edit 1 --label web")
    assert sync(ana)["warnings"] == []
    assert "web" in forge.issue(1)["labels"]


def test_a_task_is_joined_to_an_issue_and_parted_from_it(bridged):
    forge, ana, _ = bridged
    ana.sh("transit add Mine -d Notes; transit comment 1 Private; transit add Other")
    forge.open("Theirs")
    forge.comment(1, "Me too")
    assert ana.json("bridge link 1 9")["error"] == "INVALID_INPUT"
    assert ana.json("bridge link 1 1")["conflicts"] == 1
    assert "is the issue of T-1" in ana.json("bridge link 2 1")["hint"]
    sync(ana)
    assert [forge.issue(1)["body"], list(forge.comments(1)), texts(ana)] == ["Notes", ["Me too"], ["Me too", "Private"]]
    assert ana.json("show 1 --fields name,superseded") == {"name": "Theirs", "superseded": {"name": ["Mine"]}}
    ana.sh("transit bridge unlink 1; transit done 1")
    expect_settled(ana)
    assert [len(ana.json("list --all")), forge.issue(1)["state"]] == [2, "open"]
    ana.sh("transit bridge link 2 1")
    assert ana.json("show 2")["issue"].endswith("#1")


@pytest.mark.parametrize("body", ["Log in with hunter2secret.", "Log in with hunter2 secret."])
def test_what_was_redacted_never_comes_back(bridged, body):
    forge, ana, _ = bridged
    secret = body.removeprefix("Log in with ").removesuffix(".")
    ana.sh(
        'transit add One -d "$BODY"; transit bridge publish 1; transit redact "$SECRET" --yes', BODY=body, SECRET=secret
    )
    report = sync(ana)
    assert ana.sh("grep -rl hunter2 .transit || true") == ""
    if " " in secret:
        assert "Put [redacted] in its place" in report["warnings"][0]
        assert forge.issue(1)["body"].startswith(body)
    else:
        assert forge.issue(1)["body"].startswith("Log in with [redacted].")
        expect_settled(ana)


def test_a_deletion_yields_to_an_edit_and_an_undo_crosses(bridged):
    forge, ana, _ = bridged
    forge.open("One")
    sync(ana)
    ana.sh("transit comment 1 Mine")
    sync(ana)
    first = ana.json("show 1")["comments"][0]["commentId"]
    assert ana.json(f"comment 1 --edit {first} Private --no-bridge")["error"] == "INVALID_INPUT"
    ana.sh(f"transit comment 1 --delete {first}")
    [(serial, body)] = forge.bodies(1).items()
    forge.change_comment(serial, body.replace("Mine", "Better"))
    sync(ana)
    assert [texts(ana), list(forge.comments(1))] == [["Better"], ["Better"]]
    expect_settled(ana)
    ana.sh("transit comment 1 Mistake")
    sync(ana)
    ana.sh("transit undo")
    sync(ana)
    assert [texts(ana), list(forge.comments(1))] == [["Better"], ["Better"]]


def test_a_new_milestone_can_take_the_name_of_one_that_was_renamed(bridged):
    forge, ana, _ = bridged
    for title in ["One", "Two"]:
        forge.open(title, milestone="Next")
    time.sleep(3)
    sync(ana)
    forge.rename_milestone("Next", "v1")
    forge.set_milestone(2, "Next")
    assert sync(ana)["pushed"] == 0
    assert [task["milestoneName"] for task in ana.json("list --sort number")] == ["v1", "Next"]
