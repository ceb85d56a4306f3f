"""The manual's snippets run, and its commands are those of CI."""

import re
from pathlib import Path

import pytest

import deap_wordle as dw
from deap_wordle.evolution.settings import Settings
from deap_wordle.runs.settings_file import gather_settings

ROOT = Path(__file__).parents[1]
EXAMPLES = ROOT / "docs" / "examples"
SHORT = [*dw.bundled_words()[::30], "crane"]


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_the_long_run_is_longer_than_the_default():
    recipe, default = gather_settings(EXAMPLES / "long-run.toml", {}), gather_settings(None, {})
    assert recipe.generations > default.in_full().generations


@pytest.mark.parametrize(
    "page",
    [
        "README.md",
        *(f"docs/{name}.md" for name in ("toolboxes", "loops", "curriculum")),
    ],
)
def test_a_pages_snippets_run_in_order(page, monkeypatch):
    code = "\n".join(
        re.findall(r"```python\n(.*?)```", (ROOT / page).read_text("utf-8"), re.DOTALL)
    )
    names = {"__name__": "__main__"}
    monkeypatch.setattr(Settings, "default_words", lambda *_: SHORT)
    code = code.replace("dw.bundled_words()", repr(SHORT))
    exec(re.sub(r"(ngen=|toolbox, )\d\d", r"\g<1>5", re.sub(r"\(n=\d+", "(n=6", code)), names)
    assert {len(one.words) for one in names["population"]} == {len(set(SHORT))}


def test_the_readme_gives_the_command_that_ci_runs():
    assert (ROOT / ".ci" / "run").read_text().splitlines()[-2] in (ROOT / "README.md").read_text(
        "utf-8"
    )


def test_every_public_name_loads_and_is_documented():
    assert [name for name in dw.__all__ if not getattr(dw, name).__doc__] == []
