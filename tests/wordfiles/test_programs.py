import pytest

from deap_wordle import InputError, read_words

SECRET = 'SECRET = ["maple", "otter"]\n'
FIRST, LAST = "maple otter quilt fjord", "quilt fjord maple otter"


@pytest.mark.parametrize(
    ("code", "words"),
    [
        ('ALLOWED = ["quilt", "fjord"] + SECRET', LAST),
        ('ALLOWED = SECRET + ["quilt", "fjord"]', FIRST),
        ('ALLOWED = SECRET+["quilt"]+\\\n  ["fjord"]', FIRST),
        ('ALLOWED = (\n  SECRET\n  + ["quilt", "fjord"]\n)', FIRST),
        ('ALLOWED = ["quilt", "fjord"]\nALLOWED.extend(SECRET)', LAST),
        ('ALLOWED = ["quilt", "fjord"]\nALLOWED += SECRET', LAST),
        ('ALLOWED = ["quilt", "fjord"]\nALLOWED = SECRET + ALLOWED', FIRST),
        (
            'const ALLOWED = [...SECRET, "quilt", "fjord"].sort((a, b) => a.localeCompare(b));',
            FIRST,
        ),
        ('ALLOWED = ["cigar"]\nALLOWED = [*SECRET, "quilt", "fjord"]', FIRST),
        ('ALLOWED = set(SECRET) | {"quilt", "fjord"}', FIRST),
        (
            'ALLOWED = set()\nALLOWED.update(SECRET)\nALLOWED |= {"quilt"}\nALLOWED.add("fjord")',
            FIRST,
        ),
        ('ALLOWED = {"quilt", "fjord"}.union(SECRET)', LAST),
        ('ALLOWED = SECRET[:]\nALLOWED.append("quilt"); ALLOWED.append("fjord")', FIRST),
        ('ALLOWED = SECRET\nSECRET += ["quilt", "fjord"]', FIRST),
        ('ALLOWED = SECRET + "quilt fjord".split()', FIRST),
        ('MORE2 = ["quilt", "fjord"]\nALLOWED: list[str] = list(SECRET + MORE2)', FIRST),
        ('LISTS = {"secret": SECRET, "allowed": SECRET + ["quilt", "fjord"]}', FIRST),
        ('A = {"quilt": 1}\nALLOWED = {"maple": 3, "otter": 1} | A | {"fjord": 2}', FIRST),
        ('const ALLOWED = SECRET.concat(["quilt", "fjord"]);', FIRST),
        ('const ALLOWED = SECRET\n  .concat("quilt")\n  .concat(["fjord"]);', FIRST),
        ('const ALLOWED = ["quilt", "fjord"].concat(SECRET);', LAST),
        ('const ALLOWED = [...SECRET, "quilt", "fjord"];', FIRST),
        ('export const ALLOWED = [...new Set([...SECRET, "quilt", "fjord"])] as const;', FIRST),
        ('const ALLOWED = new Set<string>([...SECRET, "quilt", "fjord"]);', FIRST),
        ('const ALLOWED = [...SECRET, "quilt", "fjord"].map(w => w.toUpperCase());', FIRST),
        ('var x = [1],\n    ALLOWED = SECRET.slice().concat(["quilt", "fjord"]);', FIRST),
        ('(function () {\n  var ALLOWED = [...SECRET, "quilt", "fjord"];\n})();', FIRST),
        ('let ALLOWED = ["quilt", "fjord"];ALLOWED.push(...SECRET);', LAST),
        ('var x = 1, ALLOWED = Array.from(SECRET), y = 2;\nALLOWED.push("quilt", "fjord")', FIRST),
    ],
)
def test_a_list_built_from_others_is_read_whole(save, code, words):
    path = save(SECRET + code)
    assert read_words(path, column="ALLOWED") == words.split()
    assert read_words(path, column="SECRET")[:2] == ["maple", "otter"]


@pytest.mark.parametrize(
    "code",
    [
        'ALLOWED = ["quilt"] + MORE',
        'ALLOWED = MORE + ["quilt"]',
        'ALLOWED = load("more.txt")',
        'ALLOWED = ["quilt"] + load("more.txt")',
        'ALLOWED = ["quilt", *MORE]',
        'ALLOWED = ["quilt", extra]',
        'ALLOWED = ["quilt", pick()]',
        'ALLOWED = ["quilt"] + SECRET[1:]',
        'ALLOWED = ["quilt", "fjord"][:1]',
        'ALLOWED = ["quilt"] if easy else SECRET',
        'ALLOWED = ["quilt"] + [w for w in SECRET if w != "maple"]',
        'ALLOWED = list(chain(["quilt"], SECRET))',
        'ALLOWED = set(SECRET) - {"maple"}',
        'OTHER, ALLOWED = ["quilt"], ["fjord"]',
        'ALLOWED.extend(["quilt"])',
        'ALLOWED = ["quilt"]\nALLOWED += MORE',
        'ALLOWED = ["quilt"]\nALLOWED.extend(open("more.txt"))',
        'ALLOWED = ["quilt"]\nALLOWED.insert(0, "fjord")',
        'ALLOWED = ["quilt", "fjord"]\nALLOWED.remove("fjord")',
        'ALLOWED = ["quilt", "fjord"]\nALLOWED.pop()',
        'ALLOWED = ["quilt", "fjord"]\ndel ALLOWED[0]',
        'ALLOWED = ["quilt"]\nALLOWED[1:] = SECRET',
        'ALLOWED = {0: "quilt"}\nALLOWED[1] = "fjord"',
        'ALLOWED = ["quilt"]\nfor word in SECRET:\n    ALLOWED.append(word)',
        'if easy:\n    ALLOWED = ["quilt"]\nelse:\n    ALLOWED = ["fjord"]',
        'ALLOWED = ["quilt"]\ndef fill():\n    ALLOWED.extend(SECRET)',
        'ALLOWED = ["quilt"]\nfor word in SECRET: ALLOWED += [word]',
        'LISTS = {"allowed": ["quilt"] + MORE}',
        'ALLOWED = ["quilt"]\nif easy: ALLOWED += SECRET',
        'ALLOWED = ["quilt"]\nif (easy) { ALLOWED = SECRET }',
        'ALLOWED = ["quilt"]\nif(easy)ALLOWED=SECRET',
        'ALLOWED = ["quilt",\n?]',
        'ALLOWED = {"quilt": 1, **MORE}',
        'LISTS = {"allowed": ["quilt"]}\nLISTS["allowed"].extend(SECRET)',
        'const ALLOWED = [...MORE, "quilt"];',
        'const ALLOWED = ["quilt"].concat(require("./more"));',
        'const ALLOWED = ["quilt", ...SECRET.filter(w => w < "n")];',
        'const ALLOWED = easy ? ["quilt"] : SECRET;',
        'const ALLOWED = ["quilt"];\nSECRET.forEach(w => ALLOWED.push(w));',
        'const ALLOWED = ["quilt"];\nArray.prototype.push.apply(ALLOWED, SECRET);',
        'const ALLOWED = ["quilt"];\nALLOWED.unshift(...SECRET);',
    ],
)
def test_code_that_is_not_understood_is_refused_by_line(save, code):
    path, line = save(SECRET + code), 2 + code.count("\n")
    with pytest.raises(InputError, match=f"line {line}: cannot tell which words"):
        read_words(path, column="ALLOWED", skip_invalid=True)


@pytest.mark.parametrize("column", [None, "all", "WORDS"])
@pytest.mark.parametrize(
    "code",
    [
        'WORDS = MORE + ["quilt"]',
        'A = ["quilt"] + MORE\nWORDS = A + ["fjord"]',
        'WORDS = [*A, "quilt"]',
    ],
)
def test_no_choice_of_column_gives_a_part(save, code, column):
    with pytest.raises(InputError, match="line 1: cannot tell which words"):
        read_words(save(code), column=column, skip_invalid=True)


@pytest.mark.parametrize(
    "code",
    [
        'OTHER = ["quilt"] + load()',
        "answer = SECRET.pop()",
        "def pick(SECRET=None):\n    SECRET = load()\n    return show(SECRET=SECRET)",
        "module.exports = { SECRET, pick };",
        "class Game:\n    def __init__(self):\n        self.SECRET = load()",
        "const pick = () => {\n  const SECRET = load();\n};",
    ],
)
def test_other_code_does_not_spoil_a_list(save, code):
    assert read_words(save(SECRET + code), column="SECRET") == ["maple", "otter"]


def test_a_copy_is_no_rival_and_a_longer_list_is(save):
    assert read_words(save(SECRET + "COPY = list(SECRET)\nn = len(SECRET)")) == ["maple", "otter"]
    with pytest.raises(InputError, match="--column"):
        read_words(save(SECRET + 'ALLOWED = SECRET + ["quilt"]'))


@pytest.mark.parametrize("step", ["SECRET = SECRET + SECRET", "SECRET = [[SECRET], [SECRET]]"])
def test_a_list_that_doubles_is_stopped(save, step, monkeypatch):
    monkeypatch.setattr("deap_wordle.wordfiles.programs.MAX_COPIED", 1000)
    with pytest.raises(InputError, match="copy over 1,000 entries"):
        read_words(save(SECRET + f"{step}\n" * 100))
