import gzip
import math

import openpyxl
import pytest

from agentflow.runtime.errors import DataError
from agentflow.runtime.joins import join_sheet
from agentflow.runtime.names import match_names, require_match
from agentflow.runtime.tables import Table, read_table

CLEAN = "id,site,weight,days\n001,Zürich,70.5,1306\nNA,São Paulo,,455\n01,Malmö,-8.25,2010\n"
SEMICOLONS = CLEAN.replace(",", ";").replace(".", ",")
SAVED = {
    "clean": CLEAN.encode(),
    "bom and crlf": CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
    "old mac": CLEAN.replace("\n", "\r").encode(),
    "windows": CLEAN.encode("cp1252"),
    "unicode text": CLEAN.replace(",", "\t").encode("utf-16"),
    "gzip": gzip.compress(CLEAN.encode()),
    "decimal commas": SEMICOLONS.encode(),
    "spaced thousands": SEMICOLONS.replace("1306", "1\u00a0306").encode(),
    "dotted thousands": SEMICOLONS.replace("1306", "1.306").replace("2010", "2.010").encode(),
    "quoted thousands": CLEAN.replace("1306", '"1,306"').encode(),
    "title and empty rows": ("Trial export\n\n" + CLEAN.replace("\n", "\n,,,\n")).encode(),
    "comments": ("# made by a script\n#" + CLEAN).replace("#id", "id").encode(),
    "units": CLEAN.replace("days\n", "days\n,,(kg),days\n").encode(),
    "total": (CLEAN + "Total,,62.25,3771\n").encode(),
    "padding": CLEAN.replace(",", " , ").encode(),
    "trailing separators": CLEAN.replace("\n", ",\n").encode(),
    "other signs": CLEAN.replace("-8", "−8").replace("70.5", "７０．５").replace(",,", ",n/a,").encode(),
}


def read(tmp_path, data):
    (tmp_path / "t.csv").write_bytes(data if isinstance(data, bytes) else data.encode())
    return read_table(tmp_path / "t.csv")


def assert_clean(table):
    assert table.header == ["id", "site", "weight", "days"]
    assert table.text("id") == ("001", "NA", "01") and table.type_of("id") == "text"
    assert table.text("site") == ("Zürich", "São Paulo", "Malmö")
    assert table.numbers("weight") == pytest.approx([70.5, math.nan, -8.25], nan_ok=True)
    assert table.numbers("days") == [1306, 455, 2010]


@pytest.mark.parametrize("name", SAVED)
def test_a_table_reads_the_same_however_it_was_saved(tmp_path, name):
    assert_clean(read(tmp_path, SAVED[name]))


def test_a_workbook_with_a_title_and_a_sheet_of_notes(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Read me"])
    sheet = book.create_sheet("data")
    rows = [["001", "Zürich", 70.5, 1306], ["NA", "São Paulo", None, 455], ["01", "Malmö", -8.25, 2010]]
    for row in [["Trial export"], [], ["id", "site", "weight", "days"], *rows]:
        sheet.append(row)
    book.save(tmp_path / "t.xlsx")
    assert_clean(read_table(tmp_path / "t.xlsx"))
    book.copy_worksheet(sheet)
    book.save(tmp_path / "t.xlsx")
    with pytest.raises(DataError, match="several sheets"):
        read_table(tmp_path / "t.xlsx")


def test_a_header_with_a_gap_is_still_the_header(tmp_path):
    assert read(tmp_path, "name,,arm\nJane,7,drug\nJoe,8,none\n").header == ["name", "column_2", "arm"]


def test_a_dash_is_missing_among_codes_and_a_level_among_signs(tmp_path):
    table = read(tmp_path, "smoker,er,dose\n0,+,none\n-,-,10\n1.0,+,20\nunknown,-,10\n")
    assert [table.levels(name) for name in table.header] == [
        ["0", None, "1", None],
        ["+", "-", "+", "-"],
        ["none", "10", "20", "10"],
    ]


def test_a_sample_of_a_very_wide_table_holds_whole_rows(tmp_path):
    rows = [[f"g{n}" for n in range(500)], *[[str(n) for n in range(500)]] * 50]
    (tmp_path / "t.csv").write_text("".join(",".join(row) + "\n" for row in rows))
    table = read_table(tmp_path / "t.csv", limit=1000)
    assert table.header == rows[0] and table.rows[-1] == rows[1] and not table.complete


def test_r_writes_no_heading_over_row_names(tmp_path):
    assert read(tmp_path, '"a" "b"\n"g1" 1 2\n"g2" 3 4\n').header == ["row_name", "a", "b"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a;x\np;1,234\nq;2,500\n", r"line 2, column 'x': '1,234' can mean 1234 or 1.234"),
        ("a;x\np;1.234\nq;455\n", r"'1.234' can mean 1.234 or 1234"),
        ("a,x\np,1.5\nq,<0.5\n", r"line 3, column 'x': '<0.5' is not a number"),
        ("a,x\np,1\nq,2,3\nr,4\n", "line 3: 3 cells"),
        ("a,x,x\np,1,2\n", "more than one column named x"),
        ('a,x,y\n"p,1,1\nq,2,2\nr,3,3\n', "never closed"),
        ("a;x\n" + "".join(f"p;2.{n}\n" for n in range(100, 130)) + "q;950\n", "can mean"),
        ("a,x\np,1.5\nq,ND\n", "'ND' is not a number"),
        ("Jane,placebo,120\nJoe,drug,130\nJo,placebo,125\n", "no header"),
        ("1.5,2.5\n3.5,4.5\n", "no header"),
        ("\n", "empty"),
        (gzip.compress(CLEAN.encode())[:-12], "cut short"),
    ],
)
def test_doubtful_tables_are_refused_with_the_cause(tmp_path, text, message):
    with pytest.raises(DataError, match=message):
        read(tmp_path, text).numbers("x")


def sheet_of(*names):
    return Table(
        "sheet",
        ["name", "row"],
        [[name, str(9 + n)] for n, name in enumerate(names)],
        list(range(len(names))),
    )


@pytest.mark.parametrize(
    ("names", "listed", "rows"),
    [
        (["S1", "S10", "S2"], ["S1", "S2", "S10"], [0, 2, 1]),
        (["un1", "un2", "t1"], ["t1fb", "un1fb", "un2fb"], [1, 2, 0]),
        (["X10.a", "b.1"], ["b-1", "10-a"], [1, 0]),
        (["bam/s1.bam", "bam/s2.bam"], ["s2", "s1"], [1, 0]),
    ],
)
def test_samples_are_joined_by_name(names, listed, rows):
    assert list(match_names(names, sheet_of(*listed)).row_of.values()) == rows


@pytest.mark.parametrize(
    "listed", [["1", "2", "3"], ["mouse1", "mouse2", "mouse3"], ["S1", "S2"], ["S1", "S2", "S3", "S4"]]
)
def test_numbers_alone_and_partial_lists_do_not_match(listed):
    with pytest.raises(DataError, match="do not match"):
        require_match(["S1", "S2", "S3"], "the matrix", sheet_of(*listed))


@pytest.mark.parametrize("text", ["\tA\tB\tC\nx\t1\t2\t3\n", "who\tx\nA\t1\nB\t2\nC\t3\n"])
def test_a_sheet_joins_samples_in_columns_or_in_rows(tmp_path, text):
    joined, features, _ = join_sheet(read(tmp_path, text), sheet_of("C", "A", "B"))
    assert features == ["x"]
    assert list(zip(joined.numbers("x"), joined.text("row"), strict=True)) == [(1, "10"), (2, "11"), (3, "9")]
