import re
import shutil
from dataclasses import replace

import pytest
from markupsafe import escape

import deap_wordle as dw
from tests.studies.folders import write_study

NAME = "<b>x</b> =1+1 $a$ 単語 " + "long" * 20


@pytest.fixture(scope="module")
def pages(recorded, tmp_path_factory):
    folder, real = tmp_path_factory.mktemp("pages"), recorded[0]
    named = replace(real, name=NAME, settings=real.settings | {"mutate": NAME})
    other = dw.load_run(shutil.copytree(real.path, folder / "=1+1"))
    run = dw.write_report(named, folder / "run.html")
    (folder / "plain.html").write_text(
        run.read_text("utf-8").replace(str(escape(NAME)), "a"), "utf-8"
    )
    return {
        "plain": folder / "plain.html",
        "study": dw.write_report(write_study(folder / "s", {NAME: [0.1], "b": [0.2]}, real).path),
        "run": run,
        "comparison": dw.write_report([named, other], folder / "comparison.html"),
    }


@pytest.mark.parametrize(("kind", "plots"), [("run", 12), ("comparison", 7), ("study", 4)])
def test_the_page_stands_alone_and_fits(browser, pages, kind, plots):
    page, requests, messages = browser.new_page(), [], []
    page.on("request", lambda request: requests.append(request.url))
    page.on("console", lambda message: messages.append(message.text))
    page.goto(pages[kind].as_uri())
    assert [url for url in requests if not url.startswith("data:")] == [pages[kind].as_uri()]
    assert messages == []  # a request that the page's own policy blocked would show here
    for width in 1280, 320:
        page.set_viewport_size({"width": width, "height": 800})
        assert page.evaluate("document.documentElement.scrollWidth") <= width
    assert page.evaluate("[...document.images].filter(i => i.naturalWidth).length") == plots
    assert page.locator("figcaption").count() == plots
    assert NAME in page.inner_text("header")
    assert NAME in page.inner_text("main")
    page.close()


@pytest.mark.parametrize("size", [(1280, 720), (390, 844)], ids=["desktop", "phone"])
def test_it_opens_with_answers_that_lead_to_their_sections(browser, pages, size):
    page = browser.new_page(viewport={"width": size[0], "height": size[1]})
    page.goto(pages["plain"].as_uri())
    sections = {
        "Did it learn?": "Learning",
        "How does it stand beside the solvers?": "How the champion plays",
        "When did shards of new words come?": "New words",
        "Was there a shock?": "Shards and shocks",
        "How many founders have descendants?": "The population",
    }
    for answer, question in zip(page.locator(".answers li").all(), sections, strict=True):
        sentence = answer.inner_text().removeprefix(f"{question} ")
        assert re.fullmatch(r"[A-Z\d](?:[^.?]|\.\d)+\.", sentence), sentence
        box = answer.bounding_box()
        assert box["y"] + box["height"] < size[1]  # on the first screen
    for question, heading in sections.items():
        page.get_by_role("link", name=question).click()
        assert 0 <= page.get_by_role("heading", name=heading).bounding_box()["y"] < size[1] / 2
    contents = page.locator("nav a").evaluate_all("links => links.map(link => link.hash)")
    assert contents == page.locator("h2").evaluate_all("all => all.map(one => '#' + one.id)")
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
