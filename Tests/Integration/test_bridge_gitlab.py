"""What is particular to GitLab, against its stand-in. Nothing here reaches GitLab itself."""

import pytest
from conftest import Clone
from gitlab import NAME, GitLab


@pytest.fixture
def gitlab():
    with GitLab() as server:
        yield server


@pytest.fixture
def ana(repo, gitlab):
    repo.sh(f"transit bridge add gitlab {NAME} --url {gitlab.url}")
    return Clone(repo.path, repo.env | {"GITLAB_TOKEN": "ana-token"})


def test_what_only_members_may_read_stays_out(ana, gitlab):
    gitlab.page_size = 1
    gitlab.open("Public")
    gitlab.open("Hush", confidential=True)
    gitlab.comment(1, "Hush too")["internal"] = True
    gitlab.comment(1, "Hello")
    assert ana.json("bridge sync")["pulled"] == 1
    assert [comment["text"] for comment in ana.json("show 1")["comments"]] == ["Hello"]
    gitlab.edit(1, confidential=True, title="Hush now")
    assert "is confidential" in ana.json("bridge sync")["warnings"][0]
    assert "Hush" not in ana.sh("git log -p --all")


def test_an_import_and_the_bridge_agree_on_an_issue(ana, gitlab):
    issue = gitlab.show(gitlab.open("Crash"))
    export = f"Title,Issue ID,URL,Created At (UTC)\nCrash,1,{issue['web_url']},{issue['created_at'][:19]}\n"
    (ana.path.parent / "issues.csv").write_text(export)
    ana.sh("transit import ../issues.csv -p Web; transit bridge sync; transit import ../issues.csv -p Web")
    assert ana.json("list --all --fields issue") == [{"issue": f"{NAME}#1"}]


def test_a_token_goes_to_one_of_two_hosts_only_if_that_is_named(ana, gitlab):
    with GitLab() as other:
        ana.sh(f"transit bridge add gitlab else/where --url {other.url}")
        assert "GITLAB_HOST" in ana.json(f"bridge sync {NAME}")["hint"]
        ana.sh(f"transit bridge sync {NAME}; ! transit bridge sync else/where", GITLAB_HOST=gitlab.url)
        assert [request.headers["Authorization"] for request in other.requests] == [None]
