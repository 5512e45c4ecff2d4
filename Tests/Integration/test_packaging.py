"""What the packages say of themselves, and how the release build chooses its libgit2."""

import os
import re

import pytest
from conftest import ROOT

PACKAGE = f"{ROOT}/.build/dist/*.deb"

# Some words from the notices of libgit2, SQLite, cmark-gfm, libevent, libstdc++ and the Swift runtime.
AUTHORS_AND_TERMS = [
    "LINKING EXCEPTION",
    "Hipp",
    "MacFarlane",
    "Provos",
    "GCC RUNTIME LIBRARY EXCEPTION",
    "Runtime Library Exception to the Apache",
]


@pytest.fixture(params=["tarball", "deb"])
def documents(request, home, prefix):
    if request.param == "tarball":
        return prefix / "share/doc/transit"
    home.sh(f"dpkg-deb -x {PACKAGE} root")
    return home.path / "root/usr/share/doc/transit"


def test_the_packages_carry_the_licence_and_the_notices(documents):
    assert "the Transit contributors" in (documents / "LICENSE").read_text()
    notices = "".join(path.read_text() for path in (documents / "notices").glob("*.txt"))
    for words in AUTHORS_AND_TERMS:
        assert words in notices
    assert "libFoundationEssentials.a" in (documents / "notices/README").read_text()
    assert "GNU GENERAL PUBLIC LICENSE" in (documents / "notices/common-licenses/GPL-2").read_text()


def test_every_archive_that_the_build_offers_has_a_notice(home, prefix):
    home.sh(f"{ROOT}/Scripts/release-flags $PWD/link", PATH=os.environ["PATH"])
    offered = set(re.findall(r'/(lib[^/"]+\.a)"', home.sh("cat link/*.so")))
    listed = set((prefix / "share/doc/transit/notices/README").read_text().split())
    assert "libsqlite3.a" in offered
    assert offered - listed == set()


def test_the_packages_declare_what_they_need(home):
    depends = home.sh(f"dpkg-deb -f {PACKAGE} Depends").split(", ")
    assert {each.split()[0] for each in depends} == {"git", "libc6"}
    assert "libgit2 (= " in home.sh(f"dpkg-deb -f {PACKAGE} Built-Using")


def libraries_of_a_program_that_uses_libgit2(home):
    """Links and runs a program as the release build would, and returns the shared libraries that it loads."""
    flags = home.sh(f"{ROOT}/Scripts/release-flags $PWD/link", PATH=f"{home.path}/tools:{os.environ['PATH']}")
    assert "--static-swift-stdlib" in flags
    home.sh(f"cc {ROOT}/Sources/CTransitLibgit2/probe.c -Llink -lgit2 -o program; ./program probe.git")
    return home.sh("ldd program")


def test_libgit2_is_linked_in_where_the_probe_passes(home):
    assert "libgit2" not in libraries_of_a_program_that_uses_libgit2(home)


@pytest.mark.parametrize(
    ("tool", "script"),
    [
        pytest.param("objcopy", "exit 1", id="the archive cannot be edited"),
        pytest.param("ar", "exit 0", id="the probe does not link"),
        pytest.param(
            "cc",
            'mkdir -p link; touch link/probe.git; exec /usr/bin/cc "$@"',
            id="the probe links and then fails",
        ),
        pytest.param("pkg-config", "echo 1.9.0", id="libgit2 is another version"),
    ],
)
def test_the_build_falls_back_to_the_shared_libgit2(home, tool, script):
    home.sh(f'mkdir tools; printf "#!/bin/sh\\n%s\\n" "$SCRIPT" > tools/{tool}; chmod +x tools/{tool}', SCRIPT=script)
    assert "libgit2.so" in libraries_of_a_program_that_uses_libgit2(home)
    assert not (home.path / "link/libgit2.pc").exists()
