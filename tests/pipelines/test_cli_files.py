"""Files as people save them give the clean file's fills, in their own dialect, or a message."""

import csv
import datetime as dt
import re
from functools import cache
from pathlib import Path

import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from tests.pipelines.command import filled, rows_of, run, text_of
from tests.pipelines.tables import orders

pytestmark = pytest.mark.usefixtures("in_empty_folder")

CLEAN = orders(60).drop(columns="gift").to_csv(index=False, float_format="%.2f")
EMPTY_ROW = "," * 8


@cache
def clean_result():
    return filled(CLEAN)


def lines(change):
    return lambda text: "\n".join(change(text.splitlines())) + "\n"


def cells(change, **dialect):
    def respelled(text):
        header, *rows = rows_of(text)
        return text_of([header, *([change(cell) for cell in row] for row in rows)], **dialect)

    return respelled


def numbers(change, **dialect):
    return cells(lambda c: change(c) if re.fullmatch(r"[\d.]+", c) else c, **dialect)


def dates(spelling):
    return cells(lambda c: f"{dt.date.fromisoformat(c):{spelling}}" if c[:5] == "2024-" else c)


def as_r_writes(cell):
    return f'"{cell}"' if cell[:1].isalpha() else cell or "NA"


SAVED_AS = {
    "windows": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "old mac": lambda text: text.replace("\n", "\r"),
    "no last newline": str.rstrip,
    "semicolons and decimal commas": numbers(lambda c: c.replace(".", ","), delimiter=";"),
    "quoted decimal commas": numbers(lambda c: c.replace(".", ",")),
    "declared delimiter": lambda text: "sep=|\n" + text.replace(",", "|"),
    "tabs": lambda text: text.replace(",", "\t"),
    "dollars": numbers(lambda c: f"${c}"),
    "all quoted": cells(str, quoting=csv.QUOTE_ALL),
    "from R": lines(lambda ls: [",".join(map(as_r_writes, line.split(","))) for line in ls]),
    "NULL": cells(lambda c: c or "NULL"),
    "day first": dates("%d/%m/%Y"),
    "month first": dates("%m/%d/%y"),
    "month named": dates("%d %b %Y"),
    "title": lambda text: f"Orders, all depots\n\n{text}",
    "padded title": lambda text: f"Orders{EMPTY_ROW}\nExported:,today{EMPTY_ROW[1:]}\n{text}",
    "units": lines(lambda ls: [ls[0], ",,,-,$,$,stars,,", *ls[1:]]),
    "fenced": lambda text: f"```csv\n{text}```\n",
    "comment": lambda text: f"# orders\n{text}",
    "blank lines": lines(lambda ls: [*ls[:9], "", *ls[9:], "", ""]),
    "empty rows": lines(lambda ls: [*ls[:9], EMPTY_ROW, *ls[9:], EMPTY_ROW]),
    "trailing delimiters": lines(lambda ls: [f"{line},," for line in ls]),
    "repeated header": lines(lambda ls: [*ls[:30], ls[0], *ls[30:]]),
    "total and note": lambda text: f"{text}Total,,,512,,,,,\nSource: the shop\n",
    "row count": lambda text: f"{text}(60 rows)\n",
}


@pytest.mark.parametrize("name", SAVED_AS)
def test_the_fills_and_the_dialect_are_kept_to_the_byte(name):
    assert filled(SAVED_AS[name](CLEAN)) == SAVED_AS[name](clean_result())


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_another_encoding_must_be_named_and_is_kept(capsys, encoding):
    assert filled(CLEAN, "--encoding", encoding, encoding=encoding) == clean_result()
    code, _, err = run(capsys, "impute", "in.csv", "-o", "out.csv")
    assert (code, "--encoding" in err) == (2, True)


def test_short_rows_and_padded_cells_get_the_same_fills():
    short = lines(lambda ls: [line.rstrip(",") for line in ls])
    assert filled(short(CLEAN)) == clean_result()
    assert filled(CLEAN.replace(",", " , ")).replace(" ", "") == clean_result()


def test_a_file_without_a_header(capsys):
    text = "a,1.5\nb,2.5\n" * 10
    assert filled(f"b,\n{text}", "--header-row", "0") == f"b,2.5\n{text}"
    Path("in.csv").write_text(text)
    assert "--header-row 0" in run(capsys, "impute", "in.csv", "-o", "out.csv")[2]


def test_observed_cells_come_out_as_they_went_in():
    rows = [
        ["007", "1,50", "NA", "1e3", "12345678901234567890", 'a "b"\r\nc', "None"],
        ["042", "2,25", "DE", "+5.0", "12345678901234567891", "=1+1", "Full"],
    ] * 15
    header = ["code", "price", "country", "size", "card", "text", "cover"]
    gappy = [["", "", "", "", rows[0][4], "", ""], [rows[1][0], *[""] * 6]]
    found = rows_of(filled(text_of([header, *gappy, *rows])))
    assert found[3:] == rows
    assert found[1] == rows[0]
    assert found[2][:3] == rows[1][:3]


def test_na_is_a_gap_where_the_numbers_use_it_except_among_country_codes(capsys):
    rows = [["male", "US", "1"], ["female", "NA", "2"]] * 10 + [
        ["NA", "NA", "2"],
        ["male", "US", "NA"],
    ]
    found = rows_of(filled(text_of([["sex", "country", "n"], *rows])))
    assert found[-2:] == [["female", "NA", "2"], ["male", "US", "1"]]
    assert "Kept 'NA' in column 'country'" in capsys.readouterr().err


def test_a_word_among_numbers_is_kept_until_it_is_named(capsys):
    text = text_of([["kind", "pay"], *[["a", "10"], ["b", "20"]] * 10, ["b", "refused"], ["a", ""]])
    assert rows_of(filled(text))[-2:] == [["b", "refused"], ["a", "10"]]
    assert "'refused' in column 'pay' (row 22)" in capsys.readouterr().err
    assert rows_of(filled(text, "--na-value", "refused"))[-2] == ["b", "20"]


def test_one_column_settles_what_another_leaves_open():
    rows = [
        ["a", "950", "0,5", "01/02/2024", "13/02/2024"],
        ["b", "1.250", "1,5", "03/02/2024", "14/02/2024"],
    ]
    text = text_of(
        [["k", "n", "x", "from", "to"], *rows * 10, ["b", "", "", "", ""]], delimiter=";"
    )
    rules = ["--require", "n > 1000 where k == 'b'", "--constant", "from=2024-02-03"]
    assert rows_of(filled(text, *rules), delimiter=";")[-1] == rows[1]


@pytest.mark.parametrize(
    ("text", "message", "remedy"),
    [
        ("a;b\nx;950\ny;1.250\nz;\n", "'1.250' in row 3, column 'b'", ["--decimal", ","]),
        ("a,b\nx,01/02/2024\ny,03/04/2024\nz,\n", "'01/02/2024' in row 2", ["--day-first"]),
        ("a,b\n1,2\n3,4,5\n6,7\n", "row 3 has 3 cells, but the header has 2", None),
        ('a,b\n1,"two\n3,4\n5,6\n', "line 2 has a quoted cell", None),
        ("a,b\n", "no rows below its header", None),
        ("\n\n", "it is empty", None),
    ],
)
def test_an_ambiguous_or_broken_file_gets_a_message(capsys, text, message, remedy):
    Path("in.csv").write_text(text)
    code, _, err = run(capsys, "impute", "in.csv", "-o", "out.csv")
    assert (code, message in err) == (2, True), err
    if remedy:
        assert remedy[0] in err
        assert len(filled(text, *remedy)) > len(text)


def test_a_tsv_file_may_have_bare_quotes():
    text = 'title\tn\n"Heroes" live\t1\n12" single\t2\n' + "other\t3\n" * 3
    assert filled(text, name="in.tsv") == text


def test_repeated_and_blank_names_are_kept():
    text = ",x,x\n" + "a,1,5\nb,2,6\n" * 10
    assert filled(text + "b,,\n") == text + "b,2,6\n"


def test_text_never_becomes_a_formula(capsys):
    frame = pd.DataFrame({"=name": ["=1+1", "-5"] * 10 + [None], "n": [1, 2] * 10 + [1]})
    frame.to_parquet("in.parquet")
    run(capsys, "impute", "in.parquet", "-o", "out.csv", "--why", "why.csv")
    names = [row[0] for row in rows_of(Path("out.csv").read_text())]
    assert (names[:3], names[-1]) == (["'=name", "'=1+1", "-5"], "'=1+1")
    assert rows_of(Path("why.csv").read_text())[1][2:4] == ["'=name", "'=1+1"]
    run(capsys, "impute", "in.parquet", "-o", "in.xlsx", "--leave", "=name")
    run(capsys, "impute", "in.xlsx", "-o", "out.xlsx", "--save-model", "m.json", "--keep-rows")
    column = openpyxl.load_workbook("out.xlsx").active["A"]
    assert ({cell.data_type for cell in column}, column[-1].value) == ({"s"}, "=1+1")
    assert filled("=name,n\n,1\n", "--model", "m.json") == "=name,n\n'=1+1,1\n"


def test_a_workbook_keeps_its_other_sheets_formulas_and_formats(capsys):
    book = openpyxl.Workbook()
    book.active["A1"] = "Read me"
    sheet = book.create_sheet("Data")
    for row in [["Stock"], [], ["code", "share", "day", "twice"]]:
        sheet.append(row)
    for at in range(4, 60):
        sheet.append(
            [["007", 0.25, dt.datetime(2024, 1, 2)], ["042", 0.5, dt.datetime(2024, 3, 4)]][at % 2]
        )
        sheet[f"B{at}"].number_format, sheet[f"D{at}"] = "0%", f"=B{at}*2"
    whole = list(sheet.values)
    sheet["A4"] = sheet["B7"] = sheet["C8"] = None
    sheet["B7"].number_format = "General"
    book.save("in.xlsx")
    assert run(capsys, "impute", "in.xlsx", "-o", "out.xlsx")[2].startswith("Filled 3 of 3")
    book = openpyxl.load_workbook("out.xlsx")
    assert list(book["Data"].values) == whole
    assert (book["Sheet"]["A1"].value, book["Data"]["B7"].number_format) == ("Read me", "0%")
    assert "'Sheet', 'Data'" in run(capsys, "diagnose", "in.xlsx", "--sheet", "data")[2]


def test_a_workbook_may_mix_real_numbers_and_dates_with_typed_ones(capsys):
    days = [dt.datetime(2024, 1, 20), dt.datetime(2024, 3, 25)]
    frame = pd.DataFrame({"n": [1234.5, -2.5] * 20, "day": days * 20}, dtype=object)
    mixed = frame.copy()
    mixed.loc[:2] = [["1.234,5", "20/01/2024"], ["-2,5", "25/03/2024"], [1234.5, "n/a"]]
    mixed.to_excel("in.xlsx", index=False)
    assert run(capsys, "impute", "in.xlsx", "-o", "out.parquet")[2].startswith("Filled 1 of 1")
    assert pd.read_parquet("out.parquet").to_numpy().tolist() == frame.to_numpy().tolist()


def test_parquet_keeps_its_schema_and_metadata(capsys):
    whole = pa.table(
        {
            "key": pa.array([1, 2] * 15, pa.int8()),
            "big": pa.array([2**60 + 1, 2**60 + 3] * 15),
            "label": pa.array(["a", "b"] * 15).dictionary_encode(),
            "day": [dt.date(2024, 1, 2), dt.date(2024, 3, 4)] * 15,
            "lists": [[1], [2, 3]] * 15,
        },
        metadata={"origin": "shop"},
    )
    gap = pa.Table.from_pylist([{"key": 1, "lists": [1]}], whole.schema)
    pq.write_table(pa.concat_tables([gap, whole.slice(1)]), "in.parquet")
    assert run(capsys, "impute", "in.parquet", "-o", "out.parquet")[0] == 0
    assert pq.read_schema("out.parquet").equals(pq.read_schema("in.parquet"), check_metadata=True)
    assert pq.read_table("out.parquet").to_pylist() == whole.to_pylist()
