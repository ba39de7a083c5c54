"""The extension: its panel, tabs and commands, in JupyterLab and in Notebook 7."""

import re
import sys

from playwright.sync_api import expect

from tests.browser import jupyter
from tests.browser.pages import IMPORTS, Lab
from tests.explorer.tables import BY_HEIGHT, WEIGHT, patients

LOAD = f"{IMPORTS}df = patients()"
NAMES = "sorted(globals())"
NOTEBOOK_7 = [sys.executable, "-m", "notebook"]


def decide(explorer):
    explorer.change(lambda: explorer.click_arrow(BY_HEIGHT, clicks=2))
    explorer.why(1, WEIGHT).get_by_label("Your own value").fill("70.5")
    explorer.change(explorer.button("Override").click)


def expect_decisions(explorer):
    expect(explorer.cell(1, WEIGHT)).to_have_text("70.5")
    explorer.expect_arrows([BY_HEIGHT], ".off")


def test_the_panel_follows_notebooks_and_opens_a_tab_that_leaves_no_names(lab):
    panel = lab.panel()
    expect(panel).to_contain_text("Open a notebook")
    lab.open_notebook("empty.ipynb", "x = 1")
    expect(panel).to_contain_text("No DataFrames yet")
    assert not lab.python("'pandas' in __import__('sys').modules")
    lab.open_notebook("wards.ipynb", "# a heading", LOAD)
    expect(panel).to_contain_text(f"df240 × 5{patients().isna().sum().sum()} missing")
    names = lab.python(NAMES)
    lab.command("docmanager:open", path="empty.ipynb")
    expect(panel).to_contain_text("empty.ipynbNo DataFrames yet")
    lab.command("docmanager:open", path="wards.ipynb")

    explorer = lab.open_tab("df")
    decide(explorer)
    assert lab.python(NAMES) == names
    explorer.button("Write").click()
    expect(panel.get_by_title("Explore df_filled")).to_be_visible()
    lab.on_notebook("notebook.content.activeCellIndex = 0")
    explorer.button("Insert code").click()
    assert re.search(r"df_filled = .*disabled.*override", lab.cells()[2], re.S)

    lab.page.locator(".lm-TabBar-tab[data-id^=whyfill-wards] .lm-TabBar-tabCloseIcon").click()
    assert lab.python("len(sys.modules['ipywidgets.widgets.widget']._instances)") == 0
    expect_decisions(lab.open_tab("df"))


def test_a_tab_keeps_its_decisions_through_a_reload_a_restart_and_new_data(lab):
    lab.open_notebook("lasting.ipynb", LOAD)
    decide(lab.open_tab("df"))
    lab.reload("whyfill")
    expect_decisions(lab.explorer())

    lab.restart()
    expect(lab.page.locator(".wf-tab")).to_contain_text("no DataFrame named df")
    expect(lab.panel()).to_contain_text("No DataFrames yet")
    lab.run_all()
    expect_decisions(lab.open_tab("df"))

    lab.add_cell("df = df.head(100)")
    lab.command("notebook:run-cell")
    explorer = lab.open_tab("df")
    expect(explorer.root.get_by_role("alert")).to_contain_text("1 of your decisions lapsed")
    expect(explorer.root).to_contain_text("df: 100 × 5")
    explorer.expect_arrows([BY_HEIGHT], ".off")


def test_a_kernel_without_whyfill_gets_advice(lab):
    hide = "import sys; sys.path[:] = [p for p in sys.path if not os.path.isdir(f'{p}/whyfill')]"
    lab.open_notebook("bare.ipynb", f"import os; {hide}")
    expect(lab.panel()).to_contain_text(re.compile("does not have whyfill.*%pip install"))


def test_the_launcher_runs_the_demo_and_the_palette_opens_a_tab(lab):
    lab.page.locator(".jp-LauncherCard", has_text="whyfill demo").click()
    expect(lab.page.locator(".jp-Notebook")).to_contain_text("How it adds up")
    lab.command("apputils:activate-command-palette")
    lab.page.keyboard.type("Explore a DataFrame")
    lab.page.locator(".lm-CommandPalette-item", has_text="Explore a DataFrame").click()
    lab.page.locator(".jp-Dialog").get_by_role("button", name="Ok").click()
    expect(lab.page.locator(".wf-tab .wf-status")).to_contain_text("penguins: 344 × 8")


def test_the_panel_opens_a_cell_in_notebook_7(browser, tmp_path):
    with jupyter.serve(tmp_path, NOTEBOOK_7) as server, Lab(browser, server) as window:
        window.save_notebook("seven.ipynb", LOAD)
        window.visit("notebooks/seven.ipynb").run_all()
        window.panel().get_by_title("Explore df").click()
        expect(window.explorer().root).to_contain_text("df: 240 × 5")
        assert window.cells()[1].endswith("whyfill.explore(df)")


def test_the_widget_works_in_notebook_7_without_the_extension(browser, tmp_path):
    with (
        jupyter.serve(tmp_path, NOTEBOOK_7, disabled=["whyfill"]) as server,
        Lab(browser, server) as window,
    ):
        window.save_notebook("seven.ipynb", f"{LOAD}\nwhyfill.explore(df)")
        window.visit("notebooks/seven.ipynb").run_all()
        explorer = window.explorer()
        decide(explorer)
        explorer.button("Insert code").click()
        expect(explorer.field("Code")).to_contain_text("70.5")
        explorer.button("Write").click()
        expect(explorer.status).to_contain_text("Wrote df_filled")
        assert window.python("float(df_filled.loc[1, 'weight'])") == 70.5
