"""The API check, on tiny modules that stand in for TransitCore and TransitKit."""

import shutil
import subprocess

import pytest
from conftest import ROOT

SCRIPTS = ROOT / "Scripts"

CORE = """
public protocol Named { var name: String { get } }
package protocol Stored {}
public enum Status { case idea, done }
public struct Record: Equatable, Sendable, Stored {
  public let id: Int
  public var name: String
  public package(set) var rank: Int
  public func moved(to status: Status) -> Record { self }
  public func find(_ key: Int) {}
  public func find(_ key: String) {}
}
extension Record: Named {}
extension String { public var isHandle: Bool { true } }
"""

REPORT = "public struct Report: Named, Sendable { public let name: String }"
SUMMARY = "extension Record { public var summary: String { name } }"
KIT = f"@_exported import TransitCore\n{REPORT}\n{SUMMARY}\n"


def run(*command, **options):
    return subprocess.run(command, text=True, capture_output=True, check=False, **options)


@pytest.fixture(scope="module")
def graphs_of(tmp_path_factory):
    """Compiles the two modules, and returns the folder of their symbol graphs."""
    build = tmp_path_factory.mktemp("build")
    modules = build / "Modules"
    modules.mkdir()
    compiler = ["swiftc", "-emit-module", "-package-name", "transit", "-I", modules]
    compiler += ["-module-cache-path", build / "ModuleCache"]

    def extract(core, kit):
        folder = tmp_path_factory.mktemp("api")
        for name, text in [("TransitCore", core), ("TransitKit", kit)]:
            source = folder / f"{name}.swift"
            source.write_text(text)
            subprocess.run([*compiler, "-module-name", name, "-o", modules / f"{name}.swiftmodule", source], check=True)
        subprocess.run([SCRIPTS / "symbol-graphs", folder, build, folder / "graphs"], check=True)
        return folder / "graphs"

    return extract


@pytest.fixture(scope="module")
def compare(graphs_of):
    """Compares the modules above with a later version of them."""
    baseline = graphs_of(CORE, KIT)
    return lambda core=CORE, kit=KIT: run(SCRIPTS / "api-compare", baseline, graphs_of(core, kit))


def edited(text, old, new):
    assert old in text
    return text.replace(old, new)


def assert_allowed(result):
    assert result.stdout == ""
    assert result.returncode == 0, result.stderr


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        ("public func moved", "package func moved", "Record.moved(to:) is gone or no longer public"),
        ("public var isHandle", "var isHandle", "String.isHandle is gone or no longer public"),
        ("public func find(_ key: Int) {}", "", "Record.find(_:) changed from `func find(_: Int)` to"),
        ("-> Record {", "throws -> Record {", "Record.moved(to:) changed from"),
        ("let id: Int", "let id: Int?", "Record.id changed from"),
        ("let id: Int", "var id: Int { get throws { 1 } }", "Record.id changed from"),
        ("public var name", "public let name", "Record.name lost its public setter"),
        ("public var name", "public package(set) var name", "Record.name lost its public setter"),
        ("public var name: String", 'public package(set) var name: String { get { "" } set {} }', "Record.name lost"),
        ("Equatable, ", "", "Record no longer conforms to Equatable"),
        ("Sendable, ", "", "Record no longer conforms to Sendable"),
        ("extension Record: Named {}", "", "Record no longer conforms to Named"),
        ("case idea, done", "case idea, done, parked", "Status.parked is a new case"),
    ],
)
def test_a_break_is_named(compare, old, new, complaint):
    result = compare(core=edited(CORE, old, new))
    assert result.returncode == 1
    (line,) = result.stdout.splitlines()
    assert line.startswith(complaint)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("let id: Int", "var id: Int { 1 }"),
        ("let id: Int", "var id: Int"),
        ("public var name: String", 'public var name: String { get { "" } set {} }'),
        ("public package(set) var rank: Int", "public var rank: Int { 1 }"),
        ("var rank: Int", "var rank: Int { get { 1 } set {} }"),
        ("Equatable", "Hashable"),
        (", Stored", ""),
        ("to status: Status", "to: TransitCore.Status"),
        ("package protocol Stored {}", "package protocol Stored {}\npublic enum Size { case small }"),
    ],
)
def test_a_compatible_change_is_allowed(compare, old, new):
    assert_allowed(compare(core=edited(CORE, old, new)))


def test_symbols_may_move_to_the_core(compare):
    assert_allowed(compare(core=CORE + REPORT + "\n" + SUMMARY, kit="@_exported import TransitCore"))


def test_symbols_may_move_to_the_kit(compare):
    assert_allowed(compare(core="", kit=KIT + CORE))


def test_the_kit_must_keep_exporting_the_core(compare):
    result = compare(kit=edited(KIT, "@_exported ", ""))
    assert "Status is gone or no longer public" in result.stdout


def test_a_new_requirement_is_a_break(compare):
    core = edited(CORE, "{ get } }", "{ get }; var summary: String { get } }")
    core = edited(core, "extension Record: Named {}", 'extension Record: Named { public var summary: String { "" } }')
    kit = edited(KIT, SUMMARY, 'extension Report { public var summary: String { "" } }')
    assert compare(core, kit).stdout == "Named.summary is a new requirement without a default\n"


def test_a_new_requirement_with_a_default_is_allowed(compare):
    core = edited(CORE, "{ get } }", "{ get }; func greet() }\nextension Named { public func greet() {} }")
    assert_allowed(compare(core))


def test_an_empty_baseline_does_not_pass(graphs_of, tmp_path):
    (tmp_path / "digest.json").write_text("{}")
    result = run(SCRIPTS / "api-compare", tmp_path, graphs_of(CORE, KIT))
    assert result.returncode != 0
    assert "hold no symbols" in result.stderr


def test_a_shallow_clone_is_told_to_fetch_the_history(tmp_path):
    origin = tmp_path / "origin"
    shutil.copytree(SCRIPTS, origin / "Scripts")
    git = ["git", "-c", "user.name=Tester", "-c", "user.email=tester@example.com", "-c", "commit.gpgSign=false"]
    subprocess.run([*git, "init", "-q"], cwd=origin, check=True)
    subprocess.run([*git, "add", "."], cwd=origin, check=True)
    for subject in ["release", "later"]:
        subprocess.run([*git, "commit", "-qm", subject, "--allow-empty"], cwd=origin, check=True)
    release = run("git", "rev-parse", "HEAD~", cwd=origin).stdout.strip()
    subprocess.run([*git, "clone", "-q", "--depth=1", origin.as_uri(), tmp_path / "shallow"], check=True)

    result = run(tmp_path / "shallow" / "Scripts" / "api-check", release)
    assert result.returncode == 1
    assert "git fetch --unshallow" in result.stderr
