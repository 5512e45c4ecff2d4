"""The steps of the CI examples, run as a forge would run them."""

import json

import pytest
import yaml
from conftest import ROOT, TOOLS, Clone

GITHUB = ROOT / "Examples/github-actions.yml"
GITHUB_STEPS = yaml.safe_load(GITHUB.read_text())["jobs"]["tasks"]["steps"]
GITLAB_SCRIPT = "\n".join(yaml.safe_load((ROOT / "Examples/gitlab-ci.yml").read_text())["tasks"]["script"])

# Answers a listing from comments.json, and notes any other call.
GH = """\
#!/bin/sh
if [ "$2" = --paginate ]; then jq -r "$5" ~/comments.json; else echo "$@" >> ~/calls; fi
"""


def gitlab_variables(repo):
    return {"BASE": "target/main", "CI_JOB_TOKEN": "x", "CI_MERGE_REQUEST_PROJECT_URL": f"{repo.path.parent}/remote"}


def test_the_github_example_is_a_valid_workflow(home):
    home.sh(f"{TOOLS}/actionlint/bin/actionlint {GITHUB}")


@pytest.mark.parametrize("forge", ["github", "gitlab"])
def test_the_ci_examples_pass_a_good_branch_and_fail_a_bad_one(repo, forge):
    if forge == "github":
        script = "\n".join(step["run"] for step in GITHUB_STEPS if step.get("run", "").startswith("transit"))
        env = {"BASE": "origin/main", "GITHUB_STEP_SUMMARY": "summary.md"}
    else:
        script, env = GITLAB_SCRIPT, gitlab_variables(repo)
    repo.sh("transit add one; transit sync; git switch -qc change; transit done 1")
    assert "status: idea → **done**" in repo.sh(script + "\ncat tasks.md", **env)
    repo.sh("git rm -qr .transit/tasks; git commit -qm delete")
    result = repo.attempt(script, **env)
    assert result.returncode == 1
    assert "T-1 was deleted" in result.stdout


def test_the_gitlab_example_checks_a_fork_against_the_target(repo, home):
    repo.sh("transit add one; transit sync")
    home.sh("git clone -q --bare remote.git fork.git; git clone -q fork.git b")
    repo.sh("transit add upstream; transit sync")
    fork = Clone(home.path / "b", home.env)
    fork.sh("transit add 'Numbered by a copied counter'; transit sync")
    result = fork.attempt(GITLAB_SCRIPT, **gitlab_variables(repo))
    assert result.returncode == 1
    assert 'T-2 is "upstream" on target/main' in result.stdout


@pytest.mark.parametrize(
    "author, has_marker, expected",
    [
        ("github-actions[bot]", True, "PATCH repos/o/r/issues/comments/1 "),
        ("github-actions[bot]", False, " repos/o/r/issues/7/comments "),
        ("someone", True, " repos/o/r/issues/7/comments "),
    ],
)
def test_the_github_example_edits_only_its_own_comment(home, author, has_marker, expected):
    step = GITHUB_STEPS[-1]
    marker = step["env"]["MARKER"]
    comments = [
        {"id": 1, "user": {"login": author}, "body": (marker if has_marker else "") + "\nEarlier"},
        {"id": 2, "user": {"login": "github-actions[bot]"}, "body": "Another workflow's coverage report"},
    ]
    (home.path / "comments.json").write_text(json.dumps(comments))
    (home.path / "gh").write_text(GH)
    home.sh("chmod +x gh; echo '1 added' > tasks.md")
    home.sh(step["run"], PATH=f"{home.path}:/usr/bin:/bin", ISSUES="repos/o/r/issues", NUMBER="7", MARKER=marker)
    assert expected in home.sh("cat calls")
    assert home.sh("cat comment.md") == f"{marker}\n1 added"
