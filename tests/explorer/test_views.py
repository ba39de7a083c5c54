import json

import numpy as np
import pandas as pd
import pytest

import whyfill
from tests.explorer.tables import (
    BY_HEIGHT,
    BY_WARD,
    HOSTILE,
    NOTE,
    WARD,
    WEIGHT,
    hostile,
    patients,
)
from whyfill.explorer.scene import MOST_NODES, Arrow, Scene, arrows_of, scene_for
from whyfill.explorer.session import Session
from whyfill.explorer.views import figures, overview
from whyfill.explorer.views.cell import cell
from whyfill.explorer.views.gaps import gaps
from whyfill.explorer.views.table import TableView

NOTHING = {"show": "cell", "row": None, "column": None, "association": None}


def every_dtype(rows=150):
    rng = np.random.default_rng(0)
    kind, size = rng.integers(3, size=rows), rng.integers(1, 60, rows)
    start = pd.Timestamp("2021", tz="Europe/Oslo") + pd.to_timedelta(rng.permutation(rows), "D")
    df = pd.DataFrame(
        {
            "kind": pd.Categorical.from_codes(kind, ["a", "b", "c"]),
            "code": pd.array(100 + kind, "Int64"),
            "size": size.astype("float32"),
            "twice": 2.0 * size,
            "sloped": size * (kind - 1) + rng.normal(size=rows),
            "flag": pd.array(size > 30, "boolean"),
            "start": start,
            "end": start + pd.to_timedelta(size, "D"),
            "spelled": start.strftime("%d/%m/%Y"),
            "wait": pd.to_timedelta(size + kind, "h"),
            "wild": np.r_[np.inf, 1e300, rng.normal(size=rows - 2)],
            "same": 1.0,
            "empty": np.nan,
            "lists": [[n] for n in range(rows)],
        }
    )
    df = df.mask(rng.random(df.shape) < 0.1)
    return df.assign(gated=np.where(kind == 0, np.nan, rng.normal(size=rows)))


def readings():
    rng = np.random.default_rng(0)
    days = pd.date_range("2022", periods=200)
    walks = rng.normal(size=(2, 200)).cumsum(axis=1).ravel().round(2)
    df = pd.DataFrame({"site": np.repeat(["a", "b"], 200), "day": days.append(days)})
    return df.assign(level=np.where(rng.random(400) < 0.1, np.nan, walks))


TABLES = {
    "every dtype": every_dtype(),
    "readings": readings(),
    "no rows": patients().iloc[:0],
    "no columns": patients().iloc[:, :0],
    "one row": patients().iloc[1:2],
    "no gaps": patients().dropna(),
    "two levels of labels": patients().set_index(["ward", "age"]),
}


def opened(df, **options):
    return TableView(df), Session(df, "df", options).settle()


def listed(df, keep="all", column=None, uncertain_first=False):
    table, outcome = opened(df)
    outcome.check(df)
    listing = {"keep": keep, "column": column, "uncertain_first": uncertain_first}
    return table.window(outcome, listing, [0, len(df)], [0, df.shape[1]])["rows"]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("method", ["combined", "cascade"])
@pytest.mark.parametrize("name", TABLES)
def test_every_view_of_an_awkward_table_is_strict_json(name, method):
    df = TABLES[name]
    table, outcome = opened(df, method=method)
    outcome.check(df)
    associations, _ = overview.associations(outcome.model)
    columns = range(df.shape[1])
    listing = {"keep": "all", "column": None, "uncertain_first": True}
    views = [
        associations,
        table.shape("df"),
        table.window(outcome, listing, [0, 40], [0, len(columns)]),
        gaps(table, outcome),
        overview.fills(outcome),
        overview.first_cell(outcome),
        overview.errors(outcome.model),
        overview.diagnosis(whyfill.diagnose(df)),
        scene_for(NOTHING, arrows_of(associations), df.isna().any().tolist()).ring(),
        [figures.column(outcome, at) for at in columns],
        [figures.evidence(outcome, each["id"]) for each in associations],
        [
            cell(table, outcome, int(df.iloc[:, at].isna().argmax()), at)
            for at in columns
            if len(df)
        ],
    ]
    assert json.dumps(views, allow_nan=False)


def test_cells_are_marked_and_spelled_like_their_column():
    rows = listed(patients())
    assert rows[1]["cells"][1] == {"text": "188.0", "mark": "observed", "changed": False}
    assert rows[1]["cells"][WEIGHT]["mark"] == "filled"
    assert rows[3]["cells"][NOTE] == {"text": "", "mark": "left", "changed": False}


def test_filters_list_the_right_rows():
    df = patients()
    df.loc[7, "weight"] = 7000.0
    for options, expected in [
        ({"keep": "gaps"}, df.isna().any(axis=1)),
        ({"keep": "gaps", "column": WARD}, df["ward"].isna()),
        ({"keep": "left"}, df["note"].isna()),
    ]:
        assert [row["position"] for row in listed(df, **options)] == df.index[expected].tolist()
    flagged = {row["position"]: row for row in listed(df, "flagged")}
    assert flagged[7]["cells"][WEIGHT]["mark"] == "flagged"


def test_the_least_certain_fills_come_first():
    rows = listed(patients(), "gaps", WARD, uncertain_first=True)
    cells = whyfill.impute(patients()).cells.query("column == 'ward'").set_index("position")
    chances = cells.loc[[row["position"] for row in rows], "probability"]
    assert chances.is_monotonic_increasing
    assert chances.nunique() > 5


def test_the_evidence_shows_the_planted_relations():
    _, outcome = opened(patients())
    (figure,) = figures.evidence(outcome, BY_HEIGHT)["figures"]
    assert np.polyfit(*np.array(figure["chart"]["curve"]).T, 1)[0] == pytest.approx(0.9, abs=0.15)
    (figure,) = figures.evidence(outcome, BY_WARD)["figures"]
    means = {group["label"]: group["marks"][2] for group in figure["chart"]["groups"]}
    assert means == pytest.approx(patients().groupby("ward")["weight"].mean().to_dict())


def test_a_column_in_time_order_is_plotted_for_one_series():
    _, outcome = opened(readings(), order_by="day", group_by="site")
    _, plot = figures.column(outcome, 2)
    assert plot["caption"].startswith("In time, site = ")
    assert plot["chart"]["x"]["dates"]
    assert (np.diff([x for x, _ in plot["chart"]["curve"]]) == 86_400_000).all()


def test_an_explanation_keeps_users_text_as_text():
    result = whyfill.impute(hostile())
    for position, column in [(1, "weight"), (2, f"w{HOSTILE}")]:
        html = result.explain(position=position, column=column)._repr_html_()
        assert "&lt;img src=x" in html
        assert "<img" not in html


def test_a_wide_graph_is_cut_down_but_shows_all_of_a_selected_columns_arrows():
    arrows = [Arrow(n, n + 1, 1 - n / 200, str(n), "NUM-NUM") for n in range(199)]
    assert scene_for(NOTHING, arrows, [True] * 200).nodes == tuple(range(MOST_NODES))
    scene = scene_for({**NOTHING, "column": 150}, arrows, [True] * 200)
    assert (scene.hub, scene.arrows) == (150, tuple(arrows[149:151]))


def test_related_columns_face_each_other():
    pairs = [(0, 3), (1, 5), (2, 4)]
    scene = Scene(tuple(range(6)), tuple(Arrow(a, b, 0.9, "", "NUM-NUM") for a, b in pairs))
    assert sorted(map(tuple, np.sort(np.reshape(scene.ring(), (3, 2))).tolist())) == pairs
