"""The live board in headless Chromium."""

import json
import re

import pytest
from conftest import Clone, until
from playwright.sync_api import expect

HOSTILE = "</script><img src=x onerror=document.title=1> ![i](http://127.0.0.1:9/i.png) [j](javascript:alert(1))"

expect.set_options(timeout=15_000)


@pytest.fixture
def server(repo, serve):
    repo.sh('transit milestone add M; for name in one two three; do transit add "$name"; done')
    return serve(repo)


@pytest.fixture
def tab(browser, server):
    """Opens the board in a new tab."""
    contexts = []
    errors = []

    def open_tab(parameters="", **options):
        contexts.append(browser.new_context(**options))
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: errors.append(error))
        page.goto(server.url + parameters)
        expect(page.locator(".sync")).to_be_visible()
        return page

    yield open_tab
    for context in contexts:
        context.close()
    assert errors == []


def card(page, name):
    return page.locator(".content [data-task]", has=page.get_by_text(name, exact=True))


def names(page, column):
    return page.get_by_role("region", name=column).locator(".name")


def saved(repo, number, key, value):
    until(lambda: repo.json(f"show {number}").get(key) == value, lambda: repo.json(f"show {number}"))


def listed(repo, query, numbers):
    until(
        lambda: [task["displayId"] for task in repo.json(f"list {query}")] == numbers, lambda: repo.sh("transit list")
    )


def test_any_number_of_tabs_work(repo, server, tab):
    first = tab()
    others = [first.context.new_page() for _ in range(8)]
    for page in others:
        page.goto(server.url)
        expect(card(page, "one")).to_be_visible()
    # The first tab has the stream of events, and another must take it over.
    first.close()
    repo.sh("transit edit 1 --name renamed")
    for page in others:
        expect(card(page, "renamed")).to_be_visible()


def test_a_drag_moves_and_reorders(repo, tab):
    page = tab()
    card(page, "one").drag_to(card(page, "three"), target_position={"x": 40, "y": 4})
    expect(names(page, "Idea")).to_have_text(["one", "three", "two"])
    listed(repo, "status:idea", [1, 3, 2])
    card(page, "two").drag_to(page.get_by_role("region", name="In Progress"))
    saved(repo, 2, "status", "in-progress")
    page.get_by_role("button", name="Undo").click()
    expect(names(page, "Idea")).to_have_text(["one", "two", "three"])


def test_a_drop_into_another_lane_sets_its_field(repo, tab):
    repo.sh("transit edit 1 --assignee ann")
    page = tab("&group=assignee")
    card(page, "two").drag_to(page.locator('[data-lane="ann"]').get_by_role("region", name="Spec"))
    listed(repo, "@ann status:spec", [2])


def test_a_finger_drags_to_a_tab_on_a_phone(repo, tab):
    page = tab(viewport={"width": 380, "height": 700}, has_touch=True)
    session = page.context.new_cdp_session(page)

    def touch(kind, target):
        box = target.bounding_box()
        point = {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}
        session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [point]})

    touch("touchStart", card(page, "one"))
    expect(page.locator(".ghost")).to_be_visible()
    touch("touchMove", page.get_by_role("tab", name="Done"))
    session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    saved(repo, 1, "status", "done")
    assert page.evaluate("document.documentElement.scrollWidth") <= 380


def test_everything_works_from_the_keyboard(repo, tab):
    page = tab()
    keys = page.keyboard
    expect(card(page, "one")).to_be_visible()
    keys.type("afour\n")
    expect(names(page, "Idea")).to_have_count(4)
    keys.type("jxjxLui\n")
    listed(repo, "label:ui", [4, 3])
    expect(page.get_by_text("#ui")).to_have_count(2)
    keys.press("Shift+ArrowRight")
    listed(repo, "status:planning --sort number", [3, 4])
    keys.press("Escape")
    keys.press("Control+k")
    keys.type("T-1\n")
    expect(page.get_by_role("dialog", name="T-1 one")).to_be_focused()
    for key in ["Tab", "Tab", "Enter", "End"]:
        keys.press(key)
    keys.type("!\n")
    saved(repo, 1, "name", "one!")


def test_the_query_completes_and_lives_in_the_url(tab, repo):
    repo.sh("transit edit 2 --label ui")
    page = tab()
    page.keyboard.type("/lab")
    expect(page.get_by_role("option", name="label:")).to_be_visible()
    page.keyboard.press("Tab")
    page.get_by_role("option", name="ui", exact=True).click()
    expect(names(page, "Idea")).to_have_text(["two"])
    page.get_by_role("link", name="List").click()
    page.reload()
    expect(page.locator(".row .name")).to_have_text(["two"])
    assert page.url.endswith("/?view=list&q=label%3Aui")
    page.get_by_role("combobox", name="Query").fill("stauts:x")
    expect(page.locator(".problem")).to_contain_text('Did you mean "status"?')


def test_a_tasks_page_edits_its_fields(repo, tab):
    repo.sh("transit edit 1 --item first --item second; git commit -q --allow-empty -m 'Work on T-1'")
    page = tab("&task=T-1")
    sheet = page.locator("dialog.task")
    sheet.get_by_role("checkbox", name="second").click()
    saved(repo, 1, "description", "- [ ] first\n- [x] second")
    sheet.get_by_label("Priority").select_option("high")
    sheet.get_by_label("Milestone").select_option(label="M")
    sheet.get_by_label("Edit Due").click()
    sheet.get_by_label("Due", exact=True).fill("2031-02-03")
    page.keyboard.press("Enter")
    sheet.get_by_label("Add a blocker or a link").click()
    page.keyboard.type("blocked\n")
    expect(page.get_by_role("dialog", name="Blocked by")).to_be_visible()
    page.keyboard.type("two\n")
    sheet.get_by_label("Add a subtask").click()
    page.keyboard.type("step\n")
    expect(sheet.get_by_role("link", name="T-4 step")).to_be_visible()
    sheet.get_by_label("Comment", exact=True).fill("**Agreed**")
    sheet.get_by_role("button", name="Comment").click()
    expect(sheet.locator(".comment .markdown strong")).to_have_text("Agreed")
    expect(sheet.locator(".history").first).to_contain_text("Work on T-1")
    listed(repo, "priority:high milestone:m due:2031-02-03 blocked-by:2", [1])
    listed(repo, "parent:1", [4])


def test_a_live_update_never_wipes_what_is_typed(repo, tab):
    page = tab("&task=T-1")
    page.get_by_label("Edit Description").click()
    page.keyboard.type("half a thought")
    repo.sh("transit edit 1 --name renamed --priority low; transit claim 1 --as builder")
    expect(page.locator(".title")).to_have_text("renamed")
    expect(page.locator("aside .claim")).to_be_visible()
    page.keyboard.type(", finished")
    page.keyboard.press("Control+Enter")
    saved(repo, 1, "description", "half a thought, finished")
    assert repo.json("show 1")["priority"] == "low"


@pytest.mark.parametrize(("answer", "kept"), [("Use mine", "mine"), ("Keep theirs", "theirs")])
def test_two_tabs_that_edit_one_field_are_shown_both(repo, tab, answer, kept):
    pages = {"mine": tab("&task=T-1"), "theirs": tab("&task=T-1")}
    for text, page in pages.items():
        page.get_by_label("Edit Name").click()
        page.get_by_label("Name", exact=True).fill(text)
    pages["theirs"].keyboard.press("Enter")
    saved(repo, 1, "name", "theirs")
    pages["mine"].keyboard.press("Enter")
    expect(pages["mine"].locator(".conflict .prose")).to_have_text(["theirs", "mine"])
    pages["mine"].get_by_role("button", name=answer).click()
    for page in pages.values():
        expect(page.locator(".title")).to_have_text(kept)


def test_a_superseded_value_can_be_taken_back(repo, tab):
    repo.sh("transit sync; git switch -qc side; transit edit 1 --name early; git switch -q main")
    repo.sh("sleep 1; transit edit 1 --name late; transit sync --from side")
    tab("&task=T-1").get_by_role("button", name="Take back").click()
    saved(repo, 1, "name", "early")


def test_projects_and_milestones_are_managed(repo, tab):
    repo.sh("transit edit 1 2 --milestone M; transit done 1")
    page = tab("&view=milestones")
    expect(page.get_by_role("img", name=re.compile("1 of 2 tasks done"))).to_be_visible()
    page.get_by_label("Status").select_option("done")
    until(lambda: repo.json("milestone show M")["status"] == "done")
    page.get_by_role("link", name="Projects").click()
    page.get_by_role("button", name="New project").click()
    page.keyboard.type("App")
    page.keyboard.press("Tab")
    page.keyboard.type("The app\n")
    page.locator(".record", has_text="The app").get_by_role("button", name="Archive").click()
    until(lambda: repo.json("project show App")["archived"])


def test_the_first_task_needs_no_project(home, serve, browser):
    home.sh("transit -C site init")
    site = Clone(home.path / "site", home.env)
    with browser.new_context() as context:
        page = context.new_page()
        page.goto(serve(site).url)
        page.locator(".nothing").get_by_role("button", name="New task").click()
        page.keyboard.type("first\n")
        expect(page.get_by_text("Added T-1, in a new project")).to_be_visible()
    assert site.json("show 1")["projectName"] == "site"


def test_hostile_text_stays_text_and_loads_nothing(repo, server, tab):
    repo.sh('transit edit 1 --name "$T" -d "x $T" --label "$T" --meta "k=$T" -m "x $T" --as "$T"', T=HOSTILE)
    repo.sh("transit comment 1 '![i](http://127.0.0.1:9/i.png) [j](javascript:alert(1)) <b>k</b>'")
    page = tab()
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.reload()
    card(page, HOSTILE).click()
    expect(page.locator(".title")).to_have_text(HOSTILE)
    expect(page.locator(".comment .markdown").last).to_have_text("Image: i j (javascript:alert(1)) <b>k</b>")
    assert page.locator("img, b, [href^=javascript]").count() == 0
    assert [url for url in requests if f":{server.port}/" not in url] == []
    assert server.token not in page.url


def test_a_lost_connection_is_shown(server, tab):
    page = tab()
    server.process.terminate()
    expect(page.locator(".banner")).to_contain_text("connection to transit serve is lost")


def test_a_notes_undo_is_for_its_own_change_only(repo, tab):
    page = tab()
    card(page, "one").press(">")
    undo = page.get_by_role("button", name="Undo")
    expect(undo).to_be_visible()
    repo.sh("transit edit 2 --name theirs")
    undo.click()
    expect(page.locator(".toast.warning")).to_contain_text("Another change has been made since")
    assert repo.json("show 2")["name"] == "theirs"


def test_a_picker_acts_on_the_open_task_and_overwrites_nothing_unseen(repo, tab):
    page = tab()
    card(page, "two").press("x")
    card(page, "one").click()
    expect(page.locator(".title")).to_have_text("one")
    page.keyboard.type("A")
    repo.sh("transit claim 1 --as builder")
    page.keyboard.type("ann\n")
    expect(page.locator(".toast.warning")).to_contain_text("builder")
    assert [repo.json(f"show {number}")["assignee"] for number in [1, 2]] == ["builder", None]


def test_triage_keeps_the_focus_and_new_tasks_stay_in_view(repo, tab):
    repo.sh("transit edit 1 2 3 --milestone M")
    page = tab("&q=milestone:M+status:idea")
    card(page, "two").press("m")
    page.keyboard.type("done\n")
    expect(card(page, "one")).to_be_focused()
    page.keyboard.type("afour\n")
    expect(names(page, "Idea")).to_have_text(["four", "three", "one"])


def test_a_half_typed_date_is_not_saved(repo, tab):
    repo.sh("transit edit 1 --due 2031-02-03")
    page = tab("&task=T-1")
    page.get_by_label("Edit Due").click()
    page.keyboard.press("Backspace")
    page.keyboard.press("Enter")
    expect(page.locator(".toast.warning")).to_contain_text("not complete")
    assert repo.json("show 1")["dueDate"] == "2031-02-03"


def set_workflow(repo):
    steps = [{"name": f"step-{number}", "category": "working"} for number in range(2, 9)]
    first = {"name": "inbox", "category": "backlog", "limit": 2}
    last = {"name": "shipped", "category": "done", "requires": ["severity"]}
    fields = [{"name": "severity", "type": "choice", "choices": ["minor", "major"]}, {"name": "cost", "type": "number"}]
    workflow = {"prefix": "WEB", "statuses": [first, *steps, last], "fields": fields}
    repo.sh(f"echo '{json.dumps(workflow)}' | transit workflow set - --map idea=inbox")


def test_an_open_page_follows_a_new_workflow(repo, tab):
    page = tab()
    set_workflow(repo)
    expect(page.locator(".column")).to_have_count(9)
    expect(page.locator("h2.over")).to_contain_text("3/2")
    card(page, "one").click()
    expect(page.locator(".bar")).to_contain_text("WEB-1")
    page.get_by_label("Status", exact=True).select_option("shipped")
    expect(page.locator(".toast.warning")).to_contain_text("no severity")
    page.get_by_label("Severity", exact=True).select_option("major")
    for label, text in [("Cost", "2.5"), ("Estimate", "0")]:
        page.get_by_label(f"Edit {label}").click()
        page.get_by_role("spinbutton", name=label).fill(text)
        page.keyboard.press("Enter")
        expect(page.get_by_label(f"Edit {label}")).to_have_text(text)
    saved(repo, 1, "fields", {"severity": "major", "cost": 2.5})
    saved(repo, 1, "estimate", 0)


def test_nine_columns_fit_a_phone(repo, tab):
    set_workflow(repo)
    repo.sh("transit move 2 step-8")
    page = tab(viewport={"width": 390, "height": 700})
    expect(card(page, "two")).to_be_in_viewport()
    expect(page.get_by_role("tab", name="Step 8")).to_be_in_viewport()
    page.get_by_role("tab", name="Inbox").click()
    expect(card(page, "one")).to_be_in_viewport()
    assert page.locator(".content").evaluate("node => node.scrollWidth <= node.clientWidth")


def test_a_sprint_is_drawn_and_closed(repo, tab):
    repo.sh("transit sprint add S1 --start today --end 4d; transit sprint add S2 --start 5d --end 9d")
    repo.sh("transit edit 1 2 --sprint S1 --estimate 3; transit done 1")
    page = tab("&view=sprints")
    expect(page.get_by_role("img", name=re.compile("3 left of 6 committed"))).to_be_visible()
    page.get_by_role("button", name="Close").first.click()
    page.get_by_text("Carry its active tasks to S2").click()
    expect(page.get_by_text("Velocity: 1 task, Σ3")).to_be_visible()
    saved(repo, 2, "sprintName", "S2")
