"""Running a notebook of binder/ in a real kernel, with its exercises answered."""

import re
from pathlib import Path

import nbformat
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell

BINDER = Path(__file__).parents[2] / "binder"
ANSWER = re.compile(r"<summary>Answer</summary>\s*```python\n(.*?)```", re.DOTALL)
OFFLINE = """
import sys

def refuse_the_network(event, arguments):
    if event in ("socket.connect", "socket.getaddrinfo"):
        raise RuntimeError(f"A lesson must not use the network: {arguments}")

sys.addaudithook(refuse_the_network)
"""
# Binder allows 2 GB for the server and all four kernels. A kernel's peak is no guide, as it
# inherits that of the process that started it.
FRUGAL = """
import psutil

held = psutil.Process().memory_info().rss
assert held < 450e6, held
"""


def read(name):
    return nbformat.read(BINDER / name, as_version=4)


def run(name, claims):
    """Run the cells and the answers, and then `claims` about what they left in the kernel."""
    notebook, cells = read(name), [new_code_cell(OFFLINE)]
    for cell in notebook.cells:
        cells += [cell, *map(new_code_cell, ANSWER.findall(cell.source))]
    notebook.cells = [*cells, new_code_cell(claims), new_code_cell(FRUGAL)]
    return NotebookClient(notebook, timeout=300, resources={"metadata": {"path": BINDER}}).execute()
