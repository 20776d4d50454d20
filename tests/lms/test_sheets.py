"""Filling a sheet from results: who gets which cell, however the sheet was saved."""

import csv
import io
from dataclasses import replace

import pytest
from openpyxl import Workbook

from harness import Assignment, CodePart, Program
from harness.lms import blackboard, brightspace, canvas, moodle
from harness.lms import plan as headings
from harness.lms.cells import filled_csv
from harness.lms.columns import Wanted, number
from harness.lms.plan import plan_export, sheet_times
from harness.lms.table import MOST_BYTES
from harness.marking.late import Lateness, read_policy
from harness.model.errors import UserError
from harness.model.marks import Mark, Result
from harness.model.records import Findings, Record

ASSIGNMENT = Assignment(
    "tarts", "Queen of Tarts", [CodePart("a", "Steal", Program("tart_thief.py"), 10)]
)
ON_TIME, LATE = "Friday, 23 October 2026, 4:59 PM", "Sunday, 25 October 2026, 9:00 AM"
POLICY = read_policy({"due": "2026-10-23 17:00", "per_day": "10%"}, "late")


def result(id, name, mark, **more):
    record = Record(id, name, "digest", {"b": Findings("optimal", "")}, {}, {})
    return Result(record, {"a": Mark(mark, mark, 10, "Why.", **more)})


def worksheet(*students):
    usual = {
        "Identifier": "",
        "Full name": "",
        "Status": "Submitted for grading",
        "Grade": "",
        "Maximum Grade": "20.00",
        "Grade can be changed": "Yes",
        "Last modified (submission)": ON_TIME,
        "Last modified (grade)": "-",
        "Feedback comments": "",
    }
    rows = [
        usual | {"Identifier": f"Participant {id}", "Full name": name} | dict(*more)
        for id, name, *more in students
    ]
    return [list(rows[0]), *([row.get(key, "") for key in rows[0]] for row in rows)]


def saved(rows, separator=",", encoding="utf-8", start="", end="\r\n"):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator=end).writerows(rows)
    return (start + text.getvalue()).encode(encoding, "replace")


def workbook(*tabs):
    book, data = Workbook(), io.BytesIO()
    for rows in tabs:
        tab = book.create_sheet()
        for row in rows:
            tab.append([int(cell) if cell.isdigit() else cell for cell in row])
    book.save(data)
    return data.getvalue()


@pytest.fixture
def export(tmp_path):
    def run(lms, sheet, results, policy=None, pairs=(), **wanted):
        path = tmp_path / "sheet.csv"
        path.write_bytes(sheet if isinstance(sheet, bytes) else saved(sheet))
        read = lms.read_sheet(path, Wanted(ASSIGNMENT, **wanted))
        records = [result.record for result in results]
        late, times = Lateness(policy, records), sheet_times(read, records, pairs)
        results = [late.apply(result, rows=times.get(result.record.id, ())) for result in results]
        plan = plan_export(read, results, policy is not None, pairs)
        text = filled_csv(read, plan.filled).decode("utf-8-sig")
        rows = list(csv.reader(io.StringIO(text, newline="")))
        return rows, [rows[s.row + 1][read.grade] for s in read.students], plan.lists

    return run


CLASS = [
    result("11", "Zoë Quill", 7.5),
    result("12", "Ravi Möss", None),
    result("13", "Ida Fen", 0),
]
TOTAL = "Total [Total Pts: up to 20 Score] |7"
SHEETS = {
    moodle: worksheet((11, "Zoë Quill"), (12, "Ravi Möss"), (14, "Otto Vale")),
    canvas: [
        ["Student", "ID", "SIS Login ID", "Section", "Essay 1 (5)", "Tarts (6)", "Final Score"],
        ["", "", "", "", "", "Manual Posting", ""],
        ["    Points Possible", "", "", "", "5.00", "20.00", "(read only)"],
        ["Quill, Zoë", "11", "zq", "A; B", "4.00", "", "80"],
        ["Möss, Ravi", "12", "rm", "A", "3.00", "", "60"],
        ["Vale, Otto", "14", "ov", "A", "", "", ""],
    ],
    blackboard: [
        ["Last Name", "First Name", "Username", TOTAL, "W2 [Total Pts: 20 Score] |8"],
        ["Quill", "Zoë", "11", "", "Needs Grading"],
        ["Möss", "Ravi", "12", "", "Needs Grading"],
        ["Vale", "Otto", "14", "", ""],
    ],
    brightspace: [
        ["OrgDefinedId", "Last Name", "First Name", "W2 Points Grade <Numeric MaxPoints:20>", "E"],
        ["#0901", "Quill", "Zoë", "", "#"],
        ["#0902", "Möss", "Ravi", "", "#"],
        ["#11", "Vale", "Otto", "", "#"],
    ],
}
SAVES = {
    "clean": saved,
    "bom": lambda rows: saved(rows, encoding="utf-8-sig"),
    "windows": lambda rows: saved(rows, ";", "cp1252"),
    "unicode text": lambda rows: saved(rows, "\t", "utf-16"),
    "sep line": lambda rows: saved(rows, ";", start="sep=;\r\n"),
    "old mac": lambda rows: saved(rows, end="\r"),
    "title": lambda rows: saved([["Marks, term 1", "", ""], [], *rows]),
    "empty rows": lambda rows: saved([rows[0], [], *rows[1:], [""] * len(rows[0]), []]),
    "empty columns": lambda rows: saved([["", *row, "", ""] for row in rows]),
    "xlsx": lambda rows: workbook([["Notes"]], [["Marks"], *rows]),
}


@pytest.mark.parametrize("save", SAVES)
@pytest.mark.parametrize(
    ("lms", "cell"),
    [(moodle, (1, 3)), (canvas, (3, 5)), (blackboard, (1, 4)), (brightspace, (1, 3))],
)
def test_only_finished_students_cells_change_however_the_sheet_was_saved(export, lms, cell, save):
    rows, _, lists = export(lms, SAVES[save](SHEETS[lms]), CLASS)
    expected = [list(row) for row in SHEETS[lms]]
    expected[cell[0]][cell[1]] = "15"
    if lms is moodle:
        expected[1][-1] = (
            "Marks by part:<br>(a) 7.5/10. Why.<br>Scaled from 7.5/10.<br>Total: 15 out of 20."
        )
    assert rows == expected
    assert lists.keys() == {headings.UNFINISHED, headings.ONLY_MARKED, headings.ONLY_SHEET}
    assert "Ravi" in lists[headings.UNFINISHED][0]
    assert lists[headings.ONLY_MARKED] == ["13 (Ida Fen)"]
    assert ["Otto" in who for who in lists[headings.ONLY_SHEET]] == [True]


def test_decimal_commas_are_read_and_never_reach_the_import(export):
    more = {"Maximum Grade": "12,5", "Grade": "7,5"}
    sheet = saved(worksheet((11, "Zoë Quill", more), (12, "Ravi Möss", more)), ";")
    _, grades, lists = export(moodle, sheet, CLASS)
    assert grades == ["9.38", "7.5"]
    assert lists[headings.REPLACED] == ["11 (Zoë Quill): 7,5 becomes 9.38"]


def test_a_sheet_saved_in_scientific_form_is_scaled_and_keeps_its_grades(export):
    more = {"Maximum Grade": "1,0000E+02", "Grade": "7,5000E+00"}
    sheet = saved(worksheet((11, "Zoë Quill", more), (12, "Ravi Möss", more)), ";")
    assert export(moodle, sheet, CLASS)[1] == ["75", "7.5000E+00"]


@pytest.mark.parametrize(
    ("text", "value"),
    [("100.00", 100), ("7,5", 7.5), ("1,000.00", 1000), ("1.000,5", 1000.5), ("1 000,0", 1000)]
    + [(text, 100) for text in ("1.0000E+02", "1,00E+02", "1e2", "1.000E+002")]
    + [(text, None) for text in ("1E+999", "1,000", "1.000", "nan", "-5", "1.000.00", "")],
)
def test_numbers(text, value):
    assert number(text) == value


def test_a_zero_is_a_mark_but_a_flagged_mark_is_unfinished(export):
    results = [result("1", "A", 0), result("2", "B", 9, by_tutor=True, flag="Handed in again.")]
    _, grades, lists = export(moodle, worksheet((1, "A"), (2, "B")), results)
    assert grades == ["0", ""]
    assert lists == {headings.UNFINISHED: ["2 (B): a"]}


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        ("quillzoëann", "Quill, Zoë Ann"),
        ("Zoe\u0308 Quill", "ZOE QUILL"),
        ("Zoë Quill", "Zoë Ann Quill"),
        ("Zoë Quill", "ZoÃ« Quill"),
        ("Pat OMoss", "Pat O'Moss"),
        ("Łucja Fen", "?ucja Fen"),
        ("林 小雨", "? ??"),
        ("Participant", "Zoë Quill"),
        ("Teilnehmer in", "Participant 1"),
    ],
)
def test_one_name_as_different_systems_spell_it(export, ours, theirs):
    assert export(moodle, worksheet((1, theirs)), [result("1", ours, 5)])[1] == ["10"]


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [("Zoë Quill", "Ravi Quill"), ("Team 1", "Ida Fen"), ("林 小雨", "王 大山"), ("林", "Ida Fen")],
)
def test_the_same_id_with_another_name_gets_no_mark(export, ours, theirs):
    _, grades, lists = export(moodle, worksheet((1, theirs)), [result("1", ours, 5)])
    assert grades == [""]
    assert lists == {headings.DOUBTFUL: [f"1 ({ours}): in the sheet, that id is 1 ({theirs})"]}


def test_another_assignments_worksheet_is_not_filled_by_name(export):
    _, grades, lists = export(moodle, worksheet((811, "Zoë Quill")), CLASS[:1])
    assert grades == [""]
    assert "with another id" in lists[headings.DOUBTFUL][0]


@pytest.mark.parametrize("names", [("Ida Fen", "Otto Vale", "Zoë Quill"), ("", "", "")])
def test_a_moodle_group_is_found_by_name_and_never_by_number(export, names):
    groups = [{"Group": "Red_Team"}, {"Group": "Red_Team"}, {"Group": "Blue"}]
    sheet = worksheet(*zip((1, 2, 3), names, groups, strict=True))
    results = [result("3", "Red Team", 5), result("1", "Green", 9)]
    assert export(moodle, sheet, results)[1] == ["10", "10", ""]


def test_namesakes_wait_until_the_tutor_pairs_them(export):
    sheet = [*SHEETS[brightspace], ["#0904", "Quill", "Zoë", "", "#"]]
    results = [result("51", "Zoë Quill", 5), result("52", "Zoë Quill", 9)]
    _, grades, lists = export(brightspace, sheet, results)
    assert grades == [""] * 4
    assert len(lists[headings.DOUBTFUL]) == 2
    assert export(brightspace, SHEETS[brightspace], results)[1] == [""] * 3
    pairs = [("51", "0904"), ("52", "#0901")]
    assert export(brightspace, sheet, results, pairs=pairs)[1] == ["18", "", "", "10"]


def test_a_name_that_excel_could_not_save_is_matched_by_what_is_left(export):
    more = [["#0904", "Fen", "Łucja", "", "#"], ["#0905", "林", "小雨", "", "#"]]
    sheet = saved([SHEETS[brightspace][0], *more], encoding="cp1252")
    results = [result("51", "Łucja Fen", 5), result("52", "大山 王", 9)]
    assert export(brightspace, sheet, results)[1] == ["10", ""]


@pytest.mark.parametrize("pairs", [[("99", "11")], [("11", "99")], [("11", "11"), ("12", "11")]])
def test_a_wrong_pair_is_refused(export, pairs):
    with pytest.raises(UserError, match="--pair"):
        export(moodle, SHEETS[moodle], CLASS, pairs=pairs)


@pytest.mark.parametrize("folder", ["1", "0042", "ZQ1", "zq1@example.org", "Quill_Zoe"])
def test_a_plain_folder_is_found_by_any_id_or_the_name(export, folder):
    more = {"ID number": "42", "Email address": "zq1@example.org"}
    sheet = worksheet((1, "Zoë Quill", more), (2, "Ida Fen"))
    assert export(moodle, sheet, [result(folder, folder, 5)])[1] == ["10", ""]


def test_a_folder_that_fits_two_students_ids_gets_neither(export):
    sheet = worksheet((1, "Zoë Quill", {"ID number": "2"}), (2, "Ida Fen"))
    assert export(moodle, sheet, [result("2", "2", 5)])[1] == ["", ""]


def test_a_username_gets_its_leading_zeros_back(export):
    rows, _, _ = export(blackboard, SHEETS[blackboard], [result("0011", "Zoë Quill", 5)])
    assert rows[1] == ["Quill", "Zoë", "0011", "", "10"]


def test_excused_and_locked_rows_are_left(export):
    sheet = [*SHEETS[canvas][:3], ["Quill, Zoë", "11", "zq", "A", "", "EX", ""]]
    assert export(canvas, sheet, CLASS)[1] == ["EX"]
    _, grades, lists = export(
        moodle, worksheet((11, "Zoë Quill", {"Grade can be changed": "No"})), CLASS
    )
    assert (grades, lists[headings.CLOSED]) == ([""], ["11 (Zoë Quill): locked in Moodle"])


def gradebook(*titles):
    return [
        ["Student", "ID", "Section", *(f"{title} ({i})" for i, title in enumerate(titles, 70))],
        ["Points Possible", "", "", *["20"] * len(titles)],
        ["Quill, Zoë", "11", "A", *[""] * len(titles)],
    ]


@pytest.mark.parametrize(
    ("titles", "column"),
    [
        (["Essay", "Assignment 2: The Queen of Tarts"], None),
        (["Essay", "Tart thief (tarts)"], None),
        (["Lab 10", "Lab 1"], "lab 1"),
        (["Essay", "Essay"], "71"),
        (["Essay", "Second coursework"], "second"),
    ],
)
def test_the_column_meant(export, titles, column):
    assert export(canvas, gradebook(*titles), CLASS, column=column)[0][2][3:] == ["", "15"]


@pytest.mark.parametrize(
    "titles", [["Lab 1", "Lab 2"], ["Tarts quiz", "Lab 2"], ["Tarts", "Tarts resit"]]
)
def test_a_doubtful_column_is_never_guessed(export, titles):
    with pytest.raises(UserError, match=r"--column.*\(70\).*\(71\)"):
        export(canvas, gradebook(*titles), CLASS)


def test_a_number_alone_does_not_name_the_assignment(tmp_path):
    def chosen(*titles):
        (path := tmp_path / "sheet.csv").write_bytes(saved(gradebook(*titles)))
        return canvas.read_sheet(path, Wanted(replace(ASSIGNMENT, name="lab-1"))).title

    assert chosen("Homework 1", "Lab 1") == "Lab 1"
    with pytest.raises(UserError, match="--column"):
        chosen("Homework 1", "Sorting")


@pytest.mark.parametrize("lms", [canvas, blackboard, brightspace])
def test_a_sheet_with_no_column_for_points_is_refused(export, lms):
    with pytest.raises(UserError, match="has no"):
        export(lms, [row[:3] for row in SHEETS[lms]], CLASS)


def test_a_missing_maximum_must_be_given(export):
    sheet = gradebook("Tarts")[::2]
    with pytest.raises(UserError, match="--out-of"):
        export(canvas, sheet, CLASS)
    assert export(canvas, sheet, CLASS, out_of=100)[1] == ["75"]
    with pytest.raises(UserError, match="20, not 100"):
        export(canvas, gradebook("Tarts"), CLASS, out_of=100)


def test_comments_stay_text_and_keep_what_a_person_wrote(export):
    sheet = worksheet((1, "A", {"Feedback comments": "<p>See me.</p>"}))
    comment = '=1<2 & "x\\"\n<script>\x1b'
    rows, _, _ = export(moodle, sheet, [result("1", "A", 5, by_tutor=True, comment=comment)])
    assert rows[1][-1].startswith(
        "<p>See me.</p><br>Marks by part:<br>"
        "(a) 5/10. =1&lt;2 &amp; &quot;x&#92;&quot;<br>&lt;script&gt;<br>"
    )
    rows[1][-1] += " Well done."
    again, _, _ = export(moodle, rows, [result("1", "A", 6)])
    assert again[1][-1] == (
        "<p>See me.</p><br>Marks by part:<br>(a) 6/10. Why.<br>Scaled from 6/10.<br>"
        "Total: 12 out of 20. Well done."
    )


def test_blackboard_comments_go_beside_their_own_column(export):
    feedback = ["Feedback to Learner", "Feedback Format"]
    titles = [f"{title} [Total Pts: 10 Score] |{i}" for i, title in enumerate(["Essay", "Tarts"])]
    sheet = [
        ["Username", titles[0], *feedback, titles[1], *feedback],
        ["11", "", "", "", "", "", "PLAIN_TEXT"],
    ]
    comment = "Marks by part:\n(a) 7.5/10. Why.\nTotal: 7.5 out of 10."
    assert export(blackboard, sheet, CLASS)[0][1] == [
        "11",
        "",
        "",
        "",
        "7.5",
        comment,
        "PLAIN_TEXT",
    ]


@pytest.mark.parametrize("more", [[], ["Kommentar von Bewerter/in 1", "Notizen"]])
def test_a_translated_worksheet(export, more):
    sheet = [
        "ID;Vollständiger Name;Status;Bewertung;Bestwertung;Bewertung kann geändert werden;"
        "Zuletzt geändert (Abgabe);Zuletzt geändert (Bewertung);Feedback als Kommentar",
        "Teilnehmer/in11;Zoë Quill;Abgegeben;;100,00;Ja;Montag, 2. März 2026, 10:37;-;",
    ]
    sheet = [sheet[0].split(";") + more, sheet[1].split(";") + [""] * len(more)]
    rows, grades, _ = export(moodle, sheet, CLASS)
    assert (rows[0], grades) == (sheet[0], ["75"])
    assert rows[1][8].endswith("Total: 75 out of 100.")
    assert not any(rows[1][9:])
    _, grades, lists = export(moodle, sheet, CLASS, POLICY)
    assert grades == [""]
    assert "2. März" in lists[headings.UNTIMED][0]


@pytest.mark.parametrize(
    ("more", "expected"),
    [
        ({"Last modified (submission)": ON_TIME}, "15"),
        ({}, "11"),
        ({"Status": f"Submitted - Extension granted until: {LATE}"}, "15"),
        ({"Status": "Extension granted until: Saturday, 24 October 2026, 5:00 PM - x"}, "13"),
        ({"Due date": LATE}, "15"),
        ({"Last modified (submission)": "01/02/2026 10:00"}, "15"),
        ({"Last modified (submission)": "01/11/2026 10:00"}, ""),
        ({"Last modified (submission)": "23/10/2026"}, ""),
        ({"Last modified (submission)": "-"}, ""),
    ],
)
def test_moodles_times_and_extensions_decide_the_penalty(export, more, expected):
    sheet = worksheet((11, "Zoë Quill", {"Last modified (submission)": LATE} | more))
    rows, grades, lists = export(moodle, sheet, CLASS[:1], POLICY)
    assert grades == [expected]
    assert (
        ("taken off" in rows[1][8]) == (headings.PENALISED in lists) == (expected in ("11", "13"))
    )
    assert (headings.UNTIMED in lists) == (not expected)


def test_lateness_that_is_not_penalised_is_listed(export):
    flagged = replace(CLASS[0], record=replace(CLASS[0].record, late=True))
    _, grades, lists = export(canvas, gradebook("Tarts"), [flagged], POLICY)
    assert (grades, lists) == (["15"], {headings.UNPENALISED: ["11 (Quill, Zoë)"]})
    sheet = worksheet((11, "Zoë Quill", {"Status": "Submitted for grading - 2 days late"}))
    assert export(moodle, sheet, CLASS[:1])[2] == {headings.UNPENALISED: ["11 (Zoë Quill)"]}


def test_an_extension_by_a_shared_name_holds_both_rows(export):
    rules = replace(POLICY, extensions={"Ida Fen": POLICY.due.replace(day=30)})
    results = [result("1", "Ida Fen", 5), result("2", "Ida Fen", 5)]
    _, grades, lists = export(moodle, worksheet((1, "Ida Fen"), (2, "Ida Fen")), results, rules)
    assert (grades, len(lists[headings.UNTIMED])) == (["", ""], 2)


BAD = {
    "not a Moodle": saved(SHEETS[canvas]),
    "is not a Moodle": b"",
    "not a Moodle grading": b"PK\x03\x04 damaged",
    "Moodle grading worksheet": bytes(range(256)) * 9,
    "cut short": saved(SHEETS[moodle])[:-25],
    "row 5 has more cells": saved([*SHEETS[moodle], ["x"] * 10]),
    "on a scale": saved(worksheet((11, "Zoë Quill", {"Scale": "Fail\nPass"}))),
    "several tabs": workbook(SHEETS[moodle], SHEETS[moodle]),
    "No student": saved(worksheet((99, "Otto Vale"))),
}


@pytest.mark.parametrize("words", BAD)
def test_a_bad_sheet_is_refused_with_the_cause(export, words):
    with pytest.raises(UserError, match=words):
        export(moodle, BAD[words], CLASS)


def test_a_huge_file_is_refused(export):
    with pytest.raises(UserError, match="too large"):
        export(moodle, bytes(MOST_BYTES + 1), CLASS)
