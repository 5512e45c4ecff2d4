"""A team on a real Gitea: a protected main, the three merge buttons, and a fork."""

import itertools

import pytest
from conftest import Clone

SERIAL = itertools.count()


class Project:
    """A repository with T-1 and a protected main, and the maintainer's clone of it."""

    def __init__(self, gitea, home):
        self.gitea = gitea
        self.home = home
        self.name = f"site-{next(SERIAL)}"
        self.path = f"repos/maintainer/{self.name}"
        gitea.call("maintainer", "POST", "user/repos", {"name": self.name, "default_branch": "main"})
        home.sh("git config --global transit.timeout 60; transit -C a init")
        self.a = Clone(home.path / "a", home.env)
        self.a.sh(f"transit project add Web -d x; git remote add origin {self.url('maintainer')}")
        self.a.sh("git push -qu origin main; transit add one; transit sync")
        gitea.call("maintainer", "POST", f"{self.path}/branch_protections", {"rule_name": "main"})

    def url(self, user, owner="maintainer"):
        return self.gitea.url(user, f"{owner}/{self.name}")

    def clone(self, folder, user, owner="maintainer"):
        self.home.sh(f"git clone -q {self.url(user, owner)} {folder}")
        return Clone(self.home.path / folder, self.home.env)

    def merge(self, head, button, author="maintainer"):
        self.gitea.merge(self.path, head, button, author)


@pytest.fixture
def project(gitea, home):
    return Project(gitea, home)


@pytest.mark.parametrize("button", ["merge", "squash", "rebase"])
def test_triage_reaches_a_protected_main_through_a_pull_request(project, button):
    a = project.a
    a.sh("transit add two; transit edit 1 --priority high")
    refusal = a.json("sync")
    assert refusal["error"] == "SYNC_FAILED"
    assert "sync --to" in refusal["hint"]
    assert a.json("sync --to triage")["pushedCommits"] == 2
    assert a.json("status")["unpushed"] == 0

    b = project.clone("b", "maintainer")
    b.sh("transit edit 1 --label other; transit sync --to other")
    project.merge("other", "squash")
    project.merge("triage", button)
    assert a.json("sync")["pushedCommits"] == 0
    assert a.sh("git rev-parse HEAD") == a.sh("git ls-remote origin main | cut -f1")
    task = a.json("show 1")
    assert (task["priority"], task["labels"], task["superseded"]) == ("high", ["other"], {})


@pytest.mark.parametrize("button", ["merge", "squash", "rebase"])
def test_a_change_back_survives_each_button(project, button):
    a = project.a
    a.sh("transit edit 1 --assignee x --label x; git push -q origin main:first")
    project.merge("first", button)
    a.sh("git fetch -q --prune; transit edit 1 --assignee '' --unlabel x; transit sync --to second")
    project.merge("second", button)
    task = project.clone("b", "maintainer").json("show 1")
    assert (task["assignee"], task["labels"], task["superseded"]) == (None, [], {})


def test_a_forks_contributor_syncs_and_a_maintainer_numbers(project, gitea):
    gitea.call("contributor", "POST", f"{project.path}/forks", {})
    fork = project.clone("fork", "contributor", owner="contributor")
    fork.sh(f"git remote add upstream {project.url('contributor')}; git fetch -q upstream")
    assert fork.json("add 'From outside'")["displayId"] is None
    report = fork.json("sync")
    assert report["pushedCommits"] == 1
    assert "maintainer" in report["leftUndone"][0]
    fork.sh("transit check --base upstream/main")

    project.merge("contributor:main", "squash", author="contributor")
    assert project.a.json("sync --to numbers")["numbered"][0]["displayId"] == 2
