"""The published page and the MCP App in headless Chromium."""

import json

import pytest
from playwright.sync_api import expect

HOSTILE = "</script><img src=x onerror=document.title=1><!-- & <b>bold</b>"

# A host as small as the protocol allows. It hands tool calls to the real server.
HOST = """
async ([app, result]) => {
  window.seen = [];
  const frame = document.createElement("iframe");
  frame.sandbox = "allow-scripts";
  frame.style = "width: 900px; height: 600px";
  window.post = (message) => frame.contentWindow.postMessage({ jsonrpc: "2.0", ...message }, "*");
  addEventListener("message", async ({ data }) => {
    seen.push(data.method || `reply ${data.id}`);
    if (data.method === "ui/initialize" && data.params.appInfo && data.params.appCapabilities) {
      const styles = { variables: { "--color-background-primary": "rgb(1, 2, 3)" } };
      post({ id: data.id, result: { protocolVersion: data.params.protocolVersion, hostContext: { theme: "dark", styles } } });
    }
    if (data.method === "ui/notifications/initialized") post({ method: "ui/notifications/tool-result", params: result });
    if (data.method === "tools/call") post({ id: data.id, result: await server("tools/call", data.params) });
  });
  frame.srcdoc = app;
  document.body.append(frame);
}
"""


@pytest.fixture
def page(browser, repo):
    repo.sh(
        'transit project add "$T" -d x; transit add "$T" -p "$T" -d "$T" --label "$T"; transit comment 1 "$T" --as "$T"',
        T=HOSTILE,
    )
    repo.sh("transit add plain -p Web; transit move 2 ready-for-review")
    page = browser.new_page(color_scheme="dark")
    errors = []
    page.on("pageerror", errors.append)
    yield page
    page.close()
    assert errors == []


def test_the_page_filters_opens_and_fits_a_phone(page, repo):
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.set_content(repo.sh("transit board --html"))
    expect(page.locator("body")).to_have_css("background-color", "rgb(0, 0, 0)")
    expect(page.locator(".name")).to_have_text([HOSTILE, "plain"])
    page.locator(".card").first.click()
    expect(page.locator("dialog .prose")).to_have_text([HOSTILE, HOSTILE])
    assert page.locator("img, b").count() == 0 and page.title() == "Transit" and requests == []
    page.get_by_text("Close").click()
    page.get_by_role("button", name="Web").click()
    expect(page.locator("h2").first).to_have_text("Idea0")
    page.get_by_text("Clear filter (1)").click()
    page.set_viewport_size({"width": 380, "height": 700})
    expect(page.locator(".card:visible .name")).to_have_text(["plain"])
    page.get_by_role("tab", name="Idea 1").click()
    expect(page.locator(".card:visible .name")).to_have_text([HOSTILE])
    assert page.evaluate("document.documentElement.scrollWidth") <= 380


@pytest.mark.parametrize(
    ("tool", "arguments", "number"),
    [
        ("show_board", {}, 1),
        ("get_task", {"task": {"displayId": 1}}, 1),
        ("get_task", {"task": 1, "fields": ["displayId", "name"]}, 1),
        ("create_task", {"project": "Web", "name": HOSTILE, "type": "bug"}, 3),
    ],
)
def test_the_app_draws_and_moves_a_task(page, repo, tool, arguments, number):
    def server(method, params):
        request = json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": params})
        return json.loads(repo.sh('transit mcp <<< "$REQUEST"', REQUEST=request))["result"]

    page.expose_function("server", server)
    html = server("resources/read", {"uri": "ui://transit/board"})["contents"][0]["text"]
    page.evaluate(HOST, [html, server("tools/call", {"name": tool, "arguments": arguments})])
    app = page.frame_locator("iframe")
    expect(app.locator(".name").first).to_have_text(HOSTILE)
    expect(app.locator("body")).to_have_css("background-color", "rgb(1, 2, 3)")
    app.get_by_text("planning →").click()
    expect(app.get_by_text("← idea")).to_be_visible()
    assert repo.json(f"show {number}")["status"] == "planning" and app.locator("img, b").count() == 0

    page.evaluate("post({ method: 'ui/notifications/host-context-changed', params: { theme: 'light' } })")
    expect(app.locator("html")).to_have_css("color-scheme", "light")
    page.evaluate("post({ id: 99, method: 'ui/resource-teardown' })")
    page.wait_for_function("seen.includes('reply 99') && seen.includes('ui/notifications/size-changed')")
    assert page.evaluate("seen.slice(0, 2)") == ["ui/initialize", "ui/notifications/initialized"]
