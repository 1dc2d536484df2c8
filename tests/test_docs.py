"""Every ```python block of the README and the docs runs. A page's blocks are one script.

A ```text block right after one is what it prints, with `...` for whatever may vary.
"""

import doctest
import re
import subprocess
import sys
import textwrap
from importlib.util import find_spec
from pathlib import Path

import pytest

from tests.profiles import long

ROOT = Path(__file__).parent.parent
BLOCK = re.compile(r"^( *)```python[ \t]*\n(.*?)^\1```", re.DOTALL | re.MULTILINE)
OUTPUT = re.compile(r"^```python\n(?:(?!```).*\n)*```\n+```text\n((?:.*\n)*?)```", re.MULTILINE)
FRONT = sorted(ROOT.glob("*.md"))
SITE = sorted((ROOT / "docs").rglob("*.md"))
PAGES = [page for page in FRONT + SITE if BLOCK.search(page.read_text(encoding="utf-8"))]
# Their examples start workers, train, or think for a while.
SLOW = {"comparing", "programs", "reviewing", "runs", "search", "selfplay", "training"}
# What the extras and the examples install.
OPTIONAL = {
    *("PIL", "gymnasium", "matplotlib", "open_spiel", "pettingzoo", "pyspiel", "ray"),
    *("resvg_py", "sb3_contrib", "stable_baselines3", "starlette", "torch", "uvicorn"),
    *("numba", "platformdirs", "torchrl"),
}
# Ray starts a cluster through `ray.init`, also when it does so unasked.
NO_RAY = "import ray, sys; ray.init = lambda *_, **__: sys.exit('an example must not start Ray')"


def script_of(markdown):
    """The page's code, with each line at the number that it has in the page."""
    lines = [""] * (markdown.count("\n") + 1)
    for block in BLOCK.finditer(markdown):
        code = textwrap.dedent(block[2]).splitlines()
        first = markdown.count("\n", 0, block.start(2))
        lines[first : first + len(code)] = code
    if any(re.search(r"\bray\b", line) for line in lines):
        lines[0] = NO_RAY
    return "\n".join(lines)


def run(markdown, folder):
    (folder / "page.py").write_text(script_of(markdown), encoding="utf-8")
    command = [sys.executable, "-X", "utf8", "page.py"]
    return subprocess.run(
        command,
        cwd=folder,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        timeout=300,
    )


def missing_extra(errors):
    found = re.search(r"^ModuleNotFoundError: (?:No module named ')?(\w+).*\n\Z", errors, re.M)
    return found[1] if found and found[1] in OPTIONAL and not find_spec(found[1]) else None


def not_printed(markdown, printed):
    """The outputs that the page shows, and that its code did not print."""
    flags = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
    matches = doctest.OutputChecker().check_output
    return [
        text
        for text in OUTPUT.findall(markdown)
        if not matches(f"... {text}...", f"start {printed} end", flags)
    ]


@pytest.mark.parametrize(
    "page",
    [long(page) if page.stem in SLOW else page for page in PAGES],
    ids=lambda page: page.relative_to(ROOT).as_posix(),
)
def test_the_examples_run(page, tmp_path):
    markdown = page.read_text(encoding="utf-8")
    done = run(markdown, tmp_path)
    if library := missing_extra(done.stderr):
        pytest.skip(f"{page.name} needs {library}, which is not installed")
    assert done.returncode == 0, f"page.py has the line numbers of {page.name}\n{done.stderr}"
    assert not not_printed(markdown, done.stdout), done.stdout


def test_an_output_that_is_not_printed_is_found():
    page = "```python\nprint(12, 34)\n```\n\n```text\n12 ...\n```\n"
    assert not_printed(page, "0\n12 34\n5\n") == []
    assert not_printed(page, "112 34\n") == ["12 ...\n"]


def test_a_failing_block_is_found_at_its_line(tmp_path):
    page = "# A\n```python\nn = 0\n```\n```sh\nls\n```\n- item\n  ```python\n  1 / n\n  ```\n"
    errors = run(page, tmp_path).stderr
    assert "line 10" in errors
    assert "ZeroDivisionError" in errors


def test_only_a_missing_extra_is_a_reason_to_skip(monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    assert missing_extra("ModuleNotFoundError: No module named 'torch'\n") == "torch"
    assert missing_extra("ModuleNotFoundError: torch is not installed. It comes with\n") == "torch"
    assert missing_extra("ModuleNotFoundError: No module named 'colourcore'\n") is None


def test_a_block_cannot_start_ray(tmp_path):
    (tmp_path / "ray.py").write_text("def init(): print('started')\n")
    done = run("# A\n```python\nimport ray\nray.init()\n```\n", tmp_path)
    assert (done.stdout, done.stderr) == ("", "an example must not start Ray\n")


def test_the_navigation_has_every_page():
    listed = re.findall(r"[\w/-]+\.md", (ROOT / "mkdocs.yml").read_text(encoding="utf-8"))
    assert sorted(ROOT / "docs" / path for path in listed) == SITE


def test_every_link_into_the_site_leads_somewhere():
    """`make docs` checks the site's own links."""

    def anchors(page):
        titles = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.MULTILINE)
        return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}

    broken = []
    for page in FRONT:
        prose = re.sub("```.*?```|`.*?`", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)
        for path, anchor in re.findall(r"\]\(([^):#]*)#?([\w-]*)\)", prose):
            target = page.parent / path if path else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append(f"{page.name}: {path}#{anchor}")
    assert not broken
