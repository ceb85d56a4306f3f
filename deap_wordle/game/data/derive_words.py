"""Rewrite `words.txt` and `SCOWL-COPYRIGHT`, beside this script, from Debian's `scowl` package.

The committed files come from scowl 2020.12.07-2. The sets of exceptions are model-labelled.
"""

import re
import shutil
from pathlib import Path

SCOWL = Path("/usr/share/dict/scowl")
NOTICE = Path("/usr/share/doc/scowl/copyright")
LISTS = [f"{kind}-words.{size}" for kind in ("english", "american") for size in (10, 20, 35, 40)]

REGULAR_INFLECTION = re.compile(r"([^s]s|ed)$")
ONLY_LOOK_INFLECTED = """
    alias atlas basis biped bleed bogus bonus breed chaos corps creed embed ethos fetus focus genus
    greed kudos lotus minus mucus naked oasis pious shred sinus speed tweed virus
"""
IRREGULAR_PLURALS = "algae cacti fungi geese genii pence radii teeth uteri women"
# Forms that are also words in their own right, such as "found" and "stole", stay.
IRREGULAR_PASTS = """
    arose awoke began begun blown borne broke built burnt chose clung crept dealt drank drawn dwelt
    eaten flown flung froze grown heard knelt known leapt meant redid reran risen shone shook shown
    slain slept slung slunk smote spent stank stood stuck stung stunk swept swore sworn swung taken
    threw undid woken woven wrote wrung
"""
SLURS_AND_OBSCENITIES = """
    bimbo bitch booby chink fagot fanny gypsy horny lynch moron pussy pygmy queer semen sissy sperm
    spunk welsh whore
"""


def derive_words() -> list[str]:
    """The common five-letter words of the installed scowl, in alphabetical order."""
    entries = {
        entry for name in LISTS for entry in (SCOWL / name).read_text(encoding="utf-8").split()
    }
    words = {entry for entry in entries if re.fullmatch("[a-z]{5}", entry)}
    inflected = set(filter(REGULAR_INFLECTION.search, words)) - set(ONLY_LOOK_INFLECTED.split())
    listed = f"{IRREGULAR_PLURALS} {IRREGULAR_PASTS} {SLURS_AND_OBSCENITIES}".split()
    return sorted(words.difference(inflected, listed))


if __name__ == "__main__":
    here = Path(__file__).parent
    (here / "words.txt").write_text("\n".join(derive_words()) + "\n", encoding="ascii")
    shutil.copyfile(NOTICE, here / "SCOWL-COPYRIGHT")
