"""The commands, their options and their failures."""

import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

import whyfill
from tests.pipelines.command import filled, rows_of, run
from tests.pipelines.tables import orders, readings
from whyfill.cli import commands

pytestmark = pytest.mark.usefixtures("in_empty_folder")

DATES = ["ordered", "delivered"]
WRITERS = {
    "csv": lambda frame, path: frame.to_csv(path, index=False),
    "tsv": lambda frame, path: frame.to_csv(path, index=False, sep="\t"),
    "parquet": lambda frame, path: frame.to_parquet(path),
    "xlsx": lambda frame, path: frame.to_excel(path, index=False),
}
READERS = {
    "csv": lambda path: pd.read_csv(path, parse_dates=DATES),
    "tsv": lambda path: pd.read_csv(path, parse_dates=DATES, sep="\t"),
    "parquet": pd.read_parquet,
    "xlsx": pd.read_excel,
}


def assert_holds(path, expected):
    found = READERS[path.rpartition(".")[2]](path)
    pd.testing.assert_frame_equal(found.astype(expected.dtypes), expected, check_exact=True)


@pytest.fixture
def table():
    frame = orders(120)
    frame.to_csv("in.csv", index=False)
    return frame


@pytest.mark.parametrize(
    ("source", "output"),
    [
        *((kind, kind) for kind in WRITERS),
        *(("csv", kind) for kind in ("tsv", "parquet", "xlsx")),
        *((kind, "csv") for kind in ("parquet", "xlsx")),
    ],
)
def test_fills_are_those_of_the_pandas_call(table, capsys, source, output):
    WRITERS[source](table, f"in.{source}")
    code, out, err = run(capsys, "impute", f"in.{source}", "-o", f"out.{output}")
    expected = whyfill.impute(table)
    assert (code, out, err.splitlines()[0]) == (0, "", repr(expected).splitlines()[0])
    assert_holds(f"out.{output}", expected.data)


@pytest.mark.parametrize(
    ("arguments", "options"),
    [
        (["--method", "cascade", "--seed", "4"], {"method": "cascade", "seed": 4}),
        (
            ["--columns", "seats", "city", "--ignore", "depot", "--fill-all"],
            {"columns": ["seats", "city"], "ignore": ["depot"], "fill_all": True},
        ),
        (
            ["--type", "seats=cat_num", "--na-value", "rating=3", "--na-value", "D3", "--fill-all"],
            {
                "types": {"seats": "CAT_NUM"},
                "na_values": {"rating": [3], "depot": ["D3"]},
                "fill_all": True,
            },
        ),
        (
            ["--disable", "source=plan,target=rating", "--disable", "LOOKUP: depot -> city"],
            {"disabled": [{"source": "plan", "target": "rating"}, "LOOKUP: depot -> city"]},
        ),
        (
            [
                *("--require", "rating >= 3 where plan == 'free'", "--leave", "delivered"),
                *("--constant", "seats=99", "--constant", "gift=False", "--no-time-order"),
            ],
            {
                "order_by": (),
                "rules": [
                    whyfill.require("rating >= 3", where="plan == 'free'"),
                    whyfill.leave("delivered"),
                    whyfill.constant("seats", 99),
                    whyfill.constant("gift", False),
                ],
            },
        ),
    ],
)
def test_options_mean_what_they_do_in_python(table, capsys, arguments, options):
    assert run(capsys, "impute", "in.csv", "-o", "out.csv", "-q", *arguments) == (0, "", "")
    assert_holds("out.csv", whyfill.impute(table, **options).data)


def test_time_order_can_be_given():
    frame = readings()
    filled(frame.to_csv(index=False), "--order-by", "date", "--group-by", "sensor")
    expected = whyfill.impute(frame, order_by="date", group_by="sensor").data
    assert pd.read_csv("out.csv")["level"].equals(expected["level"])


@pytest.mark.parametrize("kind", ["csv", "parquet", "xlsx"])
def test_why_lists_each_cell_by_its_row_in_the_file(table, capsys, kind):
    run(capsys, "impute", "in.csv", "-o", "out.csv", "--why", f"why.{kind}")
    why = (pd.read_csv if kind == "csv" else READERS[kind])(f"why.{kind}")
    cells, rows = whyfill.impute(table).cells, rows_of(Path("out.csv").read_text("utf-8"))
    for field in ("position", "column", "step", "reason"):
        assert why[field].tolist() == cells[field].tolist()
    assert why["probability"].tolist() == pytest.approx(cells["probability"], abs=1e-4, nan_ok=True)
    for cell in why.itertuples():
        assert rows[cell.row - 1][rows[0].index(cell.column)] == cell.value


@pytest.mark.parametrize("dates_as", ["dates", "text"])
def test_a_model_from_a_notebook_runs_on_a_file_in_another_dialect(capsys, dates_as):
    def with_codes(frame):
        return frame.assign(
            zip=(10_000 + frame["depot"].str[1].astype(int)).where(frame.index % 5 > 0)
        )

    def as_fitted(frame):
        texts = {name: frame[name].dt.strftime("%Y-%m-%d") for name in DATES}
        return frame.assign(**texts) if dates_as == "text" else frame

    old, new = with_codes(orders()), with_codes(orders(40, seed=1))
    model = whyfill.fit(as_fitted(old), na_values={"plan": ["none"]}).disable(source="seats")
    model.save("model.json", keep_rows=True)
    new.loc[0, "plan"] = "none"
    text = new.astype({"zip": "Int64"}).to_csv(
        index=False, sep=";", decimal=",", date_format="%d.%m.%Y"
    )
    filled(text.replace("True", "TRUE").replace("False", "FALSE"), "--model", "model.json")
    found = pd.read_csv("out.csv", sep=";", decimal=",", parse_dates=DATES, date_format="%d.%m.%Y")
    expected = model.impute(as_fitted(new)).data.astype(new.dtypes)
    pd.testing.assert_frame_equal(found.astype(new.dtypes), expected, check_exact=True)
    assert "True" not in Path("out.csv").read_text("utf-8")


def test_a_model_fills_a_single_row_whose_cells_say_little(table):
    model = whyfill.fit(table)
    model.save("model.json", keep_rows=True)
    text = f"{','.join(table.columns)}\nD1,,team,,30,,,2024-05-06,,\n"
    row = table.iloc[:0].reindex([0]).assign(depot="D1", plan="team", price=30.0)
    filled(text, "--model", "model.json")
    assert_holds("out.csv", model.impute(row.assign(ordered=pd.Timestamp("2024-05-06"))).data)


def test_a_saved_model_runs_in_python(table, capsys):
    run(capsys, "impute", "in.csv", "-o", "out.csv", "--save-model", "m.json", "--keep-rows")
    new = orders(40, seed=1)
    pd.testing.assert_frame_equal(
        whyfill.load("m.json").impute(new).data, whyfill.fit(table).impute(new).data
    )


def test_check_exits_with_1_when_it_finds_cells(capsys):
    frame = orders(missing=0)
    whyfill.fit(frame).save("model.json", keep_rows=False)
    frame.to_csv("in.csv", index=False)
    assert run(capsys, "check", "in.csv", "--model", "model.json")[:2] == (0, "")
    frame.loc[5, "total"] += 100
    frame.to_csv("in.csv", index=False)
    code, out, _ = run(capsys, "check", "in.csv")
    assert (code, f"row 7, total = {frame.loc[5, 'total']:g}" in out) == (1, True)
    assert run(capsys, "check", "in.csv", "--model", "model.json", "-o", "found.csv")[0] == 1
    assert set(pd.read_csv("found.csv")["row"]) == {7}


def test_check_and_diagnose_quote_cells_that_are_no_numbers(capsys):
    pay = [f"{at},50" for at in range(60)] + ["refused", "-999,00", ""]
    Path("in.csv").write_text("n;pay\n" + "".join(f"1;{cell}\n" for cell in pay))
    out = run(capsys, "check", "in.csv")[1]
    assert "row 62, pay = refused" in out
    assert "row 63, pay = -999,00" in out
    assert "refused" in run(capsys, "diagnose", "in.csv")[1]


def test_diagnose_reports_each_column(table, capsys):
    code, out, _ = run(capsys, "diagnose", "in.csv")
    assert code == 0
    assert all(name in out for name in table.columns)
    run(capsys, "diagnose", "in.csv", "-o", "gaps.xlsx")
    assert pd.read_excel("gaps.xlsx")["missing"].tolist() == table.isna().sum().tolist()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("absent.csv -o out.csv", "absent.csv: No such file"),
        ("in.csv -o in.csv", "never overwritten"),
        ("in.csv -o out.csv --why ./link.csv", "never overwritten"),
        (
            "in.csv -o out.csv --model bad.json --save-model bad.json --keep-rows",
            "never overwritten",
        ),
        ("in.csv -o out.csv --why out.csv", "two outputs"),
        ("in.csv -o out.csv --why nowhere/why.csv", "nowhere: No such folder"),
        ("in.csv -o out.csv --why folder.csv", "folder.csv: Not a regular file"),
        ("in.csv -o out.xls", "ends in .csv"),
        ("in.csv -o out.csv --save-model m.json", "--no-keep-rows"),
        ("in.csv -o out.csv --model bad.json", "not a whyfill model"),
        ("in.csv -o out.csv --model bad.json --seed 1", "the saved model has its own"),
        ("in.csv -o out.csv --ignore plam", "Did you mean 'plan'"),
        ("in.csv -o out.csv --type plan=DATE", "Cannot treat 'plan'"),
        ("in.csv -o out.csv --require seats>", "seats>"),
        ("in.csv -o out.csv --type plan", "needs a column"),
        ("in.csv -o out.csv --encoding zip", "not an encoding"),
        ("bad.xlsx -o out.csv", "not an xlsx workbook"),
        ("bad.parquet -o out.csv", "not Parquet"),
    ],
)
def test_a_mistake_gets_a_message_and_changes_no_file(table, capsys, arguments, message):
    for name in ("bad.json", "bad.xlsx", "bad.parquet", "out.csv"):
        Path(name).write_text("{}")
    Path("link.csv").hardlink_to("in.csv")
    Path("folder.csv").mkdir()
    before = {path: path.is_dir() or path.read_bytes() for path in Path().iterdir()}
    code, _, err = run(capsys, "impute", *arguments.split())
    assert code == 2
    assert message in err
    assert {path: path.is_dir() or path.read_bytes() for path in Path().iterdir()} == before


def test_an_interrupt_while_writing_leaves_no_output(table, capsys, monkeypatch):
    def interrupted(*_, **__):
        raise KeyboardInterrupt

    monkeypatch.setattr(commands, "write_frame", interrupted)
    assert run(capsys, "impute", "in.csv", "-o", "out.csv", "--why", "why.csv")[0] == 130
    assert [path.name for path in Path().iterdir()] == ["in.csv"]


def test_a_file_cannot_send_commands_to_the_terminal(capsys):
    Path("in.csv").write_text("a\x1b[2J,b\n1,2\n,3\n4,5\n")
    assert "\x1b" not in "".join(run(capsys, "impute", "in.csv", "-o", "out.csv")[1:])


def test_a_missing_extra_is_named(table, capsys, monkeypatch):
    monkeypatch.setitem(sys.modules, "openpyxl", None)
    monkeypatch.delitem(sys.modules, "whyfill.cli.formats.workbook", raising=False)
    code, _, err = run(capsys, "impute", "in.csv", "-o", "out.xlsx")
    assert (code, "whyfill[cli]" in err) == (2, True)


def test_a_real_process_writes_to_a_pipe(table):
    command = [sys.executable, "-W", "error", "-m", "whyfill", "impute", "in.csv", "-o", "-", "-q"]
    done = subprocess.run(command, capture_output=True, check=True)
    assert (done.stdout.decode(), done.stderr) == (filled(Path("in.csv").read_text("utf-8")), b"")
