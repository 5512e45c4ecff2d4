"""Times the live board in Chromium, and prints a Markdown table. Usage: browser.py EXECUTABLE"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from playwright.sync_api import sync_playwright

STATUSES = ["idea", "planning", "spec", "in-progress", "ready-for-review"]

FIRST_CARD = """
new MutationObserver(() => {
  if (document.querySelector(".card")) requestAnimationFrame(() => (window.firstCard ||= performance.now()));
}).observe(document, { childList: true, subtree: true });
"""

# From the release of the button to the card's being laid out in its new column.
DROP = """
() => {
  let start;
  addEventListener("pointerup", () => (start = performance.now()), { capture: true, once: true });
  window.dropped = new Promise((resolve) => new MutationObserver(() => {
    if (!start) return;
    document.querySelector(".content").getBoundingClientRect();
    resolve(performance.now() - start);
  }).observe(document.querySelector(".content"), { childList: true, subtree: true }));
}
"""


def serve(executable, folder, count):
    """A server for a new store of so many tasks, all on the board, and its address."""
    folder.mkdir()
    (folder / ".gitconfig").write_text("[user]\nname = Bench\nemail = bench@example.com\n[gc]\nauto = 0\n")
    options = {"cwd": folder, "env": {"HOME": str(folder), "PATH": os.environ["PATH"]}, "text": True}
    tasks = [{"name": f"Task {n}", "type": "bug", "status": STATUSES[n % 5]} for n in range(count)]
    batch = json.dumps([{"intent": "create-task", "input": task} for task in tasks])
    for arguments, given in [("init", ""), ("project add Bench -d x", ""), ("intent batch", batch)]:
        subprocess.run([executable, *arguments.split()], input=given, capture_output=True, check=True, **options)
    server = subprocess.Popen([executable, "serve", "--port", "0", "--json"], stdout=subprocess.PIPE, **options)
    return server, json.loads(server.stdout.readline())["url"]


def first_cards(page, url):
    page.goto(url)
    return page.wait_for_function("window.firstCard").json_value()


def drop(page):
    page.evaluate(DROP)
    page.locator('.column[data-column="0"] .card').first.drag_to(page.locator('.column[data-column="4"] h2'))
    milliseconds = page.evaluate("window.dropped")
    page.wait_for_timeout(600)
    return milliseconds


def processor_seconds(process):
    fields = Path(f"/proc/{process.pid}/stat").read_text().rsplit(")", 1)[1].split()
    return sum(map(int, fields[11:15])) / os.sysconf("SC_CLK_TCK")


def report(what, value, unit, against, reference, factor):
    verdict = "met" if value <= factor * reference else "**missed**"
    cells = [what, f"{value:.1f} {unit}", f"{against}: {reference:.1f} {unit}", f"{value / reference:.2f}", factor]
    print("| " + " | ".join(map(str, [*cells, verdict])) + " |")


def measure(page, small_url, large_url, large):
    page.add_init_script(FIRST_CARD)
    rounds = [(first_cards(page, small_url), first_cards(page, large_url)) for _ in range(12)][1:]
    few, many = (statistics.median(times) for times in zip(*rounds, strict=True))
    print("\n### The board in a browser, 10,000 cards\n")
    print("| Transit | Measured | Against | Ratio | Target | |\n|---|---:|---|---:|---:|---|")
    report("First cards", many, "ms", "100 cards", few, 3)
    report("A dropped card moves", statistics.median(drop(page) for _ in range(7)), "ms", "one frame", 16, 1)
    before = processor_seconds(large)
    time.sleep(60)
    report("The server, idle with a page open", (processor_seconds(large) - before) / 60 * 100, "%", "limit", 1, 1)


def main():
    executable = str(Path(sys.argv[1]).resolve())
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        small, small_url = serve(executable, Path(folder) / "small", 100)
        large, large_url = serve(executable, Path(folder) / "large", 10_000)
        try:
            page = playwright.chromium.launch(executable_path="/usr/bin/chromium").new_page(bypass_csp=True)
            measure(page, small_url, large_url, large)
        finally:
            for server in [small, large]:
                server.terminate()
                server.wait()


main()
