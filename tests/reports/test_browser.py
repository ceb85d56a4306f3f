import shutil
from dataclasses import replace

import pytest

import deap_wordle as dw
from tests.studies.folders import write_study

NAME = "<b>x</b> =1+1 $a$ 単語 " + "long" * 20


@pytest.fixture(scope="module")
def pages(recorded, tmp_path_factory):
    folder, real = tmp_path_factory.mktemp("pages"), recorded[0]
    named = replace(real, name=NAME, settings=real.settings | {"mutate": NAME})
    other = dw.load_run(shutil.copytree(real.path, folder / "=1+1"))
    return {
        "study": dw.write_report(write_study(folder / "s", {NAME: [0.1], "b": [0.2]}, real).path),
        "run": dw.write_report(named, folder / "run.html"),
        "comparison": dw.write_report([named, other], folder / "comparison.html"),
    }


@pytest.mark.parametrize("width", [320, 390, 1280])
@pytest.mark.parametrize(("kind", "plots"), [("run", 13), ("comparison", 9), ("study", 4)])
def test_the_page_stands_alone_and_fits(browser, pages, kind, plots, width):
    page, requests, messages = browser.new_page(viewport={"width": width, "height": 800}), [], []
    page.on("request", lambda request: requests.append(request.url))
    page.on("console", lambda message: messages.append(message.text))
    page.goto(pages[kind].as_uri())
    assert [url for url in requests if not url.startswith("data:")] == [pages[kind].as_uri()]
    assert messages == []  # a request that the page's own policy blocked would show here
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    assert page.evaluate("[...document.images].filter(i => i.naturalWidth).length") == plots
    assert page.locator("figcaption").count() == plots
    assert NAME in page.inner_text("header")
    assert NAME in page.inner_text("main")
    page.close()


def test_sample_games_show_the_true_colours(browser, pages):
    page = browser.new_page()
    page.goto(pages["run"].as_uri())
    shades = {}
    for game in page.locator(".game").all():
        answer = game.locator("b").text_content()
        for row in game.locator(".guess").all():
            tiles = row.evaluate(
                "r => [...r.children].map(t => getComputedStyle(t).backgroundColor)"
            )
            for colour, tile in zip(dw.feedback(row.text_content(), answer), tiles, strict=True):
                shades.setdefault(colour, set()).add(tile)
    assert shades == {
        "G": {"rgb(47, 125, 79)"},
        "Y": {"rgb(227, 179, 65)"},
        "-": {"rgb(223, 226, 229)"},
    }
