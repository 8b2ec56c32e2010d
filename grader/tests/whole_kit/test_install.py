"""The kit as it is installed."""

import zipfile

import pytest

from mrdojo.catalog import CONTENT
from support import broken_links, python


@pytest.mark.slow
def test_the_wheel_runs_the_demo_from_an_unrelated_folder(tmp_path):
    builder = pytest.importorskip("hatchling.builders.wheel", reason="needs hatchling")
    [wheel] = builder.WheelBuilder(str(CONTENT)).build(
        directory=str(tmp_path), versions=["standard"]
    )
    with zipfile.ZipFile(wheel) as archive:
        assert {name.split("/")[0].split("-")[0] for name in archive.namelist()} == {"mrdojo"}
        archive.extractall(tmp_path / "site")
    env, elsewhere = {"PYTHONPATH": str(tmp_path / "site")}, tmp_path / "elsewhere"
    elsewhere.mkdir()
    where = python(
        "-c", "from mrdojo.catalog import CONTENT; print(CONTENT)", cwd=elsewhere, env=env
    )
    assert where.stdout.startswith(str(tmp_path))
    demo = python("-m", "mrdojo", "demo", cwd=elsewhere, env=env)
    assert demo.returncode == 0, demo.stderr
    assert demo.stdout.count("10/10") == 6 and "docno 529496" in demo.stdout
    assert len(list(elsewhere.glob("mrdojo-demo/*.png"))) == 6
    assert python("-m", "mrdojo", "init", "dojo", cwd=elsewhere, env=env).returncode == 0
    assert (elsewhere / "dojo/docs/patterns.md").is_file()
    assert broken_links(elsewhere / "dojo") == []
