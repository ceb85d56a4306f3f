"""Rewrite the word lists and `SCOWL-COPYRIGHT`, beside this script, from Debian's `scowl`.

The committed files come from scowl 2020.12.07-2. The sets of exceptions are model-labelled.
"""

import re
import shutil
import unicodedata
from pathlib import Path

SCOWL = Path("/usr/share/dict/scowl")
NOTICE = Path("/usr/share/doc/scowl/copyright")
LISTS = [f"{kind}-words.{size}" for kind in ("english", "american") for size in (10, 20, 35, 40)]

LENGTHS = range(4, 9)

REGULAR_INFLECTION = re.compile(r"([^s]s|ed)$")
ONLY_LOOK_INFLECTED = """
    feed news ours seed shed weed alias atlas basis biped bleed bogus bonus breed chaos corps creed
    embed ethos fetus focus genus greed kudos lotus minus mucus naked oasis pious shred sinus speed
    tweed virus jagged rugged series wicked crooked physics species wretched
"""
IRREGULAR_PLURALS = """
    exes feet lice mice noes oxen algae cacti fungi geese genii pence radii teeth uteri women airmen
    alumni crises gunmen larvae laymen monies nuclei seamen alumnae cavemen doormen firemen indices
    mailmen postmen stimuli workmen antennae cervices chairmen chateaus children criteria emphases
    formulae freshmen henchmen larynges matrices mesdames neuroses salesmen synopses vertices
"""
# Forms that are also words in their own right, such as "found" and "stole", stay.
IRREGULAR_PASTS = """
    bade been bled blew bred came done drew fled flew gave gone grew held hung kept knew laid lain
    lent made paid rang rode said sang sank seen sent sewn shod slid sold sown sped spun sung sunk
    swam swum told took tore torn trod went wept were woke wore worn wove arose awoke began begun
    blown borne broke built burnt chose clung crept dealt drank drawn dwelt eaten flown flung froze
    grown heard knelt known leapt meant redid reran risen shone shook shown slain slept slung slunk
    smote spent stank stood stuck stung stunk swept swore sworn swung taken threw undid woken woven
    wrote wrung arisen awoken beaten became befell beheld bitten bought broken caught chosen driven
    fallen forgot fought frozen hidden misled ridden shaken shrank shrunk sought spoken sprang
    sprung stolen strode strove struck strung taught undone upheld brought foresaw forgave forsook
    mislaid mistook outgrew rebuilt rewrote swollen trodden written foreseen foretold forgiven
    overcame overtook withdrew withheld
"""
SLURS_AND_OBSCENITIES = """
    boob cock crap cums dick dyke fuck piss porn rape shit slut turd bimbo bitch booby chink fagot
    fanny gypsy horny lynch moron pussy pygmy queer semen sissy sperm spunk welsh whore bitchy
    bugger crappy cretin faggot fucker hooker midget nigger raping rapist retard shitty sodomy
    asshole bastard boobing cripple fagging fucking gypping moronic pissing pussier queerer bitchier
    bitching bullshit crappier crapping lynching pussiest queerest queering shittier shitting
"""

# The wide list takes every spelling, and drops only words that serve chiefly to offend.
WIDE_LARGEST_SIZE = 70
ROMAN_NUMERAL = re.compile("m*(cm|cd|d?c{0,3})(xc|xl|l?x{0,3})(ix|iv|v?i{0,3})")
CHIEFLY_OFFENSIVE = """
    bimbo bitch boong chink darky dildo fagot gipsy gypsy honky kafir kraut lubra nance nancy negro
    nigga nooky poncy pussy raper sambo shite spick squaw titty whore
"""


def derive_words(length: int = 5) -> list[str]:
    """The common words of this length in the installed scowl, in alphabetical order."""
    entries = {
        entry for name in LISTS for entry in (SCOWL / name).read_text(encoding="utf-8").split()
    }
    words = {entry for entry in entries if re.fullmatch(f"[a-z]{{{length}}}", entry)}
    inflected = set(filter(REGULAR_INFLECTION.search, words)) - set(ONLY_LOOK_INFLECTED.split())
    if length != 5:  # only there is every word that merely ends in -s or -ed listed above
        inflected = {word for word in inflected if not entries.isdisjoint(_stems(word))}
    listed = f"{IRREGULAR_PLURALS} {IRREGULAR_PASTS} {SLURS_AND_OBSCENITIES}".split()
    return sorted(words.difference(inflected, listed))


def _stems(word: str) -> list[str]:
    """What a word that ends in -s or -ed could be made from."""
    if word[-2] != "e":
        return [word[:-1]]
    root = word[:-2]
    undoubled = [root[:-1]] if root[-1] == root[-2] or root.endswith("ck") else []
    respelled = {"i": ["y"], "v": ["f", "fe"]}.get(root[-1], [])  # cries, leaves, knives
    return [root + "e", root, *undoubled, *(root[:-1] + ending for ending in respelled)]


def derive_wide_words() -> dict[str, int]:
    """The wide list, with each word's least SCOWL size: commonest first, then alphabetical."""
    sizes: dict[str, int] = {}
    for path in sorted(SCOWL.glob("*-words.*"), key=lambda path: path.suffix, reverse=True):
        if (size := int(path.suffix[1:])) <= WIDE_LARGEST_SIZE:
            text = unicodedata.normalize("NFD", path.read_text(encoding="utf-8"))
            sizes |= dict.fromkeys(re.sub("[\u0300-\u036f]", "", text).split(), size)

    def inflected(word: str) -> bool:
        """Whether it is a plain suffix on a word that is about as common, or more so."""
        stems = [word[:-1], word[:-2]] if word.endswith(("es", "ed")) else [word[:-1]]
        return bool(REGULAR_INFLECTION.search(word)) and any(
            sizes.get(stem, 100) <= max(sizes[word], 50) for stem in stems
        )

    words = {word for word in sizes if re.fullmatch("[a-z]{5}", word)}
    words = {word for word in words if not (inflected(word) or ROMAN_NUMERAL.fullmatch(word))}
    words = words.difference(CHIEFLY_OFFENSIVE.split()).union(derive_words())
    return {word: sizes[word] for word in sorted(words, key=lambda word: (sizes[word], word))}


if __name__ == "__main__":
    here = Path(__file__).parent
    for length in LENGTHS:
        text = "\n".join(derive_words(length)) + "\n"
        (here / f"words-{length}.txt").write_text(text, encoding="ascii")
    rows = [f"{word} {size}\n" for word, size in derive_wide_words().items()]
    (here / "wide-words.txt").write_text("".join(rows), encoding="ascii")
    shutil.copyfile(NOTICE, here / "SCOWL-COPYRIGHT")
