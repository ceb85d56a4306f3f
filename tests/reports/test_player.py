"""The exported page, in a real browser."""

import re
from functools import partial

import numpy as np
import pytest

import deap_wordle as dw
from deap_wordle.cli.main import main
from deap_wordle.game.rules import Rules
from deap_wordle.policy.advice import fitting_words
from deap_wordle.reports import export_player
from deap_wordle.reports import player as exporting

RUSSIAN = """
    слово книга город земля время школа ветер берег океан песня театр лампа птица рыбка сосна
    трава топор мороз ложка кошка мышка каска маска сумка палка полка пилка вилка белка булка
    актёр полёт объём съезд щенок юноша ягода экран фраза цапля чайка хомяк зебра жираф дождь
""".split()  # noqa: RUF001, SIM905
NAME = "</title><script>alert(1)</script> {{ 7 * 7 }} 単語 " + "long" * 20
NAMES = {"green": "G", "yellow": "Y", "grey": "-", "no": "?"}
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
    """The bundled champion, on a part of its words."""
    whole, folder = dw.load_model(), tmp_path_factory.mktemp("player")
    words = sorted({*whole.words[::7], "pearl", "stare"})
    model = dw.Model(
        whole.weights, whole.tails[whole.vocabulary.numbers(words)], words, whole.traits
    )
    dw.save_model(model, folder / "model.npz")
    assert main(["export", str(folder / "model.npz"), "--out", str(folder / "player.html")]) == 0
    return model, folder / "player.html"


@pytest.fixture(scope="module")
def russian(tmp_path_factory):
    model = dw.adapt("general", RUSSIAN, rules=Rules.of(RUSSIAN, turns=2))  # so that it loses some
    export_player(model, path := tmp_path_factory.mktemp("player") / "player.html")
    return model, path


@pytest.fixture(params=["english", "russian"])
def player(request):
    return request.getfixturevalue(request.param)


@pytest.fixture(scope="module")
def screens(browser):
    new_page = partial(browser.new_page, reduced_motion="reduce")
    return {
        "phone": new_page(viewport={"width": 320, "height": 640}, has_touch=True),
        "desktop": new_page(viewport={"width": 1280, "height": 720}),
    }


@pytest.fixture
def screen():
    return "phone"


@pytest.fixture
def visit(screens, screen):
    """Opens a page. The test fails if that asks the network, logs an error, or is too wide."""
    page, events = screens[screen], []
    listeners = {
        "request": lambda one: one.url.startswith(("data:", "file:")) or events.append(one.url),
        **dict.fromkeys(["console", "pageerror", "dialog"], lambda event: events.append(event)),
    }

    def visit(path, puzzle=False):
        page.goto(path.as_uri())
        if puzzle:
            page.get_by_label("Solve my puzzle").check()
        return page

    for event in listeners.items():
        page.on(*event)
    yield visit
    for event in listeners.items():
        page.remove_listener(*event)
    assert events == []
    assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]


both_screens = pytest.mark.parametrize("screen", ["phone", "desktop"])


def board(rows):
    """As `play_game` gives it."""
    tiles = [[re.match(r"(.+): (\w+)", label).groups() for label in row] for row, _ in rows]
    return [
        ("".join(letter for letter, _ in row).lower(), "".join(NAMES[name] for _, name in row))
        for row in tiles
    ]


def read(page):
    rows, message = page.evaluate(READ)
    return board(rows), message


def press(page, target):
    """Tap a button on a phone, or click it."""
    button = page.get_by_role("button", name=target) if isinstance(target, str) else target
    button.tap() if page.viewport_size["width"] < 500 else button.click()


def play_on(page, answer, rows=20):
    """Give the colours of each word on offer, for some rows or until no word is."""
    for _ in range(rows):
        word, colours = read(page)[0][-1]
        if "?" not in colours:
            break
        page.locator(".open .tile").first.focus()
        page.keyboard.type(dw.feedback(word, answer) + "\n")


def test_the_page_is_small_and_says_what_it_is(english, visit):
    model, path = english
    assert path.stat().st_size < 30_000 + 100 * len(model.words)
    card, about = dw.evaluate_model(model), visit(path).inner_text("footer")
    assert f"wins {card.own_opener.win_rate:.1%}, and {card.random_opener.win_rate:.1%}" in about
    assert "trained with gradients" in about


def test_it_plays_as_the_model_does(player, visit):
    model, path = player
    lost = np.array(model.words)[dw.play_games(model, model.words) == model.rules.loss]
    words = [*model.words[:: len(model.words) // 10], *lost[:3].tolist()]
    assert len(lost) or model.rules.turns == 6
    shown = visit(path).evaluate(PLAY_ALL, [f" {word.upper()} " for word in words])
    for word, (rows, message) in zip(words, shown, strict=True):
        game = dw.play_game(model, word)
        assert board(rows) == game
        won = f"It found {word.upper()} in {len(game)}."
        assert message == (f"It lost: the word was {word.upper()}." if word in lost else won)
        for turn, (_, runners_up) in enumerate(rows):
            ranked = dw.rank_guesses(model, game[:turn], top=4)
            assert runners_up == [guess.word.upper() for guess in ranked[1:]]


def test_hard_mode(visit, tmp_path, monkeypatch):
    monkeypatch.setattr(exporting, "_CELLS", 200)  # several batches in a turn
    words = dw.bundled_words()[::50]
    model = dw.make_toolbox(words, preset="attention", start_words="all", seed=1).individual()
    dw.save_model(model, tmp_path / "model.npz")
    command = "export", tmp_path / "model.npz", "--out", tmp_path / "p.HTML", "--hard"
    assert main(list(map(str, command))) == 0
    page = visit(tmp_path / "p.HTML")
    shown = [rows for rows, _ in page.evaluate(PLAY_ALL, words[:10])]
    boards = list(map(board, shown))
    for turn, (_, runners_up) in enumerate(shown[0]):
        ranked = dw.rank_guesses(model, boards[0][:turn], top=4, hard=True)
        assert runners_up == [guess.word.upper() for guess in ranked[1:]]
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
    assert read(page)[0] == game
    for key in "Shift+Tab", "ArrowRight", "Tab", "Space", "ArrowRight", "g":
        page.keyboard.press(key)
    assert read(page)[0] == [(game[0][0], "YG---")]
    for key in "Backspace", "Backspace", "Backspace":
        page.keyboard.press(key)
    assert read(page)[0] == [(game[0][0], "-----")]
    for turn, (guess, colours) in enumerate(game):
        assert (
            read(page)[1] == f"Guess {turn + 1} of {player[0].rules.turns}: play {guess.upper()}."
        )
        digits = colours.translate(str.maketrans("GY-", "210"))
        page.keyboard.type(f"{digits if turn % 2 else colours}\n")
    assert read(page) == (game, f"Solved in {len(game)}.")


def test_a_puzzle_by_touch_on_a_small_phone(english, visit):
    game, page = dw.play_game(english[0], "pearl"), visit(english[1], puzzle=True)
    for tile, colour in zip(page.locator("button.tile").all(), game[0][1], strict=True):
        assert min(tile.bounding_box()[side] for side in ("width", "height")) >= 44
        for _ in range("-YG".index(colour)):
            tile.tap()
    press(page, "Next guess")
    assert read(page)[0] == [game[0], (game[1][0], "?????")]
    press(page, "Undo")
    assert read(page)[0] == game[:1]  # its colours stay, to be corrected


def assert_solver_finishes(page, model, answer):
    """The page goes on with words that fit, which it calls a solver's, and finds the answer."""
    played, message = read(page)
    assert "a solver's word, not the network's" in message
    play_on(page, answer)
    rows, message = read(page)
    assert rows[: len(played) - 1] == played[:-1]
    assert (rows[-1][0], message) == (answer, f"Solved in {len(rows)}.")
    for turn in range(len(played) - 1, len(rows)):
        assert all(dw.feedback(guess, rows[turn][0]) == colours for guess, colours in rows[:turn])
        assert "a solver's" in page.locator("#board li").nth(turn).inner_text()


@pytest.mark.parametrize(
    ("screen", "way"),
    [("phone", "own word"), ("desktop", "own word"), ("phone", "runner-up"), ("phone", "refused")],
)
def test_the_page_goes_on_from_the_word_played(english, visit, way):
    model, page = english[0], visit(english[1], puzzle=True)
    ranked = [guess.word for guess in dw.rank_guesses(model, top=4)]
    word = {"own word": "soare", "runner-up": ranked[2], "refused": ranked[1]}[way]
    if way == "own word":
        page.get_by_label("I played another word").fill("Soare ")  # the champion lacks it
    press(page, {"own word": "Use it", "runner-up": word.upper(), "refused": "Word refused"}[way])
    assert read(page)[0] == [(word, "?????")]
    play_on(page, "pearl", rows=1)
    assert_solver_finishes(page, model, "pearl")


def test_a_refused_word_is_never_offered_again(english, visit):
    page, refused = visit(english[1], puzzle=True), []
    for _ in range(5):  # past the runners-up, to the solver's words
        refused.append(read(page)[0][0][0])
        page.locator("#refuse").dispatch_event("click")
    assert len({*refused, read(page)[0][0][0]}) == 6 and "solver" in read(page)[1]
    press(page, "Undo")
    assert read(page)[0][0][0] == refused[-1]


def late_objection(model):
    """An answer, and a slip in its first row that is seen only two rows later."""
    opener = dw.rank_guesses(model)[0].word
    for answer in model.words:
        true = dw.feedback(opener, answer)
        rows = [(opener, true.replace("Y", "-", 1))]
        while len(rows) < 3 and fitting_words(model, rows):
            guess = dw.rank_guesses(model, rows)[0].word
            rows.append((guess, dw.feedback(guess, answer)))
        if len(rows) == 3 and rows[2][0] != answer and not fitting_words(model, rows):
            return answer, rows, true
    raise AssertionError


@pytest.mark.parametrize(("screen", "way"), [("phone", "tile"), ("desktop", "offer")])
def test_correcting_the_first_row_keeps_the_rows_played(english, visit, way):
    model, page = english[0], visit(english[1], puzzle=True)
    answer, rows, true = late_objection(model)
    page.keyboard.type("".join(f"{colours}\n" for _, colours in rows))
    assert read(page)[0] == rows and "No word that it knows fits" in read(page)[1]
    if way == "tile":
        press(page, page.locator("#board .tile").nth(true.index("Y")))
    else:
        offers = page.locator("#slips button").evaluate_all(
            "all => all.map(b => [b.firstChild.textContent, ...b.querySelectorAll('.tile')]"
            ".map(part => part.dataset?.colour ?? part).join(''))"
        )
        press(page, page.locator("#slips button").nth(offers.index(f"row 1{true}")))
    assert read(page)[0][:3] == [(rows[0][0], true), *rows[1:]]
    assert read(page)[1].startswith("Guess 4 of 6")
    assert_solver_finishes(page, model, answer)


@both_screens
def test_a_reload_keeps_the_puzzle(english, visit):
    page = visit(english[1], puzzle=True)
    play_on(page, "pearl", rows=1)
    page.get_by_label("I played another word").fill("soare")
    page.keyboard.type("\n-y")
    before = read(page)
    assert before[0][1] == ("soare", "-Y---")
    page.reload()
    assert read(page) == before and page.get_by_label("Solve my puzzle").is_checked()
    page.goto("about:blank")
    page.goto(english[1].as_uri() + '#{"rows":[{"word":7}]}')
    assert read(page)[1] == "This is its opener."


@both_screens
def test_a_secret_that_it_lacks_is_refused_at_once(english, visit):
    page = visit(english[1])
    page.locator("#secret").fill("xyzzy")
    press(page, "Play")
    assert read(page) == (
        [],
        "It does not know XYZZY, so it could never find it. Try another word.",
    )


@both_screens
def test_a_second_press_takes_no_second_step(english, visit, screen):
    game, page = longest_win(english[0]), visit(english[1], puzzle=True)

    def twice(name):
        button = page.get_by_role("button", name=name)
        button.hover()
        box, pointer = button.bounding_box(), {"phone": page.touchscreen.tap}
        for _ in range(2):
            pointer.get(screen, page.mouse.click)(box["x"] + 20, box["y"] + 20)

    page.clock.install()  # so that a slow machine does not part the presses
    page.clock.pause_at(2**31)
    page.keyboard.type(f"{game[0][1]}\n\n")
    assert read(page)[0] == [game[0], (game[1][0], "?????")]
    page.clock.run_for(5000)
    page.keyboard.press("Enter")  # however late
    assert read(page)[0] == [game[0], (game[1][0], "?????")]
    page.keyboard.type(game[1][1])
    twice("Next guess")
    assert read(page)[0] == [*game[:2], (game[2][0], "?????")]
    page.clock.run_for(5000)
    twice("Undo")
    assert read(page)[0] == game[:2]
    page.keyboard.type("".join(f"{colours}\n" for _, colours in game[1:]) + "\n")
    page.clock.run_for(5000)
    page.keyboard.press("Enter")
    assert read(page) == (game, f"Solved in {len(game)}.")
    page.clock.resume()


def test_a_row_may_be_all_grey(english, visit):
    page = visit(english[1], puzzle=True)
    press(page, "All grey")
    press(page, "Next guess")
    (opener, colours), (word, _) = read(page)[0]
    assert (colours, word) == ("-----", dw.rank_guesses(english[0], [(opener, colours)])[0].word)


def test_under_counts_the_pegs_go_in_any_order(visit, tmp_path):
    words = dw.bundled_words()[::50]
    model = fickle(words, Rules.named("counts"))
    export_player(model, tmp_path / "player.html")
    page, game = visit(tmp_path / "player.html"), dw.play_game(model, words[7])
    ((rows, _),) = page.evaluate(PLAY_ALL, [words[7]])
    shown = page.locator(".pegs bdi").all_inner_texts()
    assert [(word.lower(), row[1]) for word, row in zip(shown, board(rows), strict=True)] == game
    page.get_by_label("Solve my puzzle").check()
    page.keyboard.type(game[0][1][::-1] + "\n")
    assert read(page)[1] == f"Guess 2 of 8: play {game[1][0].upper()}."
    assert "plays counts" in page.text_content("header")


@pytest.mark.parametrize(
    ("rules", "reason"),
    [
        (Rules.named("quordle"), "quordle: it stores a guess for every board"),
        (Rules.named("fibble"), "fibble: it stores a guess for every board"),
        (Rules(marking=lambda a, b, rng: 2 * (a != b)), "own lambda: .* no marking of your own"),
    ],
)
def test_a_game_that_the_page_cannot_hold_is_refused(tmp_path, rules, reason):
    model = dw.make_toolbox(dw.bundled_words()[:9], preset="attention", rules=rules).individual()
    with pytest.raises(dw.InputError, match=reason):
        export_player(model, tmp_path / "player.html")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("words", "typed"),
    [("λογος κοσμε", "ΛΌΓΟΣ"), ("שלומכ אבגדה", "שלומך"), ("ㅎㅏㄴㄱㅜㄱ ㄱㅏㅇㅅㅏㄴ", "한국")],
)
def test_a_letter_may_be_typed_in_another_form(visit, tmp_path, words, typed):
    rules = Rules.of(words.split())
    model = fickle([rules.lower(word) for word in words.split()], rules)
    export_player(model, tmp_path / "player.html")
    ((_, message),) = visit(tmp_path / "player.html").evaluate(PLAY_ALL, [typed])
    assert message.startswith(f"It found {rules.upper(rules.lower(words.split()[0]))} in")


def test_typed_words_are_cleaned_or_refused(russian, visit):
    page = visit(russian[1])
    typed = ["актёр", "АКТЕ\u0308Р", "сло\u0301во", "crane", " ", "<b>x</b>"]  # noqa: RUF001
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
    assert boards == [dw.play_game(model, word) for word in words]
