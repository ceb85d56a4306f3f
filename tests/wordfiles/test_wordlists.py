import json
import random
import re
import string
from itertools import islice, product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from deap_wordle.errors import InputError
from deap_wordle.game.rules import STANDARD
from deap_wordle.game.words import bundled_words
from deap_wordle.wordfiles.forms import Reading
from deap_wordle.wordfiles.wordlists import MAX_BYTES, load_words, read_words

WORDS = ["cigar", "rebut", "sissy"]
quick = settings(derandomize=True, deadline=None, database=None, max_examples=60)


def skipping(path):
    notes = []
    words, _ = load_words(path, Reading(skip_invalid=True), notes.append)
    return words, int(re.search(r"skipped ([\d,]+)", *notes)[1].replace(",", ""))


LISTS = [
    "CIGAR\r\n\r\n Rebut \r\nsissy\r\ncigar",
    "cigar\rrebut\rsissy\r\x1a",
    "cigar\xa0\n\u200brebut\n\tsissy",
    "cigar rebut sissy",
    "cigar,rebut,\nsissy",
    "cigar rebut\nsissy\n",
    '"cigar", "rebut" , "sissy"',
    "'cigar',\n'rebut',\n'sissy'",
    "“cigar”, “rebut”, “sissy”",
    "1. cigar\n2. rebut\n3. sissy",
    "1)cigar\n2)rebut\n3)sissy",
    "- cigar\n- rebut\n- sissy",
    "# these words match today\ncigar\nrebut\nsissy",
    "cigar # first entry\n// about those\nrebut\t# other thing\nsissy",
    "word\ncigar\nrebut\nsissy",
    "Palabra\ncigar\nrebut\nsissy",
    "Wordle words\ncigar\nrebut\nsissy",
    "Words:\ncigar\nrebut\nsissy",
    "Liste d'été\n\ncigar\nrebut\nsissy",
    "My list\n=======\nword\ncigar\nrebut\nsissy",
]
TABLES = [
    "cigar 5120\nrebut 311\nsissy 902",
    "   5120 cigar\n    311 rebut\n    902 sissy",
    "cigar 5,120\nrebut 1,311\nsissy 902",
    "cigar: 5\nrebut: 3\nsissy: 9",
    "cigar,n/a\nrebut,3\nsissy,9",
    "cigar,true\nrebut,false\nsissy,false",
    "cigar,noun\nrebut\nsissy,noun",
    "word,occurrence,day\ncigar,1e-6,0\nrebut,2e-7,1\nsissy,3e-7,2",
    "Liste d'été\n\nindex;Word\n0;cigar\n1;rebut\n2;sissy",
    "Words;\nAuthor;Ann\n;\nindex;Word\n0;cigar\n;\n1;rebut\n2;sissy",
    "These are the best words\n\nword count\ncigar 1\nrebut 2\nsissy 3",
    "sep=;\nword;share\ncigar;0,5\nrebut;0,3\nsissy;0,2",
    "index,words\n0,cigar\n1,rebut\n2,sissy",
    "words,notes\ncigar,fine\nrebut,\nsissy,odd one",
    "vocab\tcount\ncigar\t1\nrebut\t2\nsissy\t3",
    "sana,määrä\ncigar,1\nrebut,2\nsissy,3",
    "#,word,rhyme\n1,cigar,sugar\n2,rebut,uncut\n3,sissy,prissy",
    ",0\n0,cigar\n1,rebut\n2,sissy",
    'word,note\ncigar,"one, # and\nother"\nrebut,x\nsissy,y',
    "| word | n |\n|---|--:|\n| cigar | 1 |\n| rebut | 2 |\n| sissy | 3 |",
    "word,count\ncigar,1\nrebut,2\nsissy,3\nTotal,6",
]
STACKED_HEADERS = [
    f"{header}\n1,cigar\n2,rebut\n3,sissy"
    for header in [
        "Puzzle,Puzzle\nday,word",
        "Puzzle,\nday,word",
        "Today,Today\nday,word",
        "Words,Words\nday,word",
        "2021,2021\nday,word",
        "Puzzle,Answer\nday,word",
        "Puzzle,Puzzle\nindex,words",
        "Game,Puzzle\nday,vocab",
        "Game,Game\nPuzzle,Puzzle\nday,word",
        "My list\n\nPuzzle,Puzzle\nday,word",
        "Author,Ann\n\nday,Words",
    ]
] + [
    ",Puzzle,Puzzle\n,day,word\n0,1,cigar\n1,2,rebut\n2,3,sissy",
    "Puzzle\tPuzzle\nword\tnote\ncigar\tfine\nrebut\tok\nsissy\tok",
]
HUNSPELL = [
    "3\ncigar/MS\nrebut/S\nsissy",
    "3\r\ncigar\r\nrebut\r\nsissy/S\r\n",
    "49000\ncigar/12,7\nrebut/3\nsissy",
    "3\n\tthese lines about today\ncigar/S.() po:noun\nrebut\tst:other\nsissy po:noun",
    "3\ncigar/MS\t1\nrebut/S\t2\nsissy",
    "cigar/MS\nrebut/S\nsissy",
]
LITERALS = [
    '["cigar","rebut","sissy"]',
    '[\n  "cigar",\n  "rebut",\n  "\\u0073issy"\n]\n',
    "[cigar, rebut, sissy]",
    '```json\n["cigar","rebut","sissy"]\n```',
    '{"title": "Today", "count": 3, "items": ["cigar", "rebut", "sissy"]}',
    '{"words": ["cigar", "rebut", "sissy"], "other": ["humph"]}',
    '{"cigar": 5, "rebut": 3, "sissy": 9}',
    '{"words": {"cigar": 5, "rebut": 3, "sissy": 9}}',
    '{"cigar": {"count": 5}, "rebut": {"count": 3}, "sissy": {"count": 9}}',
    '{"0": "cigar", "1": "rebut", "2": "sissy"}',
    '[{"w": "cigar", "ok": false}, {"w": "rebut", "ok": true}, {"w": "sissy", "ok": null}]',
    '[{"w": "cigar"}, {"w": "rebut"}, {"w": "sissy"}]',
    '{"word": "cigar", "n": 1}\n{"word": "rebut", "n": 2}\n{"word": "sissy", "n": 3}',
    "[('cigar', 5), ('rebut', 3), ('sissy', 9)]",
    "WORDS = {'cigar', 'rebut',  # 'other'\n 'sissy',}",
    "/* 'about' */\nexport const WORDS: string[] = [\n'cigar', // first\n'rebut', 'sissy',\n];",
    "const list = ['cigar', 'rebut', 'sissy']\nexport default list",
]
KEYED = [
    f'{declared} = {{0: "cigar", 1: "rebut", 2: "sissy"}}{end}'
    for declared, end in [
        ("const days", ";"),
        ("export const days: Record<number, string>", " as const;"),
        ("const days: { [day: number]: string }", ";"),
        ("const days: {\n  [day: number]: string;\n}", ";"),
        ("days: dict[int, str]", ""),
    ]
] + [
    '{0: "cigar", // it\'s first\n 1: "rebut", /* ] */ 2: "sissy",}',
    "days = {2021-06-19: 'cigar', 2021-06-20: 'rebut', 2021-06-21: 'sissy'}",
    'const days = new Map([[0, "cigar"], [1, "rebut"], [2, "sissy"]]);',
    '{"word": "cigar", "word": "rebut", "word": "sissy"}',
    '{$id: 7, path: "C:\\Users", words: ["cigar", "rebut", "sissy"]}',
]
PROGRAMS = [
    f'words = ["cigar", "rebut", "sissy"]\n{code}'
    for code in [
        "def pick():\n    return words[0]",
        'def pick(skip=["humph"]):\n\n    words = ["other"]\n    return words[len(skip) // 2]',
        'function pick() {\n  const words = ["other"];\n  return /[(]/.test(words[0]);\n}',
        "const pick = (guess, other) => words[Math.floor(Math.random() * words.length)];",
        "upper = [word.upper() for word in words]\nprint(words[0], len(words))",
        "board = [[0] * 5 for _ in range(6)]\nboth = [first, other]",
        '"""Or words = ["other"], if it\'s\nwords = ["humph"]."""',
    ]
] + [
    'import os\n\nWORDS: list[str] = ["cigar"] + ["rebut"]\nWORDS += ["sissy"]',
    'data = ["cigar"]\ndata.append("rebut")\ndata.extend(["sissy"])',
    'WORDS = frozenset({"cigar", "rebut", "sissy"})',
    'class Lists {\n  static String[] WORDS = {"cigar", "rebut", "sissy"};\n}',
]
FORMS = LISTS + TABLES + STACKED_HEADERS + HUNSPELL + LITERALS + KEYED + PROGRAMS


@pytest.mark.parametrize("text", FORMS)
def test_reads_each_form(save, text):
    assert read_words(save(text)) == WORDS == read_words(save(text), rules="auto")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("index\ncigar", "index cigar"),
        ("guess\n\ncigar", "guess cigar"),
        ("words 5\ncigar 3", "words cigar"),
        ("words,cigar", "words cigar"),
        ("cigar,1\nrebut,2\ntotal,9", "cigar rebut total"),
        ('["words", "false"]', "words false"),
        ("cigar 5120", "cigar"),
        ("[break, class, while]", "break class while"),
        ("counts = {break: 3, false: 2, cigar: 1}", "break false cigar"),
        ("word,count\nguess,many\ncigar,1\nrebut,2", "guess cigar rebut"),
        ("2\n6/19/2021,cigar\n6/20/2021,rebut", "cigar rebut"),
    ],
)
def test_keeps_words_that_look_like_headings(save, text, words):
    assert read_words(save(text)) == words.split()


@pytest.mark.parametrize(
    ("text", "line", "entry"),
    [
        ("cigar\n\ncat\nrebut", 3, "cat"),
        ("cat\ncigar\nrebut", 1, "cat"),
        ("cat\n\ncigar\nrebut", 1, "cat"),
        ("ice cream\ncigar\nrebut", 1, "ice cream"),
        ("cigar\nword\nrebut", 2, "word"),
        ("cigar\nblack sheep\nrebut", 2, "black sheep"),
        ("cigar\n\u212aayak\nrebut", 2, "\u212aayak"),
        ("cigar\n12345\nrebut", 2, "12345"),
        ("cigar, cat, rebut", 1, "cat"),
        ("cigar, word, rebut", 1, "word"),
        ("cigar word rebut\ncigar rebut cigar\nrebut", 1, "word"),
        ("cat 5\ncigar 3\nrebut 1", 1, "cat"),
        ("# note\nword,n\ncigar,1\nseñor,2\nrebut,3", 4, "señor"),
        ('[\n"cigar",\n"cat",\n"rebut"]', 3, "cat"),
        ("12345\ncigar\nrebut", 1, "12345"),
        ("cigar\nblack/white\nrebut", 2, "black/white"),
        ("3\ncigar/S\ncat/MS\nrebut", 3, "cat"),
        ("word,n\ncat,many\ncigar,1\nrebut,2", 2, "cat"),
        ('[\n"cigar",\n"se\\u00f1or",\n"rebut"]', 3, "señor"),
        ('# the cat sat\nwords = ["cigar",\n"cat", "rebut"]', 3, "cat"),
        ('["cigar", false, "rebut"]', 1, "<false>"),
    ],
)
def test_a_bad_entry_is_named_or_skipped(save, text, line, entry):
    with pytest.raises(InputError, match=re.escape(f"list.txt, line {line}: {entry!r} is not")):
        read_words(save(text))
    assert skipping(save(text)) == (["cigar", "rebut"], 1)


@pytest.mark.parametrize(
    ("text", "column", "words"),
    [
        ("cigar,humph\nrebut,awake", 2, "humph awake"),
        ("cigar,humph\nrebut,awake", "1", "cigar rebut"),
        ("cigar humph\nrebut awake", "all", "cigar humph rebut awake"),
        ("first,other\ncigar,humph\nrebut,awake", "Other", "humph awake"),
        ("answers;guesses\ncigar;humph\n;awake", "answers", "cigar"),
        ("answers;guesses\ncigar;humph\n;awake", 2, "humph awake"),
        ('{"answers": ["cigar"], "guesses": ["humph"]}', "guesses", "humph"),
        ("var La = ['cigar'], Ta = ['humph'];", "Ta", "humph"),
        ("words\ncigar", "words", "cigar"),
        ("words\ncigar", 1, "words cigar"),
        ("vocab,uses\ncigar,1", "vocab", "cigar"),
        ("cigar,many\nrebut,1", 1, "cigar rebut"),
        ("cigar,answer\nrebut,guess\nsissy,answer", 1, "cigar rebut sissy"),
    ],
)
def test_an_ambiguous_file_needs_a_column(save, text, column, words):
    with pytest.raises(InputError, match="--column"):
        read_words(save(text))
    assert read_words(save(text), column=column) == words.split()


@pytest.mark.parametrize(
    "text",
    [
        '{"words": ["cigar"], "valid": ["aahed"]}',
        '{"answers": ["cigar"], "guesses": ["aahed"]}',
        '{"lists": {"daily": ["cigar"], "other": ["aahed"], "spare": []}}',
        '{"words": {"cigar": 5}, "valid": {"aahed": 1}}',
        '{"daily": {"words": ["cigar"]}, "valid": {"words": ["aahed"]}}',
        '[{"label": "cigar"}, {"label": "aahed"}]',
        "const lists = {words: ['cigar'], valid: ['aahed']};",
        'WORDS = ["cigar"]\nVALID = ["aahed"]\nBOTH = [WORDS, VALID]\nprint(VALID)',
        '{"cigar": [1, 2], "aahed": [3, 4]}',
        '{"cigar": {"count": 5}, "aahed": {"count": 1}}',
        '{"cigar": "aahed"}',
    ],
)
def test_all_columns_hold_the_entries_and_not_the_names_of_lists(save, text):
    assert read_words(save(text), column="all") == ["cigar", "aahed"]


def test_a_word_outside_its_column_is_reported(save):
    text = "".join(f"{number},{word}\n" for number, word in enumerate(bundled_words()[:9]))
    with pytest.raises(InputError, match=r"line 10: 'humph \(not in column 2\)'"):
        read_words(save(text + "humph"))


@pytest.mark.parametrize("column", [0, 3, -1, "nope"])
def test_an_unknown_column_lists_the_known_ones(save, column):
    with pytest.raises(InputError, match=r"no column .* 1 \('word'\), 2 \('n'\)"):
        read_words(save("word,n\ncigar,1"), column=column)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        *[(text, "no five-letter words") for text in ["", " \n", "# about", "[]", "word,count"]],
        ('{"words": [], "valid": []}', "no five-letter words"),
        ('["cigar",\n"rebut"', "line 1: a bracket opens here"),
        ('["cigar",\n"rebut" "sissy"]', "'rebutsissy' is not five"),
        ('["cigar"]\nrebut', "line 2: unexpected 'rebut'"),
        ('word,note\ncigar,"open\nrebut,x', "line 2: cannot split"),
        pytest.param("[" * 20_000 + "]" * 20_000, "nested too deeply", id="deep"),
        pytest.param("['cigar', f" + "()" * 20_000 + "]", "nested too deeply", id="calls"),
        pytest.param("['cigar', " + "~" * 20_000 + "x]", "nested too deeply", id="operators"),
        ('["cigar",\n"aahed",\n?]', "line 3: cannot tell which words"),
        ('words = ["cigar"]\nvalid = ["aahed"', "line 2: a bracket opens here"),
        pytest.param("x" * (MAX_BYTES + 1), "larger than the limit", id="large"),
        ("PK\x03\x04\0\0", "not a text file"),
    ],
)
def test_refuses_unusable_files(save, text, message):
    with pytest.raises(InputError, match=message):
        read_words(save(text))


def test_only_json_may_have_very_many_marks(save, monkeypatch):
    monkeypatch.setattr("deap_wordle.wordfiles.programs.MAX_MARKS", 3)
    assert read_words(save(json.dumps(WORDS))) == WORDS
    with pytest.raises(InputError, match="only strict JSON"):
        read_words(save(repr(WORDS)))


@pytest.mark.parametrize("form", ["{}\n", "{} ", "{},7\n"])
def test_takes_the_words_out_of_a_dictionary(save, form):
    entries = [entry for word in bundled_words()[::4] for entry in (word[:3], word, word + "'s")]
    path = save("".join(map(form.format, entries)))
    assert skipping(path) == (bundled_words()[::4], 2 * len(entries) // 3)


def many_words(count):
    return list(map("".join, islice(product(string.ascii_lowercase, repeat=5), count)))


def test_a_long_list_in_javascript_needs_no_slow_parser(save, monkeypatch):
    monkeypatch.delattr("json5.loads")
    words = many_words(1000)
    entries = "".join(f"  {word}: 1, // seen\n" for word in words)
    assert read_words(save(f"const counts = {{\n{entries}}};")) == words


WRITERS = [
    "\n".join,
    ", ".join,
    json.dumps,
    lambda words: f"WORDS = {words!r}",
    lambda words: "".join(f"{word}\t{count}\n" for count, word in enumerate(words)),
    lambda words: "index;word\n" + "".join(f"{i};{word}\n" for i, word in enumerate(words)),
    lambda words: "\n".join(" ".join(words[i : i + 6]) for i in range(0, len(words), 6)),
]
TRICKY = ["index", "guess", "count", "entry", "total", "false", "score", "token"]


@quick
@given(
    st.lists(st.sampled_from(TRICKY) | st.sampled_from(bundled_words()), min_size=1, max_size=20),
    st.sampled_from(WRITERS),
)
def test_a_written_list_reads_back(save, words, write):
    assert read_words(save(write(words))) == list(dict.fromkeys(words))


@quick
@given(st.lists(st.sampled_from([*"[]{}(),;:=\"'#\n\n\t 1", "cigar", "word", "é"])).map("".join))
def test_any_text_gives_words_or_a_one_line_error(save, text):
    try:
        assert set(read_words(save(text))) == {"cigar"}
    except InputError as error:
        assert "\n" not in str(error)


@pytest.mark.filterwarnings("error")
def test_a_damaged_file_gives_words_or_a_one_line_error(save):
    rng = random.Random(0)
    pieces = [
        *"[]{}(),;:=\"'#/*\\\n\t .-+$07é",
        "",
        '"""',
        "\\ud800",
        "\\N",
        "**",
        "lambda",
        "total",
    ]
    for _ in range(200):
        text = rng.choice(FORMS)
        for _ in range(rng.randint(1, 4)):
            at = rng.randrange(len(text) + 1)
            text = text[:at] + rng.choice(pieces) + text[at + rng.choice([0, 1, 5]) :]
        column, skips = rng.choice([None, None, "all", 2, "word"]), rng.random() < 0.5
        try:
            words = read_words(save(text), column=column, skip_invalid=skips)
        except InputError as error:
            assert re.fullmatch(r".*list\.txt(, line [1-9]\d*)?: .{1,600}", str(error))
            assert str(error).isprintable()
        else:
            assert words and all(STANDARD.is_word(word) for word in words)
