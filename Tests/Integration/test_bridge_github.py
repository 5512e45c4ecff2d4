"""The bridge against a stand-in for GitHub. Nothing here reaches GitHub itself."""

import json
import socket
import time

import pytest
import yaml
from conftest import ROOT, TOOLS, Clone
from github import GitHub, stamp
from loopback import Server

WORKFLOW = ROOT / "Examples/github-bridge.yml"


@pytest.fixture
def github():
    with GitHub() as server:
        yield server


@pytest.fixture
def ana(repo, github):
    repo.sh(f"transit bridge add github acme/site --url {github.url}")
    return Clone(repo.path, repo.env | {"GH_ENTERPRISE_TOKEN": "ana-token"})


def sync(clone, options="--yes"):
    return json.loads(clone.sh(f"transit --json bridge sync {options}"))


def test_issues_come_in_by_pages_without_pull_requests(ana, github):
    github.page_size = 2
    github.open("Crash", body="One\r\nTwo", labels=["bug"], assignees=["ben", "cho"], milestone="v1")
    github.open("A pull request", pull_request={"url": "x"})
    github.open("Fixed", state="closed", state_reason="completed", parent=1)
    github.open("Declined", state="closed", state_reason="not_planned")
    github.open("Later", blockers=[1])
    github.comment(1, "Me too", age=3000)
    assert sync(ana, "")["pulled"] == 4
    crash = ana.json("show 1")
    shown = [crash[key] for key in ["type", "description", "labels", "assignee", "milestoneName"]]
    assert shown == ["bug", "One\nTwo", ["bug"], "ben", "v1"]
    assert [(each["author"], each["text"]) for each in crash["comments"]] == [("visitor", "Me too")]
    assert [(each["name"], each["status"]) for each in crash["subtasks"]] == [("Fixed", "done")]
    assert [each["name"] for each in crash["blocks"]] == ["Later"]
    assert ana.json("show 3")["status"] == "abandoned"
    assert github.writes == []


def test_a_sync_with_nothing_new_is_answered_from_etags(ana, github):
    github.open("Crash")
    github.comment(1, "Me too", age=3000)
    sync(ana)
    sync(ana)
    github.statuses.clear()
    assert sync(ana)["pulled"] == 0
    assert github.statuses == [200, 200, 304, 304]


def test_fields_go_out_and_a_second_assignee_stays(ana, github):
    github.open("Crash", labels=["needs info/logs", "bug"], assignees=["ben", "cho"])
    github.open("Epic")
    github.open("First")
    sync(ana)
    ana.sh("transit milestone add v2; transit abandon 1")
    ana.sh("transit edit 1 --unlabel 'needs info/logs' --label ui --assignee ana --milestone v2")
    ana.sh("transit edit 1 --parent 2 --blocked-by 3")
    assert sync(ana)["warnings"] == []
    keys = ["labels", "assignees", "milestone", "parent", "blockers", "state_reason"]
    assert [github.issues[1][key] for key in keys] == [["bug", "ui"], ["ana", "cho"], "v2", 2, [3], "not_planned"]

    github.last_write = 0
    ana.sh("transit edit 1 --parent '' --unblock 3 --assignee ''")
    assert sync(ana)["warnings"] == []
    assert [github.issues[1][key] for key in ["assignees", "parent", "blockers"]] == [["cho"], None, []]


def test_an_ignored_reason_is_reported_once_and_reopens_nothing(ana, github):
    github.open("Crash", state="closed", state_reason="completed")
    sync(ana)
    ana.sh("transit abandon 1")
    assert "ignored or altered the state of T-1" in sync(ana)["warnings"][0]
    assert sync(ana)["warnings"] == []
    assert [request.json["state"] for request in github.writes] == ["closed"]
    assert ana.json("show 1")["status"] == "abandoned"


def test_a_dropped_assignee_is_kept_here_and_can_be_retried(ana, github):
    github.open("Crash", author="reader")
    sync(ana)
    ana.sh("transit edit 1 --assignee ben")
    reader = Clone(ana.path, ana.env | {"GH_ENTERPRISE_TOKEN": "reader-token"})
    assert "ignored or altered the assignee" in sync(reader)["warnings"][0]
    github.last_write = 0
    assert sync(ana, "--full")["pushed"] == 1
    assert github.issues[1]["assignees"] == ["ben"]


def test_an_edit_just_before_a_write_is_not_overwritten(ana, github):
    github.open("Crash")
    sync(ana)
    ana.sh("transit edit 1 --name Mine")

    def edit_first(request, proceed):
        if request.path.endswith("/issues/1"):
            github.edit(1, title="Theirs")
        return proceed()

    github.intercept = edit_first
    assert sync(ana)["conflicts"] == 1
    assert github.writes == []
    assert ana.json("show 1")["superseded"] == {"name": ["Mine"]}


@pytest.mark.parametrize("status, words", [(410, "was deleted"), (301, "was transferred"), (404, "cannot be seen")])
def test_an_issue_that_has_gone_is_reported_and_its_task_kept(ana, github, status, words):
    github.open("Crash")
    sync(ana)
    github.remove(1, status)
    assert f"acme/site#1 {words}" in sync(ana)["warnings"][0]
    assert ana.json("show 1")["status"] == "idea"
    assert ana.attempt("transit bridge publish 1").returncode == (0 if status == 410 else 1)


def test_a_list_that_lags_takes_back_nothing(ana, github):
    stale = github.show(github.open("Crash"))
    sync(ana)
    github.edit(1, title="Crash on start")
    sync(ana)
    ana.sh("rm .git/transit/bridge/*.json")
    github.intercept = lambda request, proceed: (200, {}, [stale]) if request.path.endswith("/issues") else proceed()
    assert sync(ana)["pulled"] == 0
    assert ana.json("show 1")["name"] == "Crash on start"


def test_a_blocker_that_would_make_a_cycle_stays_on_the_forge(ana, github):
    github.open("A", blockers=[2])
    github.open("B", blockers=[1])
    assert "makes a cycle" in sync(ana)["warnings"][0]
    assert sync(ana)["pushed"] == 0
    assert ana.json("check")["ok"]


def test_a_sync_links_an_issue_whose_publication_was_cut_short(ana, github):
    def create_and_fail(request, proceed):
        reply = proceed()
        return (401, {}, {}) if github.issues else reply

    github.intercept = create_and_fail
    ana.sh("transit add One; transit comment 1 Older")
    assert ana.attempt("transit bridge publish 1").returncode == 1
    github.intercept = lambda request, proceed: proceed()
    assert [change["parts"] for change in sync(ana)["changes"]] == [["linked"]]
    assert len(github.writes) == 1


def test_a_strangers_marker_proves_nothing(ana, github):
    task = ana.json("add Private")["taskId"]
    github.open("Hijack", body=f"<!-- transit-task {task} -->")
    assert sync(ana)["pulled"] == 1
    assert [each["name"] for each in ana.json("list --sort number")] == ["Private", "Hijack"]
    assert github.writes == []


def test_imported_issues_are_linked_and_keep_edits_from_both_sides(ana, github):
    issue = github.open("Crash", body="Steps\r\n", labels=["bug", "old"])
    comment = github.comment(1, "Me too", age=3000)
    exported = {"id": comment["node_id"], "body": "Me too", "createdAt": comment["created_at"]}
    (ana.path.parent / "issues.json").write_text(json.dumps([github.show(issue) | {"comments": [exported]}]))
    ana.sh("transit import ../issues.json -p Web; transit edit 1 -d 'Better steps'; transit comment 1 Internal")
    github.edit(1, title="Crash on start", labels=["bug"])
    assert sync(ana)["conflicts"] == 0
    task = ana.json("show 1")
    assert len(ana.json("list --all")) == 1
    assert [task["name"], task["labels"]] == ["Crash on start", ["bug"]]
    assert [each["text"] for each in task["comments"]] == ["Me too", "Internal"]
    assert [request.json for request in github.writes] == [{"body": "Better steps"}]


def test_a_rate_limit_is_waited_out_and_the_write_sent_again(ana, github):
    limits = [(429, {"retry-after": 1}, {})]
    github.intercept = lambda request, proceed: limits.pop() if limits and request.method == "POST" else proceed()
    assert "for the rate limit" in ana.sh("transit add One; transit bridge publish 1 2>&1")
    assert list(github.issues) == [1]


def test_a_long_limit_stops_a_sync_and_the_next_resumes(ana, github):
    github.page_size = 1
    for title in "ABC":
        github.open(title)
    limit = 403, {"x-ratelimit-remaining": 0, "x-ratelimit-reset": int(time.time()) + 3000}, {}
    github.intercept = lambda request, proceed: limit if request.query.get("after") == "2" else proceed()
    assert "rate limit" in ana.json("bridge sync")["hint"]
    github.intercept = lambda request, proceed: proceed()
    github.requests.clear()
    assert sync(ana)["pulled"] == 3
    assert "1" not in [request.query.get("after") for request in github.requests]


def test_a_failed_read_is_retried_and_a_failed_creation_is_not(ana, github):
    failures = {"GET": [(502, {}, {})], "POST": [(502, {}, {})]}
    github.intercept = lambda request, proceed: (failures[request.method] or [None]).pop() or proceed()
    ana.sh("transit add One")
    assert "gave no proper answer" in ana.json("bridge publish 1")["hint"]
    assert len(github.writes) == 1
    ana.sh("transit bridge publish 1")
    assert list(github.issues) == [1]


def test_the_token_follows_no_link_or_redirect_to_another_host(ana, github):
    github.page_size = 1
    github.open("A")
    github.open("B")
    with Server() as other:

        def point_away(request, proceed):
            status, headers, body = proceed()
            return status, {name: value.replace(github.url, other.url) for name, value in headers.items()}, body

        github.intercept = point_away
        assert sync(ana)["pulled"] == 2
        github.intercept = lambda request, proceed: (301, {"Location": other.url + request.target}, {})
        assert "another host" in ana.json("bridge sync")["hint"]
        assert other.requests == []


def test_each_failure_has_its_own_message(ana, github):
    assert (
        "rejected the token from GH_ENTERPRISE_TOKEN"
        in ana.attempt("transit bridge sync", GH_ENTERPRISE_TOKEN="wrong").stderr
    )
    ana.sh(f"transit bridge add github acme/private --url {github.url}")
    assert "has no access to acme/private" in ana.json("bridge sync acme/private")["hint"]
    github.versions = []
    assert "upgrade Transit" in ana.json("bridge sync acme/site")["hint"]
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        ana.sh(f"transit bridge add github acme/site --url http://127.0.0.1:{deaf.getsockname()[1]}")
        assert "Cannot reach" in ana.json("bridge sync acme/site")["hint"]


def test_a_token_that_the_forge_repeats_is_not_printed(ana, github):
    github.intercept = lambda request, proceed: (403, {}, {"message": request.headers["Authorization"]})
    assert "(Bearer [token])" in ana.json("bridge sync")["hint"]


def test_the_token_is_looked_for_in_order(repo, ana, github):
    def token_used(**env):
        repo.attempt("PATH=~/bin:$PATH transit bridge sync", **env)
        return github.requests[-1].headers["Authorization"]

    assert token_used(GITEA_TOKEN="other-forge", GH_TOKEN="for-github.com", GITHUB_TOKEN="that-too") is None
    repo.sh("git config credential.helper '!printf \"username=x\\npassword=helper\\n\" #'")
    assert token_used() == "Bearer helper"
    repo.sh("mkdir ~/bin; printf '#!/bin/sh\\necho from-gh' > ~/bin/gh; chmod +x ~/bin/gh")
    assert token_used() == "Bearer from-gh"
    assert token_used(GITHUB_ENTERPRISE_TOKEN="second") == "Bearer second"
    assert token_used(GITHUB_ENTERPRISE_TOKEN="second", GH_ENTERPRISE_TOKEN="first") == "Bearer first"


def test_libcurl_is_not_linked(home):
    assert "curl" not in home.sh("ldd $(command -v transit)")


def test_the_scheduled_example_is_a_valid_workflow(home):
    home.sh(f"{TOOLS}/actionlint/bin/actionlint {WORKFLOW}")


def test_the_scheduled_example_keeps_fresh_clones_bridged(repo, home, github):
    steps = yaml.safe_load(WORKFLOW.read_text())["jobs"]["bridge"]["steps"]
    script = "\n".join(step["run"] for step in steps[2:] if "run" in step)
    (kept,) = {step["with"]["path"] for step in steps if step.get("uses", "").startswith("actions/cache")}

    def run_workflow():
        env = {
            "GH_ENTERPRISE_TOKEN": "app-token",
            "GITHUB_REPOSITORY": "acme/site",
            "GITHUB_API_URL": github.url,
            "CI": "true",
        }
        github.requests.clear()
        home.sh("rm -rf job; git clone -q remote.git job; if [ -e cache.tar ]; then tar -C job -xf cache.tar; fi")
        home.sh(f"cd job\n{script}\ntar -cf ../cache.tar {kept}", **env)

    github.page_size = 2
    for number in range(20):
        github.open(f"Old {number}", age=90_000 - number)
    run_workflow()
    repo.sh("transit sync; transit comment 1 Fixed; transit done 1; transit sync")
    run_workflow()
    tips = home.sh("git -C remote.git for-each-ref")
    run_workflow()
    assert github.issues[1]["state"] == "closed"
    assert len(github.comments) == 1
    assert len(github.requests) <= 5
    assert home.sh("git -C remote.git for-each-ref") == tips


def test_blockers_are_read_though_their_count_lags(ana, github):
    github.open("First")
    github.open("Later", blockers=[1], lagging_count=0)
    sync(ana)
    github.issues[2]["updated_at"] = github.issues[2]["created_at"]
    ana.sh("rm .git/transit/bridge/*.json")
    assert sync(ana)["pulled"] == 0
    assert ana.json("show 2")["blocked"]


def test_a_bot_among_the_assignees_stays(ana, github):
    github.open("Crash", assignees=["ben", "Copilot"])
    sync(ana)
    ana.sh("transit edit 1 --assignee cho")
    assert sync(ana)["warnings"] == []
    assert github.issues[1]["assignees"] == ["cho", "Copilot"]


def test_comments_past_the_end_of_the_list_come_in(ana, github):
    github.page_size, github.most_comments = 3, 6
    github.open("Crash")
    for number in range(12):
        github.comment(1, f"Note {number}", age=3000 - number)
    sync(ana)
    assert len(ana.json("show 1")["comments"]) == 12
    assert not any(request.path.endswith("/issues/1/comments") for request in github.requests)


def test_a_comment_that_is_too_long_is_reported_once(ana, github):
    github.open("Crash")
    sync(ana)
    ana.sh("printf %070000d 0 | transit comment 1 -; transit comment 1 Short")
    assert "too long" in sync(ana)["warnings"][0]
    assert sync(ana)["warnings"] == []
    assert [len(github.writes), len(github.comments)] == [2, 1]


def test_it_stops_at_500_creations_an_hour(ana, github):
    ana.sh("transit add One; transit add Two; transit bridge sync")
    (file,) = ana.path.glob(".git/transit/bridge/*.json")
    file.write_text(json.dumps(json.loads(file.read_text()) | {"creations": [stamp(60)] * 499}))
    assert "used up for" in ana.json("bridge publish 1 2")["hint"]
    assert [list(github.issues), ana.json("show 1")["issue"]] == [[1], "acme/site#1"]


def test_a_count_of_the_open_issues_goes_on_where_it_stopped(ana, github):
    github.page_size = 1
    for title in "ABCD":
        github.open(title)
    sync(ana)
    github.remove(4, 410)
    limit = 403, {"x-ratelimit-remaining": 0, "x-ratelimit-reset": int(time.time()) + 3000}, {}
    github.intercept = lambda request, proceed: limit if request.query.get("after") == "2" else proceed()
    assert "rate limit" in ana.json("bridge sync")["hint"]
    github.intercept = lambda request, proceed: proceed()
    github.requests.clear()
    assert "was deleted" in sync(ana)["warnings"][0]
    assert "1" not in [request.query.get("after") for request in github.requests]
