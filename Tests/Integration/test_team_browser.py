"""A team's board in Chromium, behind nginx with the example's settings."""

import re
import socket
import subprocess

import pytest
from conftest import ROOT, TOOLS, Clone, until
from playwright.sync_api import expect

expect.set_options(timeout=20_000)

PHONE = {"viewport": {"width": 380, "height": 720}, "has_touch": True}
GIT_WORDS = r"(?i)\b(git|commit|branch|clone|sync|push|merge|repository|origin)"


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@pytest.fixture
def board(repo, serve):
    """The clone that is served."""
    repo.sh("transit add one; transit sync; transit share; git push -q; transit config refresh 1")
    port, home = free_port(), repo.path.parent
    server = serve(repo, "--team", "--url", f"https://127.0.0.1:{port}", port=free_port())
    repo.sh("cd; openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=test -keyout tls.key -out tls.pem 2>&1")
    site = (ROOT / "Examples/team-nginx.conf").read_text()
    site = site.replace("listen 443", f"listen 127.0.0.1:{port}").replace(":7420", f":{server.port}")
    site = re.sub(r"/etc/ssl/\S+\.(pem|key)", rf"{home}/tls.\1", site)
    folders = "".join(f"{kind}_temp_path {home};" for kind in ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"])
    main = f"daemon off; master_process off; pid {home}/nginx.pid; events {{}} http {{ {folders}\n{site} }}"
    (home / "nginx.conf").write_text(main)
    with subprocess.Popen([TOOLS / "nginx/usr/sbin/nginx", "-e", "stderr", "-c", home / "nginx.conf"]) as nginx:
        until((home / "nginx.pid").exists)
        yield repo
        nginx.kill()


@pytest.fixture
def join(browser, board):
    contexts, errors = [], []

    def open_invitation(name, *options, **device):
        link = board.json(f"invite {name} --email {name.lower()}@example.com {' '.join(options)}")["url"]
        contexts.append(browser.new_context(ignore_https_errors=True, **device))
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: errors.append(error))
        page.goto(link)
        expect(page.locator(".who")).to_have_text(name)
        return page

    yield open_invitation
    for context in contexts:
        context.close()
    assert errors == []


def card(page, name):
    return page.locator(".content [data-task]", has=page.get_by_text(name, exact=True))


def comment(page, text):
    page.get_by_label("Comment", exact=True).fill(text)
    page.get_by_role("button", name="Comment", exact=True).click()


def test_two_guests_and_a_developer_share_one_board(board, join):
    board.sh("git clone -q ~/remote.git ~/dev; git -C ~/dev config user.name Dev")
    developer = Clone(board.path.parent / "dev", board.env)
    ann, bob = join("Ann", **PHONE), join("Bob")

    ann.get_by_role("button", name="New task").click()
    ann.get_by_label("Name").fill("Login is broken")
    picture = {"name": "shot.png", "mimeType": "image/png", "buffer": bob.screenshot()}
    ann.get_by_label("Attach files").set_input_files(picture)
    ann.get_by_role("button", name="Create").click()
    card(bob, "Login is broken").drag_to(bob.get_by_role("region", name="In Progress"))
    expect(bob.get_by_role("region", name="In Progress").locator(".name")).to_have_text(["Login is broken"])
    card(bob, "Login is broken").click()
    until(lambda: bob.evaluate("document.querySelector('.attachments img')?.naturalWidth"))

    ann.get_by_role("button", name="Inbox 1").click()
    ann.get_by_role("button", name="T-2 Login is broken").click()
    until(lambda: developer.attempt("transit sync; transit show 2").returncode == 0)
    developer.sh("transit comment 2 'from Dev'; transit edit 2 --priority high")
    comment(ann, "from Ann")
    comment(bob, "from Bob")
    for page in [ann, bob]:
        expect(page.locator(".comment .markdown")).to_have_count(3)
        expect(page.get_by_label("Priority")).to_have_value("high")
        assert re.findall(GIT_WORDS, page.locator("body").inner_text()) == []
    assert ann.evaluate("document.documentElement.scrollWidth") <= 380

    until(lambda: developer.sh("transit sync >&2; transit show 2").count("from ") == 3)
    assert developer.attempt("transit attach 2 --get shot.png | wc -c").stdout.strip() == str(len(picture["buffer"]))
    assert set(board.sh("git -C ~/remote.git log --format=%an transit-tasks").split()) >= {"Ann", "Bob", "Dev"}

    bob.get_by_role("button", name="Edit", exact=True).click()
    bob.get_by_label("Edit the comment").fill("from Robert")
    bob.get_by_role("button", name="Save", exact=True).click()
    expect(ann.locator(".comment", has_text="from Robert")).to_contain_text("edited")
    ann.get_by_role("button", name="Delete").click()
    expect(bob.locator(".comment")).to_have_count(2)

    board.sh("transit invite --revoke Bob")
    expect(bob.get_by_text("You are no longer signed in")).to_be_visible()


def test_a_file_is_pasted_or_dropped_and_a_viewer_only_looks(board, join):
    ann, viewer = join("Ann"), join("Val", "--read-only")
    give = """([kind, name, size]) => {
      const data = new DataTransfer();
      data.items.add(new File([new Uint8Array(size)], name));
      const event = kind === "paste" ? new ClipboardEvent(kind, {clipboardData: data}) : new DragEvent(kind, {dataTransfer: data});
      document.querySelector("dialog.task").dispatchEvent(event);
    }"""
    for page in [ann, viewer]:
        card(page, "one").click()
        expect(page.locator(".title")).to_have_text("one")
    ann.evaluate(give, ["paste", "a.svg", 3])
    ann.evaluate(give, ["drop", "most.bin", 10 << 20])
    expect(viewer.locator(".attachments a[download]")).to_have_text(["a.svg", "most.bin"])
    ann.evaluate(give, ["drop", "over.bin", (10 << 20) + 1])
    expect(ann.get_by_text("larger than the limit")).to_be_visible()
    expect(viewer.get_by_label("Comment", exact=True)).to_have_count(0)
