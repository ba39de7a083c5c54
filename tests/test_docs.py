"""The examples in the README and docs/ run, a page at a time, in an empty folder.

A block of Python is left out if the line before it is ``<!-- not run -->``. In a block of shell,
the lines that start with ``whyfill impute``, ``diagnose`` or ``check`` are run.
"""

import re
import shlex
import sys
from pathlib import Path
from types import ModuleType

import pytest

from whyfill.cli import main

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
BLOCK = re.compile(
    r"^(?P<skip> *<!-- not run -->\n)?(?P<indent> *)```(?P<language>\w*)\n(?P<code>.*?)^ *```$",
    re.DOTALL | re.MULTILINE,
)
COMMAND = re.compile(r"^whyfill ((?:impute|diagnose|check) .*)", re.MULTILINE)
LINK = re.compile(r"\]\((?!\w+:|#)([^)#]+)")


def run_examples(page, namespace):
    text = page.read_text(encoding="utf-8")
    for block in BLOCK.finditer(text):
        code = re.sub(f"(?m)^{block['indent']}", "", block["code"])
        if block["skip"]:
            continue
        if block["language"] == "python":
            # The padding makes a traceback point at the page's own line.
            padding = "\n" * text.count("\n", 0, block.start("code"))
            exec(compile(padding + code, str(page), "exec"), namespace)
        elif block["language"] in ("sh", "bash"):
            for command in COMMAND.findall(code.replace("\\\n", " ")):
                allowed = (0, 1) if command.startswith("check") else (0,)
                assert main(shlex.split(command, comments=True)) in allowed, command


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("MPLBACKEND", "agg")
    module = ModuleType("example")
    monkeypatch.setitem(sys.modules, module.__name__, module)
    run_examples(page, vars(module))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files(page):
    prose = BLOCK.sub("", page.read_text(encoding="utf-8"))
    assert [link for link in LINK.findall(prose) if not (page.parent / link).exists()] == []


def test_a_broken_example_fails_at_its_line_unless_opted_out(tmp_path):
    page = tmp_path / "page.md"
    page.write_text(
        "```python\nx = 0\n```\n<!-- not run -->\n```python\nx = 1\n```\n```python\n1 / x\n```\n"
    )
    with pytest.raises(ZeroDivisionError) as raised:
        run_examples(page, {})
    assert raised.traceback[-1].lineno + 1 == 9
