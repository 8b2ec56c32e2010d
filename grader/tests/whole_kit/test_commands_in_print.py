"""The commands that the kit prints, or writes into a workspace, work as they are."""

import re
import shlex
import shutil
import subprocess
from contextlib import chdir

import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st

from mrdojo import shell
from mrdojo.catalog import datasets
from mrdojo.cli import main
from mrdojo.workspace.handouts import make_workspace
from support import each_challenge


@pytest.mark.skipif(not shutil.which("sh"), reason="no sh on PATH")
@settings(derandomize=True, deadline=None, max_examples=25)
@given(st.text("a é'\"$`\\#&;*~,(", min_size=1))
def test_a_word_reaches_the_program_as_it_is(word):
    line = shell.in_turn("true", shell.command("printf", "%s", word))
    assert subprocess.check_output(["sh", "-c", line], encoding="utf-8") == word


@pytest.mark.parametrize(
    ("words", "line"),
    [
        (["cd", r"C:\Users\ana\dojo"], r"cd C:\Users\ana\dojo"),
        (["cd", r"My Documents\$dojo"], r"cd 'My Documents\$dojo'"),
        (["cd", "Ana's and Zoë’s"], "cd 'Ana''s and Zoë’’s'"),
        (["run", "a,b", "@x", "#2", ""], "run 'a,b' '@x' '#2' ''"),
        ([r"C:\Program Files\py.exe", "-V"], r"& 'C:\Program Files\py.exe' -V"),
    ],
)
def test_the_powershell_form(monkeypatch, words, line):
    monkeypatch.setattr(shell, "uses_powershell", lambda: True)
    assert shell.in_turn(shell.command(*words), "next") == f"{line}; next"


@pytest.mark.parametrize("command", ["init", "sample-class"])
def test_the_next_command_quotes_its_folder(tmp_path, command):
    with chdir(tmp_path):
        printed = CliRunner().invoke(main, [command, "Ana's class"]).stdout
    words = shlex.split(printed.splitlines()[-1].rpartition(": ")[2])
    assert any((tmp_path / word).exists() for word in words)


@pytest.fixture(scope="module")
def dojo(tmp_path_factory):
    with chdir(tmp_path_factory.mktemp("printed")):
        make_workspace(folder := tmp_path_factory.mktemp("dojo"))
    return folder


@each_challenge
def test_a_tasks_commands_name_files_that_are_there_and_suit_any_shell(dojo, challenge):
    folder = dojo / "challenges" / challenge.name
    known = {path.name for path in folder.iterdir()} | set(datasets.manifest())
    lines = re.findall(r"^mrdojo .*", challenge.task, re.MULTILINE)
    assert lines
    for line in lines:
        assert not re.search(r"[,&|<>$\\]", re.sub(r'"[^"$]*"', "", line)), line
        known.update(re.findall(r" -o (\S+)", line))
        files = [word for word in shlex.split(line) if re.fullmatch(r"\S+\.[a-z]+", word)]
        assert set(files) <= known, line


def test_the_path_in_the_workspaces_readme_leads_to_the_data(dojo):
    [path] = re.findall(r"`python JOB.py (\S+)`", (dojo / "README.md").read_text())
    assert (dojo / "challenges" / "word_count" / path).is_file()
