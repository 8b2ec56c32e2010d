"""The pytest plugin. pytest loads it in every project, so it imports the rest only when needed."""

import inspect
from collections.abc import Generator
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

from mrdojo.catalog import CONTENT

if TYPE_CHECKING:
    from mrdojo.checks.context import CheckContext
    from mrdojo.checks.fixture import JobUnderTest
    from mrdojo.checks.marking import ChallengeTest, Marking
    from mrdojo.checks.results import Level

LEVELS: "tuple[Level, ...]" = ("correct", "robust", "scalable")
# The job that is being marked with the tests of each folder.
MARKINGS: "pytest.StashKey[dict[Path, Marking]]" = pytest.StashKey()
CONTEXT: "pytest.StashKey[CheckContext]" = pytest.StashKey()


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addoption("--dojo-job", metavar="FILE", help="the job that a challenge's tests check")


def pytest_configure(config: pytest.Config) -> None:
    for marker in (
        "robust: a challenge's test at the robust level",
        "scalable: a challenge's test at the scalable level",
        "position(n): a challenge's test runs after those of its level with a lower n (default 0)",
    ):
        config.addinivalue_line("markers", marker)
    config.stash[MARKINGS] = {}


def level_of(item: pytest.Item) -> "Level":
    return next((level for level in LEVELS[1:] if item.get_closest_marker(level)), "correct")


def is_secret(item: pytest.Item) -> bool:
    return item.path.parent.name == "secret"


def folder_of(item: pytest.Item) -> Path:
    """That of the challenge which the test belongs to."""
    return item.path.parents[1] if is_secret(item) else item.path.parent


@cache
def _is_a_challenge(folder: Path) -> bool:
    """A challenge's own folder, a workspace's copy of a built-in one, or secret tests for one."""
    homes = folder, CONTENT / "challenges" / folder.name.lower().replace("-", "_")
    is_known = any((home / "challenge.toml").is_file() for home in homes)
    return is_known and (
        (folder / f"test_{folder.name}.py").is_file() or (folder / "secret").is_dir()
    )


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(items: list[pytest.Item]) -> None:
    def rank(item: pytest.Item) -> tuple[Path, bool, int, int]:
        position = item.get_closest_marker("position")
        level = LEVELS.index(level_of(item))
        return folder_of(item), is_secret(item), level, position.args[0] if position else 0

    places = [place for place, item in enumerate(items) if _is_a_challenge(folder_of(item))]
    for place, item in zip(places, sorted((items[p] for p in places), key=rank), strict=True):
        items[place] = item


def _test(item: pytest.Item) -> "ChallengeTest":
    from mrdojo.checks.marking import ChallengeTest

    # The full name of a test with parameters has those in it, and they may be its input.
    name = item.name.partition("[")[0] if is_secret(item) else item.name
    title = (inspect.getdoc(getattr(item, "function", None)) or name).splitlines()[0]
    diagnose = getattr(getattr(item, "module", None), "diagnose", None)
    return ChallengeTest(
        item.name, title, level_of(item), item.path.parent, diagnose, is_secret(item)
    )


def _marking(item: pytest.Item) -> "Marking":
    """The marking that `mrdojo check` has set up or, under plain pytest, a new one."""
    config, folder = item.config, folder_of(item)
    markings = config.stash[MARKINGS]
    if folder not in markings:
        from mrdojo.catalog.course import course_here, root_around
        from mrdojo.checks import context
        from mrdojo.checks.marking import Marking
        from mrdojo.checks.settings import settings_for

        course = course_here(None, root_around(folder))
        challenge = course.challenge_at(folder)
        script = Path(config.getoption("dojo_job") or folder / f"{folder.name}.py").absolute()
        if not script.is_file():
            pytest.exit(f"{script}: no such job file", 2)
        if CONTEXT not in config.stash:
            config.stash[CONTEXT] = context.CheckContext(settings_for(course))
            config.add_cleanup(config.stash[CONTEXT].close)
        config.stash[CONTEXT].workers.reset()
        points = course.points_for(challenge)
        markings[folder] = Marking(config.stash[CONTEXT], challenge, script, points)
    return markings[folder]


@pytest.fixture
def job(request: pytest.FixtureRequest) -> "JobUnderTest":
    """The job under test."""
    return _marking(request.node).job


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_setup(item: pytest.Item) -> None:
    if _is_a_challenge(folder_of(item)):
        marking, test = _marking(item), _test(item)
        marking.begin(test)
        if reason := marking.reason_to_skip(test):
            pytest.skip(reason)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item: pytest.Item) -> Generator[None, None, None]:
    yield
    if marking := item.config.stash[MARKINGS].get(folder_of(item)):
        marking.confirm(_test(item), item.runtest)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(
    item: pytest.Item, call: pytest.CallInfo[None]
) -> Generator[None, pytest.TestReport, pytest.TestReport]:
    report = yield
    marking = item.config.stash[MARKINGS].get(folder_of(item))
    if marking and (call.when == "call" or (call.when == "setup" and call.excinfo)):
        check = marking.record(_test(item), call.excinfo.value if call.excinfo else None)
        if check and call.excinfo and hasattr(call.excinfo.value, "finding"):
            from mrdojo.escaping import printable

            report.longrepr = printable(f"{check.message}\n\n{check.hint}".strip())
    return report


def pytest_terminal_summary(terminalreporter: Any, config: pytest.Config) -> None:
    for marking in config.stash[MARKINGS].values():
        for check in marking.checks:
            if check.figure:
                terminalreporter.write_line(f"{marking.challenge.id}: {check.figure}")
