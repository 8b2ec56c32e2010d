"""Canvas and Moodle sheets: the right cell changes, and no other byte."""

import csv
import io
import random
from dataclasses import replace

import pytest

from mrdojo.classroom.intake import Student
from mrdojo.classroom.sheets import Mark, read_sheet
from mrdojo.errors import UserError

CANVAS = (
    "Student,ID,SIS User ID,SIS Login ID,Section,Index (71),Current Score,Final Score (2026)\n"
    ",,,,,Manual Posting,,\n"
    "    Points Possible,,,,,20.00,(read only),(read only)\n"
    '"01, Student",101,A1,s1@example.edu,One,{},0.00,0.00\n'
    '"02, Student",102,101,s2@example.edu,One,{},0.00,0.00\n'
)
TWO_ASSIGNMENTS = (
    "LastName,FirstName,ID,Section,Quiz (70),Index (71)\n    Points Possible,,,,5,10\n"
    "01,Student,101,One,3,\n"
)
MOODLE = (
    '\ufeffIdentifier,"Full name","Email address",Status,Grade,"Maximum Grade",'
    '"Grade can be changed","Last modified (grade)","Feedback comments"\n'
    '"Participant 11","Student 01",s1@example.edu,Submitted,{},100.00,Yes,-,"a ""b"",\nc"\n'
    '"Participant 12","Student 02",s2@example.edu,Submitted,{},100.00,No,-,\n'
)
GERMAN = (
    'ID,"Vollständiger Name",ID-Nummer,Abteilung,Status,Bewertung,Bestwertung,'
    '"Bewertung kann geändert werden","Zuletzt geändert (Bewertung)"\r\n'
    'Teilnehmer/in11,"Student 01",501,7,Abgegeben,{},"20,00",Ja,-\r\n'
    'Teilnehmer/in12,"Student 02",502,7,Abgegeben,{},"20,00",Ja,"1. März 2026, 14:05"\r\n'
)


def mark(platform, id, score=7.5, name="Student 01"):
    return Mark(Student(id, name, platform, None if platform == "folder" else id), score, 10)


@pytest.fixture
def fill(tmp_path):
    def fill(text, *marks, column=None, encoding="utf-8"):
        path = tmp_path / "sheet.csv"
        path.write_bytes(text.encode(encoding))
        filled = read_sheet(path, column).filled(marks)
        return filled.content.decode(), "\n".join(filled.notes)

    return fill


def test_canvas_is_scaled_and_says_so(fill):
    text, notes = fill(CANVAS.format("3.00", "4.00"), mark("canvas", "101"), mark("canvas", "9"))
    assert text == CANVAS.format("15.00", "4.00")
    assert notes.splitlines() == [
        'Filled 1 of 2 rows of "Index (71)".',
        "Marks out of 10 were scaled to the sheet's maximum of 20.",
        "9: not entered: no rows have this id.",
        "01, Student (101): replaced the grade 3.00 with 15.00.",
        "02, Student (102): left unchanged: no submission.",
    ]


def test_zero_is_a_mark_and_none_is_not(fill):
    text, notes = fill(CANVAS.format("", ""), mark("canvas", "101", 0), mark("canvas", "102", None))
    assert text == CANVAS.format("0.00", "")
    assert "(102): left unchanged: no mark" in notes


@pytest.mark.parametrize(
    ("sheet", "marks", "note"),
    [
        (CANVAS.format("EX", ""), [mark("canvas", "101")], "excused"),
        (CANVAS.format("N/A", ""), [mark("canvas", "101")], "not assigned"),
        (CANVAS.format("", ""), [mark("moodle", "101")], "from Moodle"),
        (CANVAS.format("", ""), [mark("canvas", "101", float("nan"))], "not a mark"),
        (CANVAS.format("", ""), [mark("folder", "101")], "2 rows have this id"),
        (CANVAS.format("", ""), [mark("folder", "01, Student"), mark("folder", "a1")], "no rows"),
        (CANVAS.format("", ""), [mark("folder", "A1"), mark("canvas", "101")], "several"),
        (CANVAS.format("", ""), [Mark(Student("anon_1", "", "canvas"), 1, 1)], "anonymous"),
        (MOODLE.format("", ""), [mark("moodle", "12", name="Student 02")], "locked"),
        (MOODLE.format("", ""), [mark("moodle", "11", name="Group 4")], "group work"),
        (MOODLE.format("", ""), [mark("folder", "11")], "no rows"),
    ],
)
def test_doubtful_marks_are_noted_and_not_entered(fill, sheet, marks, note):
    text, notes = fill(sheet, *marks)
    assert text == sheet and note in notes


@pytest.mark.parametrize(
    ("sheet", "given", "grade"),
    [
        (CANVAS, mark("folder", "A1"), "15.00"),
        (CANVAS, mark("nbgrader", "s1@example.edu"), "15.00"),
        (CANVAS.replace(",101,A1", ",101.0,A1"), mark("canvas", "101"), "15.00"),
        (CANVAS.replace("Points Possible", "Punkte"), mark("canvas", "101"), "15.00"),
        (CANVAS.replace("20.00", "0.00"), mark("canvas", "101"), "7.50"),
        (CANVAS.replace("20.00", '"1,000.00"'), mark("canvas", "101"), "750.00"),
        (CANVAS.replace(",", ";").replace(".00", ",00"), mark("canvas", "101"), "15,00"),
        (MOODLE, mark("moodle", "11", 10 / 3), "33.33"),
        (MOODLE, mark("moodle", "11", name="Participant"), "75.00"),
        (MOODLE, mark("folder", "s1@example.edu"), "75.00"),
        (GERMAN, mark("moodle", "11"), '"15,00"'),
        (GERMAN, mark("folder", "501"), '"15,00"'),
    ],
)
def test_only_the_grade_changes(fill, sheet, given, grade):
    assert fill(sheet.format("", ""), given)[0] == sheet.format(grade, "")


def test_a_worksheet_whose_grades_all_equal_the_maximum(fill):
    text, _ = fill(GERMAN.format('"20,00"', '"20,00"'), mark("moodle", "11"))
    assert text == GERMAN.format('"15,00"', '"20,00"')


@pytest.mark.parametrize("encoding", ["utf-8-sig", "cp1252", "utf-16", "utf-16-le"])
def test_any_encoding_matches_names_and_goes_back_as_utf_8(fill, encoding):
    sheet = GERMAN.replace("Student 01", "Élève Zoé")
    text, _ = fill(sheet.format("", ""), mark("moodle", "11", name="Élève Zoé"), encoding=encoding)
    assert text == "\ufeff" + sheet.format('"15,00"', "")


def test_a_name_that_excel_could_not_save_whole(fill):
    sheet = MOODLE.replace("Student 01", "?ak 01")
    text, _ = fill(sheet.format("", ""), mark("moodle", "11", name="Żak 01"))
    assert text == sheet.format("75.00", "")


def test_a_comment_joins_the_instructors_and_replaces_an_earlier_one(fill):
    def commented(sheet, comment):
        return fill(sheet, replace(mark("moodle", "11"), comment=comment))[0]

    text = commented(commented(MOODLE.format("", ""), "first."), '"x" <b>, \\1.')
    assert list(csv.reader(io.StringIO(text)))[1][-1] == (
        'a "b",\nc Automatic marks: "x" &lt;b&gt;, \\1. See the feedback file.'
    )


@pytest.mark.parametrize("column", ["Index (71)", "index", "71"])
def test_column_chooses_an_assignment(fill, column):
    text, _ = fill(TWO_ASSIGNMENTS, mark("canvas", "101"), column=column)
    assert text == TWO_ASSIGNMENTS.replace(",3,\n", ",3,7.50\n")


def test_a_row_that_lost_its_empty_cells(fill):
    text, _ = fill(TWO_ASSIGNMENTS.replace(",3,\n", ""), mark("canvas", "101"), column="Index")
    assert text.endswith("101,One,,7.50")


@pytest.mark.parametrize(
    ("sheet", "column", "message"),
    [
        (TWO_ASSIGNMENTS, None, r"--column:\n  Quiz \(70\)\n  Index \(71\)"),
        (CANVAS, "Current Score", "no column"),
        (TWO_ASSIGNMENTS.replace(",10\n", ",ten\n"), None, "several assignments"),
        (CANVAS.replace("20.00", "ten"), None, "not a number"),
        (CANVAS, "ID", "no column"),
        (CANVAS.replace("20.00", "1.000"), None, "two ways"),
        (CANVAS.replace('"01, Student"', "01, Student"), None, "line 4 has 9 cells"),
        (CANVAS.replace('Student",101', "Student,101"), None, "stray quote"),
        (MOODLE.replace("Maximum Grade", "Scale"), None, "on a scale"),
        (MOODLE.replace("100.00", "50.00", 1), None, "same number"),
        (GERMAN.format("", ""), "Bestwertung", "no grade column"),
        (GERMAN.format("", "").replace("20,00", "gut\nschlecht"), "Bewertung", "on a scale"),
        (GERMAN.format("", "").replace("20,00", "gut\nschlecht"), None, "--column"),
        ("name,score\nx,1\n", None, "neither"),
        ("", None, "neither"),
        ("PK\3\4\0", None, "CSV UTF-8"),
    ],
)
def test_a_sheet_that_cannot_be_filled_is_refused_at_once(fill, sheet, column, message):
    with pytest.raises(UserError, match=message):
        fill(sheet, column=column)


@pytest.mark.parametrize("seed", range(40))
def test_the_csv_module_agrees_on_what_changed(fill, seed):
    chance = random.Random(seed)
    dialect = {
        "delimiter": chance.choice(",;\t"),
        "lineterminator": "\r\n",
        "quoting": chance.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    }
    ids = [str(id) for id in chance.sample(range(1, 999), 8)]
    names = {id: "".join(chance.choices('aé ,;\t"\n\r=', k=6)) for id in ids}
    scores = {id: chance.randrange(11) for id in chance.sample(ids, 5)}

    def sheet(grades):
        text = io.StringIO()
        rows = [["Student", "ID", "Section", "Index (71)"], ["Points Possible", "", "", "10.00"]]
        rows += [[names[id], id, names[id], grades.get(id, "")] for id in ids]
        csv.writer(text, **dialect).writerows(rows)
        return text.getvalue()

    text, _ = fill(sheet({}), *(mark("canvas", id, score) for id, score in scores.items()))
    assert text == sheet({id: f"{score:.2f}" for id, score in scores.items()})
