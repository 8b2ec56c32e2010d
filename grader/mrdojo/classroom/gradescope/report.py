"""Gradescope's results.json. It needs a number for every mark, so a held one is labelled."""

import json
from dataclasses import dataclass, replace

from click import unstyle

from mrdojo.catalog.challenges import Challenge
from mrdojo.classroom.grades import GRADER_ERROR, Grade
from mrdojo.classroom.pages.lateness import lateness_in_words
from mrdojo.escaping import printable
from mrdojo.report import verdict


@dataclass
class Section:
    """One challenge of an upload."""

    challenge: Challenge
    grade: Grade

    @property
    def points(self) -> float:
        """The mark or, if that is held, what the job has earned so far."""
        result = self.grade.result
        if not result:
            return 0
        return replace(self.grade, status=result.status, earned=result.score).score or 0

    @property
    def text(self) -> str:
        return unstyle("\n\n".join(_paragraphs(self)))


def results_json(sections: list[Section]) -> bytes:
    held = [section.challenge.id for section in sections if section.grade.held]
    output = "Run `mrdojo check` on your own machine to see the same checks as you work."
    if held:
        output = (
            f"NOT FINAL: there is no mark yet for {', '.join(held)}, so this score may be too "
            "low. The reason is given below."
        )
    score = round(sum(section.points for section in sections), 2)
    return _encoded(score, output, [_test(section) for section in sections], is_final=not held)


def refusal_json(reason: str) -> bytes:
    output = (
        f"NOT GRADED: {printable(reason)}. This 0 is not a mark, and says nothing about your "
        "work. Please tell your instructor."
    )
    return _encoded(0, output, tests=[], is_final=False)


def _encoded(score: float, output: str, tests: list[dict[str, object]], is_final: bool) -> bytes:
    # As "text", nothing that a job printed can become a part of Gradescope's page.
    formats = dict.fromkeys(["output_format", "test_output_format", "test_name_format"], "text")
    results = {"score": score, "output": output, "tests": tests, **formats}
    results |= {"stdout_visibility": "hidden", "extra_data": {"final": is_final}}
    return json.dumps(results, indent=2).encode()


def _test(section: Section) -> dict[str, object]:
    grade = section.grade
    is_right = grade.result and grade.result.full_marks
    return {
        "name": f"{grade.challenge} (not final)" if grade.held else grade.challenge,
        "score": section.points,
        "max_score": grade.max_score,
        "status": "passed" if is_right else "failed",
        "output": section.text,
        "visibility": "visible",
    }


def _paragraphs(section: Section) -> list[str]:
    grade, paragraphs = section.grade, []
    if grade.status == GRADER_ERROR:
        paragraphs.append(f"NOT FINAL. {grade.detail} If it happens again, tell your instructor.")
    elif grade.held:
        paragraphs.append(
            f"NOT FINAL: {grade.detail}.\nUpload your job again as "
            f"{section.challenge.starter.name}, with only the files that it needs."
        )
    elif not grade.work:
        paragraphs.append(f"Your upload has no {section.challenge.starter.name}.")
    if not (grade.work and grade.result):
        return paragraphs

    levels = ", ".join(f"{level} {points:g}" for level, points in grade.result.levels.items())
    paragraphs.append(f"{printable(grade.work.origin)} earned: {levels}.")
    if lateness := lateness_in_words(grade.lateness):
        paragraphs.append(lateness)
    return [*paragraphs, verdict.details(grade.result)]
