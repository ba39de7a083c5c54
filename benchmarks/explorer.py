"""Time the explorer in real JupyterLab and Chromium: python -m benchmarks.explorer

Times are taken in the page, from the action to the frame after the change appears.
"""

import argparse
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

from tests.browser import jupyter, pages

COLUMNS, LABELS = 20, 4
REPEATS = 15
PATIENCE_MS = 600_000

HELPERS = """() => {
    window.$ = selector => document.querySelector(`.wf-explorer ${selector}`);
    window.frame = () => new Promise(requestAnimationFrame);
    window.painted = async condition => {
        while (!condition()) await frame();
        await new Promise(resolve => setTimeout(resolve));
        return performance.now();
    };
}"""
OPEN = """async () => {
    const start = performance.now();
    jupyterapp.commands.execute("notebook:run-cell");
    const parts = ["[role=gridcell]", "[role=gridcell][data-mark=filled]", ".wf-zoom"];
    return Promise.all(parts.map(async part => (await painted(() => $(part))) - start));
}"""
TOGGLE = """async () => {
    const text = () => $("[role=gridcell][aria-selected=true]").textContent;
    const [before, start] = [text(), performance.now()];
    $(".wf-inspector [role=switch]").click();
    return (await painted(() => text() !== before)) - start;
}"""
EXPLAIN = """async number => {
    const cell = document.querySelectorAll("[role=gridcell][data-mark=filled]")[number];
    const key = `${cell.parentElement.dataset.row},${cell.dataset.column}`;
    const start = performance.now();
    cell.click();
    return (await painted(() => $(`[data-cell="${key}"]`))) - start;
}"""
ROW_IN_VIEW = """() => {
    const {x, bottom} = $(".wf-grid").getBoundingClientRect();
    return Boolean(document.elementFromPoint(x + 200, bottom - 30)?.closest("[data-row]"));
}"""
JUMP = f"""async share => {{
    const start = performance.now();
    $(".wf-grid").scrollTop = share * $(".wf-grid").scrollHeight;
    await frame();
    return (await painted({ROW_IN_VIEW})) - start;
}}"""
SCROLL = f"""async () => {{
    const frames = [];
    for (let last = await frame(); frames.length < 180; ) {{
        $(".wf-grid").scrollTop += 24;
        const now = await frame();
        frames.push([now - last, !({ROW_IN_VIEW})()]);
        last = now;
    }}
    return frames;
}}"""


def table(rows):
    """Numbers and labels that share four hidden factors, with a tenth of the cells missing."""
    rng = np.random.default_rng(0)
    values = rng.normal(size=(rows, 4)) @ rng.normal(size=(4, COLUMNS))
    df = pd.DataFrame(values + rng.normal(size=values.shape)).round(2).add_prefix("x")
    for name in df.columns[-LABELS:]:
        df[name] = pd.qcut(df[name], 4, labels=list("abcd"))
    return df.mask(rng.random(df.shape) < 0.1)


def measure(lab, rows):
    load = f"{pages.IMPORTS}from benchmarks.explorer import table\ndf = table({rows})"
    lab.visit().open_notebook(f"{rows}.ipynb", load)
    lab.add_cell("ex = whyfill.explore(df); ex")
    lab.page.evaluate(HELPERS)
    first_paint, fills, graph = lab.page.evaluate(OPEN)
    explorer = lab.explorer()

    def at_rest(script, arguments):
        times = []
        for argument in arguments:
            explorer.wait()
            lab.page.wait_for_timeout(500)
            times.append(lab.page.evaluate(script, argument))
        return np.median(times)

    lab.until("ex.flagged")
    row, column = lab.python("ex.selection['row'], ex.selection['column']")
    explanation = at_rest(EXPLAIN, range(REPEATS))
    jump = at_rest(JUMP, np.linspace(0.9, 0.1, REPEATS).tolist())
    intervals, blank = np.array(lab.page.evaluate(SCROLL)).T

    lab.page.evaluate(JUMP, 0)
    # The evidence keeps its switch in view whether the association is on or off.
    explorer.why(row, column).get_by_label("Associations used").locator("[title]").first.click()
    explorer.inspector.get_by_role("img").wait_for()
    toggle = at_rest(TOGGLE, range(REPEATS))
    return {
        "first paint (ms)": first_paint,
        "fills shown (ms)": fills,
        "graph shown (ms)": graph,
        "toggle to repaint (ms)": toggle,
        "cell to explanation (ms)": explanation,
        "jump to any row (ms)": jump,
        "scrolling, frames a second": 1000 / intervals.mean(),
        "scrolling, frames with blank rows (%)": 100 * blank.mean(),
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", type=int, nargs="*", default=[10_000, 1_000_000])
    pages.PATIENCE_MS = PATIENCE_MS
    pages.expect.set_options(timeout=PATIENCE_MS)
    figures = {}
    with (
        tempfile.TemporaryDirectory() as home,
        jupyter.serve(Path(home)) as server,
        jupyter.chromium() as browser,
    ):
        for rows in parser.parse_args().rows:
            with pages.Lab(browser, server) as lab:
                figures[f"{rows:,} × {COLUMNS}"] = measure(lab, rows)
    print(pd.DataFrame(figures).round().astype(int))


if __name__ == "__main__":
    main()
