"""The primer and the page of patterns, in the kit and in a workspace."""

import pytest

from mrdojo.catalog import CONTENT
from mrdojo.workspace.handouts import make_workspace
from support import broken_links, each_challenge, write


@each_challenge
def test_a_pattern_links_to_each_challenge(challenge):
    patterns = (CONTENT / "docs" / "patterns.md").read_text(encoding="utf-8")
    assert f"[{challenge.id}](../challenges/{challenge.name}/README.md)" in patterns


def test_the_links_of_the_kits_docs_work():
    assert broken_links(CONTENT / "docs") == []


@pytest.mark.parametrize("chosen", [["word-count"], ["word-count", "tf-idf"]])
def test_a_workspace_has_the_guides_with_links_to_its_own_tasks(chosen, tmp_path):
    dojo = tmp_path / "dojo"
    make_workspace(dojo, write(tmp_path / "course.toml", f"challenges = {chosen}"))
    assert broken_links(dojo) == []
    assert "(docs/primer.md)" in (dojo / "README.md").read_text(encoding="utf-8")
    patterns = (dojo / "docs" / "patterns.md").read_text(encoding="utf-8")
    assert patterns.count("](../challenges/") == len(chosen)
    assert "See phrase-search." in patterns
