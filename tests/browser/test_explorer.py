"""The inline explorer in JupyterLab. The tests share a notebook, each with its own explorer."""

import re

import pytest
from playwright.sync_api import expect

import whyfill
from tests.browser.pages import IMPORTS, Lab
from tests.explorer.tables import (
    AGE,
    BY_HEIGHT,
    BY_WARD,
    HEIGHT,
    HOSTILE,
    NOTE,
    WARD,
    WEIGHT,
    patients,
)


@pytest.fixture(scope="module")
def lab(browser, server):
    with Lab(browser, server) as window:
        window.visit().open_notebook("inline.ipynb", IMPORTS)
        yield window


@pytest.fixture
def explorer(lab):
    return lab.explore("df = patients(); ex = whyfill.explore(df); ex")


def weight(**options):
    return f"{whyfill.impute(patients(), **options).data.loc[1, 'weight']:.1f}"


def test_toggle_an_arrow_read_why_and_write_back(lab, explorer):
    missing, notes = patients().isna().sum().sum(), patients()["note"].isna().sum()
    for what, count in {"missing": missing, "filled": missing - notes, "left": notes}.items():
        expect(explorer.count(what)).to_have_text(str(count))
    expect(explorer.cell(1, WEIGHT)).to_have_text(weight())
    expect(explorer.why(1, WEIGHT)).to_contain_text("height = 188 adds")
    explorer.expect_arrows([BY_HEIGHT, BY_WARD], ".lit")
    places = explorer.graph("cy.nodes().map(node => node.position())")

    explorer.click_arrow(BY_HEIGHT, clicks=2)
    changed = weight(disabled=[BY_HEIGHT])
    assert changed != weight()
    expect(explorer.cell(1, WEIGHT)).to_have_text(changed)
    expect(explorer.status).to_contain_text(re.compile(r"\d+ fills changed.* weight: ±.* → ±"))
    explorer.expect_arrows([BY_HEIGHT], ".off")
    assert explorer.graph("cy.edges('.off')[0].style('line-style')") == "dashed"
    assert explorer.graph("cy.nodes().map(node => node.position())") == places

    why = explorer.why(1, WEIGHT)
    expect(why).to_contain_text(f"weight = {float(changed):g}")
    expect(why).to_contain_text(re.compile("How it adds up.*90% interval.*Skipped.*disabled"))
    explorer.write("written")
    expect(explorer.status).to_contain_text("Wrote written")
    assert lab.python(f"written.equals(whyfill.impute(df, disabled=[{BY_HEIGHT!r}]).data)")


def test_an_arrow_shows_its_evidence_and_the_threshold_hides_weak_ones(explorer):
    explorer.click_arrow(BY_HEIGHT)
    expect(explorer.inspector.get_by_role("img", name="Scatter plot")).to_be_visible()
    expect(explorer.inspector).to_contain_text(re.compile(r"Held-out error±.*Support\d+ rows"))
    explorer.change(explorer.inspector.get_by_role("switch").click)
    expect(explorer.inspector).to_contain_text("Switched off")
    explorer.change(explorer.button("Undo").click)
    expect(explorer.inspector).to_contain_text("In use")

    explorer.click_node(NOTE)
    expect(explorer.inspector.get_by_role("heading", name="note")).to_be_visible()
    explorer.expect_arrows([BY_WARD])
    explorer.field("Weakest association drawn").fill("1")
    expect(explorer.field("Legend")).to_contain_text("100%")
    explorer.until("cy.edges(':visible').empty()")
    explorer.click_node(WEIGHT)
    expect(explorer.inspector.get_by_role("img", name="Histogram")).to_be_visible()
    explorer.expect_arrows([BY_HEIGHT, BY_WARD])


def test_columns_can_be_retyped_marked_and_given_an_action(lab, explorer):
    columns = explorer.show("Columns")
    expect(columns.get_by_role("row", name="weight").first).to_contain_text(re.compile("±.* vs ±"))
    explorer.change(columns.get_by_role("button", name="Treat -999 as missing").click)
    expect(explorer.cell(4, AGE)).to_have_attribute("data-mark", "filled")
    explorer.change(lambda: columns.get_by_label("Type of age").select_option("FLOAT"))
    explorer.change(lambda: columns.get_by_label("Gaps of ward").select_option("leave"))
    expect(explorer.cell(2, WARD)).to_have_attribute("data-mark", "left")
    columns.get_by_label("Gaps of note").select_option("constant")
    columns.get_by_label("Constant for note").fill("none")
    explorer.change(lambda: columns.get_by_label("Constant for note").press("Enter"))
    expect(explorer.cell(3, NOTE)).to_have_text("none")
    assert lab.python("str(ex.model.columns.loc['age', 'type'])") == "FLOAT"


def test_a_fill_can_be_overridden_and_a_bad_value_loses_nothing(explorer):
    why = explorer.why(1, WEIGHT)
    why.get_by_label("Your own value").fill("70.5")
    explorer.change(explorer.button("Override").click)
    expect(explorer.cell(1, WEIGHT)).to_have_attribute("data-mark", "overridden")
    why.get_by_label("Your own value").fill("heavy")
    explorer.button("Override").click()
    expect(explorer.root.get_by_role("alert")).to_contain_text("Cannot put 'heavy' in column")
    expect(explorer.cell(1, WEIGHT)).to_have_text("70.5")
    explorer.button("Reset").click()
    expect(explorer.cell(1, WEIGHT)).to_have_text(weight())
    expect(explorer.why(2, WARD)).to_contain_text("Probabilities")
    expect(explorer.why(3, NOTE)).to_contain_text("note was left empty")


def test_the_table_filters_sorts_and_flags(explorer):
    first = explorer.grid.locator('[aria-rowindex="2"]')
    explorer.why(2, WARD)
    explorer.field("Rows to show").select_option("column")
    gaps = whyfill.impute(patients()).cells.query("column == 'ward'")
    expect(explorer.grid).to_have_attribute("aria-rowcount", str(len(gaps) + 1))
    explorer.field("Order of rows").select_option("uncertain")
    least = gaps.sort_values("probability")["position"].iloc[0]
    expect(first).to_have_attribute("data-row", str(least))
    explorer.field("Rows to show").select_option("flagged")
    explorer.field("Order of rows").select_option("table")
    expect(explorer.cell(4, AGE)).to_have_attribute("data-mark", "flagged")
    expect(explorer.why(4, AGE).locator(".wf-flag")).to_contain_text("gap")


def test_a_pattern_of_gaps_leads_to_its_rows(explorer):
    patterns = explorer.show("Gaps").get_by_role("row")
    expect(patterns.nth(1)).to_contain_text(re.compile(f"^{len(patients().dropna())}.*complete"))
    patterns.get_by_role("button", name="Show row 2", exact=True).click()
    expect(explorer.cell(2, WARD)).to_have_attribute("aria-selected", "true")


def test_it_works_by_keyboard(lab, explorer):
    explorer.why(0, HEIGHT)
    for key in ("ArrowDown", "ArrowRight"):
        lab.page.keyboard.press(key)
    expect(explorer.inspector).to_contain_text("weight in row 1")
    lab.page.keyboard.press("Control+End")
    expect(explorer.cell(239, WEIGHT)).to_be_in_viewport()

    listing = explorer.show("Associations")
    listing.get_by_role("searchbox").fill("height weight")
    listing.get_by_role("button", name="Kind").press("Enter")
    expect(listing.locator("[aria-sort=ascending]")).to_have_text("Kind")
    listing.get_by_role("switch", name=f"Use {BY_HEIGHT}").focus()
    for _ in range(7):
        lab.page.keyboard.press("Space")
    lab.until("len(ex.session.edits) == 7")
    assert lab.python("ex.model.toggles") == [{"id": BY_HEIGHT}]


def test_write_asks_before_it_replaces(lab, explorer):
    explorer.field("Indicators").check()
    explorer.write("df")
    expect(explorer.root.get_by_role("alert")).to_contain_text("df already exists")
    assert lab.python("df.equals(patients())")
    explorer.button("Replace it").click()
    expect(explorer.status).to_contain_text("Wrote df")
    assert lab.python("df['age_was_missing'].equals(patients()['age'].isna())")


def test_long_work_can_be_cancelled_and_resumed(lab, explorer):
    lab.python(
        first="""import threading, whyfill.explorer.session as sessions
release = threading.Event()
def slow_fit(*args, **options):
    any(release.wait(0.05) for _ in whyfill.progress.track(range(9999), "Dawdling"))
    sessions.fit_and_encode = whyfill.api.fit_and_encode
    return whyfill.api.fit_and_encode(*args, **options)
sessions.fit_and_encode = slow_fit"""
    )
    explorer.button("Cascade").click()
    expect(explorer.status).to_have_text("Dawdling…")
    explorer.button("Cancel").click()
    expect(explorer.status).to_contain_text("Stopped")
    lab.python(first="release.set()")
    explorer.button("Resume").click()
    expect(explorer.cell(1, WEIGHT)).to_have_text(weight(method="cascade"))


def test_names_and_values_stay_text(lab):
    explorer = lab.explore("whyfill.explore(hostile())")
    expect(explorer.why(2, WARD)).to_contain_text(f"w{HOSTILE} = ")
    explorer.click_node(WARD)
    expect(explorer.inspector.get_by_role("img", name="Shares of labels")).to_be_visible()
    for view in ("Columns", "Associations", "Gaps"):
        expect(explorer.show(view)).to_contain_text(f"h{HOSTILE}")
        expect(explorer.root.locator("img, mjx-container")).to_have_count(0)
    assert not lab.page.evaluate("window.ran")


def test_a_million_rows_scroll_to_their_end(lab):
    explorer = lab.explore("whyfill.explore(pd.DataFrame({'n': [*range(9)] * 111_111 + [None]}))")
    explorer.why(999_999, 0)
    explorer.grid.evaluate("grid => grid.scrollTo({top: 0})")
    expect(explorer.cell(0, 0)).to_be_in_viewport()
    explorer.grid.evaluate("grid => grid.scrollTo({top: grid.scrollHeight})")
    expect(explorer.cell(999_998, 0)).to_have_text("8")
    expect(explorer.cell(999_999, 0)).to_be_in_viewport()
    assert explorer.grid.get_by_role("row").count() < 100


def test_a_wide_table_draws_a_selected_column_with_its_neighbours(lab):
    explorer = lab.explore(
        "whyfill.explore(pd.concat([patients()[['height', 'weight']].sample(frac=1, random_state=n)"
        ".reset_index(drop=True).add_suffix(str(n)) for n in range(20)], axis=1).dropna(how='all'))"
    )
    explorer.root.get_by_role("button", name="Columns", exact=True).click()
    names = set(explorer.root.locator(".wf-column .wf-name > button").all_inner_texts())
    explorer.show("Graph")
    explorer.graph("void cy.emit('tap')")
    expect(explorer.root).to_contain_text("30 of 40 columns")
    undrawn = min(names - set(explorer.graph("cy.nodes().map(node => node.data('label'))")))
    explorer.inspector.get_by_role("button", name=undrawn, exact=True).click()
    expect(explorer.root).not_to_contain_text("30 of 40 columns")
    explorer.until(f"cy.nodes('.selected').data('label') === {undrawn!r}")
    explorer.button("Overview").click()
    expect(explorer.root).to_contain_text("30 of 40 columns")


def test_it_fits_700_pixels_and_follows_the_theme(lab, explorer):
    colour = "cy.nodes()[0].style('color')"
    light = explorer.graph(colour)
    explorer.root.evaluate("root => root.parentElement.style.width = '700px'")
    lab.command("apputils:change-theme", theme="JupyterLab Dark")
    expect(lab.page.locator("body")).to_have_attribute("data-jp-theme-light", "false")
    explorer.until(f"{colour} !== {light!r}")
    lab.command("apputils:change-theme", theme="JupyterLab Light")
    explorer.until(f"{colour} === {light!r}")
    box = "cy.nodes().renderedBoundingBox()"
    explorer.until(f"0 <= {box}.x1 && {box}.x2 <= cy.width() && cy.width() < 700")
    assert explorer.root.evaluate("root => root.scrollWidth <= root.clientWidth")


def test_it_survives_a_reload(lab, explorer):
    explorer.change(lambda: explorer.click_arrow(BY_HEIGHT, clicks=2))
    lab.reload("notebook")
    explorer = lab.explorer()
    explorer.expect_arrows([BY_HEIGHT], ".off")
    explorer.button("Undo").click()
    expect(explorer.cell(1, WEIGHT)).to_have_text(weight())


def test_inserted_code_rebuilds_the_frame_in_a_fresh_kernel(lab, explorer):
    explorer.why(1, WEIGHT).get_by_label("Your own value").fill("70.5")
    explorer.change(explorer.button("Override").click)
    explorer.change(lambda: explorer.click_arrow(BY_WARD, clicks=2))
    explorer.change(explorer.show("Columns").get_by_text("Treat -999 as missing").click)
    explorer.field("Indicators").check()
    explorer.write("clicked")
    expect(explorer.status).to_contain_text("Wrote clicked")
    expect(explorer.show("Code")).to_contain_text("clicked = ")
    explorer.button("Insert code").click()
    code = lab.cells()[2]
    assert code == lab.python("ex.code", first="clicked.to_pickle('clicked.pkl')")

    lab.restart()
    expect(explorer.root).to_contain_text(re.compile("kernel has stopped.*override", re.S))
    rebuild = f"{IMPORTS}df = patients()\n{code}"
    assert lab.python("clicked.equals(pd.read_pickle('clicked.pkl'))", first=rebuild)
    assert lab.python("float(clicked.loc[1, 'weight'])") == 70.5
