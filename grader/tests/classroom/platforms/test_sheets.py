"""Canvas and Moodle sheets: an upload has our marks, in a form that the platform takes."""

import csv
import io
import random

import pytest

from mrdojo.classroom.adjustments import Adjustment
from mrdojo.classroom.marks import Grade, StudentMarks
from mrdojo.classroom.options import read_sheet
from mrdojo.classroom.students import Student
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


def mark(platform, id, score=7.5, name="Student 01", note=""):
    student = Student(id or "anon_1", name, platform, None if platform == "folder" else id)
    grade = Grade(student, "index", 10, adjustment=Adjustment(score=score, note=note))
    return StudentMarks(student, [grade], name)


@pytest.fixture
def fill(tmp_path):
    def fill(text, *marks, column=None, encoding="utf-8"):
        """The upload's rows, and the notes."""
        path = tmp_path / "sheet.csv"
        path.write_bytes(text.encode(encoding))
        sheet = read_sheet(path, column)
        content, notes = sheet.upload(marks)
        lines = io.StringIO(content.decode("utf-8-sig"), newline="")
        return list(csv.reader(lines, delimiter=sheet.separator)), "\n".join(notes)

    return fill


def grades(rows):
    [column] = (n for n, name in enumerate(rows[0]) if name in ("Index (71)", "Grade", "Bewertung"))
    return [row[column] for row in rows[1:] if "Points Possible" not in row[0]]


def test_canvas_gets_only_the_ids_our_column_and_the_marked_rows(fill):
    rows, notes = fill(CANVAS.format("3.00", "4.00"), mark("canvas", "101"), mark("canvas", "9"))
    assert rows == [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "Index (71)"],
        ["    Points Possible", "", "", "", "", "20.00"],
        ["01, Student", "101", "A1", "s1@example.edu", "One", "15.00"],
    ]
    assert notes.splitlines() == [
        'Filled 1 of 2 rows of "Index (71)".',
        "Marks out of 10 were scaled to the sheet's maximum of 20.",
        "9: not entered: no rows have this id.",
        "01, Student (101): replaced the grade 3.00 with 15.00.",
    ]


@pytest.mark.parametrize(
    ("header", "row", "between"),
    [
        ("id\tSTUDENT\tIndex (71)", "101\tOne\t", []),
        ("Student,ID,sis user id,Index (71)", "One,101,A1,", ["SIS User ID", "SIS Login ID"]),
        ("Section,Student,ID,Notes,Index (71)", "A,One,101,ill,", []),
    ],
)
def test_a_header_that_canvas_would_refuse_is_repaired(fill, header, row, between):
    rows, _ = fill(f"Week 3\n\n{header}\n{row}\n", mark("canvas", "101"))
    assert rows[0] == ["Student", "ID", *between, "Section", "Index (71)"]
    assert [row[:2] + row[-1:] for row in rows[1:]] == [["One", "101", "7.50"]]


def test_a_header_that_moodle_would_refuse_is_repaired(fill, tmp_path):
    sheet = "identifier;Full name;GRADE;Maximum grade\nParticipant 11;Student 01;;10\n"
    rows, _ = fill(sheet, mark("moodle", "11"))
    assert rows == [
        ["Identifier", "Full name", "Grade", "Maximum grade", "Last modified (grade)"],
        ["Participant 11", "Student 01", "7.50", "10", "-"],
    ]
    assert read_sheet(tmp_path / "sheet.csv").separator == ","


def test_zero_is_a_mark_and_none_is_not(fill):
    rows, notes = fill(CANVAS.format("", ""), mark("canvas", "101", 0), mark("canvas", "102", None))
    assert grades(rows) == ["0.00"] and "(102): left unchanged: no mark" in notes


@pytest.mark.parametrize(
    ("sheet", "marks", "note"),
    [
        (CANVAS.format("EX", ""), [mark("canvas", "101")], "excused"),
        (CANVAS.format("N/A", ""), [mark("canvas", "101")], "not assigned"),
        (CANVAS.format("", ""), [mark("moodle", "101")], "from Moodle"),
        (CANVAS.format("", ""), [mark("canvas", "101", float("nan"))], "not a mark"),
        (CANVAS.format("", ""), [mark("folder", "101")], "2 rows have this id"),
        (CANVAS.format("", ""), [mark("folder", "01, Student"), mark("folder", "A")], "no rows"),
        (CANVAS.format("", ""), [mark("folder", "A1"), mark("canvas", "101")], "several"),
        (CANVAS.format("", ""), [mark("canvas", None)], "anonymous"),
        (MOODLE.format("", ""), [mark("moodle", "12", name="Student 02")], "locked"),
        (MOODLE.format("", ""), [mark("moodle", "11", name="Group 4")], "group work"),
        (MOODLE.format("", ""), [mark("folder", "11")], "no rows"),
    ],
)
def test_doubtful_marks_are_noted_and_not_entered(fill, sheet, marks, note):
    rows, notes = fill(sheet, *marks)
    assert grades(rows) == [] and note in notes


@pytest.mark.parametrize(
    ("sheet", "given", "grade"),
    [
        (CANVAS, mark("folder", "a1"), "15.00"),
        (CANVAS, mark("nbgrader", "s1@example.edu"), "15.00"),
        (CANVAS.replace(",101,A1", ",101.0,A1"), mark("canvas", "101"), "15.00"),
        (CANVAS.replace("Points Possible", "Punkte"), mark("canvas", "101"), "15.00"),
        (CANVAS.replace("20.00", "0.00"), mark("canvas", "101"), "7.50"),
        (CANVAS.replace("20.00", '"1,000.00"'), mark("canvas", "101"), "750.00"),
        (CANVAS.replace(",", ";").replace(".00", ",00"), mark("canvas", "101"), "15,00"),
        (MOODLE, mark("moodle", "11", 3.33), "33.30"),
        (MOODLE, mark("moodle", "11", name="Participant"), "75.00"),
        (MOODLE, mark("folder", "s1@example.edu"), "75.00"),
        (GERMAN, mark("moodle", "11"), "15,00"),
        (GERMAN, mark("folder", "501"), "15,00"),
    ],
)
def test_a_mark_reaches_its_row(fill, sheet, given, grade):
    assert grades(fill(sheet.format("", ""), given)[0]) == [grade]


def test_a_worksheet_whose_grades_all_equal_the_maximum(fill):
    rows, _ = fill(GERMAN.format('"20,00"', '"20,00"'), mark("moodle", "11"))
    assert grades(rows) == ["15,00"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "cp1252", "utf-16", "utf-16-le"])
def test_any_encoding_matches_names_and_goes_back_as_utf_8(fill, encoding):
    sheet = GERMAN.replace("Student 01", "Élève Zoé")
    rows, _ = fill(sheet.format("", ""), mark("moodle", "11", name="Élève Zoé"), encoding=encoding)
    assert rows[1][1] == "Élève Zoé" and grades(rows) == ["15,00"]


def test_a_name_that_excel_could_not_save_whole(fill):
    sheet = MOODLE.replace("Student 01", "?ak 01")
    assert grades(fill(sheet.format("", ""), mark("moodle", "11", name="Żak 01"))[0]) == ["75.00"]


def test_a_comment_joins_the_instructors_and_replaces_an_earlier_one(fill):
    sheet = MOODLE.replace('c"', 'c Automatic marks: old. See the feedback file."').format("", "")
    rows, _ = fill(sheet, mark("moodle", "11", note='"x" <b>, \\1.'))
    assert rows[1][-1] == (
        'a "b",\nc Automatic marks: index 7.5 of 10. "x" &lt;b&gt;, \\1. See the feedback file.'
    )


@pytest.mark.parametrize("column", ["Index (71)", "index", "71"])
@pytest.mark.parametrize("end_of_row", [",3,\n", ""])
def test_column_chooses_an_assignment_and_the_others_stay_out(fill, column, end_of_row):
    sheet = TWO_ASSIGNMENTS.replace(",3,\n", end_of_row)
    rows, _ = fill(sheet, mark("canvas", "101"), column=column)
    assert rows[0] == ["Student", "ID", "Section", "Index (71)"]
    assert rows[2:] == [["01, Student", "101", "One", "7.50"]]


@pytest.mark.parametrize(
    ("sheet", "column", "message"),
    [
        (TWO_ASSIGNMENTS, None, r"--column:\n  Quiz \(70\)\n  Index \(71\)"),
        (CANVAS, "Current Score", "no column"),
        (TWO_ASSIGNMENTS.replace(",10\n", ",ten\n"), None, "several assignments"),
        (CANVAS.replace("20.00", "ten"), None, "not a number"),
        (CANVAS, "ID", "no column"),
        (CANVAS.replace("20.00", "1.000"), None, "two ways"),
        (CANVAS.replace('"01, Student"', "01, Student"), None, "row 4 has 9 cells"),
        (CANVAS.replace(",101,A1", ",1.2E+17,A1"), None, "rounded the ID"),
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
def test_each_mark_reaches_its_id_in_any_dialect(fill, seed):
    chance = random.Random(seed)
    dialect = {
        "delimiter": chance.choice(",;\t"),
        "lineterminator": "\r\n",
        "quoting": chance.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    }
    ids = [str(id) for id in chance.sample(range(1, 999), 8)]
    names = {id: "".join(chance.choices('aé ,;\t"\n\r=', k=6)) for id in ids}
    scores = {id: chance.randrange(11) for id in chance.sample(ids, 5)}

    text = io.StringIO()
    rows = [["Student", "ID", "Section", "Index (71)"], ["Points Possible", "", "", "10.00"]]
    csv.writer(text, **dialect).writerows(rows + [[names[id], id, names[id], ""] for id in ids])
    rows, _ = fill(text.getvalue(), *(mark("canvas", id, score) for id, score in scores.items()))
    assert {row[1]: float(row[3]) for row in rows[2:]} == scores
