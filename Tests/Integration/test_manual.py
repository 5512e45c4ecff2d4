"""The manual's worked examples, run word for word from their pages."""

import re
from typing import NamedTuple

import pytest
from conftest import ROOT

OMISSION = "…"
END_OF_STEP = "\x1e"

# What differs from run to run, and what stands for it on both sides of a comparison.
VARYING = [
    (r"\b[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}\b", "ID"),
    (r"\b\d{4}-\d\d-\d\d([ T]\d\d:\d\d(:\d\d\.\d{3}Z)?)?", "DATE"),
    (r"\btasks/[0-9a-f]{2}/", "tasks/FOLDER/"),
    (r"\b[0-9a-f]{7,8}\b", "HASH"),
]


class Step(NamedTuple):
    command: str
    output: str


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```$", (ROOT / "docs" / page).read_text(), re.DOTALL | re.MULTILINE)


# The reference's examples each need a store of their own, and are only parsed.
PAGES_WITH_EXAMPLES = sorted({page.name for page in ROOT.glob("docs/*.md") if blocks(page, "sh")} - {"commands.md"})


def steps(page):
    """Each `$` line of a page's console blocks, with the lines that it shows below that."""
    session = "".join(blocks(page, "console"))
    return [Step(*step.split("\n", 1)) for step in re.split(r"^\$ ", session, flags=re.MULTILINE)[1:]]


def play(commands, home):
    """Runs commands in one shell, and gives the exit status of each with all that a terminal would show."""
    script = "".join(f"{command}\nprintf '{END_OF_STEP}%d{END_OF_STEP}' $?\n" for command in commands)
    pieces = home.attempt("set +e; exec 2>&1\n" + script).stdout.split(END_OF_STEP)
    return [(int(status), output) for output, status in zip(pieces[:-1:2], pieces[1::2], strict=True)]


def steady(text):
    for pattern, name in VARYING:
        text = re.sub(pattern, name, text)
    return text


def abridged(output, shown):
    """The output without the lines that the page leaves out, if the rest is as shown."""
    pattern = r"(?:.*\n)+".join(map(re.escape, shown.split(OMISSION + "\n")))
    return shown if re.fullmatch(pattern, output) else output


def test_the_tutorial_runs_as_shown(home):
    # The reader may have no git settings at all.
    (home.path / ".gitconfig").unlink()
    tutorial = steps("tutorial.md")
    assert tutorial
    for step, (status, output) in zip(tutorial, play([step.command for step in tutorial], home), strict=True):
        shown = steady(step.output)
        assert abridged(steady(output.replace(str(home.path), "/home/ann")), shown) == shown, step.command
        assert (status != 0) == shown.startswith("error:"), step.command


def test_the_sample_task_is_what_its_commands_write(home):
    commands = blocks("files.md", "sh")[0]
    (sample,) = blocks("files.md", "json")
    home.sh("transit -C website init; cd website\n" + commands)
    (file,) = home.path.glob("website/.transit/tasks/*/*.json")
    assert steady(file.read_text()) == steady(sample)


@pytest.mark.parametrize("page", PAGES_WITH_EXAMPLES)
def test_a_pages_examples_run_in_order(repo, page):
    result = repo.attempt("\n".join(blocks(page, "sh")))
    assert result.returncode == 0 and "warning" not in result.stderr.replace("warning: Saved without", ""), (
        result.stderr
    )


def test_every_link_leads_somewhere():
    pages = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("specs/**/*.md")]
    broken = []
    for page in pages:
        for path, anchor in re.findall(r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)", page.read_text()):
            target = page.parent / path if path else page
            titles = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE) if anchor and target.exists() else []
            anchors = [re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in titles]
            if not target.exists() or (anchor and anchor not in anchors):
                broken.append(f"{page.name}: {path}#{anchor}")
    assert len(pages) > 20 and broken == []
