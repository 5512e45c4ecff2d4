"""What is shipped: the installation, the examples and the library as a dependency."""

import itertools
import re
import subprocess

from conftest import ROOT

EXAMPLES = ROOT / ".build" / "examples"


def test_install_and_uninstall(home):
    for target in ["install", "uninstall"]:
        subprocess.run(["make", "-s", "-o", "build", "-C", ROOT, target, f"PREFIX={home.path}/p"], check=True)
        if target == "install":
            path = f"{home.path}/p/bin:/usr/bin:/bin"
            assert home.sh("git transit --version", PATH=path).startswith("transit 2.")
            manual = home.attempt("man --warnings -l p/share/man/man1/transit.1")
            assert "transit project archive" in manual.stdout and manual.stderr == ""
    assert home.sh("find p ! -type d") == ""


def test_completions_offer_real_values(repo, terminal, prefix):
    repo.sh("transit add '$(touch ran)'; transit project add 'Web shop' -d x")
    bash = (
        f". {prefix}/share/bash-completion/completions/transit; COMP_WORDS=(transit %s); COMP_CWORD=%d; _transit || :"
    )
    for words, expected in [("show T", "T-1"), ("list -p W", "Web Web\\ shop"), ("list --status = in", "in-progress")]:
        assert repo.sh(bash % (words, len(words.split())) + '; echo "${COMPREPLY[@]}"') == expected
    fish = f"source {prefix}/share/fish/vendor_completions.d/transit.fish; complete -C 'transit show '"
    assert repo.sh('fish -c "$F"', F=fish) == "T-1\t$(touch ran)"
    zsh = terminal(repo, ["zsh", "-f"])
    zsh.send(f"fpath+={prefix}/share/zsh/site-functions; autoload compinit; compinit -u; echo $((6*7))x\n")
    zsh.find("42x")
    zsh.send("transit move \tready-for-r\t")
    zsh.find("transit move T-1 ready-for-review")
    assert not (repo.path / "ran").exists()


def test_four_agents_in_one_run(home):
    output = home.sh(f"{ROOT}/Examples/four-agents.sh 2>&1")
    assert "3 handed over, 0 failed, 1 waiting for a person." in output
    assert re.search(r"T-4 +Translate the footer +Into which languages", output)
    assert re.findall(r"Closed (T-\d)", output) == ["T-1", "T-2", "T-3"]
    assert "warning" not in output


def test_a_team_on_a_protected_main(home):
    output = home.sh(f"{ROOT}/Examples/protected-main.sh 2>&1")
    assert re.search(r"ana\$ transit list\nT-3 .* Logout keeps the session", output)
    assert "- [x] Keep the query string" in output
    assert re.search(r"T-1 +done", output)
    assert "warning" not in output
    assert output.endswith("main\nKeep the query string after login (#1)\n\nlogin.txt\nStart the site")


def test_another_package_embeds_the_library(repo):
    repo.sh("transit project edit Web --name Website; transit sync")
    assert repo.sh(f"{EXAMPLES}/embed .") == "T-1 in-progress Fix login redirect\npushed 2 commits"


def test_the_live_board_follows_another_process(repo):
    command = ["timeout", "120", EXAMPLES / "live-board", repo.path]
    with subprocess.Popen(command, env=repo.env, stdout=subprocess.PIPE, text=True) as board:

        def screen_up_to(last_line):
            return "".join(itertools.takewhile(lambda line: not line.startswith(last_line), board.stdout))

        assert "Idea (0)" in screen_up_to("Waiting for changes")
        repo.sh("transit add 'Fix login'")
        assert "T-1 Fix login" in screen_up_to("Changed: T-1")
        board.terminate()
