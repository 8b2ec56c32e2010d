"""What else a course marks: parts by hand, bonuses, and work that is another's too."""

from pathlib import Path

import pytest

from classes import (
    BOTH,
    CANVAS,
    adjust,
    grade,
    hand_in,
    quick,  # noqa: F401
    scores,
    table,
    upload,
    uploaded,
)
from mrdojo.classroom.totals import totals_csv
from mrdojo.errors import UserError
from support import mrdojo_in_process, solution_of, write

pytestmark = pytest.mark.usefixtures("quick")
COUNT = 'challenges = ["word-count"]\n'
LATE = "[late]\npercent = 10\n"


def page(student):
    return Path("out/feedback", f"{student}.html").read_text(encoding="utf-8")


def totals():
    write(Path("totals.csv"), totals_csv([Path("out")]))
    return [f"{row['total']}/{row['max_total']}" for row in table("totals.csv")]


def start(course):
    write(Path("course.toml"), course)
    write(Path("sheet.csv"), CANVAS)
    upload("one_LATE_101_9001_word_count.py", 10)
    upload("two_102_9002_word_count.py", 4)
    return grade("class", sheet="sheet.csv")


def test_a_total_waits_for_the_parts_that_are_marked_by_hand():
    shown = start(COUNT + "[by_hand]\nWritten_Report = 10\n" + LATE)
    assert "with Written_Report as the challenge" in shown and uploaded() == ["", "", ""]
    adjust("student,challenge,score,note\ns1,written report,7,Clear.\ns2,,5,\ns3,written-report,2,")
    grade()
    assert scores() == {"103": "0 2", "one_101": "9 7", "two_102": "5 needs-review"}
    assert uploaded() == ["80.00", "", "10.00"] and totals() == ["2/20", "16/20", "/20"]
    assert "7 of 10" in page("one_101") and "Clear." in page("one_101")
    adjust("student,challenge,score\ns1,written report,excused\ns2,,excused")
    grade()
    assert uploaded() == ["90.00", "EX", ""]


def test_a_document_is_listed_with_the_part_and_not_as_a_stray_file():
    write(Path("class/two_102_9003_essay.pdf"), "%PDF-1.4")
    assert "Not matched" not in start(COUNT + "[by_hand]\nreport = 10\n")
    assert "handed in two_102_9003_essay.pdf" in Path("out/report.html").read_text("utf-8")


def test_submit_reminds_a_student_of_the_parts():
    write(Path("course.toml"), COUNT + "[by_hand]\nreport = 10\n")
    write(Path("challenges/word_count/word_count.py"), solution_of("word-count"))
    assert "marks these parts: report." in mrdojo_in_process("submit", cwd=Path.cwd()).stdout


@pytest.mark.parametrize(
    ("course", "rows", "marks", "sheet"),
    [
        (COUNT, "s1,,+2.5\ns2,word-count,-9", ["11.5", "0"], ["115.00", "0.00"]),
        (BOTH, "s1,,2\ns1,,1\ns2,,-9", ["9 0 3", "4 0 -9"], ["60.00", "0.00"]),
        (BOTH, "s1,word-count,2\ns2,inverted-index,1", ["11 0", "4 1"], ["55.00", "25.00"]),
    ],
)
def test_a_bonus_adds_or_takes_away_and_is_never_late(course, rows, marks, sheet):
    start(course + LATE)
    adjust(f"student,challenge,bonus\n{rows}")
    assert "bonus" in grade()
    assert list(scores().values()) == marks and uploaded()[:2] == sheet
    assert "bonus" in page("one_101").lower() and totals()[0].startswith(
        f"{sum(map(float, marks[0].split())):g}/"
    )


def test_a_partner_gets_the_work_with_its_lateness_and_is_not_listed_as_alike():
    write(Path("course.toml"), COUNT + LATE)
    write(Path("sheet.csv"), CANVAS)
    job = solution_of("word-count") + "# We both wrote this very unusual comment.\nEARNS = 10"
    write(Path("class/one_LATE_101_9001_word_count.py"), job)
    adjust("student,work_of\ns3,s1")
    grade("class", sheet="sheet.csv")
    assert uploaded() == ["90.00", "", "90.00"]
    assert not any(row["other"] in scores() for row in table("out/similar.csv"))
    adjust("student,work_of,days_late\ns3,s1,\ns1,,0")
    grade()
    assert uploaded() == ["100.00", "", "100.00"]


def test_a_folder_that_matches_no_row_can_be_given_to_its_authors():
    write(Path("sheet.csv"), CANVAS)
    hand_in("class", "hw1-octocat", 7)
    hand_in("class", "s3", 5)
    assert "hw1-octocat: not entered" in grade("class", sheet="sheet.csv")
    adjust("student,work_of\ns1,hw1-octocat\n102,hw1-octocat")
    assert "not entered" not in grade()
    assert uploaded() == ["70.00", "70.00", "50.00"] and "hw1-octocat" not in scores()


def test_without_a_sheet_a_partner_needs_only_an_id():
    hand_in("class", "s1", 7)
    adjust("student,work_of\ns2,s1")
    grade("class")
    assert scores() == {"s1": "7", "s2": "7"}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("student,work_of\ns3,nobody", 'work_of is "nobody"'),
        ("student,work_of\ns1,s3", 'work_of is "s3"'),
        ("student,bonus\ns1,lots", "must be a number"),
        ("student,bonus,note\ns1,-1,5", "write -1.5"),
        ("student,score,bonus\ns1,excused,1", "excused"),
        ("student,challenge,score\ns1,report,11", "over the 10 points"),
        ("student,challenge,days_late\ns1,report,1", "takes only a score"),
    ],
)
def test_a_wrong_row_is_named(text, message):
    start(COUNT + "[by_hand]\nreport = 10")
    adjust(text)
    with pytest.raises(UserError, match=f"row 2: .*{message}"):
        grade()
