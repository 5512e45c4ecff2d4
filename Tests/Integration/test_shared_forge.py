"""A team with a shared board on a real Gitea, where main is protected."""

import itertools

import pytest
from conftest import Clone, until

SERIAL = itertools.count()


class Team:
    """A repository with one commit on a protected main, to which the contributor may push other branches."""

    def __init__(self, gitea, home):
        self.gitea = gitea
        self.home = home
        name = f"board-{next(SERIAL)}"
        self.repository = f"maintainer/{name}"
        self.path = f"repos/{self.repository}"
        gitea.call("maintainer", "POST", "user/repos", {"name": name, "default_branch": "main", "auto_init": True})
        gitea.call("maintainer", "PUT", f"{self.path}/collaborators/contributor", {"permission": "write"})
        gitea.call("maintainer", "POST", f"{self.path}/branch_protections", {"rule_name": "main"})
        home.sh("git config --global transit.timeout 60")

    def clone(self, folder, user, options=""):
        self.home.sh(f"git clone -q {options} {self.gitea.url(user, self.repository)} {folder}")
        return Clone(self.home.path / folder, self.home.env)


@pytest.fixture
def team(gitea, home):
    return Team(gitea, home)


def published(clone):
    """Waits for the background process to push what the clone has written."""
    until(lambda: clone.json("status")["unpushed"] == 0, lambda: clone.sh("transit status"))


def test_a_team_plans_and_ships_with_no_task_commit_on_main(team, gitea):
    ana = team.clone("ana", "maintainer")
    assert ana.attempt("git push origin $(git commit-tree -p HEAD -m direct HEAD^{tree}):main").returncode != 0
    ana.sh("transit init --shared; transit project add Web -d x")
    ana.sh("transit add 'Fix login' --item 'Keep the query'; transit add 'Site map'")
    ana.sh("transit edit 1 --priority high; transit move 1 2 ready-for-implementation")
    published(ana)

    ben = team.clone("ben", "contributor")
    ben.sh("git switch -qc fix-login")
    claimed = ben.json("next --claim --as ben")
    assert (claimed["displayId"], claimed["priority"], claimed["confirmed"]) == (1, "high", True)
    assert ana.json("claim 1 --as ana")["error"] == "TASK_CLAIMED"

    # The bug reaches the other clone with no sync on either side.
    ana.sh("transit config refresh 1")
    assert ben.json("add 'Logout is broken' -t bug --discovered-from 1")["displayId"] == 3
    until(lambda: "Logout is broken" in ana.sh("transit list"))

    ben.sh("echo x > login.txt; git add .; git commit -qm 'Keep the query' -m 'Fixes T-1'; git push -qu origin HEAD")
    ben.sh("transit tick 1 1 --as ben; transit move 1 ready-for-review --as ben --wait")
    (mention,) = ben.json("diff")
    assert (mention["displayId"], mention["change"], mention["checklist"][0]["done"]) == (1, "closes", True)
    (claim,) = ana.json("claims")
    assert (claim["holder"], claim["state"], claim["branch"]) == ("ben", "handed-over", "fix-login")

    gitea.merge(team.path, "fix-login", "squash", "contributor", title="Fix login", message="Fixes T-1")
    ana.sh("git pull -q --ff-only; transit sync")
    assert [task["displayId"] for task in ana.json("done --merged --wait")] == [1]
    assert ana.json("claims") == []

    fresh = team.clone("fresh", "contributor", "--depth 1")
    statuses = {task["displayId"]: task["status"] for task in fresh.json("list --all")}
    assert statuses == {1: "done", 2: "ready-for-implementation", 3: "idea"}

    assert ana.sh("git log --format=%s origin/main").splitlines() == ["Fix login (#1)", "Initial commit"]
    assert ana.sh("git ls-tree --name-only origin/main").split() == ["README.md", "login.txt"]
    assert ana.sh("git status --porcelain --ignored; git branch --format='%(refname:short)'") == "main"
    ana.sh("git fetch -q")
    assert ana.sh("git rev-list --merges origin/transit-tasks") == ""
    assert all("[skip ci]" in line for line in ana.sh("git log --format=%s origin/transit-tasks").splitlines())


def test_a_store_is_shared_through_a_squashed_pull_request(team, gitea):
    ana = team.clone("ana", "maintainer")
    ana.sh("transit init; transit project add Web -d x; transit add one; git push -q origin main:start")
    gitea.merge(team.path, "start", "squash", "maintainer")
    ana.sh("transit sync; transit share; git push -q origin main:marker")

    # While the marker waits for review, main still holds the files, and a clone of it shows the board.
    ana.sh("transit add two --wait")
    ben = team.clone("ben", "contributor")
    assert ben.json("status")["mode"] == "shared"
    assert len(ben.json("list")) == 2

    gitea.merge(team.path, "marker", "squash", "maintainer")
    ben.sh("git pull -q --ff-only; transit sync")
    assert ben.sh("git ls-files .transit") == ".transit/config.json"
    assert sorted(task["name"] for task in ben.json("list")) == ["one", "two"]
    assert ben.json("status")["untaken"] is None


AGENT = """
while answer=$(transit next --claim --lease 10m --as "$1" --fields displayId) || exit 1; [ "$answer" != null ]; do
  task=$(echo "$answer" | tr -dc 0-9)
  transit renew --as "$1" >/dev/null && transit move "$task" ready-for-review -m "by $1" --as "$1" >/dev/null || exit 1
  echo "$task"
done
"""


@pytest.mark.parametrize("shared", [False, True])
def test_a_fleet_does_each_task_once(team, gitea, shared):
    gitea.call("maintainer", "DELETE", f"{team.path}/branch_protections/main")
    ana = team.clone("ana", "maintainer")
    ana.sh("transit init" + (" --shared" if shared else "") + "; transit project add Web -d x")
    rows = "".join(f"Task {number},ready-for-implementation\n" for number in range(12))
    (ana.path.parent / "tasks.csv").write_text("Title,Status\n" + rows)
    ana.sh("transit import ../tasks.csv && transit sync")
    (ana.path.parent / "agent").write_text(AGENT)
    names = [f"agent{index}" for index in range(4)]
    agents = [team.clone(name, "contributor") for name in names]

    starts = "".join(f"(cd ../{name} && sh ../agent {name} || echo failed) & " for name in names)
    assert sorted(ana.sh(starts + "wait").split()) == sorted(str(number) for number in range(1, 13))
    assert [claim["state"] for claim in ana.json("claims")] == ["handed-over"] * 12
    branches = {branch["name"] for branch in gitea.call("maintainer", "GET", f"{team.path}/branches")}
    assert branches <= {"main", "transit-ids", "transit-tasks"}
    if not shared:
        for agent in agents:
            agent.sh("transit sync")
    fresh = team.clone("fresh", "maintainer")
    assert [task["status"] for task in fresh.json("list")] == ["ready-for-review"] * 12
