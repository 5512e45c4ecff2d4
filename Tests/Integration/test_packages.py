"""Each package, installed outside the checkout with no Swift at hand, and the scripts that release them."""

import platform
import re

import pytest
import yaml
from conftest import ROOT, TOOLS, Clone

DIST = ROOT / ".build/dist"
ACTION = ROOT / "packaging/action"
(QUICK_START,) = re.findall(r"<!-- quick start -->\n```sh\n(.*?)```", (ROOT / "README.md").read_text(), re.DOTALL)
NEW_CLONE = "git init -q --bare r.git; git clone -q r.git a; cd a; git commit -qm x --allow-empty; git push -q\n"
NPM = f"PATH={TOOLS}/npm/bin:$PATH npm --offline"
INSTALLATIONS = {
    "tarball": f"mkdir p; tar -C p --strip-components=1 -xzf {DIST}/*.tar.gz",
    "deb": f"""mkdir -p root/var/lib/dpkg; cp /var/lib/dpkg/status root/var/lib/dpkg
        PATH=$PATH:/usr/sbin:/sbin dpkg --root=root --force-not-root --log=/dev/null -i {DIST}/*.deb; ln -s root/usr p""",
    "wheel": f"PIPX_BIN_DIR=~/p/bin PIP_NO_INDEX=1 pipx install {DIST}/*.whl",
    "npm": f"{NPM} install -g --prefix p {DIST}/*.tgz",
}
# Both sides change one field, which only the driver can merge.
DIVERGE = """
git switch -qc other; transit edit 1 --priority low; git switch -q main; transit edit 1 --priority high
"""
MERGE = "git merge -q --no-edit other; grep -h '\"priority\"' .transit/tasks/*/*.json"


@pytest.fixture
def bare(home):
    """A machine with git, on which p/bin is the place for programs."""
    return Clone(home.path, home.env | {"PATH": f"{home.path}/p/bin:/usr/bin:/bin"})


@pytest.mark.parametrize("package", INSTALLATIONS)
def test_a_package_installs_and_does_the_main_job(bare, package):
    assert bare.attempt("command -v swift || command -v transit").returncode != 0
    bare.sh(INSTALLATIONS[package])
    output = bare.sh(NEW_CLONE + QUICK_START)
    assert "Fix login redirect" in output and "Synced with origin/main" in output
    assert bare.sh("git transit --version") == "transit 2.0.0"
    assert bare.sh("cd a" + DIVERGE + MERGE).endswith('"priority": "high",')


def test_the_driver_outlives_a_move_of_the_executable(bare):
    bare.sh(INSTALLATIONS["tarball"] + "\n" + NEW_CLONE + QUICK_START + DIVERGE)
    assert bare.sh("mv p q; cd a; PATH=~/q/bin:$PATH; " + MERGE).endswith('"priority": "high",')


def test_the_driver_outlives_the_cache_of_npx(bare):
    run = f'transit() {{ {NPM} exec --yes --package {next(DIST.glob("*.tgz"))} -- transit "$@"; }}\n'
    bare.sh(run + NEW_CLONE + "transit init; transit add One" + DIVERGE)
    assert bare.sh("rm -r .npm; cd a; " + MERGE).endswith('"priority": "high",')


def test_the_demo_runs_on_an_old_c_library(bare):
    library = TOOLS / f"sysroot/{platform.machine()}-conda-linux-gnu/sysroot/lib64"
    bare.sh(INSTALLATIONS["tarball"])
    versions = re.findall(r"GLIBC_2\.(\d+)", bare.sh("objdump -p p/bin/transit"))
    assert max(map(int, versions)) <= 28
    bare.sh(f"patchelf --set-interpreter {library}/ld-2.28.so --force-rpath --set-rpath {library} p/bin/transit")
    loaded = re.findall(r"=> (\S+)", bare.sh("LD_TRACE_LOADED_OBJECTS=1 transit"))
    assert loaded and all(path.startswith(str(library)) for path in loaded)
    demo = bare.sh(f"{ROOT}/Examples/demo.sh")
    assert re.search(r"T-1 +planning .* Fix login redirect .* #auth", demo)
    assert "Ready for review" in demo and "@ben" in demo and "warning" not in demo


def test_a_release_has_its_formula_and_checksums(bare):
    collect = f"git config --global safe.directory '*'; {ROOT}/Scripts/collect-release dist %s https://example.com/t"
    bare.sh(f"cp -r {DIST} dist; cd dist; shasum -c SHA256SUMS")
    assert "no package of version 9.9" in bare.attempt(collect % "v9.9").stderr
    assert "### Upgrading" in bare.sh(collect % "v2.0.0")
    assert bare.sh("cd dist; ruby -c transit.rb; shasum -c SHA256SUMS").count("OK") == 7
    formula = (bare.path / "dist/transit.rb").read_text()
    assert bare.sh("sha256sum dist/transit-2.0.0.tar.gz").split()[0] in formula and "@URL@" not in formula


def test_the_workflows_are_valid(bare):
    bare.sh(f"cd {ROOT}; {TOOLS}/actionlint/bin/actionlint")


def test_the_action_installs_and_checks(repo, bare):
    install, check = (step["run"] for step in yaml.safe_load((ACTION / "action.yml").read_text())["runs"]["steps"])
    env = {"GITHUB_ACTION_PATH": str(ACTION), "RUNNER_TEMP": str(bare.path), "GITHUB_PATH": f"{bare.path}/path"}
    bare.sh(f"mkdir bad; cp {DIST}/{{*.tar.gz,SHA256SUMS}} bad; echo >> bad/*.tar.gz")
    assert "FAILED" in bare.attempt(install, RELEASE=f"file://{bare.path}/bad", **env).stderr
    bare.sh(install, RELEASE=f"file://{DIST}", **env)
    env |= {"PATH": bare.sh("cat path") + ":/usr/bin:/bin", "BASE": "origin/main", "GITHUB_STEP_SUMMARY": "../summary"}
    repo.sh("transit add one; transit sync; git switch -qc change; transit done 1")
    assert "status: idea → **done**" in repo.sh(check + "; cat ../summary", **env)
    repo.sh("git rm -qr .transit/tasks; git commit -qm delete")
    assert repo.attempt(check, **env).returncode == 1
