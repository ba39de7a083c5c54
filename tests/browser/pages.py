"""JupyterLab and the explorer, as a user handles them."""

import ast
import json
import re
import time
import uuid

import nbformat
from playwright.sync_api import expect

from tests.browser.jupyter import ROOT

# Generous, for busy machines: no test depends on how long anything takes.
PATIENCE_MS = 60_000
expect.set_options(timeout=PATIENCE_MS)

IMPORTS = f"""import sys; sys.path.insert(0, {str(ROOT)!r})
import pandas as pd, whyfill
from tests.explorer.tables import hostile, patients
"""
NOTEBOOK = "path => [...jupyterapp.shell.widgets('main')].find(w => w.context?.path === path)"
CLEAR_POINT = """(() => {
    const edge = cy.edges().filter(e => e.data("association") === argument)[0];
    const [a, b, c] = [edge.sourceEndpoint(), edge.controlPoints()[0], edge.targetEndpoint()];
    const along = t => axis => (1-t)**2 * a[axis] + 2*t*(1-t) * b[axis] + t**2 * c[axis];
    const point = [.5, .4, .6, .3, .7, .2, .8].map(along).find(at => [-2, 0, 2].every(
        off => cy.renderer().findNearestElement(at("x") + off, at("y"), true)?.same(edge)));
    return {x: point("x") * cy.zoom() + cy.pan().x, y: point("y") * cy.zoom() + cy.pan().y};
})()"""


class Lab:
    """A browser window on a server. Leaving it fails if a widget or extension has thrown."""

    def __init__(self, browser, server, width=1400, height=900):
        self.server, self.path, self.errors = server, None, []
        self.page = browser.new_page(viewport={"width": width, "height": height})
        self.page.set_default_timeout(PATIENCE_MS)
        self.page.on("pageerror", lambda error: self.errors.append(error.stack))

    def __enter__(self):
        return self

    def __exit__(self, *_):
        # Jupyter's own errors are no concern here.
        errors = [stack for stack in self.errors if re.search("blob:|/extensions/", stack)]
        self.page.evaluate("jupyterapp.serviceManager.sessions.shutdownAll()")
        self.page.context.close()
        assert not errors, errors

    def visit(self, address=None):
        address = f"lab/workspaces/{uuid.uuid4().hex}" if address is None else address
        self.page.goto(f"{self.server.url}{address}?token={self.server.token}")
        self.wait_until_restored()
        return self

    def wait_until_restored(self):
        self.page.wait_for_function("window.jupyterapp")
        self.page.evaluate("jupyterapp.restored.then(() => null)")

    def reload(self, current):
        """Reload the page, once the notebook is saved, and a layout with this kind of tab."""
        self.on_notebook("await notebook.context.save()")
        workspace = self.page.url.split("workspaces/")[1].split("/")[0].split("?")[0]
        self.page.evaluate(
            """async ([id, current]) => {
                for (let tries = 0; tries < 600; tries++) {
                    const {data} = await jupyterapp.serviceManager.workspaces.fetch(id);
                    if (data["layout-restorer:data"]?.main.current?.startsWith(current)) return;
                    await new Promise(resolve => setTimeout(resolve, 100));
                }
            }""",
            [workspace, current],
        )
        self.page.reload()
        self.wait_until_restored()

    def command(self, name, **args):
        self.page.evaluate(
            "([name, args]) => jupyterapp.commands.execute(name, args).then(() => null)",
            [name, args],
        )

    def save_notebook(self, path, *cells):
        notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, cells)))
        notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
        nbformat.write(notebook, self.server.folder / path)
        self.path = path

    def open_notebook(self, path, *cells):
        self.save_notebook(path, *cells)
        self.command("docmanager:open", path=path)
        self.run_all()

    def on_notebook(self, script, argument=None):
        """Run the body of an async function of `notebook` and `argument`."""
        self.page.wait_for_function(f"path => Boolean(({NOTEBOOK})(path))", arg=self.path)
        return self.page.evaluate(
            f"""async ([path, argument]) => {{
                const notebook = ({NOTEBOOK})(path);
                await notebook.context.ready;
                await notebook.sessionContext.ready;
                {script}
            }}""",
            [self.path, argument],
        )

    def run_all(self):
        self.on_notebook("await notebook.sessionContext.session.kernel.info")
        self.on_notebook("jupyterapp.shell.activateById(notebook.id)")
        self.command("notebook:run-all-cells")

    def restart(self):
        self.on_notebook("await notebook.sessionContext.restartKernel()")

    def cells(self):
        return self.on_notebook("return [...notebook.model.cells].map(c => c.sharedModel.source)")

    def python(self, expression="None", *, first=""):
        """Run the statements `first`, then return the value of an expression in the kernel."""
        reply = self.on_notebook(
            """const kernel = notebook.sessionContext.session.kernel;
            return (await kernel.requestExecute(argument).done).content""",
            {"code": first, "silent": True, "user_expressions": {"value": expression}},
        )
        value = reply["user_expressions"]["value"] if reply["status"] == "ok" else reply
        assert value["status"] == "ok", f"{value.get('ename')}: {value.get('evalue')}"
        return ast.literal_eval(value["data"]["text/plain"])

    def until(self, expression):
        """Wait for an expression in the kernel to be true."""
        deadline = time.monotonic() + PATIENCE_MS / 1000
        while not self.python(f"bool({expression})"):
            assert time.monotonic() < deadline, expression

    def add_cell(self, code):
        """Make this the notebook's second and last cell, and select it."""
        self.command("docmanager:open", path=self.path)
        self.on_notebook(
            """notebook.model.sharedModel.deleteCellRange(1, notebook.model.cells.length);
            notebook.model.sharedModel.addCell({cell_type: "code", source: argument});
            notebook.content.activeCellIndex = 1""",
            code,
        )

    def explore(self, code):
        self.add_cell(code)
        self.command("notebook:run-cell")
        return self.explorer()

    def explorer(self):
        explorer = Explorer(self.page.locator(".wf-explorer:visible").last)
        explorer.root.scroll_into_view_if_needed()
        explorer.wait()
        return explorer

    def panel(self):
        self.command("whyfill:show-panel")
        return self.page.locator(".wf-frames")

    def open_tab(self, name):
        self.panel().get_by_title(f"Explore {name}", exact=True).click()
        expect(self.page.locator(".wf-tab .wf-explorer:visible")).to_be_visible()
        return self.explorer()


class Explorer:
    def __init__(self, root):
        self.root, self.page = root, root.page
        self.inspector = root.get_by_role("region", name="Inspector")
        self.grid = root.get_by_role("grid")
        self.status = root.get_by_role("status")

    def wait(self):
        expect(self.root.locator(".wf-status")).to_have_attribute("data-state", "ready")

    def button(self, name):
        return self.root.get_by_role("button", name=name, exact=True)

    def field(self, label):
        return self.root.get_by_label(label, exact=True)

    def show(self, view):
        self.field("View").get_by_role("button", name=view).click()
        return self.root.get_by_role("region", name="Views")

    def count(self, what):
        return self.root.locator(f"[data-count={what}] b")

    def cell(self, row, column):
        return self.grid.locator(f'[data-row="{row}"] [data-column="{column}"]')

    def change(self, action):
        """Do something that makes an edit, and wait for its outcome."""
        status = self.root.locator(".wf-status")
        version = status.get_attribute("data-version")
        action()
        expect(status).not_to_have_attribute("data-version", version)
        self.wait()

    def why(self, row, column):
        self.cell(row, column).click()
        explanation = self.inspector.locator(f'[data-cell="{row},{column}"]')
        expect(explanation).to_be_visible()
        return explanation

    def write(self, name):
        self.field("Variable name").fill(name)
        self.button("Write").click()

    def graph(self, script, argument=None):
        """Evaluate an expression of the Cytoscape instance `cy` and `argument`."""
        canvas = self.root.locator(".custom-widget")
        expect(self.button("Fit graph")).to_be_visible()
        return canvas.evaluate(
            f"(el, argument) => {{ const cy = el._cyreg.cy; return {script}; }}", argument
        )

    def until(self, script):
        """Wait for an expression of `cy` to be true."""
        expect(self.button("Fit graph")).to_be_visible()
        self.page.wait_for_function(
            f"el => {{ const cy = el._cyreg.cy; return {script}; }}",
            arg=self.root.locator(".custom-widget").element_handle(),
        )

    def expect_arrows(self, associations, selector=""):
        """Wait for the arrows of these associations to be in view, and to match the selector."""
        shown = f"cy.edges('{selector}:visible').map(edge => edge.data('association'))"
        self.until(f"{json.dumps(associations)}.every(id => {shown}.includes(id))")

    def arrow_position(self, association):
        """Return a point of the arrow at which no other lies over it."""
        return self.graph(CLEAR_POINT, association)

    def click_arrow(self, association, clicks=1):
        position = self.arrow_position(association)
        self.root.locator(".custom-widget").click(position=position, click_count=clicks)

    def click_node(self, column):
        position = self.graph("cy.$id('c' + argument).renderedPosition()", column)
        self.root.locator(".custom-widget").click(position=position)
