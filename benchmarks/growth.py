"""How the time of `adapt` and `export` grows with the word list.

Each is a whole command, on 5,000 and on 50,000 words, most of them invented. The two sizes
alternate, and each cell is the median of the rounds, in processor seconds.
"""

import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from common import invent_words, machine, make_parser, markdown, ratios, time_command, word_list


def measure(words: list[str]) -> dict[str, float]:
    """The processor seconds to adapt `general` to a list, and to export the result."""
    with tempfile.TemporaryDirectory() as name:
        listed, model, page = (Path(name, file) for file in ("list.txt", "m.npz", "m.html"))
        listed.write_text("\n".join(words), "utf-8")
        commands = {
            "adapt": ("general", "--words", listed, "--column", 1, "--out", model),
            "export": (model, "--out", page),
        }
        return {
            command: time_command("-m", "deap_wordle", command, *line).processor_seconds
            for command, line in commands.items()
        }


if __name__ == "__main__":
    parser = make_parser(__doc__)
    parser.add_argument("--rounds", type=int, default=3)
    args = parser.parse_args()
    few, many = (150, 300) if args.quick else (5_000, 50_000)
    words = invent_words(word_list(args), many)
    rounds = [(measure(words[:few]), measure(words[:many])) for _ in range(args.rounds)]
    rows = [
        {
            "command": command,
            f"{few:,} words": f"{np.median([short[command] for short, _ in rounds]):.1f}",
            f"{many:,} words": f"{np.median([long[command] for _, long in rounds]):.1f}",
            "ratio": ratios([long[command] / short[command] for short, long in rounds]),
        }
        for command in ("adapt", "export")
    ]
    print(markdown(pd.DataFrame(rows)), machine(), sep="\n")
