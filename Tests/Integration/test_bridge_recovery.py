"""The bridge after merges, lost replies and kills, against the stand-in for GitHub."""

import json
import os
import signal

import pytest
from conftest import Clone
from github import GitHub


@pytest.fixture
def github():
    with GitHub() as server:
        yield server


def bridged(clone, github, user):
    clone.sh(f"transit bridge add github acme/site --url {github.url} -p Web")
    return Clone(clone.path, clone.env | {"GH_ENTERPRISE_TOKEN": f"{user}-token"})


@pytest.fixture
def ana(repo, github):
    return bridged(repo, github, "ana")


@pytest.fixture
def ben(repo, home, github):
    home.sh("git clone -q remote.git b")
    return bridged(Clone(home.path / "b", home.env), github, "ben")


def sync(clone):
    return json.loads(clone.sh("transit --json bridge sync --yes"))


def meet(first, second):
    for clone in [first, second, first]:
        clone.sh("transit sync")


def export(home, *issues):
    (home.path / "issues.json").write_text(json.dumps(issues))


def load(clone):
    """Imports the export. Its commit is dated ahead, so that it is the later write in any merge."""
    clone.sh(
        'd="$(date -d "1 minute" -R)"; GIT_AUTHOR_DATE=$d GIT_COMMITTER_DATE=$d transit import ~/issues.json -p Web'
    )


def answer_as_usual(github):
    github.intercept = lambda request, proceed: proceed()
    github.last_write = 0


def posted(github):
    return [comment["body"].split("\n")[0] for comment in github.comments]


# An import in one clone, and the bridge in another.


@pytest.mark.parametrize("was_imported_before", [False, True])
def test_a_stale_import_in_another_clone_overwrites_nothing(ana, ben, github, home, was_imported_before):
    issue = github.open("First")
    if was_imported_before:
        export(home, github.show(issue))
        load(ben)
        meet(ben, ana)
    github.edit(1, title="Stale", body="Stale", labels=["old"], assignees=["cho"], milestone="v1", state="closed")
    export(home, github.show(issue))
    github.edit(1, title="Fresh", body="Fresh", labels=["new"], assignees=[], milestone=None, state="open")
    sync(ana)
    load(ben)
    meet(ana, ben)
    sync(ana)
    assert github.writes == []
    task = ana.json("show 1")
    shown = [task[key] for key in ["name", "description", "labels", "assignee", "milestoneName", "status"]]
    assert shown == ["Fresh", "Fresh", ["new"], None, None, "idea"]


def test_edits_to_an_import_in_another_clone_go_out_unless_the_issue_changed_too(ana, ben, github, home):
    export(home, github.show(github.open("Crash", body="Steps", labels=["a", "b"])))
    github.edit(1, title="Theirs", labels=["a", "c"])
    sync(ana)
    load(ben)
    ben.sh("transit edit 1 --name Mine -d 'Better steps' --unlabel a --label d")
    meet(ana, ben)
    sync(ana)
    assert [github.issues[1][key] for key in ["title", "body", "labels"]] == ["Theirs", "Better steps", ["c", "d"]]
    assert ana.json("show 1")["superseded"]["name"] == ["Mine"]


def test_an_imported_parent_that_the_issue_has_lost_is_not_put_back(ana, github, home):
    export(home, github.show(github.open("Epic")), github.show(github.open("Step", parent=1)))
    load(ana)
    assert ana.json("show 2")["parent"]["name"] == "Epic"
    github.edit(2, parent=None)
    sync(ana)
    assert github.writes == []


# Comments from before a link.


def test_a_comment_on_an_import_stays_here_when_another_clone_bridges(ana, ben, github, home):
    export(home, github.show(github.open("Crash")))
    load(ben)
    ben.sh("transit comment 1 Internal")
    sync(ana)
    meet(ana, ben)
    ben.sh("transit comment 1 Public")
    sync(ben)
    assert posted(github) == ["Public"]


@pytest.mark.parametrize("options, sent", [("", []), ("--with-comments", ["Seen"])])
def test_a_comment_stays_here_if_its_clone_had_not_seen_the_publication(ana, ben, github, options, sent):
    ana.sh("transit add Plan; transit comment 1 Seen")
    meet(ana, ben)
    ana.sh(f"transit bridge publish 1 {options}")
    ben.sh("transit comment 1 Internal")
    meet(ana, ben)
    github.last_write = 0
    sync(ana)
    assert posted(github) == sent
    ana.sh("transit bridge publish 1 --with-comments")
    assert posted(github) == ["Seen", "Internal"]


def test_intents_can_keep_a_comment_off_the_forge(ana, github):
    github.open("Crash")
    sync(ana)
    items = [
        {"intent": "add-comment", "input": {"task": 1, "text": "A", "noBridge": True}},
        {"intent": "update-task", "input": {"task": 1, "comment": "B", "noBridge": True}},
        {"intent": "update-status", "input": {"task": 1, "status": "spec", "comment": "C", "noBridge": True}},
        {"intent": "add-comment", "input": {"task": 1, "text": "D", "noBridge": False}},
    ]
    ana.sh(f"transit intent batch '{json.dumps(items)}'")
    sync(ana)
    assert posted(github) == ["D"]


# Writes whose outcome is unknown.

EDITS = {
    "closing": ({}, "done 1", {"state": "open"}),
    "reopening": ({"state": "closed", "state_reason": "completed"}, "move 1 idea", {"state": "closed"}),
    "title": ({}, "edit 1 --name Mine", {"title": "Crash"}),
    "label": ({}, "edit 1 --label ui", {"labels": []}),
}


def cut_short(clone, github, how, arrives=True):
    """Runs a sync whose first write is not answered."""

    def intercept(request, proceed):
        if request.method == "GET":
            return (401, {}, {}) if github.writes and how == "outage" else proceed()
        if arrives:
            proceed()
        if how == "kill":
            os.kill(int((clone.path.parent / "victim").read_text()), signal.SIGKILL)
        return None

    github.intercept = intercept
    clone.attempt("echo $$ > ~/victim; exec transit bridge sync --yes")
    answer_as_usual(github)
    assert len(github.writes) == 1


@pytest.mark.parametrize("how", ["lost reply", "outage", "kill"])
@pytest.mark.parametrize("edit", EDITS)
def test_an_unanswered_write_that_someone_took_back_is_not_repeated(ana, github, edit, how):
    start, command, reversal = EDITS[edit]
    github.open("Crash", **start)
    sync(ana)
    ana.sh(f"transit {command}")
    cut_short(ana, github, how)
    github.edit(1, **reversal)
    sync(ana)
    sync(ana)
    assert len(github.writes) == 1

    ana.sh(f"transit {command}")
    assert sync(ana)["pushed"] == 1


@pytest.mark.parametrize("how", ["lost reply", "outage", "kill"])
def test_a_write_that_never_arrived_is_repeated(ana, github, how):
    github.open("Crash")
    sync(ana)
    ana.sh("transit done 1")
    cut_short(ana, github, how, arrives=False)
    assert sync(ana)["conflicts"] == 0
    assert github.issues[1]["state"] == "closed"


def test_a_write_that_a_rate_limit_refused_is_repeated_though_the_issue_has_changed(ana, github):
    github.open("Crash")
    sync(ana)
    limit = 429, {"retry-after": 3000}, {}
    github.intercept = lambda request, proceed: limit if github.writes else proceed()
    ana.attempt("transit done 1; transit bridge sync --yes")
    answer_as_usual(github)
    github.comment(1, "Any news?")
    sync(ana)
    assert github.issues[1]["state"] == "closed"


def test_another_clone_does_not_repeat_a_killed_closing(ana, ben, github):
    github.open("Crash")
    sync(ana)
    ana.sh("transit done 1")
    meet(ana, ben)
    cut_short(ana, github, "kill")
    github.edit(1, state="open")
    assert sync(ben)["conflicts"] == 1
    assert ben.json("show 1")["superseded"] == {"status": ["done"]}


# A publication that was cut short.


def publish_cut_short(clone, github):
    def create_and_fail(request, proceed):
        reply = proceed()
        return (401, {}, {}) if github.issues else reply

    github.intercept = create_and_fail
    assert clone.attempt("transit bridge publish 1").returncode == 1
    answer_as_usual(github)


@pytest.mark.parametrize("command", ["sync --yes", "publish 1"])
def test_edits_after_an_interrupted_publication_are_merged(ana, github, command):
    ana.sh("transit add Old -d $'One\\nTwo\\nThree'")
    publish_cut_short(ana, github)
    ana.sh("transit edit 1 --name New -d $'Uno\\nTwo\\nThree'")
    github.edit(1, body=github.issues[1]["body"].replace("Three", "Tres"))
    assert ana.json(f"bridge {command}")["conflicts"] == 0
    assert github.issues[1]["title"] == "New"
    assert github.issues[1]["body"].startswith("Uno\nTwo\nTres\n")


def test_a_clone_that_is_behind_an_interrupted_publication_sends_no_older_text(ana, ben, github):
    ana.sh("transit add Secret")
    meet(ana, ben)
    ana.sh("transit edit 1 --name Public")
    publish_cut_short(ana, github)
    sync(ben)
    assert len(github.writes) == 1


# Imports of other repositories.


def test_a_title_and_a_number_do_not_link_an_import_of_another_date(ana, github, home):
    export(home, {"number": 1, "title": "Update README", "state": "OPEN", "createdAt": "2020-01-01T00:00:00Z"})
    load(ana)
    ana.sh("transit edit 1 -d Private")
    github.open("Update README")
    assert sync(ana)["warnings"] == []
    assert github.writes == []
    assert len(ana.json("list")) == 2


@pytest.mark.parametrize("address", [{}, {"url": "https://elsewhere.example/acme/site/issues/1"}])
@pytest.mark.parametrize("is_the_same", [True, False])
def test_an_import_that_only_looks_like_an_issue_waits_for_a_person(ana, github, home, address, is_the_same):
    export(home, {"number": 1, "title": "Update README", "state": "OPEN"} | address)
    load(ana)
    ana.sh("transit edit 1 -d Private")
    github.open("Update README")
    (warning,) = sync(ana)["warnings"]
    assert github.writes == []
    assert len(ana.json("list")) == 1

    link, part = warning.split('"')[1::2]
    ana.sh(link if is_the_same else part)
    assert sync(ana)["warnings"] == []
    assert len(ana.json("list")) == (1 if is_the_same else 2)
