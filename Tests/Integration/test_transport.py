"""A real OpenSSH server, git's HTTP backend, a server that never answers, and a git with reftable."""

import base64
import getpass
import http.server
import os
import socket
import subprocess
import threading

import pytest
from conftest import TOOLS, Clone, until


def main_job(repo):
    assert repo.json("add one")["displayId"] == 1
    repo.sh("transit done 1; transit sync")
    assert repo.sh("git -C ~/remote.git rev-parse main") == repo.sh("git rev-parse HEAD")


@pytest.fixture
def sshd(repo):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    home = repo.path.parent
    repo.sh("cd; ssh-keygen -qt ed25519 -N '' -f host; ssh-keygen -qt ed25519 -N '' -f key")
    (home / "sshd_config").write_text(
        f"ListenAddress 127.0.0.1:{port}\nHostKey {home}/host\nAuthorizedKeysFile {home}/key.pub\n"
        "StrictModes no\nPidFile none\nPasswordAuthentication no\nKbdInteractiveAuthentication no\n"
    )
    (home / "known").write_text(f"[127.0.0.1]:{port} {(home / 'host.pub').read_text()}")
    (home / "ssh_config").write_text(
        f"Host forge\nHostName 127.0.0.1\nPort {port}\nUser {getpass.getuser()}\nIdentityFile {home}/key\n"
        f"IdentitiesOnly yes\nUserKnownHostsFile {home}/known\n"
    )
    if os.getuid() == 0:  # As root, sshd insists on a folder and a user to drop its privileges to.
        os.makedirs("/run/sshd", exist_ok=True)
        subprocess.run("id sshd || useradd -r -d /run/sshd -s /usr/sbin/nologin sshd", shell=True, check=True)
    server = subprocess.Popen([TOOLS / "sshd/usr/sbin/sshd", "-D", "-e", "-f", home / "sshd_config"])
    repo.sh(f"git config core.sshCommand 'ssh -F {home}/ssh_config'; git remote set-url origin forge:{home}/remote.git")
    try:
        until(lambda: repo.attempt("git ls-remote").returncode == 0)
        yield
    finally:
        server.terminate()
        server.wait()


def test_ssh_behind_a_host_alias(repo, sshd):
    main_job(repo)


def test_a_passphrase_is_asked_for_only_on_a_terminal(repo, sshd, terminal):
    repo.sh("ssh-keygen -qp -N 'open sesame' -f ~/key")
    result = repo.attempt("transit add one")
    assert result.returncode == 0 and "refused access" in result.stderr
    sync = terminal(repo, ["transit", "add", "two"])
    answers = []

    def answer_until_done():
        if sync.text().count("passphrase") > len(answers):
            answers.append("open sesame\n")
            sync.send(answers[-1])
        return sync.process.poll() is not None

    until(answer_until_done, sync.text)
    assert answers and sync.find("Added T-1 two")


class Backend(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        if self.headers["Authorization"] != "Basic " + base64.b64encode(b"user:hunter2").decode():
            self.send_response(401)
            self.send_header("WWW-Authenticate", 'Basic realm="git"')
            self.end_headers()
            return
        path, _, query = self.path.partition("?")
        env = self.server.env | {
            "GIT_PROJECT_ROOT": self.server.env["HOME"],
            "GIT_HTTP_EXPORT_ALL": "1",
            "PATH_INFO": path,
            "REMOTE_USER": "user",
            "QUERY_STRING": query,
            "REQUEST_METHOD": self.command,
            "CONTENT_TYPE": self.headers.get("Content-Type", ""),
            "HTTP_CONTENT_ENCODING": self.headers.get("Content-Encoding", ""),
        }
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.send_response(200)
        self.flush_headers()
        self.wfile.write(
            subprocess.run(["git", "http-backend"], env=env, input=body, check=True, stdout=subprocess.PIPE).stdout
        )

    do_POST = do_GET


def test_http_with_a_credential_helper(repo):
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Backend) as server:
        server.env = repo.env
        threading.Thread(target=server.serve_forever, daemon=True).start()
        host = f"127.0.0.1:{server.server_port}"
        for credentials in ["", "user:wrong-secret@"]:
            repo.sh(f"git remote set-url origin http://{credentials}{host}/remote.git")
            error = repo.json("sync")
            assert (
                error["error"] == "SYNC_FAILED" and "refused access" in error["hint"] and "secret" not in error["hint"]
            )
        repo.sh(f"git remote set-url origin http://{host}/remote.git; git config credential.helper store")
        repo.sh(f"echo http://user:hunter2@{host} > ~/.git-credentials")
        main_job(repo)
        server.shutdown()


@pytest.mark.parametrize("scheme", ["http", "ssh", "git"])
def test_a_server_that_never_answers_leaves_no_child(repo, scheme):
    with socket.create_server(("127.0.0.1", 0)) as server:
        repo.sh(f"git remote set-url origin {scheme}://127.0.0.1:{server.getsockname()[1]}/x; transit config timeout 1")
        result = repo.attempt("transit add one")
        assert result.returncode == 0 and "did not answer within 1 s" in result.stderr
        connection, _ = server.accept()
        with connection:  # It ends only when every process that held it is gone.
            connection.settimeout(20)
            while connection.recv(65536):
                pass


@pytest.mark.parametrize(
    "set_up",
    [
        "git clone -q --ref-format=reftable remote.git b",
        "git clone -q remote.git c; cd c; git switch -qd; git worktree add -q --relative-paths ../b main",
        "git clone -q -c feature.manyFiles=true -c index.skipHash=true remote.git b",
    ],
)
def test_repositories_of_a_newer_git(repo, home, set_up):
    env = home.env | {"PATH": f"{TOOLS}/git/bin:{home.env['PATH']}"}
    Clone(home.path, env).sh(set_up)
    clone = Clone(home.path / "b", env)
    repo.sh("transit project edit Web -d elsewhere; transit sync")
    main_job(clone)
    assert "Web" in clone.sh("transit show 1; transit log; transit list --branches --all; transit board")
    assert clone.sh("git fsck --no-dangling; git status --porcelain") == ""
    clone.sh("echo 1 > x; git add x; git commit -qm 1; echo 2 > x; git commit -qam 2; ! git cherry-pick HEAD~")
    assert clone.json("abandon 1")["error"] == "REPOSITORY_BUSY"


def test_hooks_that_the_configuration_defines_do_not_run(repo, home):
    clone = Clone(repo.path, home.env | {"PATH": f"{TOOLS}/git/bin:{home.env['PATH']}"})
    home.sh("git clone -q remote.git b; cd b; transit project edit Web -d elsewhere; transit sync")
    clone.sh("git config hook.spy.command 'echo ran >> ~/ran; true'")
    for event in ["reference-transaction", "post-index-change", "post-merge", "post-checkout", "pre-push"]:
        clone.sh(f"git config --add hook.spy.event {event}")
    clone.sh("transit add one; transit done 1; transit sync")
    assert not (home.path / "ran").exists()
    clone.sh("git branch proof")
    assert (home.path / "ran").exists()
