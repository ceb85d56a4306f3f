"""The exported page, in a real browser."""

import re

import numpy as np
import pytest

import deap_wordle as dw
from deap_wordle.game.rules import Rules
from deap_wordle.reports import export_player
from tests.runs.ways import command

RUSSIAN = """
    слово книга город земля время школа ветер берег океан песня театр лампа птица рыбка сосна
    трава топор мороз ложка кошка мышка каска маска сумка палка полка пилка вилка белка булка
    актёр полёт объём съезд щенок юноша ягода экран фраза цапля чайка хомяк зебра жираф дождь
""".split()  # noqa: RUF001, SIM905
NAME = "</title><script>alert(1)</script> {{ 7 * 7 }} 単語 " + "long" * 20
NAMES = {"green": "G", "yellow": "Y", "grey": "-"}
# The board as a screen reader has it, and the message below it.
READ = """() => [
    [...document.querySelectorAll("#board li")].map((row) => [
        [...row.querySelectorAll(".tile")].map((tile) => tile.getAttribute("aria-label")),
        [...row.querySelectorAll(".runners-up bdi")].map((word) => word.textContent),
    ]),
    document.querySelector("[role=status]").textContent,
]"""
PLAY_ALL = f"""(words) => words.map((word) => {{
    document.querySelector("#secret").value = word;
    document.querySelector("form").requestSubmit();
    return ({READ})();
}})"""


class Fickle(dw.Network):
    """A user's network, which plays badly: a random map from the tiles seen."""

    @property
    def size(self):
        return len(self.rules.alphabet) + self.tail_size

    def latents(self, weights, boards):
        seen = boards.tiles.reshape(len(boards), -1)
        return np.sin(weights * (1 + seen @ np.arange(seen.shape[1]) % 7)[:, None])


def fickle(words, rules):
    toolbox = dw.make_toolbox(words, rules=rules, network=Fickle, start_words="all", seed=1)
    return toolbox.individual()


@pytest.fixture(scope="module")
def english(tmp_path_factory):
    path = tmp_path_factory.mktemp("player") / "player.html"
    assert command("export", "bundled", "--out", path) == 0
    return dw.load_model(), path


@pytest.fixture(scope="module")
def russian(tmp_path_factory):
    model = dw.adapt("general", RUSSIAN, rules=Rules.of(RUSSIAN, turns=2))  # so that it loses some
    export_player(model, path := tmp_path_factory.mktemp("player") / "player.html")
    return model, path


@pytest.fixture(params=["english", "russian"])
def player(request):
    return request.getfixturevalue(request.param)


@pytest.fixture(scope="module")
def phone(browser):
    return browser.new_page(viewport={"width": 320, "height": 640}, has_touch=True)


@pytest.fixture
def visit(phone):
    """Opens a page. The test fails if that asks for anything else, or logs an error."""
    paths, events = [], []
    listeners = {
        "request": lambda request: request.url.startswith("data:") or events.append(request.url),
        **dict.fromkeys(["console", "pageerror", "dialog"], lambda event: events.append(event)),
    }

    def visit(path):
        paths.append(path.as_uri())
        phone.goto(path.as_uri())
        return phone

    for event in listeners.items():
        phone.on(*event)
    yield visit
    for event in listeners.items():
        phone.remove_listener(*event)
    assert events == paths


def board(rows):
    """As `play_game` gives it."""
    tiles = [[re.match(r"(.): (\w+)", label).groups() for label in row] for row, _ in rows]
    return [
        ("".join(letter for letter, _ in row).lower(), "".join(NAMES[name] for _, name in row))
        for row in tiles
    ]


def fits(page):
    return page.evaluate("document.documentElement.scrollWidth") <= 320


def test_the_bundled_champion_is_small_and_says_what_it_is(english, visit):
    model, path = english
    assert path.stat().st_size < 1_000_000
    card, about = dw.evaluate_model(model), visit(path).inner_text("footer")
    assert f"wins {card.own_opener.win_rate:.1%}, and {card.random_opener.win_rate:.1%}" in about
    assert "trained with gradients" in about


def test_it_plays_as_the_model_does(player, visit):
    model, path = player
    lost = np.array(model.words)[dw.play_games(model, model.words) == model.rules.loss]
    words = [*model.words[:: len(model.words) // 30], *lost[:3].tolist()]
    assert len(lost)
    shown = visit(path).evaluate(PLAY_ALL, [f" {word.upper()} " for word in words])
    for word, (rows, message) in zip(words, shown, strict=True):
        game = dw.play_game(model, word)
        assert board(rows) == game
        won = f"It found {word.upper()} in {len(game)}."
        assert message == (f"It lost: the word was {word.upper()}." if word in lost else won)
        for turn, (_, runners_up) in enumerate(rows):
            ranked = dw.rank_guesses(model, game[:turn], top=4)
            assert runners_up == [guess.word.upper() for guess in ranked[1:]]


def test_hard_mode(visit, tmp_path):
    words = dw.bundled_words()[::50]
    model = dw.make_toolbox(words, preset="classic", start_words="all", seed=1).individual()
    dw.save_model(model, tmp_path / "model.npz")
    assert command("export", tmp_path / "model.npz", "--out", tmp_path / "p.HTML", "--hard") == 0
    page = visit(tmp_path / "p.HTML")
    boards = [board(rows) for rows, _ in page.evaluate(PLAY_ALL, words[:10])]
    assert boards == [dw.play_game(model, word, hard=True) for word in words[:10]]
    assert boards != [dw.play_game(model, word) for word in words[:10]]
    assert "in hard mode" in page.inner_text("footer") and page.inner_text("h1") == "model"


def longest_win(model):
    words = model.words[:100]
    return dw.play_game(model, words[np.argmax(dw.play_games(model, words) % model.rules.loss)])


def test_a_puzzle_by_keyboard_alone(player, visit):
    game, page = longest_win(player[0]), visit(player[1])
    for key in "Tab", "Tab":
        page.keyboard.press(key)
    page.keyboard.type(game[-1][0] + "\n")
    assert board(page.evaluate(READ)[0]) == game
    for key in "Shift+Tab", "ArrowRight", "Tab", "Space", "ArrowRight", "g":
        page.keyboard.press(key)
    assert board(page.evaluate(READ)[0]) == [(game[0][0], "YG---")]
    for key in "Backspace", "Backspace":
        page.keyboard.press(key)
    assert board(page.evaluate(READ)[0]) == [(game[0][0], "-----")]
    for turn, (guess, colours) in enumerate(game):
        assert f"play {guess.upper()}" in page.inner_text("#status")
        digits = colours.translate(str.maketrans("GY-", "210"))
        page.keyboard.type(f"{digits if turn % 2 else colours}\n")
    rows, message = page.evaluate(READ)
    assert (board(rows), message) == (game, f"Solved in {len(game)}.")


def test_a_puzzle_by_touch_on_a_small_phone(player, visit):
    game, page = longest_win(player[0])[:2], visit(player[1])
    page.get_by_label("Solve my puzzle").tap()
    for tile, colour in zip(page.locator("button.tile").all(), game[0][1], strict=True):
        assert min(tile.bounding_box()[side] for side in ("width", "height")) >= 44
        for _ in range("-YG".index(colour)):
            tile.tap()
    page.get_by_text("Next guess").tap()
    assert board(page.evaluate(READ)[0]) == [game[0], (game[1][0], "-----")] and fits(page)
    page.get_by_text("Undo").tap()
    assert board(page.evaluate(READ)[0]) == game[:1]  # its colours stay, to be corrected
    assert page.get_by_text("Undo").is_disabled()


def test_a_board_that_leaves_the_tree_says_so_and_can_be_corrected(english, visit):
    model, page = english[0], visit(english[1])
    ((rows, message),) = page.evaluate(PLAY_ALL, ["xyzzy"])
    assert "left the game tree" in message and "does not know XYZZY" in message
    for turn, (guess, colours) in enumerate(shown := board(rows)):
        assert guess == dw.rank_guesses(model, shown[:turn])[0].word
        assert colours == dw.feedback(guess, "xyzzy")
    page.get_by_label("Solve my puzzle").check()
    page.keyboard.type("ggggy\n")  # no word can give these
    assert "left the game tree" in page.inner_text("#status") and fits(page)
    assert page.get_by_text("Next guess").is_disabled()
    page.keyboard.press("Enter")  # takes the first correction
    rows, message = page.evaluate(READ)
    assert board(rows)[0][1] == "GGGG-" and message.startswith("Guess 2 of 6")


def test_typed_words_are_cleaned_or_refused(russian, visit):
    page = visit(russian[1])
    typed = ["актёр", "АКТЕ\u0308Р", "сло\u0301во", "crane", "", "<b>x</b>"]  # noqa: RUF001
    composed, decomposed, stressed, *refused = page.evaluate(PLAY_ALL, typed)
    assert composed == decomposed and "АКТЁР" in composed[1] and "СЛОВО" in stressed[1]
    assert refused == [[[], f"A word has {russian[0].rules.word_form}. Try another."]] * 3
    page.get_by_role("button", name="Random word").click()
    assert board(page.evaluate(READ)[0]) == dw.play_game(russian[0], page.input_value("#secret"))


def test_each_colour_has_its_own_mark(english, visit):
    page = visit(english[1])
    page.evaluate(PLAY_ALL, ["stare"])
    marks = page.locator("main .tile").evaluate_all(
        "tiles => tiles.map(t => [t.dataset.colour, getComputedStyle(t, '::after').content])"
    )
    assert len({tuple(pair) for pair in marks}) == len({mark for _, mark in marks}) == 3


def test_a_users_text_stays_text_and_long_words_fit(visit, tmp_path):
    words = ["</script><b>", "<!--<script>", "'\"&amp;ß{{}}", "𐐨𐐩𐐪𐐫aaaaaaaa"]
    model = fickle(words, Rules(12, "-" + "".join(set("".join(words)) - {"-"})))
    export_player(model, tmp_path / "player.html", name=NAME)
    page = visit(tmp_path / "player.html")
    assert page.inner_text("h1") == NAME and page.title().startswith(NAME)
    boards = [board(rows) for rows, _ in page.evaluate(PLAY_ALL, words)]
    assert boards == [dw.play_game(model, word) for word in words] and fits(page)
